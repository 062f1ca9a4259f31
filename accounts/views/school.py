"""The school admin's page: teachers, and students whom no teacher reaches."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from accounts.access import teachers_only
from accounts.address import site_address
from accounts.forms import posted_id
from accounts.models import Classroom, Membership, Role, User
from accounts.services import invitations
from accounts.sockets import close_sockets_of


@require_http_methods(["GET", "HEAD", "POST"])
@teachers_only
def school(request: HttpRequest, admin: User) -> HttpResponse:
    if not admin.is_superuser:
        raise PermissionDenied
    now, token, colleague = timezone.now(), None, None
    colleagues = User.objects.staff().exclude(pk=admin.pk).order_by("username")
    unused = invitations.unused(now=now).filter(user=None, role=Role.TEACHER)
    if "invite" in request.POST:
        token = invitations.invite_teacher(now=now)
    elif "reset" in request.POST:
        colleague = get_object_or_404(colleagues, pk=posted_id(request, "reset"))
        token = invitations.reset_teacher(colleague, now=now)
        close_sockets_of([colleague.pk])
    elif "withdraw" in request.POST:
        unused.delete()

    enrolled = Membership.objects.filter(left_at=None).values("student")
    site = site_address(request) or request.build_absolute_uri("/").rstrip("/")
    context = {
        "colleagues": colleagues,
        "colleague": colleague,
        "link": token and site + reverse("accounts:welcome", args=[token]),
        "days": invitations.LIFETIME.days,
        "unused": unused.count(),
        "classes": Classroom.objects.prefetch_related("teachers").order_by("name"),
        "classless": User.objects.students()
        .exclude(pk__in=enrolled)
        .order_by("last_name", "first_name"),
    }
    return render(request, "accounts/school.html", context)
