"""What a browser has got right before, kept in a signed cookie that only that browser can use."""

from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts import throttle
from accounts.devices import device_in, keep_cookie
from accounts.models import User

COOKIE = "known"
MOST_REMEMBERED = 60
A_CODE = 0
"""Stands among the ids of accounts for a right room or class code."""


def browser_of(request: HttpRequest) -> throttle.Browser:
    address = request.META.get("REMOTE_ADDR", "")
    return throttle.Browser(device_in(request.COOKIES), address, is_known=bool(_successes(request)))


def knock(request: HttpRequest, username: str, user: User | None) -> throttle.Knock:
    """One try at an account's password or pictures, from this browser. Raises CoolingOff."""
    return throttle.try_account(
        browser_of(request),
        username,
        knows_account=_knows(request, user),
        is_own=_has_signed_in(request, user),
        now=timezone.now(),
    )


def _knows(request: HttpRequest, user: User | None) -> bool:
    """Whether the account's ceiling is lifted here.

    Children take any Chromebook from the trolley, so any earlier sign-in does for a student. For
    staff it must be their own, or a student's login would buy guesses at a teacher's password.
    """
    if user and user.is_staff:
        return _has_signed_in(request, user)
    return any(success != A_CODE for success in _successes(request))


def _has_signed_in(request: HttpRequest, user: User | None) -> bool:
    return user is not None and user.pk in _successes(request)


def remember(request: HttpRequest, response: HttpResponse, success: int) -> HttpResponse:
    earlier = [each for each in _successes(request) if each != success]
    signed = _signer(request).sign_object([success, *earlier][:MOST_REMEMBERED])
    keep_cookie(response, COOKIE, signed)
    return response


def _successes(request: HttpRequest) -> list[int]:
    try:
        return list(_signer(request).unsign_object(request.COOKIES.get(COOKIE, "")))
    except signing.BadSignature:
        return []


def _signer(request: HttpRequest) -> signing.Signer:
    return signing.Signer(salt=f"accounts.known.{device_in(request.COOKIES)}")
