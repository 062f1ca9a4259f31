"""The coach's review of a round that is over."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from django.db.models import QuerySet

from accounts.models import Player
from rooms.models import Attempt, Clues, Debrief, Reasoning, Round, Secret, Try
from rooms.models.setup import RULES
from rooms.rules import debrief, thinking
from rooms.services.action import Action
from vault.engine.findings import Review, Tally, tally
from vault.engine.gems import from_digits
from vault.engine.play import Play
from vault.engine.praise import praise_for
from vault.services import puzzles

Reviewed = Mapping[int, tuple[Play, Review]]
"""By attempt."""


def next_due(*, skip: Collection[int] = ()) -> tuple[int, int] | None:
    """A round and its room. The newest first, since its class may be waiting for an award."""
    due = Round.objects.filter(is_reviewed=False, ended_at__isnull=False).order_by("-ended_at")
    return due.exclude(pk__in=skip).values_list("pk", "game__room").first()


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
    tallies = {attempt: tally(reviewed[attempt.pk][1]) for attempt in attempts}
    praise = {attempt: praise_for(*reviewed[attempt.pk]) for attempt in attempts}
    # By id, because the two sides of a one-to-one cache each other, which is a reference cycle.
    Reasoning.objects.bulk_create(
        Reasoning(attempt_id=attempt.pk, feat=feat, feat_try=feat_try, **each._asdict())
        for attempt, each in tallies.items()
        for feat, feat_try in [praise[attempt] or ("", 0)]
    )
    Debrief.objects.bulk_create(
        Debrief(attempt_id=attempt.pk, slides=debrief.slides(review, play.code))
        for attempt in _worth_showing(tallies)
        for play, review in [reviewed[attempt.pk]]
    )
    for attempt in [] if action.room.is_demo else attempts:
        play, review = reviewed[attempt.pk]
        has_second_chance = any(tried.missed_the_only_code for tried in review)
        if has_second_chance and not attempt.is_pair and (attempt.seat.user or attempt.seat.device):
            puzzles.keep(Player(attempt.seat.user, attempt.seat.device), play, now=action.now)
    if action.round and action.round.pk == round_id:
        if action.game.ended_at:
            action.show_everyone()  # The platform names the sharpest thinkers.
        for praised in (attempt for attempt in attempts if praise[attempt]):
            action.show(praised.seat_id)


def _worth_showing(tallies: Mapping[Attempt, Tally]) -> list[Attempt]:
    """The solves for the projector: cracked ones first, then longer ones, then the strongest."""
    # One student's Helper clues are private, and their rows would show them.
    usual = [
        attempt
        for attempt, each in tallies.items()
        if each.tries
        and (
            attempt.place
            or thinking.Record(each.tries, each.fitted, each.strength, 0).is_well_reasoned
        )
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
    return usual[: debrief.MAX_SOLVES]
