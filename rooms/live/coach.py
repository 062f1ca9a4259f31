"""Has each round reviewed soon after it ends. What is due is stored, so a restart loses none."""

from functools import partial

from channels.db import database_sync_to_async

from rooms.live.writer import writer
from rooms.models import Attempt
from rooms.services import reviews
from vault.coach.analyst import review_of


async def catch_up() -> None:
    while due := await writer.on_thread(reviews.next_due):
        round_id, room_id = due
        reviewed = await database_sync_to_async(review_round, thread_sensitive=False)(round_id)
        record = partial(reviews.record, round_id=round_id, reviewed=reviewed)
        await writer.perform(room_id, record, even_if_closed=True)


def review_round(round_id: int) -> reviews.Reviewed:
    plays = reviews.plays_of(Attempt.objects.filter(round=round_id))
    return {attempt_id: (play, review_of(play)) for attempt_id, play in plays.items()}
