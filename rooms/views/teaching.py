"""The teacher's pages."""

from contextlib import suppress

from asgiref.sync import async_to_sync
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.access import teachers_only
from accounts.address import site_address
from accounts.devices import device_in, needs_device
from accounts.models import Classroom, Player, User
from rooms.live.writer import writer
from rooms.models import Room
from rooms.refusals import Refused
from rooms.screens import viewers
from rooms.screens.snapshot import Snapshot
from rooms.screens.teacher_drawing import BoardArtist, ControlArtist
from rooms.services import demo, endings, opening

RECENT_ROOMS = 5


@require_safe
@teachers_only
def teach(request: HttpRequest, teacher: User) -> HttpResponse:
    rooms = Room.objects.steered_by(teacher).for_listing()
    played = Room.objects.filter(teacher=teacher, is_demo=False, games__rounds__isnull=False)
    return render(
        request,
        "rooms/teach.html",
        {
            "classes": teacher.classes_taught.annotate(
                size=Count("memberships", filter=Q(memberships__left_at=None))
            ).order_by("name"),
            "own_rooms": rooms.open().filter(teacher=teacher),
            "other_rooms": rooms.open().exclude(teacher=teacher).filter(is_demo=False),
            "past_rooms": rooms.filter(pk__in=played).exclude(closed_at=None)[:RECENT_ROOMS],
        },
    )


@require_POST
@teachers_only
def start_room(request: HttpRequest, teacher: User) -> HttpResponse:
    classroom = None
    if key := request.POST.get("class", "").replace("\0", ""):
        classroom = get_object_or_404(Classroom.objects.taught_by(teacher), key=key)
    room = opening.open_room(
        teacher=teacher, classroom=classroom, now=writer.clock(), rng=writer.rng
    )
    return redirect("rooms:board", room.key)


@require_POST
@needs_device
@teachers_only
def start_demo(request: HttpRequest, teacher: User) -> HttpResponse:
    for old in Room.objects.open().filter(teacher=teacher, is_demo=True):
        with suppress(Refused):  # Closed meanwhile.
            async_to_sync(writer.perform)(old.pk, endings.close_room, teacher=teacher)
    room = demo.open_demo(
        teacher=teacher,
        device=device_in(request.COOKIES),
        name=_("You"),
        now=writer.clock(),
        rng=writer.rng,
    )
    return redirect("rooms:board", room.key)


@require_safe
@teachers_only
def board(request: HttpRequest, teacher: User, key: str) -> HttpResponse:
    room = get_object_or_404(Room.objects.steered_by(teacher), key=key)
    screen, _control = viewers.for_teacher(Snapshot.of(room.pk))
    own_seat = room.seats.held_by(Player(None, device_in(request.COOKIES)))
    return render(
        request,
        "rooms/demo.html" if room.is_demo and own_seat.exists() else "rooms/board.html",
        {"room": room, "screen": BoardArtist(site_address(request)).draw(screen)},
    )


@require_safe
@teachers_only
def control(request: HttpRequest, teacher: User, key: str) -> HttpResponse:
    room = get_object_or_404(Room.objects.steered_by(teacher), key=key)
    _board, screen = viewers.for_teacher(Snapshot.of(room.pk))
    html = ControlArtist(site_address(request)).draw(screen)
    return render(request, "rooms/control.html", {"room": room, "screen": html})
