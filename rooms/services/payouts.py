"""Card points for signed-in students."""

from datetime import datetime

from django.db.models import QuerySet

from accounts.models import Award
from accounts.services import cards
from rooms.models import Attempt
from rooms.rules.places import CARD_POINTS_PER_POINT


def pay(attempts: QuerySet[Attempt], *, now: datetime) -> None:
    """Bring the cards into line with those of these attempts that are over. Safe to repeat."""
    wins = Attempt.objects.filter(
        round__in=attempts.values("round"),
        seat__user__in=attempts.values("seat__user"),
        round__ended_at__isnull=False,
        round__game__room__is_demo=False,
    )
    by_user = [
        (attempt.seat.user_id, attempt, attempt.place)
        for attempt in wins.select_related("seat", "round").order_by("-place")
        if attempt.seat.user_id and attempt.place
    ]
    # Linking a guest can give a student two seats in one round. Only the better one pays.
    best = {(user_id, attempt.round_id): attempt for user_id, attempt, _ in by_user}
    paying = {attempt.pk for attempt in best.values() if not attempt.round.voided_at}
    card_ids = cards.card_ids({user_id for user_id, _, _ in by_user}, now=now)
    dues = [
        cards.Due(
            card_ids[user_id],
            f"attempt:{attempt.pk}",
            Award.Kind.ROOM,
            place,
            attempt.points * CARD_POINTS_PER_POINT if attempt.pk in paying else 0,
        )
        for user_id, attempt, place in by_user
    ]
    cards.settle(dues, now=now)
