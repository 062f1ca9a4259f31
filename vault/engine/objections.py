"""Why a row cannot be the code, in terms that can be checked against the earlier rows."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from vault.engine.clues import Mark, compare, mark_gems
from vault.engine.gems import Row
from vault.engine.play import Play


class Kind(StrEnum):
    """The easiest to see comes first."""

    SAME_ROW = "same_row"
    PEEK_MOVED = "peek_moved"
    REPEATED_COLOUR = "repeated_colour"
    COLOUR_RULED_OUT = "colour_ruled_out"
    EXACT_GEM_MOVED = "exact_gem_moved"
    SLOT_RULED_OUT = "slot_ruled_out"
    NONE_WAS_EXACT = "none_was_exact"
    COLOUR_LEFT_OUT = "colour_left_out"
    COLOUR_TOO_OFTEN = "colour_too_often"
    KEPT_TOO_MANY = "kept_too_many"
    KEPT_TOO_FEW = "kept_too_few"
    MOVED_TOO_FEW = "moved_too_few"
    MOVED_TOO_MANY = "moved_too_many"


class Slip(StrEnum):
    """The kinds of objection, gathered into habits that can be taught."""

    SAME_ROW = "same_row"
    REPEATED_COLOUR = "repeated_colour"
    WRONG_COLOURS = "wrong_colours"
    DROPPED_COLOURS = "dropped_colours"
    WRONG_SLOTS = "wrong_slots"
    MOVED_GEMS = "moved_gems"


SLIPS = {
    Kind.SAME_ROW: Slip.SAME_ROW,
    Kind.PEEK_MOVED: Slip.MOVED_GEMS,
    Kind.REPEATED_COLOUR: Slip.REPEATED_COLOUR,
    Kind.COLOUR_RULED_OUT: Slip.WRONG_COLOURS,
    Kind.EXACT_GEM_MOVED: Slip.MOVED_GEMS,
    Kind.SLOT_RULED_OUT: Slip.WRONG_SLOTS,
    Kind.NONE_WAS_EXACT: Slip.WRONG_SLOTS,
    Kind.COLOUR_LEFT_OUT: Slip.DROPPED_COLOURS,
    Kind.COLOUR_TOO_OFTEN: Slip.WRONG_COLOURS,
    Kind.KEPT_TOO_MANY: Slip.WRONG_COLOURS,
    Kind.KEPT_TOO_FEW: Slip.DROPPED_COLOURS,
    Kind.MOVED_TOO_FEW: Slip.WRONG_SLOTS,
    Kind.MOVED_TOO_MANY: Slip.MOVED_GEMS,
}


class Objection(NamedTuple):
    kind: Kind
    earlier: int | None = None
    """The number of the try that rules the row out."""
    gem: int | None = None
    slot: int | None = None
    wanted: int = 0
    """What that try's clue calls for, where the objection is a count."""
    found: int = 0


def objection_to(row: Row, play: Play) -> Objection | None:
    """The plainest one to playing this row next. None if it could be the code."""
    order = list(Kind)
    return min(
        _objections(row, play),
        key=lambda objection: (order.index(objection.kind), objection.earlier or 0),
        default=None,
    )


def _objections(row: Row, play: Play) -> Iterator[Objection]:
    tries = len(play.guesses)
    if (locked := play.locked_after(tries)) and row[locked[0]] != locked[1]:
        yield Objection(Kind.PEEK_MOVED, slot=locked[0], gem=locked[1])
    if not play.rules.repeats:
        yield from (Objection(Kind.REPEATED_COLOUR, gem=gem) for gem in row if row.count(gem) > 1)
    from_clue = _from_marks if play.has_helper_after(tries) else _from_counts
    for number, earlier in enumerate(play.guesses, start=1):
        if row == earlier != play.code:
            yield Objection(Kind.SAME_ROW, number)
        yield from from_clue(row, earlier, number, play.code)


def _from_counts(row: Row, earlier: Row, number: int, code: Row) -> Iterator[Objection]:
    given, kept = compare(code, earlier), compare(row, earlier)
    if not sum(given):
        yield from (Objection(Kind.COLOUR_RULED_OUT, number, gem) for gem in row if gem in earlier)
    if sum(kept) != sum(given):
        kind = Kind.KEPT_TOO_MANY if sum(kept) > sum(given) else Kind.KEPT_TOO_FEW
        yield Objection(kind, number, wanted=sum(given), found=sum(kept))
    if not given.exact:
        for slot, gem in enumerate(row):
            if gem == earlier[slot]:
                yield Objection(Kind.NONE_WAS_EXACT, number, gem, slot)
    if kept.exact != given.exact:
        kind = Kind.MOVED_TOO_FEW if kept.exact > given.exact else Kind.MOVED_TOO_MANY
        yield Objection(kind, number, wanted=given.exact, found=kept.exact)


def _from_marks(row: Row, earlier: Row, number: int, code: Row) -> Iterator[Objection]:
    marked = list(zip(earlier, mark_gems(code, earlier), strict=True))
    for slot, (gem, mark) in enumerate(marked):
        if mark == Mark.EXACT and row[slot] != gem:
            yield Objection(Kind.EXACT_GEM_MOVED, number, gem, slot)
        elif mark != Mark.EXACT and row[slot] == gem:
            yield Objection(Kind.SLOT_RULED_OUT, number, gem, slot)
        lit = sum(other == gem and its_mark != Mark.NOTHING for other, its_mark in marked)
        counts = {"wanted": lit, "found": row.count(gem)}
        if row.count(gem) < lit:
            yield Objection(Kind.COLOUR_LEFT_OUT, number, gem, **counts)
        elif mark == Mark.NOTHING and row.count(gem) > lit:
            kind = Kind.COLOUR_TOO_OFTEN if lit else Kind.COLOUR_RULED_OUT
            yield Objection(kind, number, gem, **counts)
