"""What a cracked solo vault pays. Integers throughout: floats would turn 924 into 923."""

from typing import NamedTuple

from vault.engine.rules import CLASSIC

BASE = 300
PER_SPARE_TRY = 120
TRICKY_PERCENT = 150
STREAK_PERCENT = 10
MAX_STREAK_PERCENT = 50
PEEK_COST = 150
LEAST = 50


class Payout(NamedTuple):
    """The steps of the sum, each as the points that it adds."""

    base: int
    spare_tries: int
    tricky: int
    streak: int
    peek: int

    @property
    def total(self) -> int:
        return max(LEAST, sum(self))


def streak_percent(cracked_before: int) -> int:
    return min(MAX_STREAK_PERCENT, STREAK_PERCENT * cracked_before)


def payout(tries: int, *, tricky: bool, cracked_before: int, peeked: bool) -> Payout:
    if not 1 <= tries <= CLASSIC.tries:
        raise ValueError(f"tries is {tries}, and must be from 1 to {CLASSIC.tries}")
    if cracked_before < 0:
        raise ValueError(f"cracked_before is {cracked_before}, and must be 0 or more")
    plain = BASE + PER_SPARE_TRY * (CLASSIC.tries - tries)
    with_mode = plain * TRICKY_PERCENT // 100 if tricky else plain
    streak = with_mode * streak_percent(cracked_before) // 100
    return Payout(BASE, plain - BASE, with_mode - plain, streak, -PEEK_COST if peeked else 0)


def vault_points(tries: int, *, tricky: bool, cracked_before: int, peeked: bool) -> int:
    return payout(tries, tricky=tricky, cracked_before=cracked_before, peeked=peeked).total
