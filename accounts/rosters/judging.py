"""What one row is, judged against the rest of its list. Doubts leave `%(line)d` to fill."""

from datetime import date

from django.utils.translation import gettext as _

from accounts.rosters import labels
from accounts.rosters.headings import (
    BOTH_NAMES,
    ID_KINDS,
    NAME_KINDS,
    Kind,
    header_strength,
    read_heading,
)
from accounts.rosters.layouts import Layout
from accounts.rosters.names import (
    bare_name,
    looks_like_a_name,
    order_shown_by,
    reads_as_a_sentence,
    split_name,
    without_figures,
)
from accounts.rosters.results import Columns
from accounts.rosters.school_ids import read_id
from accounts.rosters.standing import TITLE, Standing
from accounts.rosters.tables import Row, values
from accounts.rosters.text import has_digits, has_letters, key


def name_cells(row: Row, columns: Columns) -> str:
    return " ".join(row.cell(column) for column in columns.names if row.cell(column))


class Judge:
    def __init__(self, layout: Layout, columns: Columns, today: date) -> None:
        self.layout, self.columns = layout, columns
        self.standing = Standing(layout, today)
        self.identifiers = layout.columns_of(*ID_KINDS, Kind.ACCOUNT)
        self.order = None
        if columns.full_name is not None:
            wholes = [bare_name(cell) for cell in values(layout.body, columns.full_name)]
            self.order = layout.headings[columns.full_name].order or order_shown_by(wholes)
        self.particle = next(iter(layout.columns_of(Kind.PARTICLE)), None)
        self.second_surname = next(iter(layout.columns_of(Kind.SECOND_SURNAME)), None)

        half = len(layout.body) / 2
        self.all_titled = sum(map(self._has_a_title, layout.body)) > half
        self.usually_two_cells = sum(self._cells_named(row) > 1 for row in layout.body) >= half
        self.usually_identified = sum(map(self._is_identified, layout.body)) >= half

    def name(self, row: Row) -> tuple[str, str]:
        def part(column: int | None) -> str:
            name = bare_name(row.cell(column))
            if column != self.columns.last_name and (title := TITLE.match(name)):
                name = name[title.end() :]
            return name if has_letters(name) else ""

        whole = part(self.columns.full_name)
        if labels.is_a_stand_in(whole):
            return whole, ""
        first, last = split_name(without_figures(whole), self.order)
        first = part(self.columns.first_name) or first
        if surname := part(self.columns.last_name):
            extras = (self.particle, self.second_surname)
            before, after = ("" if extra in self.columns.names else part(extra) for extra in extras)
            last = f"{before} {surname} {after}".strip()
        return (first, last) if first else (last, "")

    def reason_to_skip(self, row: Row, first: str, last: str) -> str:
        written = name_cells(row, self.columns)
        if not first:
            return _("No name")
        if self._repeats_the_header(row) or self._changes_the_columns(row):
            return _("Repeats the headings")
        if labels.is_a_test_student(first, last):
            return _("A test student")
        if self.standing.is_staff(row, written):
            return _("Not a student")
        if self.standing.has_left(row, written):
            return _("Has left")
        if self._has_a_title(row) and not self.all_titled:
            return _("Not a student")
        if self._is_identified(row):
            return ""
        return _("A heading, total or note") if self._is_a_label(row, first, last) else ""

    def is_a_divider(self, row: Row, first: str, last: str) -> bool:
        return self._repeats_the_header(row) or (
            row.filled == 1 and not self._has_a_title(row) and self._is_a_label(row, first, last)
        )

    def _changes_the_columns(self, row: Row) -> bool:
        if self.layout.header is None or not self._has_a_heading_for_a_name(row):
            return False
        kinds = [read_heading(row.cell(column)).kind for column in self.columns.names]
        expected = [self.layout.headings[column].kind for column in self.columns.names]
        return kinds != expected and header_strength(row.cells) >= BOTH_NAMES

    def doubt_about_skipping(self, row: Row, first: str, last: str) -> str:
        if self._changes_the_columns(row):
            return _("The columns change at line %(line)d, so import each table by itself.")
        written = name_cells(row, self.columns)
        if self.standing.is_staff(row, written) or self.standing.has_left(row, written):
            return ""
        bare = bare_name(written)
        titled = last and bare.startswith(("Mr ", "Mr.", "Miss ")) and not self.all_titled
        wordy = reads_as_a_sentence(bare) and not labels.is_a_label(bare)
        if titled or wordy or key(bare) in labels.NAME_OR_LABEL:
            return _("Line %(line)d was skipped but may be a student, so check it.")
        return ""

    def doubt_about(self, row: Row, first: str, last: str, *, opens_list: bool) -> str:
        name = f"{first} {last}"
        header = self.layout.header
        if "\ufffd" in name or "?" in name:
            return _("The name on line %(line)d has lost some letters, so save the file as UTF-8.")
        if header and len(row.cells) > len(header.cells) and self._is_shifted(row):
            return _("Line %(line)d has more cells than there are headings, so check its name.")
        whole = bare_name(row.cell(self.columns.full_name))
        if not labels.is_a_stand_in(whole) and (
            not all(looks_like_a_name(part) for part in (first, last) if part)
            or has_digits(whole)
            or (whole.count(",") > 1 and "." not in whole)
            or " - " in name
        ):
            return _("Line %(line)d may hold more than a name, so check it.")
        if self._is_identified(row):
            return ""
        lone = self.usually_two_cells and self._cells_named(row) == 1
        if (
            (lone and (" " in first or not row.cell(self.columns.first_name)))
            or (key(name) in labels.NAME_OR_LABEL and lone and row.filled > 1)
            or (opens_list and row.filled == 1 and not header and labels.could_be_a_title(name))
        ):
            return _("Line %(line)d may not be a student, so check it.")
        return ""

    def students_above_the_header(self) -> list[Row]:
        """Sorting a sheet can move its header down among the names."""
        body = self.layout.body
        usual = sorted(row.filled for row in body)[len(body) // 2]
        found = [
            row
            for row in self.layout.above
            if row.filled >= usual
            and all(looks_like_a_name(row.cell(column)) for column in self.columns.names)
            and not self.reason_to_skip(row, *self.name(row))
            and not labels.could_be_a_title(" ".join(row.cells[:2]))
            and not labels.is_a_label(row.cell(0))
            and read_heading(row.cell(0)).kind is Kind.UNKNOWN
        ]
        header = self.layout.header
        touches = bool(found and header and found[-1].line == header.line - 1)
        return found if len(found) > 2 or (touches and (usual > 1 or len(found) > 1)) else []

    def _is_a_label(self, row: Row, first: str, last: str) -> bool:
        cells = [bare_name(row.cell(column)) for column in self.columns.names]
        named = [cell for cell in cells if has_letters(cell)]
        if len(named) > 1:
            return (
                key("".join(named)) in labels.LABELS
                or named[0].endswith(":")
                or all(map(has_digits, named))
                or (labels.is_a_label(named[0]) and not looks_like_a_name(named[1]))
            )
        text = "".join(named)
        if key(text) in labels.NAME_OR_LABEL:
            only_figures = row.filled > 1 and sum(map(has_letters, row.cells)) == 1
            return only_figures and (self.usually_identified or any(map(has_digits, cells)))
        return labels.is_a_label(text) or reads_as_a_sentence(text) or _is_a_code(text)

    def _is_identified(self, row: Row) -> bool:
        """A totals row can have a count or a sum under the IDs, but not one shaped like an ID."""
        for column in self.identifiers:
            value = read_id(row.cell(column)) or ""
            if "@" in value:
                return True
            if len(value) > 2 and has_digits(value) and " " not in value:
                totals = labels.is_a_label(name_cells(row, self.columns))
                return not totals or value.startswith("0")
        return False

    def _is_shifted(self, row: Row) -> bool:
        """An unquoted "Kettle, Sam" pushes the rest of its row along."""
        whole = self.columns.full_name
        if whole is None:
            return False
        return "," not in row.cell(whole) and looks_like_a_name(row.cell(whole + 1))

    def _has_a_title(self, row: Row) -> bool:
        columns = (self.columns.full_name, self.columns.first_name, self.columns.last_name)
        name = " ".join(bare_name(row.cell(column)) for column in columns)
        return TITLE.match(name.strip()) is not None

    def _cells_named(self, row: Row) -> int:
        return sum(has_letters(row.cell(column)) for column in self.columns.names)

    def _has_a_heading_for_a_name(self, row: Row) -> bool:
        return all(read_heading(row.cell(c)).kind is not Kind.UNKNOWN for c in self.columns.names)

    def _repeats_the_header(self, row: Row) -> bool:
        header, names = self.layout.header, self.columns.names
        if header is None:
            return False
        if all(key(row.cell(column)) == key(header.cell(column)) for column in names):
            return True
        return (
            all(read_heading(row.cell(column)).kind in NAME_KINDS for column in names)
            and not self._is_identified(row)
            and header_strength(row.cells) > 0
        )


def _is_a_code(text: str) -> bool:
    """Such as "5B"."""
    return has_digits(text) and sum(map(str.isalpha, text)) < 3 and text.isascii()
