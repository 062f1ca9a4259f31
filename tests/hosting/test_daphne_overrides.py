"""Each override in `rooms.live.server`, beside daphne without it.

A failure on `ours` means that an override no longer takes effect. A failure on `stock` means that
the library has changed, and the override may no longer be needed.
"""

import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from websockets import ConnectionClosed
from websockets.asyncio.client import connect
from websockets.sync.client import connect as sync_connect

from rooms.live.server import MAX_BODY_BYTES
from rooms.rules import traffic
from tests.support.services import free_port, wait_for


@contextmanager
def probe_server(kind, python=sys.executable):
    port, script = free_port(), Path(__file__).with_name("probe_server.py")
    process = subprocess.Popen([python, script, kind, str(port)])
    try:
        wait_for(lambda: socket.create_connection(("127.0.0.1", port)), despite=OSError).close()
        yield f"127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait(timeout=20)


@pytest.fixture(scope="module")
def stock():
    with probe_server("stock") as host:
        yield host


@pytest.fixture(scope="module", params=["locked", "lowest"])
def ours(request):
    """Macs get the lowest autobahn."""
    python = sys.executable
    if request.param == "lowest":
        python = request.getfixturevalue("lowest_versions") / "bin/python"
    with probe_server("ours", python) as host:
        yield host


def open_socket(host, path):
    return connect(f"ws://{host}{path}", proxy=None, compression=None, close_timeout=1)


async def post(host, path, body=b""):
    async with httpx.AsyncClient(trust_env=False, timeout=30) as http:
        return await http.post(f"http://{host}{path}", content=body)


async def test_a_client_that_stops_reading_is_not_buffered_for(stock, ours):
    async def bytes_kept(host):
        async with open_socket(host, "/flood") as client:
            client.transport.pause_reading()
            await client.send("start")
            await post(host, "/result")
            client.transport.resume_reading()
            size = 0
            with suppress(ConnectionClosed):
                while (text := await client.recv()) != "end":
                    size += len(text)
        return size

    assert await bytes_kept(stock) == 16 * 2**20
    assert await bytes_kept(ours) < traffic.MAX_UNREAD_BYTES


async def is_answered(host, messages):
    """The answer is larger than a client's message may be."""
    with suppress(ConnectionClosed):
        async with open_socket(host, "/answer") as client:
            for message in [*messages, "end"]:
                await client.send(message)
            return len(await client.recv()) > traffic.MAX_MESSAGE_BYTES
    return False


async def test_a_flood_of_empty_frames_is_cut_off(stock, ours):
    flood = [""] * 5000
    assert await is_answered(stock, flood)
    assert not await is_answered(ours, flood)


async def test_only_incoming_messages_are_limited_in_size(stock, ours):
    largest = "x" * traffic.MAX_MESSAGE_BYTES
    assert await is_answered(stock, [largest + "x"])
    assert await is_answered(ours, [largest])
    assert not await is_answered(ours, [largest + "x"])
    assert not await is_answered(ours, [[largest, "x"]])  # One message in two frames.


async def test_sending_on_a_closing_socket_raises_nothing(stock, ours):
    async def outcome(host):
        async with open_socket(host, "/late"):
            return (await post(host, "/result")).text

    assert await outcome(stock) == "Disconnected"
    assert await outcome(ours) == "ignored"


async def test_a_body_over_the_limit_never_reaches_the_application(stock, ours):
    body = bytes(MAX_BODY_BYTES + 1)
    assert (await post(stock, "/", body)).text == str(len(body))
    assert (await post(ours, "/", body)).status_code == 413


def test_a_closed_socket_and_its_handshake_are_freed_without_the_garbage_collector(stock, ours):
    def ask(host, path):
        return int(httpx.get(f"http://{host}{path}", trust_env=False).text)

    for host in (stock, ours):
        wait_for(lambda host=host: not ask(host, "/in-use"))  # Those of earlier tests.
        with sync_connect(f"ws://{host}/answer", proxy=None):
            assert ask(host, "/sockets") == 1
    wait_for(lambda: not ask(ours, "/sockets"))
    assert ask(stock, "/sockets") == 1
    wait_for(lambda: not ask(ours, "/handshakes"))
    assert ask(stock, "/handshakes")
