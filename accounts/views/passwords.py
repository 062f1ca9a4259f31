"""A teacher's own password, which a class may have watched them type."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from accounts import browsers, throttle
from accounts.access import teachers_only
from accounts.devices import needs_device
from accounts.forms import ChangePasswordForm
from accounts.models import User
from accounts.sockets import close_sockets_of


@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
@needs_device
@teachers_only
def change_password(request: HttpRequest, teacher: User) -> HttpResponse:
    form = ChangePasswordForm(request.POST if request.method == "POST" else None)
    if not form.is_valid() or not _knows_present_password(request, teacher, form):
        return render(request, "accounts/password.html", {"form": form})
    teacher.set_password(form.cleaned_data["password"])
    teacher.save(update_fields=["password"])
    update_session_auth_hash(request, teacher)
    close_sockets_of([teacher.pk])
    messages.success(request, _("Your password is changed. Your other devices are signed out."))
    return redirect("rooms:teach")


def _knows_present_password(request: HttpRequest, teacher: User, form: ChangePasswordForm) -> bool:
    """Throttled as signing in is, since a child may find this page left open."""
    try:
        knock = browsers.knock(request, teacher.username, teacher)
    except throttle.CoolingOff as cooling:
        form.add_error("present", str(cooling))
        return False
    if not teacher.check_password(form.cleaned_data["present"]):
        form.add_error("present", _("That is not your present password."))
        return False
    knock.succeeded()
    return True
