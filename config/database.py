"""Brings the database up to date, and keeps older code away from newer data."""

import logging
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from config import backups
from config.locks import servers_lock, turn_lock
from rooms.live.outages import reason

logger = logging.getLogger(__name__)


def place() -> str:
    if connection.vendor == "sqlite":
        return str(settings.DATA_DIR)
    return f"PostgreSQL ({connection.settings_dict['NAME']})"


@contextmanager
def turn() -> Iterator[None]:
    """One command at a time. A database that cannot be used ends the command with one line."""
    lock = turn_lock()
    try:
        lock.wait()
        yield
    except (Error, sqlite3.Error, OSError) as error:
        raise CommandError(f"Cannot use the database in {place()} ({reason(error)}).") from error
    finally:
        lock.release()


def migrate() -> None:
    """Safe to call from several commands at once."""
    with turn():
        servers = servers_lock()
        # No server can start during our turn, so there is no need to hold on.
        is_alone = servers.take()
        servers.release()
        upgrade(is_alone=is_alone)


def upgrade(*, is_alone: bool) -> None:
    """The caller has the turn. `is_alone` says that no other server is running."""
    executor = MigrationExecutor(connection)
    applied = executor.loader.applied_migrations
    refuse_newer(applied, f"The data in {place()}")
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    if not plan:
        return
    if not is_alone:
        raise CommandError(
            f"The data in {place()} needs an upgrade, but an older server is running on it. "
            "Stop every server first."
        )
    if applied and connection.vendor == "sqlite":
        # The count keeps a second try, after an upgrade that failed half way, off the first copy.
        name = f"before-upgrade-{timezone.localdate()}-{len(applied)}.sqlite3"
        backups.write(backups.folder() / name)
        logger.info("Backed up the data to %s", backups.folder() / name)
    logger.info("Applying %d migrations", len(plan))
    call_command("migrate", verbosity=0, interactive=False)


def refuse_newer(applied: Collection[tuple[str, str]], what: str) -> None:
    known = MigrationLoader(None).disk_migrations
    replaced = {old for migration in known.values() for old in migration.replaces}
    if unknown := set(applied) - set(known) - replaced:
        raise CommandError(
            f"{what} comes from a newer version of Crack the Vault ({'.'.join(max(unknown))}). "
            "Install that version, or restore a backup from before the upgrade."
        )
