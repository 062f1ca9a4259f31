"""Takes each request to the process that holds its virtual socket, through the channel layer.

A process listens on one channel for good. A channel per request would race its own subscription,
and pub/sub keeps nothing for a late subscriber.
"""

import asyncio
import logging
import secrets
from collections.abc import Coroutine
from contextvars import Context
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from itertools import count
from typing import Any

from channels.layers import get_channel_layer

from config.bridge.virtual_socket import GONE, POLL_SECONDS, Answer, VirtualSocket

logger = logging.getLogger(__name__)

KNOCK_SECONDS = 1
KNOCKS = 3
UNAVAILABLE = Answer(HTTPStatus.SERVICE_UNAVAILABLE)


@dataclass
class _Peer:
    """Another process, from which answers are due."""

    waiting: dict[int, asyncio.Future[Answer]] = field(default_factory=dict)
    unanswered_knocks: int = 0

    def settle(self, number: int, answer: Answer) -> None:
        if (future := self.waiting.get(number)) and not future.done():
            future.set_result(answer)

    def settle_all(self, answer: Answer) -> None:
        for number in self.waiting:
            self.settle(number, answer)


class Switchboard:
    def __init__(self) -> None:
        self._name = secrets.token_hex(8)
        self._sockets: dict[str, VirtualSocket] = {}
        self._peers: dict[str, _Peer] = {}
        self._numbers = count()
        self._tasks: set[asyncio.Task[None]] = set()
        self._listening: asyncio.Task[None] | None = None
        self._subscribed = asyncio.Event()

    async def open(self, application: Any, scope: dict[str, Any]) -> str:
        """The new socket's address."""
        await self._start_listening()
        address = f"{self._name}.{next(self._numbers)}"
        socket = VirtualSocket(application, scope, partial(self._sockets.pop, address, None))
        self._sockets[address] = socket
        self._keep(socket.running)
        return address

    async def answer(self, address: str, body: bytes) -> Answer:
        await self._start_listening()
        holder = address.partition(".")[0]
        if holder != self._name:
            return await self._ask(holder, address, body)
        socket = self._sockets.get(address)
        return await socket.answer(body) if socket else GONE

    async def _ask(self, holder: str, address: str, body: bytes) -> Answer:
        if holder not in self._peers:
            self._peers[holder] = _Peer()
            self._spawn(self._watch(holder))
        waiting, number = self._peers[holder].waiting, next(self._numbers)
        waiting[number] = asyncio.Future()
        try:
            async with asyncio.timeout(POLL_SECONDS + KNOCKS * KNOCK_SECONDS):
                was_sent = await self._tell(holder, "ask", number=number, to=address, body=body)
                return await waiting[number] if was_sent else UNAVAILABLE
        except TimeoutError:
            return UNAVAILABLE
        finally:
            del waiting[number]

    async def _watch(self, holder: str) -> None:
        """A quiet poll looks the same as a dead process, so knock, once for all who wait on it."""
        peer = self._peers[holder]
        while True:
            await asyncio.sleep(KNOCK_SECONDS)
            if not peer.waiting or peer.unanswered_knocks >= KNOCKS:
                break
            peer.unanswered_knocks += 1
            await self._tell(holder, "knock")
        peer.settle_all(GONE)
        del self._peers[holder]

    async def _start_listening(self) -> None:
        if self._listening is None or self._listening.done():
            self._subscribed = asyncio.Event()
            self._listening = self._spawn(self._listen())
        await self._subscribed.wait()

    async def _listen(self) -> None:
        layer: Any = get_channel_layer()
        try:
            channel = await layer.new_channel()
            await layer.group_add(_group(self._name), channel)
            self._subscribed.set()
            while True:
                self._hear(await layer.receive(channel))
        except Exception as error:
            logger.warning("Other processes cannot reach this one's HTTP sockets: %r", error)
        finally:
            self._subscribed.set()

    def _hear(self, message: dict[str, Any]) -> None:
        peer = self._peers.get(message.get("from", ""))
        if peer:
            peer.unanswered_knocks = 0
        match message["type"]:
            case "bridge.ask":
                self._spawn(self._serve(message))
            case "bridge.knock":
                self._spawn(self._tell(message["from"], "here"))
            case "bridge.answer" if peer:
                peer.settle(message["number"], Answer(message["status"], message["body"]))
            case "news.lost":
                for each in self._peers.values():
                    each.settle_all(UNAVAILABLE)

    async def _serve(self, ask: dict[str, Any]) -> None:
        status, body = await self.answer(ask["to"], ask["body"])
        await self._tell(ask["from"], "answer", number=ask["number"], status=int(status), body=body)

    async def _tell(self, process: str, kind: str, **fields: object) -> bool:
        layer: Any = get_channel_layer()
        message = {"type": f"bridge.{kind}", "from": self._name, **fields}
        try:
            await layer.group_send(_group(process), message)
        except Exception as error:
            logger.warning("Another process could not be reached: %r", error)
            return False
        return True

    def _spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[None]:
        return self._keep(asyncio.create_task(work, context=Context()))

    def _keep(self, task: asyncio.Task[None]) -> asyncio.Task[None]:
        """The event loop holds its tasks only weakly."""
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


def _group(process: str) -> str:
    return f"bridge.{process}"
