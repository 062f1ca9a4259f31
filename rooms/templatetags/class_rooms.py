from django import template

from accounts.access import as_student
from rooms.models import Room

register = template.Library()


@register.simple_tag
def class_room_of(user: object) -> Room | None:
    """The newest open room of a signed-in student's classes."""
    student = as_student(user)
    return Room.objects.open().for_classes_of(student).order_by("pk").last() if student else None
