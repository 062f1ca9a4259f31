"""Keeps other sites' pages from opening our sockets with a visitor's cookies."""

from typing import Any

from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http.request import split_domain_port, validate_host


class SameOriginOnly:
    """Channels' own validator ignores the port, so it trusts every service on this machine."""

    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        application: Any = self.application if is_same_origin(scope) else WebsocketDenier.as_asgi()
        await application(scope, receive, send)


def is_same_origin(scope: dict[str, Any]) -> bool:
    headers = dict(scope["headers"])
    origin, host = (
        headers.get(name, b"").decode("latin-1").lower() for name in (b"origin", b"host")
    )
    if not validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
        return False
    # A proxy in front may pass its own name for us as the host.
    return origin in (f"http://{host}", f"https://{host}", settings.SITE_URL or None)
