from functools import partial

from asgiref.sync import async_to_sync
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.access import teachers_only
from accounts.forms import posted_id
from accounts.models import Classroom, User
from rooms.live.writer import writer
from rooms.models import Room, Seat
from rooms.refusals import Refused
from rooms.services import linking


@require_http_methods(["GET", "HEAD", "POST"])
@teachers_only
def link_guests(request: HttpRequest, teacher: User, key: str) -> HttpResponse:
    """A page of its own rather than a command, because a closed room has no socket."""
    room = get_object_or_404(Room.objects.steered_by(teacher), key=key)
    if request.method == "POST":
        service = partial(
            linking.link_seat,
            seat_id=posted_id(request, "seat"),
            student_id=posted_id(request, "student"),
        )
        try:
            async_to_sync(writer.perform)(room.pk, service, teacher=teacher, even_if_closed=True)
            messages.success(request, _("Linked. Their points are on their card."))
        except Refused as refused:
            messages.error(request, refused.refusal.label)
        return redirect(request.path)

    classes = Classroom.objects.taught_by(teacher).filter(teachers=room.teacher).order_by("name")
    guests = room.seats.filter(kind=Seat.Kind.GUEST, user=None).exclude(name_key="")
    rolls = [
        (classroom, [student for student, _name in classroom.roll()])
        for classroom in sorted(classes, key=lambda classroom: classroom != room.classroom)
    ]
    context = {"room": room, "guests": guests.order_by("name_key"), "rolls": rolls}
    return render(request, "rooms/link.html", context)
