import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer


class LeanConsumer(AsyncWebsocketConsumer):
    """Channels' consumer, one message at a time as there, less two costs on every message.

    The stock one makes a new task for each, and queues on the one database thread that all
    consumers share, so that any slow query would delay every guess's stamp.
    """

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        layer = get_channel_layer()
        assert layer is not None
        self.scope, self.base_send, self.channel_layer = scope, send, layer
        self.channel_name = await layer.new_channel()
        turn = asyncio.Lock()

        async def serve(source: Callable[[], Awaitable[Any]]) -> None:
            with suppress(StopConsumer):
                while True:
                    message = await source()
                    async with turn:
                        await getattr(self, get_handler_name(message))(message)

        sources = [receive, lambda: layer.receive(self.channel_name)]
        tasks = [asyncio.create_task(serve(source)) for source in sources]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        finally:
            for task in tasks:
                task.cancel()
            for group in self.groups or ():
                await layer.group_discard(group, self.channel_name)

    async def websocket_disconnect(self, message: Any) -> None:
        raise StopConsumer
