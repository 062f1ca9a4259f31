"""Every way in, and the way out."""

from datetime import timedelta

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import (
    require_GET,
    require_http_methods,
    require_POST,
    require_safe,
)

from accounts import browsers, credentials, throttle
from accounts.access import safe_next
from accounts.devices import device_in, keep_cookie, needs_device
from accounts.forms import SignInForm
from accounts.models import Classroom, User
from accounts.services import logins, offers
from accounts.sockets import close_sockets

SCHOOL_DAY = timedelta(hours=8)
# The youngest cannot type a class link, so a device remembers the last one that it was shown.
CLASS_COOKIE = "class"


def sign_in_as(request: HttpRequest, user: User) -> HttpResponse:
    if request.user.is_authenticated:
        _end_session(request)
    auth.login(request, user)
    now = timezone.now()
    if not user.is_staff:
        request.session.set_expiry(now + SCHOOL_DAY)
    throttle.stop_cooling(user.username)
    target = safe_next(request) or reverse("rooms:teach" if user.is_staff else "home")
    if offers.make_offer(user, device_in(request.COOKIES), now=now):
        target = reverse("offer", query={"next": target})
    return browsers.remember(request, redirect(target), user.pk)


@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
@needs_device
def by_password(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        username = form.cleaned_data["username"]
        try:
            knock = browsers.knock(
                request, username, User.objects.filter(username=username).first()
            )
        except throttle.CoolingOff as cooling:
            form.add_error(None, str(cooling))
        else:
            if user := auth.authenticate(request, **form.cleaned_data):
                knock.succeeded()
                return sign_in_as(request, user)
            form.add_error(
                None, _("That username and password do not match. Check them and try again.")
            )
    # PostgreSQL refuses even to compare a NUL.
    key = request.COOKIES.get(CLASS_COOKIE, "").replace("\0", "")
    classroom = Classroom.objects.filter(key=key, uses_pictures=True).first()
    return render(
        request,
        "accounts/login.html",
        {"form": form, "next": safe_next(request), "classroom": classroom},
    )


@require_GET
@needs_device
def by_qr_code(request: HttpRequest, token: str) -> HttpResponse:
    """Never throttled: a token cannot be guessed, and it is how a locked-out child gets in."""
    if student := logins.student_with_token(token):
        return sign_in_as(request, student)
    return render(request, "accounts/old_card.html", status=404)


@require_safe
def class_names(request: HttpRequest, key: str) -> HttpResponse:
    classroom = Classroom.objects.filter(key=key).first()
    # A printed link outlives the teacher's choice of pictures.
    if classroom is None or not classroom.uses_pictures:
        return redirect("accounts:login")
    response = render(request, "accounts/class_names.html", {"classroom": classroom})
    keep_cookie(response, CLASS_COOKIE, key)
    return response


@require_http_methods(["GET", "HEAD", "POST"])
@needs_device
def by_pictures(request: HttpRequest, key: str, student_id: int) -> HttpResponse:
    classroom = get_object_or_404(Classroom, key=key, uses_pictures=True)
    student = get_object_or_404(classroom.students, pk=student_id)
    problem = (
        ""
        if student.pictures_hash
        else _("You have no pictures yet. Ask your teacher for your card.")
    )
    if request.method == "POST" and not problem:
        try:
            knock = browsers.knock(request, student.username, student)
        except throttle.CoolingOff as cooling:
            problem = str(cooling)
        else:
            if logins.pictures_match(student, request.POST.get("pictures", "")):
                knock.succeeded()
                response = sign_in_as(request, student)
                request.session["came_by"] = reverse("accounts:class_names", args=[key])
                return response
            problem = _("Those are not your pictures. Try again.")
    context = {
        "classroom": classroom,
        "name": dict(classroom.roll())[student],
        "pictures": credentials.PICTURES,
        "picks": range(credentials.SECRET_PICTURES),
        "problem": problem,
    }
    return render(request, "accounts/pictures.html", context)


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    """With `switch`, on to where the next child signs in."""
    way_in = request.session.get("came_by", "accounts:login")
    _end_session(request)
    response = redirect(way_in if "switch" in request.POST else "home")
    response.delete_cookie(settings.LANGUAGE_COOKIE_NAME)  # The next child has their own.
    return response


def _end_session(request: HttpRequest) -> None:
    session_key = request.session.session_key
    auth.logout(request)
    close_sockets(session_key)
