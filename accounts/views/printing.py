"""Sign-in cards. They exist only on the page that makes them."""

import hashlib
from collections.abc import Sequence
from random import SystemRandom

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import teachers_only
from accounts.address import is_bare_ip, qr_code, site_address
from accounts.models import Classroom, User
from accounts.services import logins
from accounts.sockets import close_sockets_of


def stamp_of(students: Sequence[User]) -> str:
    """Changes with their secrets, so that reloading a page of cards does not spoil the printout."""
    hashes = sorted(student.token_hash for student in students if student.token_hash)
    return hashlib.sha256("".join(hashes).encode()).hexdigest()[:16]


def without_cards(classroom: Classroom) -> list[User]:
    return [
        student
        for student, _name in classroom.roll()
        if not student.token_hash or (classroom.uses_pictures and not student.pictures_hash)
    ]


@require_POST
@teachers_only
def class_cards(request: HttpRequest, teacher: User, key: str) -> HttpResponse:
    classroom = get_object_or_404(Classroom.objects.taught_by(teacher), key=key)
    back = reverse("accounts:class", args=[key])
    everyone = list(classroom.students)
    if refusal := _refusal(request, everyone, back):
        return refusal
    if "everyone" in request.POST:
        logins.revoke(classroom.students)
        close_sockets_of(student.pk for student in everyone)
    return _cards_page(request, without_cards(classroom), back)


@require_POST
@teachers_only
def student_card(request: HttpRequest, teacher: User, student_id: int) -> HttpResponse:
    student = get_object_or_404(User.objects.taught_by(teacher), pk=student_id)
    back = reverse("admin:student", args=[student.pk])
    return _refusal(request, [student], back) or _cards_page(request, [student], back)


def _refusal(request: HttpRequest, students: Sequence[User], back: str) -> HttpResponse | None:
    if request.POST.get("stamp") != stamp_of(students):
        messages.error(
            request,
            _(
                "Nothing was changed, because new cards were made a moment ago. If you did not "
                "get to print those, reset and reprint them."
            ),
        )
    elif site_address(request) is None:
        messages.error(
            request, _("This computer is on no network, so the cards would have no address.")
        )
    else:
        return None
    return redirect(back)


def _cards_page(request: HttpRequest, students: Sequence[User], back: str) -> HttpResponse:
    site = site_address(request) or ""
    issued = logins.issue(students[: logins.MOST_AT_ONCE], rng=SystemRandom())
    close_sockets_of(login.student.pk for login in issued)
    cards = [
        {"login": login, "qr": qr_code(site + reverse("accounts:qr", args=[login.token]))}
        for login in issued
    ]
    context = {
        "cards": cards,
        "more": len(students) - len(issued),
        "address": site.removeprefix("http://") + reverse("accounts:login").rstrip("/"),
        "site": site,
        "is_bare_ip": is_bare_ip(site),
        "back": back,
    }
    return render(request, "accounts/cards.html", context)
