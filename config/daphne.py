"""Runs an ASGI application under daphne."""

import socket
from collections.abc import Callable
from typing import Any

# Importing this installs Twisted's reactor, which only a serving process should do.
from daphne.server import Server
from twisted.internet import reactor

from config import memory
from config.connections import BoundedRequests, BoundedSocket

# The system would otherwise keep megabytes for each client that has stopped reading.
SEND_BUFFER_BYTES = 128 * 1024
# daphne's 5 would drop the last of a school that reconnects at once.
HANDSHAKE_SECONDS = 20


def run(application: object, listener: socket.socket, *, on_start: Callable[[], None]) -> None:
    """Serve until interrupted. `on_start` is called inside the running event loop."""
    twisted: Any = reactor

    def adopt_listener() -> None:
        server.ws_factory.protocol = BoundedSocket
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        twisted.adoptStreamPort(listener.fileno(), listener.family, BoundedRequests(server))
        twisted.callLater(0, memory.after_loading)
        twisted.callLater(0, on_start)

    server = Server(
        application,
        endpoints=["adopted"],
        ready_callable=adopt_listener,
        websocket_handshake_timeout=HANDSHAKE_SECONDS,
    )
    # daphne insists on an endpoint to open, but ours is open already.
    server.endpoints = []
    server.run()
