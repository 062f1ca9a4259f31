import asyncio
import json
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from datetime import datetime
from random import SystemRandom
from time import monotonic
from typing import Any
from urllib.parse import parse_qs

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest
from django.utils import translation

from accounts.sign_in.sessions import session_group, user_group
from rooms.live import commands, heartbeats, reader
from rooms.live.commands import Message
from rooms.live.quotas import quotas
from rooms.live.writer import writer
from rooms.refusals import Refusal, Refused
from rooms.rules import traffic
from rooms.rules.clock import epoch_ms

# Close codes. `docs/connection.md` says what a page does after each.
NOT_ALLOWED = 4403
FINISHED = 4410
OVER_LIMIT = 4429
TRY_AGAIN = 4503
INTERNAL_ERROR = 1011


class RoomConsumer(AsyncWebsocketConsumer, ABC):
    """What the seat's, the board's and the control page's sockets share."""

    scope: Any
    channel_layer: Any
    max_sockets: int
    room_id: int
    rate_limit_key: str
    """Sockets with the same key share one allowance of messages."""
    socket_limit_key = ""
    """At most `max_sockets` sockets with the same key stay open."""
    version = 0
    """The room's version in the newest message sent to this page."""
    is_open = False
    signed_in_until: datetime | None = None
    _heartbeat_task: asyncio.Task[None] | None = None
    _throttled_since: float | None = None

    @abstractmethod
    def admit(self, key: str) -> list[str] | None:
        """The groups to join, or None for someone who may not be here. May use the database."""

    @abstractmethod
    async def handle(self, message: Message, stamp: datetime) -> None:
        """Carry out a page's message, or raise Refused."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Each socket runs in its own context, so this sets the language for this socket only.
        translation.activate(_language(scope["query_string"]))
        self.scope, self.base_send, self.channel_layer = scope, send, get_channel_layer()
        self.channel_name = await self.channel_layer.new_channel()
        try:
            await self._dispatch_from(receive, self.next_push)
        except StopConsumer:
            pass
        except BaseException:
            # Channels skips its clean-up when a handler raises or the server cancels the task.
            for group in self.groups or ():
                await self.channel_layer.group_discard(group, self.channel_name)
            await self.disconnect(INTERNAL_ERROR)
            raise

    async def next_push(self) -> Message:
        push: Message = await self.channel_layer.receive(self.channel_name)
        return push

    async def _dispatch_from(self, *sources: Callable[[], Awaitable[Message]]) -> None:
        """Handles one message at a time, until a handler raises.

        Channels' own loop makes a task for each message, and waits for the database thread that
        all consumers share, where any slow query would delay a guess's timestamp.
        """
        turn = asyncio.Lock()

        async def dispatch_each(source: Callable[[], Awaitable[Message]]) -> None:
            while True:
                message = await source()
                async with turn:
                    await getattr(self, get_handler_name(message))(message)

        tasks = [asyncio.create_task(dispatch_each(source)) for source in sources]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            tasks.clear()  # A task's traceback holds this frame, which makes a reference cycle.

    async def connect(self) -> None:
        # Accepted first: a page cannot tell a refused handshake from a server that is down, and
        # when a whole school reconnects, daphne would drop those that waited for the database.
        await self.accept()
        groups = await reader.on_thread(self._identify_and_admit)
        if groups is None:
            await self.close(NOT_ALLOWED)
            return
        if not quotas.try_to_spend(self.rate_limit_key, traffic.REDRAW_COST):
            await self.close(OVER_LIMIT)
            return
        self.groups = groups
        for group in groups:
            await self.channel_layer.group_add(group, self.channel_name)
        self.is_open = True
        self._heartbeat_task = asyncio.create_task(self._send_heartbeats())
        if oldest := quotas.add_socket(self.socket_limit_key, self.channel_name, self.max_sockets):
            await self.channel_layer.send(oldest, {"type": "socket.evicted"})

    async def disconnect(self, code: int) -> None:
        self.is_open = False
        if self._heartbeat_task:
            self._heartbeat_task.cancel()
            self._heartbeat_task = None  # Its traceback holds `self`: a reference cycle.
            quotas.remove_socket(self.socket_limit_key, self.channel_name)

    def _identify_and_admit(self) -> list[str] | None:
        """Finds the user here, because Channels' auth middleware would add two thread switches."""
        request = HttpRequest()
        session_key = self.scope["cookies"].get(settings.SESSION_COOKIE_NAME)
        request.session = session = SessionStore(session_key)
        self.user = get_user(request)
        groups = self.admit(self.scope["url_route"]["kwargs"]["key"])
        if groups is None:
            return None
        if session.session_key:
            groups.append(session_group(session.session_key))
        if self.user.is_authenticated:
            groups.append(user_group(self.user.pk))
            self.signed_in_until = session.get_expiry_date()
        return groups

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        stamp = writer.clock()
        if self.signed_in_until and stamp >= self.signed_in_until:
            await self.finish(NOT_ALLOWED)
        if self.is_open and (delay := quotas.spend(self.rate_limit_key, 1)):
            await self._throttle(delay)
            stamp = writer.clock()
        else:
            self._throttled_since = None
        if not self.is_open:
            return
        try:
            message = commands.parse(text_data)
            if message["type"] == "ping":
                await self.send_message("beat", now=epoch_ms(stamp))
            else:
                await self.handle(message, stamp)
        except Refused as refused:
            await self.refuse(refused.refusal)

    async def _throttle(self, seconds: float) -> None:
        """Delays a message instead of dropping it. A page that stays over its limit is closed."""
        self._throttled_since = self._throttled_since or monotonic()
        if monotonic() - self._throttled_since > traffic.MAX_THROTTLE_SECONDS:
            await self.refuse(Refusal.TOO_FAST)
            await self.finish(OVER_LIMIT)
        else:
            await asyncio.sleep(seconds)

    def charge_for_redraw(self) -> None:
        """On top of the 1 that the message has cost already."""
        quotas.spend(self.rate_limit_key, traffic.REDRAW_COST - 1)

    async def socket_evicted(self, event: Message) -> None:
        await self.finish(OVER_LIMIT)

    async def signed_out(self, event: Message) -> None:
        await self.finish(NOT_ALLOWED)

    async def messages_lost(self, event: Message) -> None:
        """The channel layer may have dropped pushes. A reconnecting page gets a whole screen."""
        await self.finish(TRY_AGAIN)

    async def finish(self, code: int = FINISHED) -> None:
        if self.is_open:
            self.is_open = False
            await self.close(code)

    async def send_message(self, kind: str, **fields: object) -> None:
        if self.is_open:
            await self.send(json.dumps({"type": kind, **fields}, ensure_ascii=False))

    async def show(self, parts: dict[str, str]) -> None:
        await self.send_message(
            "show", version=self.version, now=epoch_ms(writer.clock()), parts=parts
        )

    async def refuse(self, refusal: Refusal) -> None:
        await self.send_message("refused", reason=refusal.value, text=str(refusal.label))

    async def _send_heartbeats(self) -> None:
        """The server times the heartbeats, because browsers slow a hidden page's timers."""
        pauses = heartbeats.pauses(SystemRandom())
        while self.is_open:
            await asyncio.sleep(next(pauses))
            await self.send_message("beat", now=epoch_ms(writer.clock()))


def _language(query_string: bytes) -> str:
    """The page's own language, which it names in the socket's URL."""
    asked = parse_qs(query_string.decode("latin-1")).get("lang", [""])[0]
    try:
        return translation.get_supported_language_variant(asked)
    except LookupError:
        return settings.LANGUAGE_CODE
