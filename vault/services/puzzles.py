"""Second chances. They pay nothing."""

from datetime import datetime

from django.db import transaction

from accounts.models import Player
from accounts.services import cards
from vault.engine.gems import Row, rows_to_text, to_digits
from vault.engine.objections import Objection, objection_to
from vault.engine.play import Play
from vault.engine.rules import GAMES
from vault.models import Puzzle


@transaction.atomic
def keep(player: Player, play: Play, *, tries: int | None, now: datetime) -> None:
    """Keep the position after this many tries of a vault that is over. None keeps nothing."""
    if tries is None:
        return
    locked = play.locked_after(tries)
    cards.locked_card(player, now=now).puzzles.create(
        game=next(name for name, rules in GAMES.items() if rules == play.rules),
        code=to_digits(play.code),
        guesses=rows_to_text(play.guesses[:tries]),
        has_helper=play.has_helper_after(tries),
        peeked_slot=locked[0] if locked else None,
        made_at=now,
    )


def answer(puzzle: Puzzle, row: Row, *, now: datetime) -> Objection | None:
    """Only the code fits the clues, so every other row has an objection."""
    objection = objection_to(row, puzzle.shown)
    if objection is None:
        puzzle.solved_at = now
        puzzle.save(update_fields=["solved_at"])
    return objection
