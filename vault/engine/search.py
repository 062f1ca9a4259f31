"""The search for the guess that is expected to leave the fewest codes."""

from functools import cache
from itertools import product

import numpy as np

from vault.engine.findings import Stronger
from vault.engine.partitions import Rows, all_codes, expected_left
from vault.engine.rules import Rules

# A game with more guesses than this is sampled.
MOST_SEARCHED = 1_296
# A sample has as many guesses as this many comparisons with the possible codes allow.
COMPARISONS = 150_000
SMALLEST_SAMPLE, LARGEST_SAMPLE = 12, 400


def strongest(
    rules: Rules, possible: Rows, *, helper: bool, locked: tuple[int, int] | None
) -> Stronger:
    """The same position always gets the same answer. Of equals, it is one that could win."""
    if len(possible) == len(all_codes(rules)):
        return _opener(rules, helper)
    return _search(rules, possible, helper, locked)


@cache
def _opener(rules: Rules, helper: bool) -> Stronger:
    return _search(rules, all_codes(rules), helper, None)


def _search(rules: Rules, possible: Rows, helper: bool, locked: tuple[int, int] | None) -> Stronger:
    is_exhaustive = rules.colours**rules.slots <= MOST_SEARCHED
    if len(possible) <= 2:
        return Stronger(tuple(possible[0].tolist()), 1, is_exhaustive)
    guesses = np.concatenate(
        [possible, _all_guesses(rules)] if is_exhaustive else _sample(rules, possible)
    )
    if locked:
        guesses[:, locked[0]] = locked[1]
    left = expected_left(guesses, possible, helper=helper)
    return Stronger(tuple(guesses[left.argmin()].tolist()), float(left.min()), is_exhaustive)


@cache
def _all_guesses(rules: Rules) -> Rows:
    return np.array(list(product(rules.gems, repeat=rules.slots)), np.uint8)


def _sample(rules: Rules, possible: Rows) -> list[Rows]:
    """Half are possible codes. The rest are those with about a third of their gems changed."""
    rng = np.random.default_rng(len(possible))
    half = min(LARGEST_SAMPLE, max(SMALLEST_SAMPLE, COMPARISONS // len(possible))) // 2
    parents = possible[rng.integers(len(possible), size=half)]
    others = rng.integers(1, rules.colours + 1, parents.shape, np.uint8)
    tests = np.where(rng.random(parents.shape) < 1 / 3, others, parents)
    return [possible[rng.choice(len(possible), min(half, len(possible)), replace=False)], tests]
