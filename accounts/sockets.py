"""A socket learns who its user is only once, so whatever ends a sign-in has to close it."""

import hashlib
from collections.abc import Iterable

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer


def session_group(session_key: str) -> str:
    return f"session.{hashlib.sha256(session_key.encode()).hexdigest()}"


def user_group(user_id: int) -> str:
    return f"user.{user_id}"


def close_sockets(session_key: str | None) -> None:
    _close([session_group(session_key)] if session_key else [])


def close_sockets_of(user_ids: Iterable[int]) -> None:
    _close(list(map(user_group, user_ids)))


@async_to_sync
async def _close(groups: list[str]) -> None:
    layer = get_channel_layer()
    assert layer is not None
    for group in groups:
        await layer.group_send(group, {"type": "signed.out"})
