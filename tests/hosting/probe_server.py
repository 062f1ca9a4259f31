"""A small ASGI application for `test_daphne_overrides.py`: `python probe_server.py KIND PORT`.

KIND is `stock` for daphne as it comes, or `ours` for daphne with the overrides.
"""

import asyncio
import gc
import socket
import sys

from daphne.http_protocol import WebRequest
from daphne.server import Server
from daphne.ws_protocol import WebSocketProtocol

from rooms.live import server

FLOOD_MESSAGES = 256
FLOOD_TEXT = "x" * 65536
results = asyncio.Queue()


async def application(scope, receive, send):
    if scope["type"] == "websocket":
        await receive()
        await send({"type": "websocket.accept"})
        await SOCKETS[scope["path"]](receive, send)
        return
    size, event = 0, {"more_body": True}
    while event["more_body"]:
        event = await receive()
        size += len(event["body"])
    text = await PAGES[scope["path"]]() if scope["path"] in PAGES else str(size)
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": text.encode()})


async def flood(receive, send):
    await receive()  # The client has stopped reading.
    for _ in range(FLOOD_MESSAGES):
        await send({"type": "websocket.send", "text": FLOOD_TEXT})
        await asyncio.sleep(0)
    results.put_nowait("sent")
    await send({"type": "websocket.send", "text": "end"})
    await receive()


async def answer_at_the_end(receive, send):
    while (event := await receive())["type"] == "websocket.receive":
        if event["text"] == "end":
            await send({"type": "websocket.send", "text": FLOOD_TEXT})


async def send_while_closing(receive, send):
    await send({"type": "websocket.close"})
    try:
        await send({"type": "websocket.send", "text": "late"})
        results.put_nowait("ignored")
    except Exception as error:
        results.put_nowait(type(error).__name__)


async def count_sockets():
    return str(sum(issubclass(type(each), WebSocketProtocol) for each in gc.get_objects()))


async def count_handshakes():
    requests = [each for each in gc.get_objects() if issubclass(type(each), WebRequest)]
    return str(sum(each.requestHeaders.hasHeader("Upgrade") for each in requests))


async def count_sockets_in_use():
    gc.collect()
    return await count_sockets()


PAGES = {
    "/result": results.get,
    "/sockets": count_sockets,
    "/in-use": count_sockets_in_use,
    "/handshakes": count_handshakes,
}
SOCKETS = {"/flood": flood, "/answer": answer_at_the_end, "/late": send_while_closing}

if __name__ == "__main__":
    gc.disable()
    kind, port = sys.argv[1:]
    if kind == "stock":
        Server(application, endpoints=[f"tcp:{port}:interface=127.0.0.1"]).run()
    else:
        listener = socket.create_server(("127.0.0.1", int(port)))
        listener.setblocking(False)
        server.run(application, listener, on_start=lambda: None)
