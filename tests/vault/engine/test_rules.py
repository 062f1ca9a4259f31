from collections import Counter
from random import Random

import pytest

from vault.engine.rules import CLASSIC, EASY, HARD, MEDIUM, TRICKY, Illegal


@pytest.mark.parametrize(
    ("game", "slots", "colours", "tries", "codes"),
    [
        (CLASSIC, 4, 6, 8, 360),
        (TRICKY, 4, 6, 8, 1296),
        (EASY, 4, 6, 10, 360),
        (MEDIUM, 5, 8, 10, 6720),
        (HARD, 6, 8, 10, 20160),
    ],
)
def test_each_game_has_its_size(game, slots, colours, tries, codes):
    assert (game.slots, game.colours, game.tries) == (slots, colours, tries)
    assert len(set(game.codes)) == len(game.codes) == codes


def test_only_tricky_codes_repeat_a_colour(rules):
    assert any(len(set(code)) < rules.slots for code in rules.codes) == (rules is TRICKY)


def test_codes_are_drawn_evenly():
    rng = Random(1)
    counts = Counter(CLASSIC.draw_code(rng) for _ in range(36_000))
    chi_squared = sum((counts[code] - 100) ** 2 / 100 for code in CLASSIC.codes)
    assert chi_squared < 448  # The 99.9th percentile for 359 degrees of freedom.


def test_a_guess_may_repeat_a_colour(rules):
    assert rules.check_guess([rules.colours] * rules.slots) is None


@pytest.mark.parametrize("extra", [-1, 1])
def test_a_guess_fills_every_slot_and_no_more(rules, extra):
    assert rules.check_guess([1] * (rules.slots + extra)) == Illegal.WRONG_LENGTH


@pytest.mark.parametrize("gem", [0, -1, 7, "1", 1.0, True, None, [1]])
def test_only_the_games_own_gems_can_be_guessed(gem):
    assert EASY.check_guess([1, 2, 3, gem]) == Illegal.UNKNOWN_GEM
