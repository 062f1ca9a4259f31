"""The referee of solo play.

A move names the vault and the try that its page showed. One that names anything else changes
nothing, so a second tab, a double click or a replayed request can only catch up.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from random import Random

from django.db import transaction

from accounts.models import Award, Card, Player
from accounts.services import cards
from vault.engine.gems import Row, to_digits
from vault.engine.rules import Illegal
from vault.engine.state import Vault
from vault.models import FIRST_KEY, Mode, Run, SoloVault
from vault.services import puzzles


@dataclass(frozen=True)
class Turn:
    """What to show after a move."""

    vault: SoloVault
    """A vault that the move finished, or else the one being played."""
    problem: Illegal | None = None
    was_stale: bool = False
    banked: int = 0
    """The score of a run that the move ended."""


def current_vault(card: Card | None) -> SoloVault | None:
    if card is None:
        return None
    vaults = SoloVault.objects.filter(run__card=card, run__ended_at=None)
    return vaults.select_related("run__card").order_by("number").last()


def last_finished(card: Card) -> SoloVault | None:
    """Of the newest few, since a run can end on a vault that was only begun."""
    vaults = SoloVault.objects.filter(run__card=card).exclude(guesses="").select_related("run")
    return next((vault for vault in vaults.order_by("-pk")[:3] if vault.state.is_over), None)


def guess(player: Player, *, key: str, number: int, gems: Row, now: datetime, rng: Random) -> Turn:
    return _move(player, key, number, lambda vault: vault.play(gems), now, rng)


def peek(player: Player, *, key: str, number: int, now: datetime, rng: Random) -> Turn:
    return _move(player, key, number, lambda vault: vault.peek(rng), now, rng)


@transaction.atomic
def finish_run(player: Player, *, key: str, mode: Mode | None, now: datetime, rng: Random) -> Turn:
    """The Finish run button, or with a mode, a switch to that mode."""
    vault = _take_up(player, now, rng)
    if vault.key != key:
        return Turn(vault, was_stale=True)
    if mode == vault.run.mode or (mode is None and vault.is_untouched):
        return Turn(vault)
    bank(vault.run, now)
    fresh = _start_run(vault.run.card, Mode(mode or vault.run.mode), _new_key(rng), now, rng)
    return Turn(fresh, banked=vault.run.score)


@transaction.atomic
def _move(
    player: Player,
    key: str,
    number: int,
    move: Callable[[Vault], Vault | Illegal],
    now: datetime,
    rng: Random,
) -> Turn:
    vault = _take_up(player, now, rng)
    if (vault.key, len(vault.state.guesses) + 1) != (key, number):
        return _catch_up(vault, key)
    state = move(vault.state)
    if isinstance(state, Illegal):
        return Turn(vault, problem=state)
    vault.state = state
    vault.save()
    run = vault.run
    if state.is_over:
        puzzles.keep(player, vault.shown, tries=vault.shown.missed_certainty(), now=now)
    if state.is_cracked:
        _pay(vault)
        _new_vault(run, vault.number + 1, _new_key(rng), rng)
    elif state.is_over:
        bank(run, now)
        _start_run(run.card, Mode(run.mode), _new_key(rng), now, rng)
    return Turn(vault)


def _catch_up(vault: SoloVault, key: str) -> Turn:
    """A repeat of a vault's last move shows that vault's ending again."""
    earlier = SoloVault.objects.filter(run__card=vault.run.card, pk__lt=vault.pk)
    previous = earlier.select_related("run__card").order_by("pk").last()
    if (
        previous
        and previous.key == key != vault.key
        and previous.state.is_over
        and not vault.guesses
    ):
        return Turn(previous)
    return Turn(vault, was_stale=True)


def _take_up(player: Player, now: datetime, rng: Random) -> SoloVault:
    card = cards.locked_card(player, now=now)
    card.played_at = now
    card.save()
    return current_vault(card) or _start_run(card, Mode.CLASSIC, FIRST_KEY, now, rng)


def _start_run(card: Card, mode: Mode, key: str, now: datetime, rng: Random) -> SoloVault:
    return _new_vault(card.runs.create(mode=mode, started_at=now), 1, key, rng)


def _new_vault(run: Run, number: int, key: str, rng: Random) -> SoloVault:
    vault = SoloVault(run=run, number=number, key=key)
    vault.code = to_digits(vault.state.rules.draw_code(rng))
    vault.save()
    return vault


def _new_key(rng: Random) -> str:
    return rng.randbytes(8).hex()


def _pay(vault: SoloVault) -> None:
    run, card, tries = vault.run, vault.run.card, str(len(vault.state.guesses))
    run.score += vault.payout.total
    run.cracked += 1
    run.save()
    card.cracked_in[tries] = card.cracked_in.get(tries, 0) + 1
    card.longest_chain = max(card.longest_chain, run.cracked)
    card.save()


def bank(run: Run, now: datetime) -> None:
    run.ended_at = now
    run.save()
    due = cards.Due(run.card_id, f"run:{run.pk}", Award.Kind(run.mode), run.cracked, run.score)
    cards.settle([due], now=now)
    run.card.best_run = max(run.card.best_run, run.score)
    run.card.save()
