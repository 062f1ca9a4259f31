"""The timer that makes stored deadlines prompt, notices who is offline, and moves the bots.

It holds no state of any room, so a restart loses nothing. Every process runs one: what two of them
do at once is done once, because the second finds it done.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import TypeVar

from channels.db import database_sync_to_async
from django.core.cache import cache

from rooms.live import heartbeats, outages
from rooms.live.writer import Writer, writer
from rooms.models import Round
from rooms.refusals import Refused
from rooms.services import deadlines, demo

T = TypeVar("T")

PRESENCE_EVERY = timedelta(seconds=2)
# A gap this long between ticks means that the machine slept or the database was out of reach.
OUTAGE = timedelta(seconds=15)
# Another process that ticked this recently was there for the rooms, so they had no outage.
STILL_TICKING = timedelta(seconds=2)


class Keeper:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self._ticked_at: datetime | None = None
        self._checked_presence_at: datetime | None = None
        # A cache that hangs must not hold up the writer.
        self._cache_thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="cache")

    async def tick(self) -> None:
        now = self.writer.clock()
        if self._ticked_at is None or now - self._ticked_at > OUTAGE:
            last_tick = await self._with_cache(partial(cache.get, "ticked_at"))
            if last_tick is None or now - last_tick > STILL_TICKING:
                await self.writer.on_thread(partial(deadlines.recover, now))
        self._ticked_at = now
        due, has_demo = await self.writer.on_thread(partial(_look, now))
        await self.writer.send_unsent()
        await self._with_cache(partial(_save, now))
        for room_id in due:
            await self.writer.perform(room_id, None)
        if (
            self._checked_presence_at is None
            or abs(now - self._checked_presence_at) >= PRESENCE_EVERY
        ):
            self._checked_presence_at = now
            await self._check_presence(now)
        if has_demo:
            await self._move_bots(now)

    async def _check_presence(self, now: datetime) -> None:
        seats = await self.writer.on_thread(partial(heartbeats.stored, now))
        corrections = await self._with_cache(partial(heartbeats.corrections, seats, now))
        for room_id, service in (corrections or {}).items():
            with suppress(Refused):  # The room closed meanwhile.
                await self.writer.perform(room_id, service)

    async def _move_bots(self, now: datetime) -> None:
        # Thinking takes a while on Hard, so it stays off the writer's thread.
        for guess in await database_sync_to_async(demo.bot_guesses)(now, self.writer.rng):
            await self.writer.guess(replace(guess, at=self.writer.clock()))

    async def _with_cache(self, work: Callable[[], T]) -> T | None:
        """None while the cache is out of reach, which deadlines and bots can do without."""
        try:
            return await asyncio.get_running_loop().run_in_executor(self._cache_thread, work)
        except outages.REDIS_ERRORS as error:
            outages.redis.begin(error)
            return None


def _save(now: datetime) -> None:
    cache.set("ticked_at", now)
    heartbeats.save(now)
    outages.redis.end()


def _look(now: datetime) -> tuple[set[int], bool]:
    demos = Round.objects.live().filter(game__room__is_demo=True, runs_from__isnull=False)
    return deadlines.rooms_due(now), demos.exists()


keeper = Keeper(writer)
