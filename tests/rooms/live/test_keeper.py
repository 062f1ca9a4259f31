from time import monotonic

from asgiref.sync import sync_to_async as sync
from django.core.cache import cache

from rooms.live import heartbeats


async def test_the_timer_announces_an_absence_and_then_the_end_of_time(live):
    lesson = await live.lesson("Ava", minutes=1)
    await sync(lesson.start)()
    ava = await live.student(lesson.seats[0])
    await live.keeper.tick()
    await sync(lesson.report)(lesson.seats[0], "hidden")

    lesson.wait(seconds=1)
    await live.keeper.tick()
    await ava.until("show", "You are out")

    for _ in range(6):
        lesson.wait(seconds=10)
        await live.keeper.tick()
    await ava.until("show", "The round is over")
    assert await sync(lambda: lesson.round.ending)() == "time"


async def test_a_server_that_slept_through_the_deadline_marks_the_round_interrupted(live):
    lesson = await live.lesson("Ava")
    await sync(lesson.start)()
    board = await live.teacher(lesson.teacher)
    await live.keeper.tick()
    lesson.wait(minutes=20)
    await live.keeper.tick()
    assert await board.until("show", "Replay this round")


async def test_silence_shows_as_offline_and_puts_nobody_out(live):
    lesson = await live.lesson("Ava")
    (seat,) = lesson.seats
    await sync(lesson.start)()
    ava, board = await live.student(seat), await live.teacher(lesson.teacher)
    lesson.wait(seconds=5)
    await live.keeper.tick()
    assert await sync(lesson.kinds)(seat) == ["joined"]

    # As when her heartbeat expires, in the cache and in this process.
    cache.clear()
    live.monkeypatch.setattr(
        heartbeats, "monotonic", lambda: monotonic() + heartbeats.SILENCE_SECONDS
    )
    lesson.wait(seconds=5)
    await live.keeper.tick()
    await board.until("show", "data-offline-seat")

    await ava.send("beat")
    await ava.send("no such message")
    await ava.until("refused")
    lesson.wait(seconds=7)
    await live.keeper.tick()
    log = await sync(lesson.log)(seat)
    assert [(event.kind, event.length_ms) for event in log[1:]] == [
        ("offline", None),
        ("online", 7000),
    ]
