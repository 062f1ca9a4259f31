"""A server's timers, so that a school needs no cron, and its event loop's thread pool."""

import asyncio
import gc
import logging
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import Context
from functools import partial
from typing import NamedTuple, ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.db import DEFAULT_DB_ALIAS, connections
from django.utils import timezone

from config.data import damage, nightly
from config.pages import privacy
from rooms.live.timers import review_ended_rounds, room_timer
from rooms.live.writer import writer
from vault.services import reasoning

logger = logging.getLogger(__name__)


class Timer(NamedTuple):
    """`every` and `retry` are the seconds to wait after a success and after an error."""

    job: Callable[[], Awaitable[object]]
    every: float
    retry: float

    async def run(self) -> None:
        while True:
            try:
                await self.job()
                await asyncio.sleep(self.every)
            except Exception:
                logger.exception("%s could not run", self.job.__qualname__)
                await asyncio.sleep(self.retry)


async def judge_solo_vaults() -> None:
    """On the writer's connection, since a thread of the pool would connect anew every second."""
    if plays := await writer.on_thread(reasoning.plays_to_judge):
        tallies = await sync_to_async(reasoning.judge, thread_sensitive=False)(plays)
        await writer.on_thread(partial(reasoning.record, tallies))


async def back_up() -> None:
    await sync_to_async(nightly.job.run_if_due, thread_sensitive=False)(now=timezone.now())


TIMERS = (
    Timer(room_timer.tick, every=0.25, retry=1),
    Timer(review_ended_rounds, every=0.5, retry=10),
    Timer(judge_solo_vaults, every=1, retry=60),
    Timer(privacy.purge_now, every=3600, retry=3600),
    Timer(back_up, every=60, retry=3600),
)
P = ParamSpec("P")
T = TypeVar("T")


class ClosingExecutor(ThreadPoolExecutor):
    """Its threads bypass PostgreSQL's pool, and close their connection after each job.

    The timers' long jobs run on these threads. No request's end closes a connection there, so it
    would go stale when PostgreSQL restarts.
    """

    def __init__(self) -> None:
        super().__init__(max_workers=8, thread_name_prefix="default", initializer=_disable_pooling)

    def submit(self, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        def run_and_close() -> T:
            try:
                return job(*args, **kwargs)
            finally:
                connections.close_all()

        return super().submit(run_and_close)


def _disable_pooling() -> None:
    own = connections[DEFAULT_DB_ALIAS]
    options = {**own.settings_dict["OPTIONS"]}
    options.pop("pool", None)
    own.settings_dict = {**own.settings_dict, "OPTIONS": options}


_tasks: list[asyncio.Task[None]] = []


def start() -> None:
    """Call from the event loop. Only the first call does anything."""
    if not _tasks:
        # A full garbage collection stops every room, for longer with each open socket. So it skips
        # the loaded code, which is never freed, and runs far less often than by default.
        gc.freeze()
        # The middle generation is collected often, so that it is small and each pause is short.
        # A reference cycle that is in use at the time then stays until the next full collection.
        gc.set_threshold(2_000, 1, 2_000)
        # A guess gives up Python's lock at each step of a query. By default a page that is being
        # drawn would then keep it for 5 ms each time.
        sys.setswitchinterval(0.0002)
        asyncio.get_running_loop().set_default_executor(ClosingExecutor())
        damage.monitor.start()
        room_timer.start()
        _tasks.extend(asyncio.create_task(timer.run(), context=Context()) for timer in TIMERS)
