from asgiref.sync import async_to_sync
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from accounts.access import teachers_only
from accounts.models import User
from accounts.services.privacy import may_erase
from accounts.sockets import close_sockets_of
from config import privacy
from rooms.live.writer import writer


@require_safe
@teachers_only
def export_student(request: HttpRequest, teacher: User, student_id: int) -> HttpResponse:
    student = get_object_or_404(User.objects.taught_by(teacher), pk=student_id)
    disposition = content_disposition_header(True, f"{student.username}.json")
    return JsonResponse(
        privacy.export(student),
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": disposition},
    )


@require_http_methods(["GET", "HEAD", "POST"])
@teachers_only
def erase_student(request: HttpRequest, teacher: User, student_id: int) -> HttpResponse:
    student = get_object_or_404(User.objects.taught_by(teacher), pk=student_id)
    if not may_erase(teacher, student):
        raise PermissionDenied
    if request.method != "POST":
        return render(request, "config/erase.html", {"student": student})
    changes = privacy.erase(student)
    close_sockets_of([student_id])
    async_to_sync(writer.announce)(changes)
    messages.success(request, _("The student has been erased."))
    return redirect("rooms:teach")
