from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.strategies import codes, guesses
from vault.engine.deduction import fits, pick_guess, possible_codes
from vault.engine.rules import CLASSIC, Illegal
from vault.engine.state import Vault

CODE = (1, 2, 3, 4)
WRONG = (6, 6, 6, 6)


@given(data=st.data())
def test_a_vault_ends_when_cracked_or_out_of_tries(rules, data):
    code = data.draw(codes(rules))
    vault = Vault(rules, code)
    while not vault.is_over:
        vault = vault.play(data.draw(guesses(rules) | st.just(code)))

    assert vault.is_cracked == (vault.guesses[-1] == code)
    assert vault.is_cracked or len(vault.guesses) == rules.tries
    assert fits(code, vault.history)
    assert vault.play(code) == Illegal.VAULT_OVER


@settings(max_examples=8)
@given(data=st.data(), seed=st.integers())
def test_a_player_who_forgets_nothing_only_plays_possible_codes(rules, data, seed):
    vault, rng = Vault(rules, data.draw(codes(rules))), Random(seed)
    while not vault.is_over:
        guess = pick_guess(rules, vault.history, rng, memory=rules.tries)
        assert fits(guess, vault.history)
        vault = vault.play(guess)


def test_a_vault_does_not_print_its_code():
    assert "1, 2, 3, 4" not in repr(Vault(CLASSIC, CODE).play(CODE))


def test_peek_reveals_a_slot_that_the_clues_leave_open():
    vault = Vault(CLASSIC, CODE, guesses=((1, 2, 6, 6), (1, 2, 5, 5), (5, 5, 6, 6)))
    assert possible_codes(CLASSIC, vault.history) == [(1, 2, 3, 4), (1, 2, 4, 3)]
    assert {vault.peek(Random(seed)).peeked_slot for seed in range(30)} == {2, 3}


def test_peek_reveals_any_slot_when_none_is_open():
    vault = Vault(CLASSIC, CODE, guesses=((1, 2, 6, 6), (1, 2, 5, 5), (5, 5, 6, 6), (1, 2, 4, 3)))
    assert {vault.peek(Random(seed)).peeked_slot for seed in range(30)} == {0, 1, 2, 3}


def test_peek_works_once_and_never_on_the_last_try():
    rng = Random(0)
    assert Vault(CLASSIC, CODE).peek(rng).peek(rng) == Illegal.NO_PEEK
    assert Vault(CLASSIC, CODE, guesses=(WRONG,) * 6).can_peek
    assert Vault(CLASSIC, CODE, guesses=(WRONG,) * 7).peek(rng) == Illegal.NO_PEEK


def test_a_peeked_gem_must_stay_in_its_slot():
    vault = Vault(CLASSIC, CODE, peeked_slot=1)
    assert vault.play((2, 1, 3, 4)) == Illegal.PEEKED_GEM_MOVED
    assert vault.play((6, 2, 6, 6)).guesses == ((6, 2, 6, 6),)
