"""What a guess tells the player about the code."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class Clue(NamedTuple):
    exact: int
    misplaced: int


class Mark(StrEnum):
    EXACT = "exact"
    MISPLACED = "misplaced"
    NOTHING = "nothing"


def compare(code: Sequence[int], guess: Sequence[int]) -> Clue:
    """The Classic clue: two counts that never point at a slot."""
    exact = sum(wanted == gem for wanted, gem in zip(code, guess, strict=True))
    shared = sum(min(code.count(gem), guess.count(gem)) for gem in set(guess))
    return Clue(exact, shared - exact)


def mark_gems(code: Sequence[int], guess: Sequence[int]) -> tuple[Mark, ...]:
    """The Helper clue: a mark for each gem of the guess.

    Exact marks go first. Misplaced ones go left to right while the code has that colour to spare.
    """
    pairs = list(zip(code, guess, strict=True))
    spare = [wanted for wanted, gem in pairs if wanted != gem]
    marks = []
    for wanted, gem in pairs:
        if wanted == gem:
            marks.append(Mark.EXACT)
        elif gem in spare:
            spare.remove(gem)
            marks.append(Mark.MISPLACED)
        else:
            marks.append(Mark.NOTHING)
    return tuple(marks)
