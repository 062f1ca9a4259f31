"""Reasoning from clues alone. Nothing here is ever told the code."""

from collections.abc import Iterable, Sequence
from random import Random

from vault.engine.clues import Clue, compare
from vault.engine.gems import Row
from vault.engine.rules import Rules

History = Sequence[tuple[Row, Clue]]


def fits(code: Row, history: Iterable[tuple[Row, Clue]]) -> bool:
    """Whether this code would have given every one of these clues."""
    return all(compare(code, guess) == clue for guess, clue in history)


def possible_codes(rules: Rules, history: History) -> list[Row]:
    return [code for code in rules.codes if fits(code, history)]


def pick_guess(rules: Rules, history: History, rng: Random, *, memory: int) -> Row:
    """An untried code that fits the last `memory` clues: a player who may forget older ones."""
    remembered = history[-memory:]
    tried = {guess for guess, _ in history}
    start = rng.randrange(len(rules.codes))
    codes = rules.codes[start:] + rules.codes[:start]
    return next(code for code in codes if code not in tried and fits(code, remembered))
