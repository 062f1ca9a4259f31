from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.strategies import codes, guesses
from vault.engine.clues import Mark, compare, mark_gems
from vault.engine.gems import from_digits
from vault.engine.rules import TRICKY

# Knuth (1977) and Kooi (2005): how many of the 1,296 codes give each clue.
CLUES = [(e, m) for e in range(5) for m in range(5 - e) if (e, m) != (3, 1)]
PUBLISHED = {
    "1111": [625, 0, 0, 0, 0, 500, 0, 0, 0, 150, 0, 0, 20, 1],
    "1122": [256, 256, 96, 16, 1, 256, 208, 36, 0, 114, 32, 4, 20, 1],
    "1234": [16, 152, 312, 136, 9, 108, 252, 132, 8, 96, 48, 6, 20, 1],
}


@pytest.mark.parametrize("guess", PUBLISHED)
def test_clues_match_the_published_table(guess):
    counts = Counter(compare(code, from_digits(guess)) for code in TRICKY.codes)
    assert [counts[clue] for clue in CLUES] == PUBLISHED[guess]
    assert counts.total() == sum(PUBLISHED[guess])


@pytest.mark.parametrize(("guess", "clue"), [([2, 2, 2, 2], (1, 0)), ([1, 1, 2, 2], (1, 1))])
def test_a_gem_of_the_code_answers_for_one_gem_of_the_guess(guess, clue):
    result = compare([1, 2, 3, 4], guess)
    assert (result.exact, result.misplaced) == clue


def test_helper_marks_exact_first_and_then_left_to_right():
    assert mark_gems((1, 2, 3, 4), (2, 2, 1, 3)) == ("nothing", "exact", "misplaced", "misplaced")
    assert mark_gems((1, 2, 3, 4), (4, 4, 1, 1)) == ("misplaced", "nothing", "misplaced", "nothing")


def test_rows_of_different_lengths_are_an_error():
    with pytest.raises(ValueError, match="shorter"):
        compare((1, 2, 3, 4), (1, 2, 3))


@given(data=st.data())
def test_clues_obey_their_laws(rules, data):
    code, guess = data.draw(codes(rules)), data.draw(guesses(rules))
    clue = compare(code, guess)

    assert clue == compare(guess, code)
    assert sum(clue) == (Counter(code) & Counter(guess)).total()
    assert (clue.exact == rules.slots) == (code == guess)
    assert clue != (rules.slots - 1, 1)
    order = data.draw(st.permutations(range(rules.slots)))
    assert compare([code[i] for i in order], [guess[i] for i in order]) == clue


@given(data=st.data())
def test_helper_marks_add_up_to_the_classic_clue(rules, data):
    code, guess = data.draw(codes(rules)), data.draw(guesses(rules))
    marks = mark_gems(code, guess)

    assert (marks.count(Mark.EXACT), marks.count(Mark.MISPLACED)) == compare(code, guess)
    assert [mark == Mark.EXACT for mark in marks] == [
        a == b for a, b in zip(code, guess, strict=True)
    ]
    for gem in set(guess):
        loose = [m for m, g in zip(marks, guess, strict=True) if g == gem and m != Mark.EXACT]
        assert loose == sorted(loose, key=lambda mark: mark == Mark.NOTHING)
