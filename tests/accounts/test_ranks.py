import pytest
from django.utils import translation

from accounts.ranks import Rank, title_for


@pytest.mark.parametrize(
    ("points", "title"),
    [
        (-1, "Rookie"),
        (0, "Rookie"),
        (1_499, "Rookie"),
        (1_500, "Tumbler"),
        (5_999, "Tumbler"),
        (6_000, "Keysmith"),
        (17_999, "Keysmith"),
        (18_000, "Codebreaker"),
        (44_999, "Codebreaker"),
        (45_000, "Vault Ghost"),
        (10**9, "Vault Ghost"),
    ],
)
def test_both_sides_of_every_threshold(points, title):
    with translation.override("fr"):
        assert str(title_for(points)) == title


@pytest.mark.parametrize(
    ("total", "to_go", "percent"),
    [(0, 1500, 0), (9420, 8580, 28), (17_999, 1, 99), (45_000, 0, 100)],
)
def test_progress_to_the_next_title(total, to_go, percent):
    assert (Rank(total).to_go, Rank(total).percent) == (to_go, percent)
