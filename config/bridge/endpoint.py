"""The bridge's HTTP side. It stands outside Django's middleware, which costs more than a guess."""

import asyncio
import json
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qs

from django.conf import settings
from django.core import signing
from django.http import parse_cookie

from accounts import devices
from config.bridge.switchboard import Switchboard
from config.bridge.virtual_socket import GONE, Answer
from config.origin import is_same_origin
from rooms.rules.traffic import MAX_MESSAGE_BYTES

PREFIX = "/poll/"
HEADERS = [
    (b"content-type", b"application/json"),
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
]


class Bridge:
    """Serves each socket under /ws/ at the same path under /poll/, and leaves the rest to pages."""

    def __init__(self, *, sockets: Any, pages: Any) -> None:
        self.sockets = sockets
        self.pages = pages
        self.switchboard = Switchboard()

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if not scope["path"].startswith(PREFIX):
            await self.pages(scope, receive, send)
        elif scope["method"] != "POST":
            # Browsers name the origin of a POST, and no proxy keeps its answer.
            await _respond(send, Answer(HTTPStatus.METHOD_NOT_ALLOWED), (b"allow", b"POST"))
        elif not is_same_origin(scope):
            await _respond(send, Answer(HTTPStatus.FORBIDDEN))
        elif (body := await _read(receive)) is None:
            await _respond(send, Answer(HTTPStatus.REQUEST_ENTITY_TOO_LARGE))
        else:
            answering = asyncio.create_task(self._answer(scope, body))
            # All that can follow the body is the news that the page has hung up.
            hanging_up = asyncio.create_task(receive())
            try:
                await asyncio.wait([answering, hanging_up], return_when=asyncio.FIRST_COMPLETED)
                if answering.done():
                    await _respond(send, answering.result())
            finally:
                answering.cancel()
                hanging_up.cancel()

    async def _answer(self, scope: dict[str, Any], body: bytes) -> Answer:
        signer = _signer_for_browser(scope)
        links = parse_qs(scope["query_string"].decode("latin-1")).get("link")
        if not links:
            path = "/ws/" + scope["path"].removeprefix(PREFIX)
            as_socket = {**scope, "type": "websocket", "path": path, "subprotocols": []}
            link = signer.sign(await self.switchboard.open(self.sockets, as_socket))
            return Answer(HTTPStatus.OK, json.dumps({"link": link}).encode())
        try:
            address = signer.unsign(links[0])
        except signing.BadSignature:
            return GONE
        return await self.switchboard.answer(address, body)


def _signer_for_browser(scope: dict[str, Any]) -> signing.Signer:
    """A link works only with the cookies that opened it, so one in a proxy's log is of no use."""
    cookies = parse_cookie(dict(scope["headers"]).get(b"cookie", b"").decode("latin-1"))
    identity = [cookies.get(name) for name in (settings.SESSION_COOKIE_NAME, devices.COOKIE)]
    return signing.Signer(salt=f"config.bridge:{json.dumps(identity)}")


async def _read(receive: Any) -> bytes | None:
    body = b""
    while len(body) <= MAX_MESSAGE_BYTES:
        event = await receive()
        body += event.get("body", b"")
        if not event.get("more_body"):
            break
    return body if len(body) <= MAX_MESSAGE_BYTES else None


async def _respond(send: Any, answer: Answer, *extra: tuple[bytes, bytes]) -> None:
    headers = [*HEADERS, *extra]
    if answer.status != HTTPStatus.NO_CONTENT:
        headers.append((b"content-length", b"%d" % len(answer.body)))
    await send({"type": "http.response.start", "status": int(answer.status), "headers": headers})
    await send({"type": "http.response.body", "body": answer.body})
