"""Runs daphne, with a limit on connections and on each buffer that a client could fill.

Every override of daphne, autobahn and Twisted is here. They rely on internals, so pyproject.toml
bounds those versions, and `tests/hosting/test_daphne_overrides.py` tries each beside stock daphne.
Importing this module installs Twisted's reactor, which only a serving process should do.
"""

# Twisted and autobahn name the methods.
# ruff: noqa: N802

import socket
from collections.abc import Callable
from time import monotonic
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.server import Server
from daphne.ws_protocol import WebSocketProtocol
from twisted.internet import reactor, tcp

from rooms.live.capacity import capacity
from rooms.rules import traffic

# Far above the size of any class list, so that a wrong file still gets the form's error message.
MAX_BODY_BYTES = 32 * 1024 * 1024
# The kernel would otherwise buffer megabytes for each client that has stopped reading.
SEND_BUFFER_BYTES = 128 * 1024
# 1,000 sockets take about 9 seconds to reconnect, and daphne's default is 5.
HANDSHAKE_SECONDS = 20


class CountedConnection(tcp.Server):
    server: Any

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.server.connections.add(self)

    def connectionLost(self, reason: Any) -> None:
        super().connectionLost(reason)
        self.server.forget(self)


class BoundedPort(tcp.Port):
    """Leaves connections past the limit in the kernel's queue, until another closes.

    Stock Twisted resets them when it runs out of files, and exits when select() has too many.
    """

    transport: Any = CountedConnection

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.connections: set[CountedConnection] = set()
        self._is_full = False

    def doRead(self) -> None:
        if room := capacity.connections - len(self.connections):
            self.numberAccepts = min(self.numberAccepts, room)
            super().doRead()  # type: ignore[no-untyped-call]
        else:
            capacity.warn("new connections must wait")
            self._is_full = True
            self.stopReading()

    def forget(self, connection: CountedConnection) -> None:
        self.connections.discard(connection)
        if self._is_full and self.connected and not self.disconnecting:
            self._is_full = False
            self.startReading()


class BoundedSocket(WebSocketProtocol):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._allowance = traffic.byte_allowance()
        self._unread: int | None = None
        """Bytes sent since the network stopped taking them. None while it keeps up."""

    def onOpen(self) -> None:
        super().onOpen()
        # Twisted tells a connection's one producer when its buffer fills and when it has drained.
        self.transport.unregisterProducer()
        self.transport.registerProducer(self, True)

    def connectionLost(self, reason: Any) -> None:
        super().connectionLost(reason)
        # autobahn resolves this Deferred with the socket itself. Only a full garbage collection
        # would free that cycle, and those are rare here.
        self.is_closed.addCallback(lambda _socket: None)

    def pauseProducing(self) -> None:
        self._unread = self._unread or 0

    def resumeProducing(self) -> None:
        self._unread = None

    def stopProducing(self) -> None:
        pass

    def sendData(self, data: bytes, *args: Any, **kwargs: Any) -> None:
        # Stock daphne kept all of 16 MiB for a client that had stopped reading.
        if self._unread is not None:
            self._unread += len(data)
            if self._unread > traffic.MAX_UNREAD_BYTES:
                self.dropConnection(abort=True)
                return
        super().sendData(data, *args, **kwargs)

    def onFrameBegin(self) -> None:
        # daphne queues frames for the application without limit: it took all of 5,000 at once.
        if self._allowance.spend(
            max(self.current_frame.length, traffic.MIN_FRAME_BYTES), monotonic()
        ):
            self.dropConnection(abort=True)
        super().onFrameBegin()

    def onMessageFrameBegin(self, length: int) -> None:
        super().onMessageFrameBegin(length)
        # daphne's websocket_max_message_size would also refuse our own, larger, screens.
        if self.message_data_total_length > traffic.MAX_MESSAGE_BYTES:
            self.dropConnection(abort=True)

    def handle_reply(self, message: dict[str, Any]) -> None:
        # A send during the closing handshake raises Disconnected, and the application is told of
        # the close only after that handshake.
        if self.state in (self.STATE_CONNECTING, self.STATE_OPEN):
            super().handle_reply(message)


class BoundedRequest(WebRequest):  # type: ignore[misc]
    """daphne reads a whole body into memory before the application can refuse it."""

    _body_bytes = 0

    def handleContentChunk(self, data: bytes) -> None:
        self._body_bytes += len(data)
        if self._body_bytes <= MAX_BODY_BYTES:
            super().handleContentChunk(data)

    def process(self) -> None:
        if len(self.channel.transport.server.connections) > capacity.idle_connections:
            self.channel.persistent = False
            self.setHeader(b"Connection", b"close")
        if self._body_bytes <= MAX_BODY_BYTES:
            super().process()
            if self.transport is None and not self.finished:
                # daphne has given the transport to a WebSocket. The request never finishes, so it
                # and its channel would hold each other until a full garbage collection.
                self.channel.requests.clear()
        else:
            self.setResponseCode(413)
            self.finish()


class BoundedRequests(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, addr: object) -> Any:
        protocol = super().buildProtocol(addr)
        protocol.requestFactory = BoundedRequest
        return protocol


def run(application: object, listener: socket.socket, *, on_start: Callable[[], None]) -> None:
    """Serve until interrupted. `on_start` is called inside the running event loop."""
    twisted: Any = reactor
    capacity.claim()

    def adopt_listener() -> None:
        server.ws_factory.protocol = BoundedSocket
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        # What `reactor.adoptStreamPort` does, with our class of port.
        BoundedPort._fromListeningDescriptor(
            reactor, listener.fileno(), listener.family, BoundedRequests(server)
        ).startListening()
        twisted.callLater(0, on_start)

    server = Server(
        application,
        endpoints=["adopted"],
        ready_callable=adopt_listener,
        websocket_handshake_timeout=HANDSHAKE_SECONDS,
    )
    # daphne requires an endpoint, but would serve it with its own HTTP factory.
    server.endpoints = []
    server.run()
