"""The coach's reading of a round that is over."""

from collections import defaultdict
from collections.abc import Mapping

from django.db.models import QuerySet

from accounts.models import Player
from rooms.models import Attempt, Clues, Debrief, Reasoning, Round, Secret, Try
from rooms.models.setup import RULES
from rooms.rules import debrief, thinking
from rooms.services.action import Action
from vault.engine.findings import Review
from vault.engine.gems import from_digits
from vault.engine.play import Play
from vault.services import puzzles

Reviewed = Mapping[int, tuple[Play, Review]]
"""By attempt."""


def next_due() -> tuple[int, int] | None:
    """A round and its room. The newest first, since its class may be waiting for an award."""
    due = Round.objects.filter(is_reviewed=False, ended_at__isnull=False).order_by("-ended_at")
    return due.values_list("pk", "game__room").first()


def plays_of(attempts: QuerySet[Attempt]) -> dict[int, Play]:
    """By attempt, for those that have a try, and never while their round is live."""
    over = attempts.filter(round__ended_at__isnull=False)
    guesses = defaultdict(list)
    tries = Try.objects.filter(attempt__in=over).order_by("number")
    for attempt_id, gems in tries.values_list("attempt", "gems"):
        guesses[attempt_id].append(from_digits(gems))
    facts = Secret.objects.filter(attempt__in=list(guesses)).values_list(
        "attempt", "code", "attempt__round__level", "attempt__has_helper", "attempt__helper_from"
    )
    return {
        pk: Play(RULES[level], tuple(guesses[pk]), from_digits(code), since if helped else None)
        for pk, code, level, helped, since in facts
    }


def record(action: Action, *, round_id: int, reviewed: Reviewed) -> None:
    if not Round.objects.filter(pk=round_id, is_reviewed=False).update(is_reviewed=True):
        return  # Another process was quicker.
    attempts = list(Attempt.objects.filter(pk__in=reviewed).select_related("round", "seat__user"))
    tallies = {attempt: thinking.tally(reviewed[attempt.pk][1]) for attempt in attempts}
    Reasoning.objects.bulk_create(
        Reasoning(attempt=attempt, **tally._asdict()) for attempt, tally in tallies.items()
    )
    Debrief.objects.bulk_create(
        Debrief(attempt=attempt, slides=debrief.slides(review, play.code))
        for attempt in _worth_showing(tallies)
        for play, review in [reviewed[attempt.pk]]
    )
    for attempt in [] if action.room.is_demo else attempts:
        play, review = reviewed[attempt.pk]
        missed = next((tried.number - 1 for tried in review if tried.missed_the_only_code), None)
        if attempt.seat.user or attempt.seat.device:
            player = Player(attempt.seat.user, attempt.seat.device)
            puzzles.keep(player, play, tries=missed, now=action.now)
    if action.game.ended_at:
        action.show_everyone()


def _worth_showing(tallies: Mapping[Attempt, thinking.Tally]) -> list[Attempt]:
    """Cracked before not, long enough to discuss before short, and then by reasoning."""
    # One student's Helper clues are private, and their rows would show them.
    usual = [
        attempt
        for attempt, tally in tallies.items()
        if tally.tries
        and not attempt.seat.removed_at
        and attempt.has_helper == (attempt.round.clues == Clues.HELPER)
    ]
    usual.sort(
        key=lambda attempt: (
            attempt.place is None,
            tallies[attempt].tries < 2,
            -tallies[attempt].strength / tallies[attempt].tries,
            attempt.pk,
        )
    )
    return usual[: debrief.MOST_SOLVES]
