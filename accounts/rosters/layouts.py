"""Finding the header, and the rows below it."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from accounts.rosters import limits
from accounts.rosters.headings import (
    BOTH_NAMES,
    NAME_KINDS,
    Heading,
    Kind,
    header_strength,
    read_heading,
)
from accounts.rosters.tables import Row, values, width
from accounts.rosters.text import has_digits, has_letters

MAX_OF_A_KIND = 6


@dataclass(frozen=True)
class Layout:
    above: list[Row]
    header: Row | None
    body: list[Row]
    headings: list[Heading]
    """One for each column."""

    def columns_of(self, *kinds: Kind) -> list[int]:
        """The likeliest first."""
        return [
            column
            for kind in kinds
            for column in sorted(
                (column for column, heading in enumerate(self.headings) if heading.kind is kind),
                key=lambda column: -self.headings[column].rank,
            )[: None if kind is Kind.UNKNOWN else MAX_OF_A_KIND]
        ]

    def label(self, column: int) -> str:
        written = self.header.cell(column) if self.header else ""
        return written[: limits.MAX_NAME_LENGTH] or _("Column %(number)d") % {"number": column + 1}


def find_layout(rows: list[Row]) -> Layout:
    place = _find_header(rows[: limits.HEADER_WITHIN_ROWS])
    if place is None:
        return Layout([], None, rows, [Heading()] * width(rows))
    above, header, body = rows[:place], rows[place], rows[place + 1 :]
    columns = range(width(rows[place:]))
    headings = [read_heading(header.cell(column)) for column in columns]
    if above and above[-1].line == header.line - 1:
        headings = _under_groups(headings, header, above[-1])
    return Layout(above, header, body, headings)


def _find_header(rows: list[Row]) -> int | None:
    strengths = [header_strength(row.cells) for row in rows]
    for place, row in enumerate(rows):
        below = rows[place + 1 :]
        # A title such as "Students" does not head the table beneath it.
        title = row.filled == 1 and sum(other.filled > 2 for other in below) > len(below) / 2
        if title or (0 < strengths[place] < BOTH_NAMES and _is_data(place, rows)):
            strengths[place] = 0
    if not any(strengths):
        return _unknown_header(rows)
    best = strengths.index(max(strengths))
    # A later table may have more columns, but one that names as much comes first.
    return next(
        place
        for place, strength in enumerate(strengths)
        if place == best or (strength >= BOTH_NAMES and place + 1 < best)
    )


def _is_data(place: int, rows: list[Row]) -> bool:
    """Everyone's role can be "Student", and "Students" can label the count beneath a list."""
    if place == len(rows) - 1 and place > 1 and rows[place].cells[-1].isdecimal():
        return True
    return all(
        values(rows, column).count(cell) > max(1, len(rows) / 2)
        for column, cell in enumerate(rows[place].cells)
        if read_heading(cell).kind in NAME_KINDS
    ) and any(read_heading(cell).kind in NAME_KINDS for cell in rows[place].cells)


def _unknown_header(rows: list[Row]) -> int | None:
    """Headings in no known language still show as words above a column of numbers."""
    place = next((place for place, row in enumerate(rows) if row.filled > 1), None)
    if place is None or any(has_digits(cell) or "@" in cell for cell in rows[place].cells):
        return None
    for column, cell in enumerate(rows[place].cells):
        below = values(rows[place + 1 :], column)
        numbers = all(has_digits(value) or "@" in value for value in below)
        if len(cell) > 3 and has_letters(cell) and len(below) > 1 and numbers:
            return place
    return None


def _under_groups(headings: list[Heading], header: Row, upper: Row) -> list[Heading]:
    """Applies a row such as "Student, , Parent, " to the headings beneath it."""
    # A line such as "Teacher, Ms Marlow" is a detail of the class, and groups nothing.
    named = [heading.kind for heading in headings if heading.kind in NAME_KINDS]
    repeated = len(set(named)) < len(named)
    result, group = [], Heading()
    for column, heading in enumerate(headings):
        if upper.cell(column):
            group = read_heading(upper.cell(column))
        merged_down = upper.cell(column) and not header.cell(column) and upper.filled > 1
        result.append(group if merged_down or (repeated and group.kind is Kind.ADULT) else heading)
    return result
