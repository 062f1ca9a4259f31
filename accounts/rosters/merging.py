"""One entry for each student, however many rows they are on."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.utils.translation import gettext as _

from accounts.rosters.headings import ID_KINDS, Kind
from accounts.rosters.layouts import Layout
from accounts.rosters.results import Columns, Entry, Skipped
from accounts.rosters.school_ids import read_id
from accounts.rosters.students import Student, skip


@dataclass
class _Child:
    student: Student
    school_id: str
    marks: dict[int, str]
    """The value in each identifying column that has one."""


def merge(
    students: list[Student], layout: Layout, columns: Columns
) -> tuple[list[Entry], list[Skipped], str]:
    """Rows are one student only if the name and something that identifies them both agree."""
    identifying = _identifying_columns(students, layout, columns)
    children: list[_Child] = []
    seen: dict[tuple[str, int, str], _Child] = {}
    repeats, doubt = [], ""
    for student in students:
        school_id = read_id(student.row.cell(columns.school_id))
        if school_id is None:
            doubt = doubt or _(
                "The school ID on line %(line)d is damaged, so format that column as text."
            ) % {"line": student.row.line}
        marks = {column: mark for column in identifying if (mark := _mark(student, column))}
        handles = [(_name(student), column, mark) for column, mark in marks.items()]
        earlier = (seen[handle] for handle in handles if handle in seen)
        child = next((child for child in earlier if _agree(child.marks, marks)), None)
        if child:
            reason = _("Same student as line %(line)d") % {"line": child.student.row.line}
            repeats.append(skip(student.row, columns, reason))
            child.school_id = child.school_id or school_id or ""
            both = marks | child.marks
            child.marks = {column: both[column] for column in identifying if column in both}
        else:
            child = _Child(student, school_id or "", marks)
            children.append(child)
        for handle in handles:
            seen.setdefault(handle, child)
    doubt = _drop_shared_ids(children) or doubt or _doubt_about_namesakes(children)
    return [_entry(child) for child in children], repeats, doubt


def _name(student: Student) -> str:
    return f"{student.first_name}\n{student.last_name}".casefold()


def _mark(student: Student, column: int) -> str:
    return (read_id(student.row.cell(column)) or "").casefold()


def _agree(one: dict[int, str], other: dict[int, str]) -> bool:
    """The surest column that both rows fill decides."""
    return next(mark == other[column] for column, mark in one.items() if column in other)


def _identifying_columns(students: list[Student], layout: Layout, columns: Columns) -> list[int]:
    """The surest first. One that different names share, such as a teacher's email, is no use."""
    found = [] if columns.school_id is None else [columns.school_id]
    for column in layout.columns_of(*ID_KINDS, Kind.ACCOUNT):
        owners = defaultdict(set)
        for student in students:
            if mark := _mark(student, column):
                owners[mark].add(_name(student))
        shared = sum(len(names) > 1 for names in owners.values())
        if column not in found and shared <= len(owners) / 5:
            found.append(column)
    return found


def _drop_shared_ids(children: list[_Child]) -> str:
    """An import matches by ID, so leaving one on two children would merge them there."""
    counts = Counter(child.school_id.casefold() for child in children if child.school_id)
    sharing = [child for child in children if counts[child.school_id.casefold()] > 1]
    for child in sharing:
        child.school_id = ""
    if not sharing:
        return ""
    return _("Line %(line)d shares its school ID with another name, so that ID was left out.") % {
        "line": sharing[0].student.row.line
    }


def _doubt_about_namesakes(children: list[_Child]) -> str:
    """A pair of namesakes is ordinary, but a list full of them has a row for each lesson."""
    counts = Counter(_name(child.student) for child in children if not child.marks)
    repeated = sum(count > 1 for count in counts.values())
    if repeated > max(1, len(counts) / 3) or max(counts.values(), default=0) > 3:
        return _("Names repeat with no ID to tell them apart, so each row counts as a student.")
    return ""


def _entry(child: _Child) -> Entry:
    student = child.student
    return Entry(student.row.line, student.first_name, student.last_name, child.school_id)
