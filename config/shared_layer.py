"""The channel layer for several processes."""

import asyncio
import logging
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from channels_redis.pubsub import RedisPubSubChannelLayer
from redis import RedisError
from redis.connection import parse_url

from config.channel_layer import LocalChannelLayer, Message

logger = logging.getLogger(__name__)

EVERYONE = "processes"
PULSE_SECONDS = 1
# After this many pulses without a word, a subscription or another process is taken for dead.
SILENT_PULSES = 5
OUT_OF_REACH = (RedisError, OSError)


@dataclass
class _Peer:
    sent: int
    silent_pulses: int = 0


class SharedChannelLayer(LocalChannelLayer):
    """Delivers a group's messages here at once, and to the other processes by Redis pub/sub.

    A process subscribes once, for all of its sockets, so neither a guess nor a new socket waits
    for Redis. Pub/sub keeps nothing for an absent subscriber and does not say what it dropped. So
    each process counts what it sends, and tells the count at least once a second. A gap in the
    count, or a process that dies with news untold, sends `news.lost` to every consumer here.
    """

    def __init__(self, **host: Any) -> None:
        super().__init__()
        # Pub/sub ignores the database's number, by which two sites share one Redis.
        number = parse_url(host["address"]).get("db", 0)  # type: ignore[no-untyped-call]
        self._listener, self._speaker = (
            RedisPubSubChannelLayer(hosts=[host], prefix=f"crackvault.{number}.") for _ in range(2)
        )
        self._name = uuid4().hex
        self._sent = 0
        self._outbox: list[tuple[str, Message]] = []
        self._has_news = asyncio.Event()
        self._has_tried = asyncio.Event()
        self._pulses_heard = 0
        self._peers: dict[str, _Peer] = {}
        self._tasks: list[asyncio.Task[None]] = []

    async def new_channel(self, prefix: str = "specific") -> str:
        self._start()
        await self._has_tried.wait()
        return await super().new_channel(prefix)

    async def group_send(self, group: str, message: Message) -> None:
        self._start()
        await super().group_send(group, message)
        self._outbox.append((group, message))
        self._has_news.set()

    def _start(self) -> None:
        if not self._tasks:
            work = (self._listen(), self._speak())
            self._tasks = [asyncio.create_task(each, context=Context()) for each in work]

    async def _speak(self) -> None:
        clock = asyncio.get_running_loop().time
        pulse_at = clock()
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(pulse_at):
                    await self._has_news.wait()
            self._has_news.clear()
            if is_pulse := clock() >= pulse_at:
                pulse_at = clock() + PULSE_SECONDS
            news, self._outbox = self._outbox, []
            parcel = {"from": self._name, "before": self._sent, "news": news, "pulse": is_pulse}
            self._sent += len(news)
            try:
                await self._speaker.group_send(EVERYONE, parcel)
            except OUT_OF_REACH:
                pass  # The keeper logs the outage, and the others will see the gap.
            except Exception:
                logger.exception("News was not sent to the other processes")

    async def _listen(self) -> None:
        while True:
            try:
                channel = await self._listener.new_channel()
                await self._listener.group_add(EVERYONE, channel)
                self._has_news.set()  # Its echo shows that the subscription holds.
                while True:
                    async with asyncio.timeout(SILENT_PULSES * PULSE_SECONDS):
                        parcel = await self._listener.receive(channel)
                    self._has_tried.set()
                    await self._hear(parcel)
            except OUT_OF_REACH:
                pass
            except Exception:
                logger.exception("News from the other processes was not understood")
            self._has_tried.set()
            with suppress(*OUT_OF_REACH):
                await self._listener.flush()
            await asyncio.sleep(PULSE_SECONDS)

    async def _hear(self, parcel: Message) -> None:
        if parcel["from"] == self._name:
            if parcel["pulse"]:
                await self._count_pulse()
            return
        # What was said before this process began to listen was for none of its sockets.
        first = parcel["before"] if self._pulses_heard < SILENT_PULSES else 0
        expected = self._peers.get(parcel["from"], _Peer(first)).sent
        self._peers[parcel["from"]] = _Peer(parcel["before"] + len(parcel["news"]))
        if parcel["before"] > expected:
            await self._confess("Some news from another process was lost")
        for group, message in parcel["news"]:
            await super().group_send(group, message)

    async def _count_pulse(self) -> None:
        """Silence is measured in our own echoes, so none passes while we cannot hear."""
        self._pulses_heard += 1
        for name, peer in list(self._peers.items()):
            peer.silent_pulses += 1
            if peer.silent_pulses >= SILENT_PULSES:
                del self._peers[name]
                await self._confess("Another process has stopped")

    async def _confess(self, what: str) -> None:
        channels = set().union(*self._members.values())
        logger.info("%s, so %d pages will reconnect", what, len(channels))
        for channel in channels:
            await self.send(channel, {"type": "news.lost"})
