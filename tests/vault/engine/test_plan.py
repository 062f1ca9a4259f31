from collections import defaultdict
from functools import cache

from vault.engine.clues import compare
from vault.engine.plan import OPENING
from vault.engine.rules import CLASSIC


@cache
def worst_case(possible, opening):
    """Over every code, and every guess that fits all the clues once the opening is played."""
    worst = 0
    for guess in opening[:1] or possible:
        by_clue = defaultdict(list)
        for code in possible:
            if code != guess:
                by_clue[compare(code, guess)].append(code)
        for rest in by_clue.values():
            worst = max(worst, worst_case(tuple(rest), opening[1:]))
    return 1 + worst


def test_every_choice_that_the_printed_plan_permits_cracks_every_classic_code_in_time():
    assert worst_case(CLASSIC.codes, OPENING) == 7 <= CLASSIC.tries


def test_always_playing_a_code_that_fits_needs_at_most_seven():
    # Every first guess is the same as this one, up to the names of the colours.
    assert worst_case(CLASSIC.codes, ((1, 2, 3, 4),)) == 7
