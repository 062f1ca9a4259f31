"""Telling the students from the other rows."""

from dataclasses import dataclass, field
from datetime import date

from django.utils.translation import gettext as _

from accounts.rosters import labels
from accounts.rosters.judging import Judge, name_cells
from accounts.rosters.layouts import Layout
from accounts.rosters.limits import MAX_NAME_LENGTH
from accounts.rosters.results import Columns, Skipped
from accounts.rosters.tables import Row
from accounts.rosters.text import key


@dataclass(frozen=True)
class Student:
    row: Row
    first_name: str
    last_name: str


@dataclass
class Sorted:
    students: list[Student] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    doubt: str = ""


def skip(row: Row, columns: Columns, reason: str) -> Skipped:
    return Skipped(row.line, name_cells(row, columns)[: 2 * MAX_NAME_LENGTH], reason)


def sort_rows(layout: Layout, columns: Columns, today: date) -> Sorted:
    judge, result = Judge(layout, columns, today), Sorted()
    for row in judge.students_above_the_header():
        result.skipped.append(skip(row, columns, _("Above the headings")))
        result.doubt = _("Some rows above the headings look like students, so check the file.")
    section, previous, opened_at = "", 0, 0
    for row in layout.body:
        first, last = judge.name(row)
        reason = judge.reason_to_skip(row, first, last)
        opened = _section_opened_by(row)
        gap = row.line > previous + 1 and previous != opened_at
        if opened or gap or (section and judge.is_a_divider(row, first, last)):
            section, opened_at = opened, row.line
        previous = row.line
        doubt = ""
        if opened:
            reason = _("A heading, total or note")
        elif section and not reason:
            reason = section
            doubt = _("The names under a heading for staff or leavers were skipped, so check them.")
        if reason:
            result.skipped.append(skip(row, columns, reason))
            doubt = doubt or judge.doubt_about_skipping(row, first, last)
        else:
            student = Student(row, first[:MAX_NAME_LENGTH].strip(), last[:MAX_NAME_LENGTH].strip())
            doubt = judge.doubt_about(row, first, last, opens_list=not result.students)
            result.students.append(student)
        result.doubt = result.doubt or doubt % {"line": row.line}
    return result


def _section_opened_by(row: Row) -> str:
    if row.filled == 1 and key(row.cells[-1]) in labels.STAFF_SECTIONS:
        return _("Not a student")
    if row.filled == 1 and key(row.cells[-1]) in labels.LEAVER_SECTIONS:
        return _("Has left")
    return ""
