"""Reasoning with luck taken out: one attempt's tally, and the Sharpest thinker."""

from collections.abc import Iterable
from typing import NamedTuple

from vault.engine.findings import Review, Verdict

FEWEST_FOR_AWARD = 3


class Tally(NamedTuple):
    """Of the tries after the opener, which had no clue to use."""

    tries: int
    fitted: int
    tests: int
    strength: float
    """The sum, not the mean."""
    slips: str
    """One per try that told nothing new, separated by spaces."""


def tally(review: Review) -> Tally:
    later = review[1:]
    return Tally(
        tries=len(later),
        fitted=sum(tried.verdict == Verdict.COULD_BE for tried in later),
        tests=sum(tried.verdict == Verdict.TEST for tried in later),
        strength=sum(tried.strength for tried in later),
        slips=" ".join(tried.slip for tried in later if tried.slip),
    )


def sharpest(totals: Iterable[tuple[int, int, float]]) -> list[int]:
    """The seats with the best mean strength, from each seat's tries and summed strength.

    An equal mean goes to whoever kept it up for more tries, and is shared after that.
    """
    scores = {
        seat_id: (round(strength / tries, 9), tries)
        for seat_id, tries, strength in totals
        if tries >= FEWEST_FOR_AWARD
    }
    return [seat_id for seat_id, score in scores.items() if score == max(scores.values())]
