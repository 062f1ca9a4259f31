import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextvars import Context

logger = logging.getLogger(__name__)


class Repeating:
    """Does a job for as long as the server runs, and outlasts its errors."""

    def __init__(self, job: Callable[[], Awaitable[object]], *, every: float, retry: float) -> None:
        """`every` and `retry` are the seconds to wait after a success and after an error."""
        self.job, self.every, self.retry = job, every, retry
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run(), context=Context())

    async def _run(self) -> None:
        while True:
            try:
                await self.job()
                await asyncio.sleep(self.every)
            except Exception:
                logger.exception("%s could not run", self.job.__qualname__)
                await asyncio.sleep(self.retry)
