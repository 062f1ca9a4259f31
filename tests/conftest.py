import asyncio

import hypothesis
import pytest
from django.core.cache import cache
from django.db import connections
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from rooms.live import reader
from rooms.live.writer import writer

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@receiver(connection_created)
def reverse_unordered_rows(connection, **_):
    """SQLite's usual order hides a missing `order_by`, which PostgreSQL shows only now and then."""
    if connection.vendor == "sqlite":
        connection.connection.execute("PRAGMA reverse_unordered_selects = ON")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, which --no-skips forbids. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    yield
    # PostgreSQL will not drop a database to which a thread is still connected.
    with django_db_blocker.unblock():
        for thread in (writer, reader):
            asyncio.run(thread.on_thread(connections.close_all))


@pytest.fixture(autouse=True)
def _empty_cache():
    cache.clear()
