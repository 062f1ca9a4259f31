"""daphne's connections, with a bound on each buffer that a client could otherwise fill at will."""

# Twisted and autobahn name the methods.
# ruff: noqa: N802

from time import monotonic
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.ws_protocol import WebSocketProtocol

from rooms.rules import traffic

# Far above any class list, so that a wrong file still gets the form's own words.
MAX_BODY_BYTES = 32 * 1024 * 1024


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

    def pauseProducing(self) -> None:
        self._unread = self._unread or 0

    def resumeProducing(self) -> None:
        self._unread = None

    def stopProducing(self) -> None:
        pass

    def sendData(self, data: bytes, *args: Any, **kwargs: Any) -> None:
        if self._unread is not None:
            self._unread += len(data)
            if self._unread > traffic.MAX_UNREAD_BYTES:
                self.dropConnection(abort=True)
                return
        super().sendData(data, *args, **kwargs)

    def onFrameBegin(self) -> None:
        if self._allowance.spend(max(self.current_frame.length, traffic.LEAST_BYTES), monotonic()):
            self.dropConnection(abort=True)
        super().onFrameBegin()

    def onMessageFrameBegin(self, length: int) -> None:
        super().onMessageFrameBegin(length)
        # daphne's own setting would limit what we send as well.
        if self.message_data_total_length > traffic.MAX_MESSAGE_BYTES:
            self.dropConnection(abort=True)

    def handle_reply(self, message: dict[str, Any]) -> None:
        # The application hears of a closing a moment late, and daphne raises if it sends meanwhile.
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
        if self._body_bytes <= MAX_BODY_BYTES:
            super().process()
        else:
            self.setResponseCode(413)
            self.finish()


class BoundedRequests(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, addr: object) -> Any:
        protocol = super().buildProtocol(addr)
        protocol.requestFactory = BoundedRequest
        return protocol
