"""Makes a page's response in one synchronous call, on a thread or in the page worker.

The worker imports this before Django is set up, so it must import no model.
"""

from functools import cache
from io import BytesIO
from typing import IO, Any

import django
from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.db import DEFAULT_DB_ALIAS, connections
from django.http import HttpResponseBase
from django.urls import resolve, set_script_prefix

Scope = dict[str, Any]


class SyncHandler(ASGIHandler):
    """The stock handler changes thread twice for each middleware. No view here may stream."""

    def __init__(self) -> None:
        super().__init__()
        self.load_middleware(is_async=False)

    def respond(self, scope: Scope, body: IO[bytes]) -> HttpResponseBase:
        set_script_prefix(get_script_prefix(scope))
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response = self.get_response(request) if request else refusal
        assert response is not None
        response.close()  # It sends `request_finished`, which gives back this thread's connection.
        if request:
            # The middleware's `user`, `htmx` and messages each refer back to the request, which
            # would leave it to the garbage collector.
            vars(request).clear()
        return response


def keep_sqlite_open() -> None:
    """For this thread. PostgreSQL's connections come from a pool, and go back to it."""
    own = connections[DEFAULT_DB_ALIAS]
    if own.vendor == "sqlite":
        own.settings_dict = {**own.settings_dict, "CONN_MAX_AGE": None}


def respond_in_worker(
    scope: Scope, body: bytes, allowed_hosts: list[str]
) -> tuple[HttpResponseBase, list[Any]]:
    """Returns the response, and each room and service that the server's writer must then run."""
    handler = _handler_in_worker()
    settings.ALLOWED_HOSTS = allowed_hosts  # `serve` adds the address that it listens on.
    scope["room_actions"] = []
    return handler.respond(scope, BytesIO(body)), scope["room_actions"]


def start_in_worker() -> None:
    _handler_in_worker()


@cache
def _handler_in_worker() -> SyncHandler:
    django.setup(set_prefix=False)
    keep_sqlite_open()
    resolve("/")  # This imports every view.
    return SyncHandler()
