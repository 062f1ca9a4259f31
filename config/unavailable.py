"""What pages and sockets get while the database or Redis is out of reach."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from rooms.consumers.base import TRY_AGAIN
from rooms.live import outages

RETRY_SECONDS = 5


def answer(content: str, content_type: str | None = None) -> HttpResponse:
    response = HttpResponse(content, content_type, 503, headers={"Retry-After": RETRY_SECONDS})
    # The outage is in the log once. Django would add a line for every request.
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response


class UnavailableMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if outages.explain(error):
            # Without the request, whose user would be read from the database.
            return answer(render_to_string("503.html"))
        return None


class ClosesSockets:
    """Turns a socket away without a traceback. Its page says so, and keeps trying."""

    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        # Sockets are admitted one at a time, and each would sit out the database's timeout.
        if not outages.database.is_on:
            try:
                await self.application(scope, receive, send)
                return
            except Exception as error:
                if not outages.explain(error):
                    raise
        await send({"type": "websocket.close", "code": TRY_AGAIN})
