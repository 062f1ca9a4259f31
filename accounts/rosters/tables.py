"""Rows of clean text, whatever kind of file they came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from accounts.rosters import limits
from accounts.rosters.text import tidy


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]
    """Up to the last that has anything in it."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    """Empty rows are left out."""
    sheet: str = ""
    doubt: str = ""


def collect_rows(records: Iterable[Sequence[str]]) -> list[Row]:
    """Stops at the first record that is past a limit."""
    rows = []
    for line, record in enumerate(records, start=1):
        if line > limits.MAX_LINES:
            raise limits.too_many_rows()
        if not any(record):
            continue
        if any(record[limits.MAX_COLUMNS :]):
            raise limits.too_many_columns()
        cells = [cell and tidy(cell) for cell in record[: limits.MAX_COLUMNS]]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(line, tuple(cells)))
        if len(rows) > limits.MAX_ROWS + limits.HEADER_WITHIN_ROWS:
            raise limits.too_many_rows()
    return rows


def width(rows: Iterable[Row]) -> int:
    return max((len(row.cells) for row in rows), default=0)


def values(rows: Iterable[Row], column: int | None) -> list[str]:
    return [cell for row in rows if (cell := row.cell(column))]
