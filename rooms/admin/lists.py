"""The lists of rounds and of games."""

from datetime import UTC, date, datetime, time
from typing import Any

from django.contrib import admin
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.admin import Choice, ClassChoice, ScopedAdmin, teacher_of
from accounts.models import User
from accounts.names import name_key
from rooms.models import Attempt, Event, Game, Level, Round, Seat
from rooms.rules.codes import read_room_code

LEAVINGS = (Event.Kind.ABSENCE, Event.Kind.PUT_OUT, Event.Kind.TEACHER_TOLD)


def day_edge(day: date, edge: time) -> datetime:
    return timezone.make_aware(datetime.combine(day, edge))


def _count(rows: QuerySet[Any], parent: str) -> Subquery:
    """Worked out only for the rows on the page, which a join and GROUP BY would not be."""
    own = rows.filter(**{parent: OuterRef("pk")}).order_by().values(parent)
    return Subquery(own.annotate(count=Count("pk")).values("count"))


def _link(name: str, pk: int, moment: datetime) -> str:
    when = formats.date_format(timezone.localtime(moment), "DATETIME_FORMAT")
    return format_html('<a href="{}">{}</a>', reverse(name, args=[pk]), when)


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


class RoundAdmin(ScopedAdmin):
    title = _("Rounds")
    list_display = ("when", "whose", "position", "difficulty", "cracked", "out", "state")
    list_filter = (RoundsOfClass, StudentChoice, FromDay, ToDay, LevelChoice, LeftChoice)
    ordering = ("-pk",)
    search_help_text = _("A name or a room code")

    def reached_by(self, teacher: User) -> QuerySet[Round]:
        leavings = Event.objects.filter(
            round=OuterRef("round"), seat=OuterRef("seat"), kind__in=LEAVINGS
        )
        leavers = Attempt.objects.filter(Exists(leavings) | ~Q(limit_passed=""))
        return (
            Round.objects.reached_by(teacher)
            .select_related("game__room__classroom")
            .annotate(
                players=_count(Attempt.objects.all(), "round"),
                winners=_count(Attempt.objects.exclude(place=None), "round"),
                leavers=_count(leavers, "round"),
            )
        )

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Round], search_term: str
    ) -> tuple[QuerySet[Round], bool]:
        if code := read_room_code(search_term):
            return queryset.filter(game__room__code=code), False
        if not (words := search_term.split()):
            return queryset, False
        # Last names are searched only among this teacher's own students.
        students = User.objects.taught_by(teacher_of(request)).named(words)
        seats = Seat.objects.filter(
            Q(name_key__contains=name_key(" ".join(words))) | Q(user__in=students)
        )
        return queryset.filter(pk__in=Attempt.objects.filter(seat__in=seats).values("round")), False

    @admin.display(description=_("When"))
    def when(self, played: Round) -> str:
        return _link("admin:round", played.pk, played.started_at)

    @admin.display(description=_("Class"))
    def whose(self, played: Round) -> str:
        return played.game.room.title

    @admin.display(description=_("Round"))
    def position(self, played: Round) -> int:
        return played.number

    @admin.display(description=_("Level"))
    def difficulty(self, played: Round) -> str:
        return played.get_level_display()

    @admin.display(description=_("Cracked it"))
    def cracked(self, played: Any) -> str:
        return gettext("%(some)d of %(all)d") % {"some": played.winners or 0, "all": played.players}

    @admin.display(description=_("Left the page"))
    def out(self, played: Any) -> object:
        return played.leavers or ""

    @admin.display(description=_("State"))
    def state(self, played: Round) -> object:
        return played.state


class GameAdmin(ScopedAdmin):
    title = _("Games")
    list_display = ("when", "whose", "teacher", "length")
    list_filter = (GamesOfClass,)
    ordering = ("-pk",)

    def reached_by(self, teacher: User) -> QuerySet[Game]:
        games = Game.objects.reached_by(teacher).select_related("room__classroom", "room__teacher")
        return games.annotate(round_total=_count(Round.objects.filter(voided_at=None), "game"))

    @admin.display(description=_("When"))
    def when(self, game: Game) -> str:
        return _link("admin:game_report", game.pk, game.opened_at)

    @admin.display(description=_("Class"))
    def whose(self, game: Game) -> str:
        return game.room.title

    @admin.display(description=_("Teacher"))
    def teacher(self, game: Game) -> str:
        return str(game.room.teacher)

    @admin.display(description=_("Rounds"))
    def length(self, game: Any) -> int:
        return game.round_total or 0
