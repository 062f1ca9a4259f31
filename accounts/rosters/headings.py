"""What a heading says about its column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from accounts.rosters import heading_words as known
from accounts.rosters.names import Order
from accounts.rosters.text import key, words


class Kind(Enum):
    FIRST = auto()
    LAST = auto()
    NAME = auto()
    FULL = auto()
    NICKNAME = auto()
    PARTICLE = auto()
    SECOND_SURNAME = auto()
    SCHOOL_ID = auto()
    ID = auto()
    OTHER_ID = auto()
    NUMBER = auto()
    ACCOUNT = auto()
    ROLE = auto()
    STATUS = auto()
    ENROLLED = auto()
    LEFT = auto()
    OTHER = auto()
    ADULT = auto()
    UNKNOWN = auto()


NAME_KINDS = (Kind.FIRST, Kind.LAST, Kind.NAME, Kind.FULL, Kind.NICKNAME)
ID_KINDS = (Kind.SCHOOL_ID, Kind.ID, Kind.OTHER_ID)
KINDS = {
    phrase: kind
    for kind, phrases in {
        Kind.FIRST: known.FIRST,
        Kind.LAST: known.LAST,
        Kind.NAME: known.NAME,
        Kind.FULL: known.FULL | known.FULL_LAST_FIRST,
        Kind.NICKNAME: known.NICKNAME,
        Kind.PARTICLE: known.PARTICLE,
        Kind.SECOND_SURNAME: known.SECOND_SURNAME,
        Kind.SCHOOL_ID: known.SCHOOL_ID,
        Kind.ID: known.ID,
        Kind.OTHER_ID: known.OTHER_ID,
        Kind.NUMBER: known.NUMBER,
        Kind.ACCOUNT: known.ACCOUNT,
        Kind.ROLE: known.ROLE,
        Kind.STATUS: known.STATUS,
        Kind.ENROLLED: known.ENROLLED,
        Kind.LEFT: known.LEFT,
        Kind.OTHER: known.OTHER,
    }.items()
    for phrase in phrases
}
# Two names in one heading give their order, and a bare "name" is whichever half is missing.
ORDERS = {
    (Kind.FIRST, Kind.LAST): Order.FIRST_LAST,
    (Kind.NAME, Kind.LAST): Order.FIRST_LAST,
    (Kind.FIRST, Kind.NAME): Order.FIRST_LAST,
    (Kind.LAST, Kind.FIRST): Order.LAST_FIRST,
    (Kind.LAST, Kind.NAME): Order.LAST_FIRST,
    (Kind.NAME, Kind.FIRST): Order.LAST_FIRST,
}
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
RUN_ON_PREFIX = re.compile(r"^(student|pupil|legal|preferred)(?=[a-z]{2})", re.IGNORECASE)
REMARK = re.compile(r"[(\[（]([^()\[\]（）]*)[)\]）]")
LONGEST = 80
# The strength of a header that has two kinds of name.
BOTH_NAMES = 20


@dataclass(frozen=True)
class Heading:
    kind: Kind = Kind.UNKNOWN
    rank: int = 0
    """Of two columns of one kind, the higher is the likelier to be the student's own."""
    order: Order | None = None


def read_heading(text: str) -> Heading:
    if len(text) > LONGEST:
        return Heading()
    if text == "#":
        return Heading(Kind.NUMBER)
    text = text.replace("#", " number")
    whole = _read(text)
    if whole.kind is not Kind.UNKNOWN and not (whole.order and REMARK.search(text)):
        return whole
    if remark := REMARK.search(text):
        outside, inside = _read(REMARK.sub(" ", text)), _read(remark[1])
        if outside.kind in (Kind.NAME, Kind.FULL) and inside.kind in NAME_KINDS:
            return inside
        return outside
    languages = {_read(part) for part in text.split("/")} - {Heading()}
    return languages.pop() if len(languages) == 1 else Heading()


def _read(text: str) -> Heading:
    if (phrase := key(text)) in KINDS:
        return _heading(phrase, rank=0)
    every = words(CAMEL_HUMP.sub(" ", RUN_ON_PREFIX.sub(r"\1 ", text)))
    if any(word.rstrip("0123456789") in known.ADULT for word in every):
        return Heading(Kind.ADULT)
    of_student = not known.STUDENT.isdisjoint(every)
    variant = not known.VARIANT.isdisjoint(every)
    rank = 4 * of_student - variant - ("preferred" in every)
    core = [word for word in every if word not in known.STUDENT and word not in known.VARIANT]
    plain = [word for word in core if word not in known.FILLER]
    if of_student and not plain:
        return Heading(Kind.FULL, rank - 1)
    for phrase in ("".join(core), "".join(plain)):
        kind = KINDS.get(phrase)
        if of_student and kind in (Kind.ID, Kind.NUMBER):
            return Heading(Kind.SCHOOL_ID, rank)
        if kind is Kind.NAME and {"preferred", "chosen"}.intersection(every):
            return Heading(Kind.NICKNAME, rank)
        if kind:
            return _heading(phrase, rank)
    phrase = "".join(plain)
    for cut in range(1, len(phrase)):
        left, right = KINDS.get(phrase[:cut]), KINDS.get(phrase[cut:])
        if left and right and (left, right) in ORDERS:
            return Heading(Kind.FULL, rank, ORDERS[left, right])
        if left and left is right and left in NAME_KINDS:
            return Heading(left, rank)
    return Heading()


def _heading(phrase: str, rank: int) -> Heading:
    order = Order.LAST_FIRST if phrase in known.FULL_LAST_FIRST else None
    return Heading(KINDS[phrase], rank, order)


def header_strength(cells: Sequence[str]) -> int:
    """How surely the row is a header. 0 if it is not one."""
    found = {
        cell: kind
        for cell in cells
        if cell and (kind := read_heading(cell).kind) is not Kind.UNKNOWN
    }
    could_be_a_child = all(word in known.ALSO_NAMES for cell in found for word in words(cell))
    if could_be_a_child and not {"first", "last"} <= set(map(key, found)):
        return 0
    kinds = set(found.values())
    if names := len(kinds.intersection(NAME_KINDS)):
        return 10 * names + len(kinds)
    # A student's row can hold "Parent" or "Active", but hardly an ID's or an address's heading.
    telling = kinds.intersection((*ID_KINDS, Kind.ACCOUNT, Kind.OTHER))
    return len(kinds) if telling and len(found) > max(1, sum(map(bool, cells)) / 2) else 0
