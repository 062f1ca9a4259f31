"""Where `RoomConsumer` differs from Channels' consumer, and where it must not."""

import asyncio
import weakref
from threading import Event

import pytest
from asgiref.sync import sync_to_async as sync
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from channels.testing import WebsocketCommunicator

from rooms.live import heartbeats, pushes
from rooms.live.consumers.seat import SeatConsumer
from rooms.live.quotas import for_seat, quotas
from tests.support.writing import all_written


@pytest.fixture
def close_codes(monkeypatch):
    codes, disconnect = [], SeatConsumer.disconnect

    async def recording(self, code):
        codes.append(code)
        await disconnect(self, code)

    monkeypatch.setattr(SeatConsumer, "disconnect", recording)
    return codes


def is_registered(seat):
    return [
        pushes.seat_group(seat.pk) in get_channel_layer()._members,
        for_seat(seat.pk) in quotas._sockets,
        seat.pk in heartbeats._sockets,
    ]


async def test_a_closed_socket_calls_disconnect_with_its_code(live, close_codes):
    (seat,) = (await live.lesson("Ava")).seats
    page = await live.student(seat)
    assert all(is_registered(seat))
    await live.pages.pop().socket.disconnect(code=1001)
    assert page.socket.future.done()
    assert close_codes == [1001]
    assert not any(is_registered(seat))


async def test_a_closed_socket_is_freed_without_the_garbage_collector(live, no_collector):
    """A server makes a full collection rarely, because it stops every room."""
    (seat,) = (await live.lesson("Ava")).seats
    consumers = weakref.WeakSet()
    live.monkeypatch.setattr(SeatConsumer, "charge_for_redraw", lambda self: consumers.add(self))
    await live.student(seat)
    assert len(consumers) == 1
    await live.pages.pop().socket.disconnect()
    await all_written()
    assert len(consumers) == 0


async def test_a_consumer_that_raises_is_cleaned_up_too(live, close_codes):
    (seat,) = (await live.lesson("Ava")).seats
    page = await live.student(seat)
    live.monkeypatch.setattr(SeatConsumer, "handle", lambda *_: 1 / 0)
    await page.send("beat")
    with pytest.raises(ZeroDivisionError):
        await live.pages.pop().socket.wait(timeout=10)
    assert close_codes == [1011]
    assert not any(is_registered(seat))


async def test_only_a_stock_consumer_waits_for_a_slow_query_of_another(live):
    """If the stock one stops waiting, `RoomConsumer.dispatch` can go."""
    ours = await live.student((await live.lesson("Ava")).seats[0])
    stock = WebsocketCommunicator(AsyncWebsocketConsumer.as_asgi(), "/")
    release = Event()
    slow_query = asyncio.create_task(sync(release.wait)(20))
    connecting = asyncio.create_task(stock.connect(timeout=20))
    try:
        for _ in range(20):
            await ours.send("ping")
            await ours.until("beat")
        assert not connecting.done()
    finally:
        release.set()
        await asyncio.gather(slow_query, connecting)
        await stock.disconnect()
