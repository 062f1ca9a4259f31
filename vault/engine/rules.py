"""The five games. A game is only data."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from itertools import permutations, product
from random import Random

from vault.engine.gems import Row


class Illegal(StrEnum):
    """Why a move is not allowed."""

    WRONG_LENGTH = "wrong_length"
    UNKNOWN_GEM = "unknown_gem"
    VAULT_OVER = "vault_over"
    PEEKED_GEM_MOVED = "peeked_gem_moved"
    NO_PEEK = "no_peek"


@dataclass(frozen=True)
class Rules:
    slots: int
    colours: int
    repeats: bool
    """Whether the code may repeat a colour. A guess always may."""
    tries: int

    @property
    def gems(self) -> range:
        return range(1, self.colours + 1)

    @property
    def codes(self) -> tuple[Row, ...]:
        """Every possible code, in counting order."""
        return _all_codes(self)

    def draw_code(self, rng: Random) -> Row:
        return rng.choice(self.codes)

    def check_guess(self, guess: Sequence[object]) -> Illegal | None:
        if len(guess) != self.slots:
            return Illegal.WRONG_LENGTH
        # `type` rather than `isinstance`, which would take True for the first gem.
        if not all(type(gem) is int and 1 <= gem <= self.colours for gem in guess):
            return Illegal.UNKNOWN_GEM
        return None


@cache
def _all_codes(rules: Rules) -> tuple[Row, ...]:
    if rules.repeats:
        return tuple(product(rules.gems, repeat=rules.slots))
    return tuple(permutations(rules.gems, rules.slots))


CLASSIC = Rules(slots=4, colours=6, repeats=False, tries=8)
TRICKY = Rules(slots=4, colours=6, repeats=True, tries=8)
EASY = Rules(slots=4, colours=6, repeats=False, tries=10)
MEDIUM = Rules(slots=5, colours=8, repeats=False, tries=10)
HARD = Rules(slots=6, colours=8, repeats=False, tries=10)

GAMES = {"classic": CLASSIC, "tricky": TRICKY, "easy": EASY, "medium": MEDIUM, "hard": HARD}
