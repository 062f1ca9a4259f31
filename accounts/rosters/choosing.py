"""Choosing the columns that hold the students' names and school IDs."""

from collections import defaultdict
from dataclasses import astuple, replace

from django.utils.translation import gettext as _

from accounts.rosters.headings import ID_KINDS, Kind
from accounts.rosters.labels import is_a_label, is_a_stand_in
from accounts.rosters.layouts import Layout
from accounts.rosters.names import bare_name, looks_like_a_name, without_figures
from accounts.rosters.results import Columns, NotAClassList
from accounts.rosters.school_ids import are_row_numbers, read_id
from accounts.rosters.tables import values
from accounts.rosters.text import has_digits, has_letters, key, keys, words

SAMPLE_ROWS = 60
NOT_NAMES = keys("""
    m, f, male, female, boy, girl, y, n, yes, no, true, false, student, pupil, teacher, active,
    present, absent
""")


def check_pick(pick: Columns, layout: Layout) -> None:
    picked = [column for column in astuple(pick) if column is not None]
    if any(column not in range(len(layout.headings)) for column in picked):
        raise NotAClassList(_("This list has no such column, so pick the columns again."))
    if not pick.names:
        raise NotAClassList(_("No column of names was picked, so pick at least one."))
    if len(set(picked)) < len(picked):
        raise NotAClassList(_("One column was picked twice, so pick the columns again."))


def choose_columns(layout: Layout) -> tuple[Columns, str]:
    """The best choice, and any doubt about it."""
    sample = replace(layout, body=layout.body[:SAMPLE_ROWS])
    columns, doubt = _by_heading(sample)
    if not columns.names:
        columns, doubt = _by_content(sample)
    school_id, id_doubt = _school_id(layout, columns)
    return replace(columns, school_id=school_id), doubt or id_doubt


def _by_heading(layout: Layout) -> tuple[Columns, str]:
    def usable(*kinds: Kind) -> list[int]:
        found = [column for column in layout.columns_of(*kinds) if _holds_words(layout, column)]
        return sorted(found, key=lambda column: -layout.headings[column].rank)

    firsts, lasts, wholes = usable(Kind.FIRST), usable(Kind.LAST), usable(Kind.FULL, Kind.NAME)
    first, last, whole = (next(iter(found), None) for found in (firsts, lasts, wholes))
    if first is None and whole is None:
        first = next(iter(usable(Kind.NICKNAME)), None)
    halves = [column for column in (first, last) if column is not None]
    if whole is not None and len(halves) == 1 and not _contains(layout, whole, halves[0]):
        others = [column for column in wholes if not _contains(layout, column, halves[0])]
        first, last = (others[0], last) if first is None else (first, others[0])

    unsure = _("More than one column could hold the students' names, so check the columns.")
    if first is not None and last is not None:
        # Beside "Student name", a plain "First name" may be a parent's.
        if (
            whole is not None
            and whole not in (first, last)
            and layout.headings[whole].rank > layout.headings[first].rank + 2
            and not _contains(layout, whole, first)
        ):
            return Columns(full_name=whole), unsure
        rivals = _has_rival(layout, firsts) or _has_rival(layout, lasts)
        return Columns(first_name=first, last_name=last), unsure if rivals else ""
    if whole is not None:
        rivals = _has_rival(layout, wholes) or _lacks_a_half(layout, whole)
        return Columns(full_name=whole), unsure if rivals else ""
    if first is not None:
        rivals = _has_rival(layout, firsts) or _lacks_a_half(layout, first)
        return Columns(first_name=first), unsure if rivals else ""
    return Columns(last_name=last), _("No first names were found, so check the columns.")


def _holds_words(layout: Layout, column: int) -> bool:
    cells = values(layout.body, column)
    worded = sum(any(word.isalpha() for word in words(bare_name(cell))) for cell in cells)
    return worded > 0 and worded >= len(cells) / 2


def _contains(layout: Layout, whole: int, part: int) -> bool:
    rows = [row for row in layout.body if row.cell(whole) and row.cell(part)]
    inside = sum(set(words(row.cell(part))) <= set(words(row.cell(whole))) for row in rows)
    return inside > len(rows) / 2


def _has_rival(layout: Layout, columns: list[int]) -> bool:
    return any(
        layout.headings[other].rank == layout.headings[columns[0]].rank
        and not _contains(layout, other, columns[0])
        for other in columns[1:]
    )


def _lacks_a_half(layout: Layout, column: int) -> bool:
    return not _has_whole_names(layout, column) and bool(_name_like_columns(layout))


def _has_whole_names(layout: Layout, column: int) -> bool:
    names = [bare_name(cell) for cell in values(layout.body, column)]
    return sum(" " in name or "," in name for name in names) > len(names) * 0.6


def _name_like_columns(layout: Layout) -> list[int]:
    found = []
    for column in layout.columns_of(Kind.UNKNOWN):
        cells = [cell for cell in values(layout.body, column) if not is_a_label(bare_name(cell))]
        names = [cell for cell in cells if _could_be_a_name(cell)]
        if len(layout.headings) > 1 and (
            len(names) < len(layout.body) / 3
            or len(set(names)) <= len(names) / 4
            or all(len(name) == 1 and name.isascii() for name in names)
        ):
            continue
        if len(names) > len(cells) / 2:
            found.append(column)
        if len(found) == 3:
            break
    return found


def _could_be_a_name(cell: str) -> bool:
    name = without_figures(bare_name(cell))
    return (looks_like_a_name(name) and key(name) not in NOT_NAMES) or is_a_stand_in(name)


def _by_content(layout: Layout) -> tuple[Columns, str]:
    found = _name_like_columns(layout)
    doubt = _("No heading says which columns hold the students' names, so check the columns.")
    if not found:
        return Columns(), doubt
    if len(found) == 1 or _has_whole_names(layout, found[0]):
        alone = len(layout.headings) == 1 or _has_whole_names(layout, found[0])
        sure = alone and len(found) == 1 and layout.header is None
        return Columns(full_name=found[0]), "" if sure else doubt
    first, last = found[:2]
    if _in_capitals(layout, first) and not _in_capitals(layout, last):
        first, last = last, first
    return Columns(first_name=first, last_name=last), doubt


def _in_capitals(layout: Layout, column: int) -> bool:
    return all(cell.isupper() for cell in values(layout.body, column))


def _school_id(layout: Layout, columns: Columns) -> tuple[int | None, str]:
    if layout.header is None:
        return _unheaded_id(layout, columns)
    doubt = ""
    for column in layout.columns_of(*ID_KINDS):
        cells = [cell for cell in values(layout.body, column) if read_id(cell) != ""]
        stated = layout.headings[column].kind is Kind.SCHOOL_ID
        if not cells or (_shared(layout, columns, column) and not stated):
            continue
        if not are_row_numbers(cells):
            return column, ""
        # Every class has a number 1, so taking these for IDs would merge different children.
        if stated:
            doubt = _(
                "“%(heading)s” only counts up from 1, so pick it if it really is the school ID."
            ) % {"heading": layout.label(column)}
    return None, doubt


def _shared(layout: Layout, columns: Columns, column: int) -> bool:
    """Whether it numbers something that students share, such as their school."""
    owners = defaultdict(set)
    for row in layout.body:
        if value := read_id(row.cell(column)):
            owners[value].add(tuple(key(row.cell(name)) for name in columns.names))
    return sum(len(names) > 1 for names in owners.values()) >= len(owners) / 2


def _unheaded_id(layout: Layout, columns: Columns) -> tuple[int | None, str]:
    rows = [row for row in layout.body[:SAMPLE_ROWS] if row.filled > 1]
    for column in range(len(layout.headings)):
        ids = [read_id(cell) or "" for cell in values(rows, column)]
        if (
            len(set(ids)) > len(rows) * 0.8
            and all(len(text) > 2 and text.isalnum() and has_digits(text) for text in ids)
            and any(has_letters(row.cell(name)) for row in rows for name in columns.names)
        ):
            return column, _("No heading says which column is the school ID, so check the columns.")
    return None, ""
