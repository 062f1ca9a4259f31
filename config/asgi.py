"""The ASGI application: pages over HTTP, rooms over WebSockets or the bridge."""

import os
from typing import Any

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
pages = get_asgi_application()

# These import models, which need the set-up above.
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from channels.security.websocket import WebsocketDenier  # noqa: E402
from channels.sessions import CookieMiddleware  # noqa: E402
from django.urls import re_path  # noqa: E402

from config.bridge.endpoint import Bridge  # noqa: E402
from config.origin import SameOriginOnly  # noqa: E402
from config.static_files import with_static_files  # noqa: E402
from config.timers import start_timers  # noqa: E402
from config.unavailable import ClosesSockets  # noqa: E402
from rooms.consumers.check import check  # noqa: E402
from rooms.urls import socket_patterns  # noqa: E402


def _route(pattern: str, application: Any) -> Any:
    return re_path(pattern, application)


rooms = URLRouter([*socket_patterns, _route("", WebsocketDenier.as_asgi())])
sockets = SameOriginOnly(
    URLRouter(
        [
            # It needs no database. A page that could not reach it would take sockets for blocked.
            _route("^ws/check/$", check),
            _route("", ClosesSockets(CookieMiddleware(rooms))),
        ]
    )
)
bridge = Bridge(sockets=sockets, pages=with_static_files(pages))
router = ProtocolTypeRouter({"http": bridge, "websocket": sockets})


async def application(scope: Any, receive: Any, send: Any) -> None:
    # daphne sends no lifespan events, so the first connection of any kind starts the timers.
    start_timers()
    await router(scope, receive, send)
