"""A round's clock, which stands still during countdowns and pauses."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Self

from rooms.rules.limits import COUNTDOWN

MILLISECOND = timedelta(milliseconds=1)
MINUTE_MS = 60_000


def ms_between(start: datetime, end: datetime) -> int:
    return max(0, (end - start) // MILLISECOND)


def epoch_ms(moment: datetime) -> int:
    """A moment as the browser counts it."""
    return round(moment.timestamp() * 1000)


@dataclass(frozen=True)
class Clock:
    limit_ms: int | None
    banked_ms: int = 0
    """Playing time before the present stretch."""
    runs_from: datetime | None = None
    """When the present stretch starts, which is ahead during a countdown. None while stopped."""

    @property
    def deadline(self) -> datetime | None:
        if self.runs_from is None or self.limit_ms is None:
            return None
        return self.runs_from + (self.limit_ms - self.banked_ms) * MILLISECOND

    def elapsed_ms(self, now: datetime) -> int:
        return self.banked_ms + (ms_between(self.runs_from, now) if self.runs_from else 0)

    def is_up(self, now: datetime) -> bool:
        return self.deadline is not None and now >= self.deadline

    def started(self, now: datetime) -> Self:
        return replace(self, runs_from=now + COUNTDOWN)

    def stopped(self, now: datetime) -> Self:
        return replace(self, banked_ms=self.elapsed_ms(now), runs_from=None)

    def with_extra_minute(self) -> Self:
        return self if self.limit_ms is None else replace(self, limit_ms=self.limit_ms + MINUTE_MS)
