"""What reading a class list gives."""

from dataclasses import dataclass


class NotAClassList(Exception):
    """Its text is one sentence for the teacher: the cause, and what to do."""


@dataclass(frozen=True)
class Columns:
    """Positions, counted from 0."""

    first_name: int | None = None
    last_name: int | None = None
    full_name: int | None = None
    school_id: int | None = None

    @property
    def names(self) -> list[int]:
        """The name columns in use, from left to right."""
        used = (self.first_name, self.last_name, self.full_name)
        return sorted(column for column in used if column is not None)


@dataclass(frozen=True)
class Entry:
    line: int
    """Counted from 1, as a spreadsheet shows it."""
    first_name: str
    last_name: str
    school_id: str


@dataclass(frozen=True)
class Skipped:
    line: int
    text: str
    """Only the row's name cells."""
    reason: str


@dataclass(frozen=True)
class Roster:
    entries: list[Entry]
    skipped: list[Skipped]
    headings: list[str]
    examples: list[str]
    """The first student's value in each column."""
    columns: Columns
    doubt: str
    """Why the teacher should check the result, or "" when there is no reason to."""
