"""What each try was worth, judged only by what the player had been shown."""

from collections.abc import Iterable, Sequence

import numpy as np

from vault.engine.findings import Certain, ReviewedTry, Stronger, Verdict
from vault.engine.gems import Row
from vault.engine.objections import objection_to
from vault.engine.partitions import Rows, all_codes, clue_table, expected_left
from vault.engine.play import Peek, Play
from vault.engine.rules import Rules
from vault.engine.search import strongest

# Another try is clearly stronger when it is expected to leave at most this share of the codes,
# and at least this many fewer.
CLEARLY, CLEAR_GAP = 2 / 3, 2


def review(
    rules: Rules,
    guesses: Iterable[Sequence[int]],
    code: Sequence[int],
    *,
    helper: bool = False,
    peek: tuple[int, int] | int | None = None,
) -> list[ReviewedTry]:
    """An item per try.

    `peek` is the revealed slot, counted from 0, and how many tries came before it. A slot alone
    is a Peek before the first try.
    """
    rows = tuple(map(tuple, guesses))
    if rules.check_guess(code) or not (rules.repeats or len(set(code)) == len(code)):
        raise ValueError(f"code is {code!r}, which is no code of {rules}")
    for guess in rows:
        if rules.check_guess(guess):
            raise ValueError(f"{guess!r} is no guess of {rules}")
    peeked = None if peek is None else Peek(peek) if isinstance(peek, int) else Peek(*peek)
    if peeked and not (0 <= peeked.slot < rules.slots and peeked.after >= 0):
        raise ValueError(f"peek is {peek!r}, and must be a slot from 0 and a number of tries")
    return review_play(Play(rules, rows, tuple(code), 0 if helper else None, peeked))


def review_play(play: Play) -> list[ReviewedTry]:
    possible, reviewed = all_codes(play.rules), []
    for tries, guess in enumerate(play.guesses):
        helper, locked = play.has_helper_after(tries), play.locked_after(tries)
        if tries == play.helper_from:
            for earlier in play.guesses[:tries]:
                possible = _narrow(possible, earlier, play.code, helper)
        if locked:
            possible = possible[possible[:, locked[0]] == locked[1]]
        before, possible = possible, _narrow(possible, guess, play.code, helper)
        own = float(expected_left(_rows(guess), before, helper=helper)[0])
        found = strongest(play.rules, before, helper=helper, locked=locked)
        objection = objection_to(guess, play.cut_to(tries))
        verdict = Verdict.TEST if len(possible) < len(before) else Verdict.NOTHING_NEW
        can_improve = guess != play.code and _is_clearly_stronger(found, own, len(before))
        reviewed.append(
            ReviewedTry(
                number=tries + 1,
                guess=guess,
                codes_before=len(before),
                codes_after=len(possible),
                expected_left=own,
                best_expected_left=min(own, found.expected_left),
                verdict=verdict if objection else Verdict.COULD_BE,
                objection=objection,
                certain=_certain(play.rules, possible),
                stronger=found if can_improve else None,
            )
        )
    return reviewed


def _rows(row: Row) -> Rows:
    return np.array([row], np.uint8)


def _narrow(possible: Rows, guess: Row, code: Row, helper: bool) -> Rows:
    clues = clue_table(_rows(guess), np.concatenate([_rows(code), possible]), helper=helper)[0]
    narrowed: Rows = possible[clues[1:] == clues[0]]
    return narrowed


def _is_clearly_stronger(found: Stronger, own: float, codes_before: int) -> bool:
    told_nothing = own == codes_before
    return told_nothing or found.expected_left <= min(own * CLEARLY, own - CLEAR_GAP)


def _certain(rules: Rules, possible: Rows) -> Certain:
    slots = np.ascontiguousarray(possible.T)
    holders = {gem: int((slots == gem).any(axis=0).sum()) for gem in rules.gems}
    return Certain(
        colours_in=tuple(gem for gem, count in holders.items() if count == len(possible)),
        colours_out=tuple(gem for gem, count in holders.items() if count == 0),
        slots=tuple(int(gems[0]) if (gems == gems[0]).all() else None for gems in slots),
    )
