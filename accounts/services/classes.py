"""Classes, and who is in them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from random import Random

from django.db import transaction
from django.db.models import QuerySet

from accounts import credentials
from accounts.models import Classroom, Membership, Role, User
from accounts.rosters import Entry

# Bounds what a class code that has got about can do.
MAX_SELF_MADE = 200
UNDO_TIME = timedelta(days=14)


@transaction.atomic
def create_class(*, teacher: User, name: str, rng: Random) -> Classroom:
    classroom = Classroom.objects.create(
        name=name, key=credentials.new_token(rng)[:12], code=credentials.new_class_code(rng)
    )
    classroom.teachers.add(teacher)
    return classroom


@transaction.atomic
def create_students(classroom: Classroom, entries: Sequence[Entry], *, rng: Random) -> list[User]:
    """They cannot sign in until their cards are made."""
    taken = set(User.objects.values_list("username", flat=True))
    students = []
    for entry in entries:
        student = User(
            username=credentials.new_username(entry.first_name, taken, rng),
            first_name=entry.first_name,
            last_name=entry.last_name,
            school_id=entry.school_id,
            role=Role.STUDENT,
        )
        student.set_unusable_password()
        taken.add(student.username)
        students.append(student)
    User.objects.bulk_create(students)
    enrol(classroom, students)
    return students


def enrol(classroom: Classroom, students: Sequence[User]) -> None:
    """Also brings back those who left."""
    Membership.objects.bulk_create(
        [Membership(classroom=classroom, student=student) for student in students],
        update_conflicts=True,
        unique_fields=["classroom", "student"],
        update_fields=["left_at"],
    )


def leave(classroom: Classroom, student: User, *, now: datetime) -> None:
    classroom.memberships.filter(student=student).update(left_at=now)


def recently_left(classroom: Classroom, *, now: datetime) -> QuerySet[Membership]:
    """Those who can be brought back. For ever would keep last year's class within reach."""
    return classroom.memberships.filter(left_at__gt=now - UNDO_TIME)


@transaction.atomic
def move(student: User, *, to: Classroom, leaving: Sequence[Classroom], now: datetime) -> None:
    for classroom in leaving:
        leave(classroom, student, now=now)
    enrol(to, [student])


@transaction.atomic
def unshare(classroom: Classroom, teacher: User) -> bool:
    """False for a class's last teacher, who has to stay."""
    if not classroom.teachers.exclude(pk=teacher.pk).exists():
        return False
    classroom.teachers.remove(teacher)
    return True
