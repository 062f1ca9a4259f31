"""Starting rounds and games, and controlling the clock."""

from collections.abc import Sequence

from accounts.names import alphabetical
from rooms.models import Attempt, Clues, Codes, Event, Round, Seat, Secret, TabRule
from rooms.models.setup import CLASS_VAULT_SETUP
from rooms.refusals import Refusal, Refused
from rooms.rules.clock import MINUTE_MS, Clock, ms_between
from rooms.services import absences, class_vaults, endings
from rooms.services.action import Action
from vault.engine.gems import Row, from_digits, to_digits


def start_round(action: Action) -> None:
    if action.live_round:
        raise Refused(Refusal.ROUND_RUNNING)
    if action.game.ended_at:
        raise Refused(Refusal.GAME_OVER)
    number = action.round.number + 1 if action.round else 1
    if number > action.room.round_count:
        raise Refused(Refusal.ROUNDS_PLAYED)
    _start(action, number)


def replay_round(action: Action) -> None:
    """Void an interrupted round and play its number again, with a new code."""
    interrupted = action.round
    if not interrupted or interrupted.ending != Round.Ending.INTERRUPTED or action.game.ended_at:
        raise Refused(Refusal.NOT_NOW)
    endings.void_round(action, interrupted)
    _start(action, interrupted.number)


def play_again(action: Action) -> None:
    if not action.game.ended_at:
        raise Refused(Refusal.NOT_NOW)
    action.game = action.room.games.create(opened_at=action.now)
    action.round = None
    action.log(Event.Kind.GAME_OPENED)
    action.show_everyone()


def pause(action: Action) -> None:
    live = action.require_live_round()
    if live.is_paused:
        return
    absences.disarm(action, live.attempts.all(), at=action.now)
    live.clock = live.clock.stopped(action.now)
    live.save()
    action.log(Event.Kind.PAUSED)
    action.show_everyone()


def resume(action: Action) -> None:
    live = action.require_live_round()
    if not live.is_paused:
        return
    live.clock = live.clock.started(action.now)
    live.save()
    paused_at = live.events.filter(kind=Event.Kind.PAUSED).latest("pk").at
    action.log(Event.Kind.RESUMED, length_ms=ms_between(paused_at, action.now))
    action.show_everyone()


def add_minute(action: Action) -> None:
    live = action.require_live_round()
    if live.limit_ms is None:
        raise Refused(Refusal.NO_TIME_LIMIT)
    live.clock = live.clock.with_extra_minute()
    live.save()
    action.log(Event.Kind.MINUTE_ADDED)
    action.show_everyone()


def let_in(action: Action, *, seat_id: int | None = None) -> None:
    """Give one late arrival, or all of them, an attempt at the live round."""
    live = action.require_live_round()
    waiting = action.room.seats.playable().exclude(attempts__round=live).order_by("pk")
    # A readmitted partner may still have a share in their old pair's win.
    waiting = waiting.exclude(partnered_attempts__round=live)
    seats = list(waiting if seat_id is None else waiting.filter(pk=seat_id))
    _create_attempts(action, live, seats)
    for seat in seats:
        action.log(Event.Kind.LET_IN, seat.pk)
        action.show(seat.pk)
    class_vaults.recount(action)


def _start(action: Action, number: int) -> None:
    seats = sorted(action.room.seats.playable(), key=lambda seat: alphabetical(seat.name))
    if not seats:
        raise Refused(Refusal.NOBODY_HERE)
    setup = action.room.setup | (CLASS_VAULT_SETUP if action.room.is_class_vault else {})
    new = Round(game=action.game, number=number, **setup)
    new.clock = Clock(limit_ms=new.minutes * MINUTE_MS or None).started(action.now)
    new.started_at = new.runs_from or action.now
    new.save()
    action.round = new
    code = class_vaults.create(action, new, seats=len(seats)) if new.is_class_vault else None
    _create_attempts(action, new, seats, code)
    action.log(Event.Kind.ROUND_STARTED)
    action.show_everyone()


def _create_attempts(
    action: Action, live: Round, seats: Sequence[Seat], code: Row | None = None
) -> None:
    """Create attempts, in the order that their tiles will keep, and their codes."""
    secrets = Secret.objects.filter(attempt__round=live)
    dealt = {from_digits(code) for code in secrets.values_list("code", flat=True)}
    if live.codes == Codes.OWN:
        unused = [code for code in live.rules.codes if code not in dealt]
        codes = action.rng.sample(unused, len(seats))
    else:
        codes = [dealt.pop() if dealt else code or live.rules.draw_code(action.rng)] * len(seats)
    partners = {each.host_id: each for each in action.room.seats.exclude(host=None)}
    attempts = Attempt.objects.bulk_create(
        _new_attempt(live, seat, partners.get(seat.pk)) for seat in seats
    )
    # By id, because the two sides of a one-to-one cache each other, which is a reference cycle.
    Secret.objects.bulk_create(
        Secret(attempt_id=attempt.pk, code=to_digits(code))
        for attempt, code in zip(attempts, codes, strict=True)
    )


def _new_attempt(live: Round, seat: Seat, partner: Seat | None) -> Attempt:
    """A pair has the accommodations of both its children."""
    children = [seat, partner] if partner else [seat]
    needs_helper = any(child.has_helper for child in children) and not live.is_class_vault
    return Attempt(
        round=live,
        seat=seat,
        partner=partner,
        is_pair=partner is not None,
        has_helper=needs_helper or live.clues == Clues.HELPER,
        tab_rule=TabRule.OFF if any(child.is_exempt for child in children) else live.tab_rule,
    )
