"""The thread that admits sockets.

Channels' own would open a connection for each, which is half the work when a school reconnects.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from django.db import InterfaceError, OperationalError

from rooms.live import connection

T = TypeVar("T")

_thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="reader")


async def on_thread(work: Callable[[], T]) -> T:
    def with_connection() -> T:
        # The kept connection may have died while nobody came, as in a restart of PostgreSQL.
        with suppress(InterfaceError, OperationalError), connection.kept():
            return work()
        with connection.kept():
            return work()

    return await asyncio.get_running_loop().run_in_executor(_thread, with_connection)
