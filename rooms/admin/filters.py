"""The ways to narrow the lists of rounds and of games."""

from datetime import UTC, date, datetime, time
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.admin import Choice, ClassChoice, teacher_of
from accounts.models import User
from rooms.models import Attempt, Event, Level

LEAVINGS = (Event.Kind.ABSENCE, Event.Kind.PUT_OUT, Event.Kind.TEACHER_TOLD)


def day_edge(day: date, edge: time) -> datetime:
    return timezone.make_aware(datetime.combine(day, edge))


class RoundsOfClass(ClassChoice):
    def narrow(self, rows: QuerySet[Any], choice: str) -> QuerySet[Any]:
        return rows.filter(game__room__classroom__key=choice)


class GamesOfClass(ClassChoice):
    def narrow(self, rows: QuerySet[Any], choice: str) -> QuerySet[Any]:
        return rows.filter(room__classroom__key=choice)


class StudentChoice(Choice):
    title = _("Student")
    parameter_name = "student"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        students = User.objects.taught_by(teacher_of(request)).order_by("first_name", "last_name")
        names = students.values_list("pk", "first_name", "last_name")
        return [(str(pk), f"{first} {last}") for pk, first, last in names]

    def narrow(self, rows: QuerySet[Any], choice: str) -> QuerySet[Any]:
        return rows.filter(pk__in=Attempt.objects.filter(seat__user=int(choice)).values("round"))


class LevelChoice(Choice):
    title = _("Level")
    parameter_name = "level"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, Any]]:
        return Level.choices

    def narrow(self, rows: QuerySet[Any], choice: str) -> QuerySet[Any]:
        return rows.filter(level=choice)


class LeftChoice(Choice):
    title = _("Left the page")
    parameter_name = "left"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, Any]]:
        return [("yes", _("Someone did")), ("no", _("Nobody did"))]

    def narrow(self, rows: QuerySet[Any], choice: str) -> QuerySet[Any]:
        # The log is purged in time; who ended the round out is a result, and stays.
        left = Exists(Event.objects.filter(round=OuterRef("pk"), kind__in=LEAVINGS)) | Exists(
            Attempt.objects.filter(round=OuterRef("pk")).exclude(limit_passed="")
        )
        return rows.filter(left if choice == "yes" else ~left)


class FromDay(Choice):
    title = _("From")
    parameter_name = "from"
    is_date = True
    lookup, edge = "started_at__gte", time.min

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        try:
            return queryset.filter(
                **{
                    self.lookup: day_edge(
                        date.fromisoformat(self.value() or ""), self.edge
                    ).astimezone(UTC)
                }
            )
        except (ValueError, OverflowError):
            return queryset.none()


class ToDay(FromDay):
    title = _("To")
    parameter_name = "to"
    lookup, edge = "started_at__lte", time.max
