import asyncio
import gc
from pathlib import Path

import hypothesis
import pytest
from django.contrib.auth.hashers import get_hasher
from django.contrib.contenttypes.management import create_contenttypes
from django.core.cache import cache
from django.db import connections
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate
from django.dispatch import receiver
from django.utils import translation

from rooms.live import reader
from rooms.live.writer import writer
from tests.support.oidc import running_mock
from tests.support.writing import wait_for_threads

SLOW_FOLDERS = [
    Path(__file__).with_name(name) for name in ("browser", "faults", "hosting", "upgrade")
]

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

# Django would write these rows again after each test that commits, and the product reads neither.
post_migrate.disconnect(create_contenttypes)
post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")


@receiver(connection_created)
def configure_sqlite(connection, **_):
    if connection.vendor == "sqlite":
        # SQLite's usual order hides a missing `order_by`, which PostgreSQL shows only now and then.
        connection.connection.execute("PRAGMA reverse_unordered_selects = ON")
        # Waiting for the disk is most of a commit. Servers that tests start still wait for it.
        connection.connection.execute("PRAGMA synchronous = OFF")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


def pytest_itemcollected(item):
    is_in_slow_folder = any(item.path.is_relative_to(folder) for folder in SLOW_FOLDERS)
    if is_in_slow_folder and not item.get_closest_marker("not_slow"):
        item.add_marker("slow")
    if item.get_closest_marker("sqlite_only"):
        return
    if item.get_closest_marker("django_db") or {"db", "transactional_db"} & {*item.fixturenames}:
        item.add_marker("database")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, which --no-skips forbids. {report.longrepr[2]}"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_teardown():
    # A view returns at the commit, while the writer goes on to read the screens that changed.
    # Emptying the tables under it would log an error, which the next test might see.
    wait_for_threads()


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


@pytest.fixture(scope="session")
def mock_url(tmp_path_factory):
    with running_mock(tmp_path_factory.mktemp("provider")) as url:
        yield url


@pytest.fixture
def no_collector():
    gc.disable()
    yield
    gc.enable()


@pytest.fixture
def real_hashing():
    """Ask for this to hash passwords at the product's cost."""


@pytest.fixture(autouse=True)
def _cheap_hashing(request, monkeypatch):
    """The product's hasher, at the lowest cost that Argon2 allows."""
    if "real_hashing" not in request.fixturenames:
        monkeypatch.setattr(type(get_hasher()), "time_cost", 1)
        monkeypatch.setattr(type(get_hasher()), "memory_cost", 8)


@pytest.fixture(autouse=True)
def _default_language():
    """A request leaves its language active on the thread, where the next test would draw in it."""
    translation.deactivate()
