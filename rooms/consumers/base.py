import asyncio
import json
from abc import ABC, abstractmethod
from datetime import datetime
from random import SystemRandom
from time import monotonic
from typing import Any
from urllib.parse import parse_qs

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest
from django.utils import translation

from accounts.sockets import session_group, user_group
from rooms import commands
from rooms.commands import Message
from rooms.consumers.dispatching import LeanConsumer
from rooms.live import heartbeats, reader
from rooms.live.quotas import quotas
from rooms.live.writer import writer
from rooms.refusals import Refusal, Refused
from rooms.rules import traffic
from rooms.rules.clock import epoch_ms

# Close codes that tell a page not to reconnect. See `link.js`.
NOT_ALLOWED = 4403
FINISHED = 4410
# Any other code brings the page back.
TRY_AGAIN = 4503
# This one only after a longer wait.
TOO_MUCH = 4429


class RoomConsumer(LeanConsumer, ABC):
    """What the seat's, the board's and the control page's sockets share."""

    most_sockets: int
    room_id: int
    sender: str
    """Whose allowance this socket's messages come out of."""
    owner = ""
    """Among whose sockets it counts."""
    version = 0
    """Of the newest thing that this page was told."""
    is_open = False
    signed_in_until: datetime | None = None
    _beating: asyncio.Task[None] | None = None
    _held_since: float | None = None

    @abstractmethod
    def admit(self, key: str) -> list[str] | None:
        """The groups to join, or None for someone who may not be here. May use the database."""

    @abstractmethod
    async def handle(self, message: Message, stamp: datetime) -> None:
        """Carry out a page's message, or raise Refused."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # A socket has a context of its own, so this holds for all that it draws and no other's.
        translation.activate(_language(scope["query_string"]))
        try:
            await super().__call__(scope, receive, send)
        finally:
            self.let_go()

    async def connect(self) -> None:
        # Accepted first: a page cannot tell a refused handshake from a server that is down, and
        # when a whole school reconnects, daphne would drop those that waited for the database.
        await self.accept()
        groups = await reader.on_thread(self._identify_and_admit)
        if groups is None:
            await self.close(NOT_ALLOWED)
            return
        if not quotas.try_to_spend(self.sender, traffic.REDRAW_COST):
            await self.close(TOO_MUCH)
            return
        self.groups = groups
        for group in groups:
            await self.channel_layer.group_add(group, self.channel_name)
        self.is_open = True
        self._beating = asyncio.create_task(self._beat())
        if oldest := quotas.add_socket(self.owner, self.channel_name, most=self.most_sockets):
            await self.channel_layer.send(oldest, {"type": "crowded.out"})

    def _identify_and_admit(self) -> list[str] | None:
        """In one trip to the database's thread, where Channels' middleware would add two."""
        scope: Any = self.scope
        request = HttpRequest()
        request.session = session = SessionStore(scope["cookies"].get(settings.SESSION_COOKIE_NAME))
        self.user = get_user(request)
        groups = self.admit(scope["url_route"]["kwargs"]["key"])
        if groups is not None and session.session_key:
            groups.append(session_group(session.session_key))
        if groups is not None and self.user.is_authenticated:
            groups.append(user_group(self.user.pk))
            self.signed_in_until = session.get_expiry_date()
        return groups

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        stamp = writer.clock()
        if self.signed_in_until and stamp >= self.signed_in_until:
            await self.finish(NOT_ALLOWED)
        if self.is_open and (debt := quotas.spend(self.sender, 1)):
            await self._hold(debt)
            stamp = writer.clock()
        else:
            self._held_since = None
        if not self.is_open:
            return
        try:
            message = commands.parse(text_data)
            if message["type"] == "ping":
                await self.tell("beat", now=epoch_ms(stamp))
            else:
                await self.handle(message, stamp)
        except Refused as refused:
            await self.refuse(refused.refusal)

    async def _hold(self, seconds: float) -> None:
        """Waiting loses nothing and keeps the order. Only a page that never lets up is closed."""
        self._held_since = self._held_since or monotonic()
        if monotonic() - self._held_since > traffic.LONGEST_HOLD_SECONDS:
            await self.refuse(Refusal.TOO_FAST)
            await self.finish(TOO_MUCH)
        else:
            await asyncio.sleep(seconds)

    def charge_for_redraw(self) -> None:
        """On top of the 1 that the message has cost already."""
        quotas.spend(self.sender, traffic.REDRAW_COST - 1)

    def let_go(self) -> None:
        self.is_open = False
        if self._beating:
            self._beating.cancel()
            quotas.remove_socket(self.owner, self.channel_name)

    async def crowded_out(self, event: Message) -> None:
        await self.finish(TOO_MUCH)

    async def signed_out(self, event: Message) -> None:
        await self.finish(NOT_ALLOWED)

    async def news_lost(self, event: Message) -> None:
        """The channel layer may have dropped pushes. The page reconnects, and gets all afresh."""
        await self.finish(TRY_AGAIN)

    async def finish(self, code: int = FINISHED) -> None:
        if self.is_open:
            self.is_open = False
            await self.close(code)

    async def tell(self, kind: str, **fields: object) -> None:
        if self.is_open:
            await self.send(json.dumps({"type": kind, **fields}, ensure_ascii=False))

    async def show(self, parts: dict[str, str]) -> None:
        await self.tell("show", version=self.version, now=epoch_ms(writer.clock()), parts=parts)

    async def refuse(self, refusal: Refusal) -> None:
        await self.tell("refused", reason=refusal.value, text=str(refusal.label))

    async def _beat(self) -> None:
        """The server keeps the rhythm, because a hidden page's own timers crawl."""
        pauses = heartbeats.pauses(SystemRandom())
        while self.is_open:
            await asyncio.sleep(next(pauses))
            await self.tell("beat", now=epoch_ms(writer.clock()))


def _language(query_string: bytes) -> str:
    """The language that the page itself was drawn in."""
    asked = parse_qs(query_string.decode("latin-1")).get("lang", [""])[0]
    try:
        return translation.get_supported_language_variant(asked)
    except LookupError:
        return settings.LANGUAGE_CODE
