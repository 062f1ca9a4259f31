"""Exporting, erasing and purging, each of which spans the apps."""

from datetime import datetime, timedelta
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from accounts.models import User
from accounts.services import privacy as accounts
from rooms.services import privacy as rooms
from rooms.services.action import Change
from vault.services import privacy as vault


def export(student: User) -> dict[str, Any]:
    return accounts.export(student) | vault.export(student) | rooms.export(student)


def erase(student: User) -> list[Change]:
    with transaction.atomic():
        changes = rooms.erase(student)
        accounts.erase(student)
    if connection.vendor == "sqlite":
        # Deleted rows are zeroed (see the settings), but the write-ahead log still has them.
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return changes


def purge(*, now: datetime) -> None:
    before = now - timedelta(days=settings.DETAIL_DAYS)
    rooms.purge(before=before)
    vault.purge(before=before)
    idle_since = now - timedelta(days=settings.GUEST_CARD_DAYS)
    in_use = vault.cards_with_second_chances(since=idle_since)
    accounts.purge(idle_since=idle_since, now=now, spared=in_use)


async def purge_now() -> None:
    await database_sync_to_async(purge, thread_sensitive=False)(now=timezone.now())
