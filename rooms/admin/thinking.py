"""How a class, or one student, has reasoned over time."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import formats, timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from accounts.admin import teacher_of
from accounts.models import Classroom, User
from rooms.admin.reports import class_attempts, respond
from rooms.admin.spreadsheets import Cell, Table
from rooms.forms import PeriodForm
from rooms.models import Attempt, Reasoning, Room
from vault.engine.objections import Slip

FEWEST_TRIES = 10
FEWEST_SLIPS = 3
# A student may need help at or past either of these.
NOTHING_NEW_PERCENT = 30
FITTED_PERCENT = 10

SLIP_NAMES: dict[str, object] = {
    Slip.SAME_ROW: gettext_lazy("Sends the same row again"),
    Slip.REPEATED_COLOUR: gettext_lazy("Repeats a colour to no purpose"),
    Slip.WRONG_COLOURS: gettext_lazy("Keeps colours that were ruled out"),
    Slip.DROPPED_COLOURS: gettext_lazy("Drops colours that are in the code"),
    Slip.WRONG_SLOTS: gettext_lazy("Leaves gems in wrong slots"),
    Slip.MOVED_GEMS: gettext_lazy("Moves gems out of right slots"),
}
LIMITS = {
    "fewest_tries": FEWEST_TRIES,
    "fewest_slips": FEWEST_SLIPS,
    "nothing_new": NOTHING_NEW_PERCENT,
    "fitted": FITTED_PERCENT,
}


@dataclass
class Figures:
    tries: int = 0
    fitted: int = 0
    tests: int = 0
    slips: Counter[str] = field(default_factory=Counter)

    def add(self, tries: int, fitted: int, tests: int, slips: str) -> None:
        self.tries += tries
        self.fitted += fitted
        self.tests += tests
        self.slips.update(slips.split())

    @property
    def may_need_help(self) -> bool:
        return self.tries >= FEWEST_TRIES and (
            self.slips.total() * 100 >= NOTHING_NEW_PERCENT * self.tries
            or self.fitted * 100 <= FITTED_PERCENT * self.tries
        )

    def cells(self) -> list[Cell]:
        if self.tries < FEWEST_TRIES:
            return [self.tries, None, None, None, None, None]
        shares = [
            round(100 * n / self.tries) for n in (self.fitted, self.tests, self.slips.total())
        ]
        slip, times = max(sorted(self.slips.items()), key=lambda item: item[1], default=("", 0))
        commonest: list[Cell] = (
            [str(SLIP_NAMES[slip]), times] if times >= FEWEST_SLIPS else [None, None]
        )
        return [self.tries, *shares, *commonest]


@dataclass
class Gathered:
    whole: Figures = field(default_factory=Figures)
    by_student: dict[int | None, Figures] = field(default_factory=lambda: defaultdict(Figures))
    by_month: dict[date, Figures] = field(default_factory=lambda: defaultdict(Figures))


def gather(attempts: QuerySet[Attempt]) -> Gathered:
    gathered = Gathered()
    rows = Reasoning.objects.filter(attempt__in=attempts).values_list(
        "attempt__seat__user", "attempt__round__started_at", "tries", "fitted", "tests", "slips"
    )
    zone = timezone.get_current_timezone()
    for student_id, started_at, tries, fitted, tests, slips in rows:
        month = started_at.astimezone(zone).date().replace(day=1)
        for figures in (gathered.whole, gathered.by_student[student_id], gathered.by_month[month]):
            figures.add(tries, fitted, tests, slips)
    return gathered


def _headings() -> list[str]:
    return [
        _("Tries judged"),
        _("Used every earlier clue (percent)"),
        _("Tests (percent)"),
        _("Told nothing new (percent)"),
        _("Commonest slip"),
        _("Times"),
    ]


def _by_student(title: str, gathered: Gathered, students: Iterable[User]) -> Table:
    rows: list[list[Cell]] = [[_("Whole class"), *gathered.whole.cells(), None]]
    for student in students:
        figures = gathered.by_student[student.pk]
        rows.append(
            [student.full_name, *figures.cells(), _("Yes") if figures.may_need_help else None]
        )
    return Table(title, [_("Student"), *_headings(), _("May need help")], rows)


def _by_month(title: str, gathered: Gathered) -> Table:
    rows: list[list[Cell]] = [
        [formats.date_format(month, "YEAR_MONTH_FORMAT"), *figures.cells()]
        for month, figures in sorted(gathered.by_month.items())
    ]
    return Table(title, [_("Month"), *_headings()], [*rows, [_("In all"), *gathered.whole.cells()]])


@require_safe
def class_thinking(request: HttpRequest, key: str, *, by_month: bool = False) -> HttpResponse:
    classroom = get_object_or_404(Classroom.objects.taught_by(teacher_of(request)), key=key)
    form = PeriodForm(request.GET)
    table = Table(classroom.name, [], [])
    if form.is_valid():
        gathered = gather(class_attempts(classroom, **form.cleaned_data))
        students = (student for student, _name in classroom.roll())
        table = (
            _by_month(classroom.name, gathered)
            if by_month
            else _by_student(classroom.name, gathered, students)
        )
    return respond(request, table, {"classroom": classroom, "form": form, "limits": LIMITS})


@require_safe
def student_thinking(request: HttpRequest, student_id: int) -> HttpResponse:
    teacher = teacher_of(request)
    student = get_object_or_404(User.objects.taught_by(teacher), pk=student_id)
    # All that their classes' reports count, a colleague's rooms included.
    classes = Classroom.objects.taught_by(teacher).attended_by(student)
    rooms = Room.objects.filter(
        Q(pk__in=Room.objects.steered_by(teacher))
        | Q(classroom__in=classes)
        | Q(classroom=None, teacher__in=classes.values("teachers")),
        is_demo=False,
    )
    attempts = Attempt.objects.counting().filter(seat__user=student, seat__room__in=rooms)
    table = _by_month(student.full_name, gather(attempts.one_per_student()))
    return respond(request, table, {"student": student, "limits": LIMITS})
