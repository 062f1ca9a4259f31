"""A teacher's page for one class."""

from random import SystemRandom

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from accounts import throttle
from accounts.access import teachers_only
from accounts.address import is_bare_ip, qr_code, site_address
from accounts.forms import ClassForm, posted_id
from accounts.models import Classroom, User
from accounts.services import classes
from accounts.views.printing import stamp_of, without_cards


@require_POST
@teachers_only
def new_class(request: HttpRequest, teacher: User) -> HttpResponse:
    form = ClassForm(request.POST)
    if not form.is_valid():
        messages.error(request, " ".join(map(str, form.errors["name"])))
        return redirect("rooms:teach")
    classroom = classes.create_class(
        teacher=teacher, name=form.cleaned_data["name"], rng=SystemRandom()
    )
    return redirect("accounts:import", classroom.key)


@require_http_methods(["GET", "HEAD", "POST"])
@teachers_only
def class_page(request: HttpRequest, teacher: User, key: str) -> HttpResponse:
    classroom = get_object_or_404(Classroom.objects.taught_by(teacher), key=key)
    is_saving = "save" in request.POST
    form = ClassForm(
        request.POST if is_saving else None, instance=Classroom.objects.get(pk=classroom.pk)
    )
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect(request.path)
    if request.method == "POST" and not is_saving:
        _change(request, classroom)
        is_still_theirs = Classroom.objects.taught_by(teacher).filter(pk=classroom.pk).exists()
        return redirect(request.path if is_still_theirs else "rooms:teach")

    now, site = timezone.now(), site_address(request)
    students = [student for student, _name in classroom.roll()]
    needy = without_cards(classroom)
    class_link = (site or "") + reverse("accounts:class_names", args=[key])
    context = {
        "classroom": classroom,
        "form": form,
        "students": [(each, throttle.is_cooling_off(each.username, now=now)) for each in students],
        "without_cards": needy,
        "replaced": [student for student in needy if student.token_hash],
        "stamp": stamp_of(students),
        "left": classes.recently_left(classroom, now=now).select_related("student"),
        "colleagues": User.objects.staff().exclude(classes_taught=classroom).order_by("username"),
        "site": site,
        "is_bare_ip": is_bare_ip(site),
        "class_link": class_link,
        "class_qr": qr_code(class_link) if classroom.uses_pictures else "",
    }
    return render(request, "accounts/class.html", context)


def _change(request: HttpRequest, classroom: Classroom) -> None:
    if "unlock" in request.POST:
        student = get_object_or_404(classroom.students, pk=posted_id(request, "unlock"))
        throttle.unlock(student.username)
        messages.success(request, _("Unlocked. They can try again now."))
    elif "return" in request.POST:
        former = get_object_or_404(
            classes.recently_left(classroom, now=timezone.now()),
            student=posted_id(request, "return"),
        )
        classes.enrol(classroom, [former.student])
    elif "share" in request.POST:
        classroom.teachers.add(
            get_object_or_404(User.objects.staff(), pk=posted_id(request, "share"))
        )
    elif "unshare" in request.POST:
        colleague = get_object_or_404(classroom.teachers, pk=posted_id(request, "unshare"))
        if not classes.unshare(classroom, colleague):
            messages.error(request, _("A class needs at least one teacher."))
