from fractions import Fraction
from itertools import product

import pytest

from vault.engine.scoring import vault_points


@pytest.mark.parametrize(
    ("tries", "tricky", "cracked_before", "peeked", "points"),
    [
        (3, False, 0, False, 900),
        (4, False, 2, False, 936),
        (5, False, 4, False, 924),
        (3, True, 1, True, 1335),
        (1, True, 9, False, 2565),
        (8, False, 0, True, 150),
    ],
)
def test_the_points_table(tries, tricky, cracked_before, peeked, points):
    assert (
        vault_points(tries, tricky=tricky, cracked_before=cracked_before, peeked=peeked) == points
    )


def test_every_case_is_exact():
    for tries, tricky, before, peeked in product(range(1, 9), (0, 1), range(8), (0, 1)):
        points = (300 + 120 * (8 - tries)) * Fraction(2 + tricky, 2)
        points = points * (1 + Fraction(min(before, 5), 10)) - 150 * peeked
        assert vault_points(tries, tricky=tricky, cracked_before=before, peeked=peeked) == points


@pytest.mark.parametrize(("tries", "before"), [(0, 0), (9, 0), (1, -1)])
def test_impossible_arguments_are_named(tries, before):
    with pytest.raises(ValueError, match="must be"):
        vault_points(tries, tricky=False, cracked_before=before, peeked=False)
