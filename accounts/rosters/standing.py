"""Whether a person in the list is staff, or has left."""

import re
from contextlib import suppress
from datetime import date

from accounts.rosters.heading_words import ADULT, STUDENT
from accounts.rosters.headings import Kind
from accounts.rosters.layouts import Layout
from accounts.rosters.tables import Row
from accounts.rosters.text import key, keys, words

STAFF = ADULT | keys("""
    admin, administrator, aide, assistant, ta, proctor, relative, observer, designer, manager,
    principal, headteacher, counselor, counsellor, librarian, faculty, employee, substitute,
    editingteacher, teacherenrollment, taenrollment, observerenrollment, lehrerin, profesora,
    professora, enseignante, insegnante, docent, nauczyciel, учитель
""")
GONE = keys("""
    tobedeleted, deleted, inactive, withdrawn, withdrew, left, leaver, left school, former,
    graduated, alumni, transferred, transferred out, moved, moved away, dropped, unenrolled,
    not enrolled, exited, archived, off roll, removed, inaktiv, abgemeldet, ausgetreten, inactif,
    sorti, radié, inactivo, baja, retirado, inativo, transferido, ritirato, uitgeschreven
""")
YES = keys("true, yes, y, 1, x, ja, oui, sí, sim, wahr, vrai")
NO = keys("false, no, n, 0, nein, nee, non, não, falsch, faux")
TITLE = re.compile(r"(Mrs?|Ms|Mx|Miss|Dr|Prof|Mme|Mlle|Herr|Frau|Sra|Srta)(?:\. ?| )(?=\w)")
REMARK = re.compile(r"[(\[]([^()\[\]]*)[)\]]| - (.*)")
# PowerSchool's Enroll_Status: transferred out, and graduated.
GONE_CODES = ("2", "3")


def remarks(text: str) -> list[str]:
    return [bracketed or dashed for bracketed, dashed in REMARK.findall(text)]


class Standing:
    def __init__(self, layout: Layout, today: date) -> None:
        self.today = today
        self.roles = layout.columns_of(Kind.ROLE) + [
            column
            for column in layout.columns_of(Kind.UNKNOWN)
            if sum(key(row.cell(column)) in STUDENT for row in layout.body[:20])
            > len(layout.body[:20]) / 2
        ]
        self.statuses = layout.columns_of(Kind.STATUS)
        self.coded = [column for column in self.statuses if "enroll" in words(layout.label(column))]
        self.enrolled = layout.columns_of(Kind.ENROLLED)
        # Some systems give everyone the last day of the school year as a leaving date.
        self.left = [
            column
            for column in layout.columns_of(Kind.LEFT)
            if sum(self._has_passed(row.cell(column)) for row in layout.body)
            < len(layout.body) * 0.9
        ]

    def is_staff(self, row: Row, name: str) -> bool:
        roles = [words(row.cell(column)) for column in self.roles]
        return any(STAFF.intersection(role) and STUDENT.isdisjoint(role) for role in roles) or any(
            STAFF.intersection(words(remark)[-1:]) and len(words(remark)) <= 2
            for remark in remarks(name)
        )

    def has_left(self, row: Row, name: str) -> bool:
        said = [row.cell(column) for column in self.statuses + self.roles] + remarks(name)
        return (
            any("".join(filter(str.isalpha, words(text))) in GONE for text in said)
            or any(_flag(row.cell(column)) in GONE_CODES for column in self.coded)
            or any(_flag(row.cell(column)) in NO | GONE for column in self.enrolled)
            or any(
                _flag(row.cell(column)) in YES | GONE or self._has_passed(row.cell(column))
                for column in self.left
            )
        )

    def _has_passed(self, text: str) -> bool:
        """True only if it has, whichever way round the day and month are."""
        numbers = [int(number) for number in re.findall(r"\d{1,4}", text)[:3]]
        if len(numbers) < 3:
            return any(1990 < number < self.today.year for number in numbers)
        one, two, three = numbers
        year = three if three > 99 else 2000 + three
        dates = []
        for parts in [(one, two, three)] if one > 31 else [(year, one, two), (year, two, one)]:
            with suppress(ValueError):
                dates.append(date(*parts))
        return bool(dates) and date(1990, 1, 1) < min(dates) and max(dates) < self.today


def _flag(cell: str) -> str:
    return "" if cell.startswith("-") else key(cell.removesuffix(".0"))
