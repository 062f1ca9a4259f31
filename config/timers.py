"""The work that a serving process does without being asked, so that a school needs no cron."""

from config import privacy
from rooms.live import coach
from rooms.live.keeper import keeper
from rooms.live.repeating import Repeating

TIMERS = (
    Repeating(keeper.tick, every=0.25, retry=1),
    Repeating(coach.catch_up, every=0.5, retry=10),
    Repeating(privacy.purge_now, every=3600, retry=3600),
)


def start_timers() -> None:
    """Call from the event loop, as often as you like."""
    for timer in TIMERS:
        timer.start()
