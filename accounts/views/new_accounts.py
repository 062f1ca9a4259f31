"""Pages on which someone makes their own account."""

from random import SystemRandom

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts import browsers, throttle
from accounts.devices import needs_device
from accounts.forms import NewPasswordForm, NewTeacherForm, OwnLoginForm
from accounts.models import Classroom
from accounts.names import name_key
from accounts.rosters import Entry
from accounts.services import classes, invitations, logins
from accounts.views.signing_in import sign_in_as


@require_http_methods(["GET", "HEAD", "POST"])
@needs_device
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    """Where a teacher's one-time link leads."""
    invitation = invitations.find(token, now=timezone.now())
    if invitation is None:
        return render(request, "accounts/link_used.html", status=404)
    form_class = NewPasswordForm if invitation.user else NewTeacherForm
    form = form_class(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/welcome.html", {"form": form, "invitation": invitation})
    teacher = invitations.accept(invitation, **form.cleaned_data)
    if teacher is None:
        return render(request, "accounts/link_used.html", status=404)
    throttle.unlock(teacher.username)
    return sign_in_as(request, teacher)


@require_http_methods(["GET", "HEAD", "POST"])
@needs_device
def own_login(request: HttpRequest) -> HttpResponse:
    form = OwnLoginForm(request.POST if request.method == "POST" else None)
    classroom = _open_class(request, form) if form.is_valid() else None
    if classroom is None:
        return render(request, "accounts/own_login.html", {"form": form})

    entry = Entry(0, form.cleaned_data["first_name"], form.cleaned_data["last_name"], "")
    names = classroom.students.values_list("first_name", "last_name")
    taken = {name_key(" ".join(name)) for name in names}
    # This also stops a double click, or a reload of the next page, from making a second child.
    if name_key(f"{entry.first_name} {entry.last_name}") in taken:
        form.add_error(
            None,
            _(
                "Someone with your name is in this class already. If that is you, "
                "ask your teacher for a new card. If not, add your middle name."
            ),
        )
    elif len(names) >= classes.MAX_SELF_MADE:
        form.add_error(None, _("This class is full. Ask your teacher."))
    if form.errors:
        return render(request, "accounts/own_login.html", {"form": form})

    rng = SystemRandom()
    (login,) = logins.issue(classes.create_students(classroom, [entry], rng=rng), rng=rng)
    onward = sign_in_as(request, login.student)
    page = render(
        request, "accounts/new_login.html", {"login": login, "onward": onward["Location"]}
    )
    page.cookies = onward.cookies
    return page


def _open_class(request: HttpRequest, form: OwnLoginForm) -> Classroom | None:
    try:
        knock = throttle.try_code(browsers.browser_of(request), now=timezone.now())
    except throttle.CoolingOff as cooling:
        form.add_error("code", str(cooling))
        return None
    classroom = Classroom.objects.filter(code=form.cleaned_data["code"], is_open=True).first()
    if classroom is None:
        form.add_error("code", _("No open class has that code. Check it with your teacher."))
    else:
        knock.succeeded(forgives=False)
    return classroom
