"""The database is locked, full or restarted, or Redis restarts, under a server that stays up."""

import asyncio
import re
import resource
import signal
import sqlite3
from contextlib import asynccontextmanager, closing

import psycopg
import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.server import PASSWORD
from tests.support.site import MISSES, eventually, rows

STUCK = "no try was used"


class Solo:
    def __init__(self, client):
        self.client = client

    async def guess(self, number):
        if number == 1:
            self.page = (await self.client.http.get("/")).text
        key = re.search(r'name="key" value="([^"]*)"', self.page)[1]
        gems = "".join(map(str, MISSES[number - 1]))
        response = await self.client.post("/", move="guess", key=key, number=number, gems=gems)
        if response.status_code == 302:
            self.page = (await self.client.http.get("/")).text
        return response


async def ride_out(site, server, fault):
    teacher, ava, ben = await site.room(server, server, server)
    solo = Solo(site.client(server))
    await solo.guess(1)
    await ava.guess(1, MISSES[0])

    async with fault:
        page, *refusals = await asyncio.gather(
            solo.guess(2), ava.guess(2, MISSES[2]), ben.guess(1, MISSES[2])
        )
        assert {refusal["reason"] for refusal in refusals} == {"not_saved"}
        assert "nothing was used up" in refusals[0]["text"]
        assert (page.status_code, STUCK in page.text) == (503, True)
        await site.health_becomes(server, "database unavailable\n")

    await site.health_becomes(server, "ok\n")
    assert (await ava.guess(2, MISSES[1]))["number"] == 2
    assert (await ben.guess(1, MISSES[1]))["number"] == 1
    assert rows(await ava.connect(fresh=False)) == ["1122", "3344"]
    assert (await solo.guess(2)).status_code == 302
    assert rows(solo.page) == ["1122", "3344"]
    await teacher.send("end_round")
    assert await ben.until_shown("The round is over")
    began, ended = server.log.read_text().splitlines()
    assert "The database is unavailable" in began
    assert "The database is back" in ended


@asynccontextmanager
async def locked(server):
    with closing(sqlite3.connect(server.database)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        yield


@asynccontextmanager
async def full(server):
    """The kernel refuses the server any write past 4 KB into a file. Its log is shorter."""
    usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, usual[1]))
    yield
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)


@asynccontextmanager
async def stopped(service):
    await asyncio.to_thread(service.stop)
    try:
        yield
    finally:
        await asyncio.to_thread(service.start)


async def test_sqlite_is_locked(site):
    server = site.start()
    await ride_out(site, server, locked(server))


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux can limit a live process.")
async def test_sqlite_is_full(site):
    server = site.start()
    await ride_out(site, server, full(server))


async def test_postgres_restarts(cluster, postgres):
    await ride_out(cluster, cluster.start(), stopped(postgres))


async def test_a_room_locked_in_postgres_spends_no_try(on_postgres):
    server = on_postgres.start()
    _, ava = await on_postgres.room(server, server)
    with psycopg.connect(on_postgres.settings["database_url"]) as other_program:
        other_program.execute("SELECT 1 FROM rooms_room FOR UPDATE")
        assert (await ava.guess(1, MISSES[0]))["reason"] == "not_saved"
    await on_postgres.health_becomes(server, "ok\n")
    assert (await ava.guess(1, MISSES[1]))["number"] == 1


async def test_a_socket_turned_away_gets_in_later_and_the_server_keeps_its_lock(
    on_postgres, postgres
):
    server = on_postgres.start()
    _, ava = await on_postgres.room(server, server)
    async with stopped(postgres):
        await on_postgres.health_becomes(server, "database unavailable\n")
        with pytest.raises(Exception, match="403"):
            await ava.connect(fresh=False)
    assert "playing" in await eventually(lambda: ava.connect(fresh=False))

    async def holds_its_lock():
        with psycopg.connect(postgres.url) as admin:
            return admin.execute("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'").fetchone()

    await eventually(holds_its_lock)
    second = on_postgres.server().run("serve", "--host", "127.0.0.1", "--port", "0")
    assert "already running" in second.stderr


async def test_a_return_that_could_not_be_saved_puts_nobody_out(site):
    server = site.start()
    _, ava = await site.room(server, server)
    report = {"round": ava.round, "arming": 1, "key": "absence1"}
    report |= {"unfocused_ms": 0, "hidden_ms": 0, "unloaded_ms": 0}
    await ava.send("absence", **report, serial=1, where="unfocused")
    await ava.until("noted")

    async with locked(server):
        await ava.send("absence", **report, serial=2, where="back")
        await ava.until("refused")
        # A second refusal takes the outage well past the rule's limit.
        assert (await ava.guess(1, MISSES[0]))["reason"] == "not_saved"
    await site.health_becomes(server, "ok\n")

    assert (await ava.guess(1, MISSES[0]))["type"] == "clue"
    with closing(sqlite3.connect(server.database)) as database:
        assert database.execute("SELECT counts FROM rooms_absence").fetchall() == [(1,)]
        assert ("put_out",) not in database.execute("SELECT kind FROM rooms_event").fetchall()


@asynccontextmanager
async def frozen(service):
    """It answers nothing and closes nothing, like a host that has lost its network."""
    service.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        service.stop()
        await asyncio.to_thread(service.start)


@pytest.mark.parametrize("fault", [stopped, frozen])
async def test_redis_restarts(cluster, redis, fault):
    first, second = cluster.start(), cluster.start()
    teacher, ava = await cluster.room(first, second)
    visitor, solo = cluster.client(second), Solo(cluster.client(second))

    async with fault(redis):
        for server in (first, second):
            await cluster.health_becomes(server, "redis unavailable\n")
        assert (await ava.guess(1, MISSES[0]))["number"] == 1
        assert (await solo.guess(1)).status_code == 302
        # Wrong passwords could not be counted.
        page = await visitor.post("/login/", username="rivera", password=PASSWORD)
        assert (page.status_code, STUCK in page.text) == (503, True)

    # The board missed that try, so it is told to reconnect.
    with pytest.raises(ConnectionClosed, match="4503"):
        await teacher.until("never")
    await teacher.open(teacher.path)
    assert await teacher.until_shown("data-exact")

    await visitor.sign_in("rivera")
    await teacher.send("end_round")

    async def sees_the_end():
        return "The round is over" in await ava.connect(fresh=False)

    await eventually(sees_the_end)
    for server in (first, second):
        await cluster.health_becomes(server, "ok\n")

        async def has_logged_it(server=server):
            return "Redis is back" in server.log.read_text()

        await eventually(has_logged_it)
        assert len(server.log.read_text().splitlines()) == 2
    with psycopg.connect(cluster.settings["database_url"]) as database:
        assert ("offline",) not in database.execute("SELECT kind FROM rooms_event").fetchall()
