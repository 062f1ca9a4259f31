import asyncio
from contextlib import asynccontextmanager
from functools import partial
from threading import Event
from time import monotonic

from asgiref.sync import sync_to_async as sync
from django.core.cache import cache

from rooms.live import heartbeats, timers
from rooms.live.writer import writer
from rooms.models import Round
from rooms.refusals import Refusal
from rooms.services import payouts


async def test_the_timer_announces_an_absence_and_then_the_end_of_time(live):
    lesson = await live.lesson("Ava", minutes=1)
    await sync(lesson.start)()
    ava = await live.student(lesson.seats[0])
    await live.timer.tick()
    await sync(lesson.report)(lesson.seats[0], "hidden")

    lesson.wait(seconds=1)
    await live.timer.tick()
    await ava.until("show", "You are out")

    for _ in range(12):
        lesson.wait(seconds=5)
        await live.timer.tick()
    await ava.until("show", "The round is over")
    assert await sync(lambda: lesson.round.ending)() == "time"


async def test_a_server_that_slept_through_the_deadline_marks_the_round_interrupted(live):
    lesson = await live.lesson("Ava")
    await sync(lesson.start)()
    board = await live.teacher(lesson.teacher)
    await live.timer.tick()
    lesson.wait(minutes=20)
    await live.timer.tick()
    assert await board.until("show", "Replay this round")


async def test_silence_shows_as_offline_and_puts_nobody_out(live):
    lesson = await live.lesson("Ava")
    (seat,) = lesson.seats
    await sync(lesson.start)()
    ava, board = await live.student(seat), await live.teacher(lesson.teacher)
    lesson.wait(seconds=5)
    await live.timer.tick()
    assert await sync(lesson.kinds)(seat) == ["joined"]

    # As when her heartbeat expires, in the cache and in this process.
    cache.clear()
    live.monkeypatch.setattr(
        heartbeats, "monotonic", lambda: monotonic() + heartbeats.SILENCE_SECONDS
    )
    lesson.wait(seconds=5)
    await live.timer.tick()
    await board.until("show", "data-offline-seat")

    await ava.send("beat")
    await ava.send("no such message")
    await ava.until("refused")
    lesson.wait(seconds=7)
    await live.timer.tick()
    log = await sync(lesson.log)(seat)
    assert [(event.kind, event.length_ms) for event in log[1:]] == [
        ("offline", None),
        ("online", 7000),
    ]


async def test_a_hello_that_beats_the_timer_after_a_stall_does_not_put_the_child_out(live):
    lesson = await live.lesson("Ava", minutes=1)
    (ava,) = lesson.seats
    await sync(lesson.start)()
    live.timer.start()
    await live.timer.tick()
    await sync(lesson.report)(ava, "unloaded")

    lesson.wait(seconds=12)
    assert "tries left" in (await live.student(ava)).first["parts"]["seat"]
    lesson.wait(minutes=2)
    await live.student(ava)
    assert await sync(lambda: lesson.round.ending)() == "interrupted"


async def three_rooms(live):
    lessons = [await live.lesson("Ava", minutes=1, seed=seed) for seed in range(3)]
    for lesson in lessons:
        await sync(lesson.start)()
    return lessons


def break_payouts(live, broken):
    pay = payouts.pay

    def pay_or_raise(rounds, **how):
        if rounds[0].game.room == broken.room:
            raise RuntimeError("A fault in one room")
        pay(rounds, **how)

    live.monkeypatch.setattr(payouts, "pay", pay_or_raise)


async def test_a_room_that_raises_holds_up_no_other_rooms_deadline(live, caplog):
    broken, _, last = await three_rooms(live)
    break_payouts(live, broken)
    for _ in range(13):
        last.wait(seconds=5)
        await live.timer.tick()
    assert (await Round.objects.live().aget()).pk == await sync(lambda: broken.round.pk)()
    assert caplog.text.count("RuntimeError: A fault") == 1


async def test_a_room_that_raises_loses_no_other_rooms_guess(live):
    lessons = await three_rooms(live)
    break_payouts(live, lessons[0])
    wins = [
        await sync(lambda each=each: each.new_guess(*each.seats, each.code(*each.seats)))()
        for each in lessons
    ]
    refused, *counted = await asyncio.gather(*map(writer.guess, wins))
    assert (refused, [each.win.place for each in counted]) == (Refusal.NOT_SAVED, [1, 1])


async def test_a_round_that_the_coach_cannot_review_holds_up_no_other(live):
    lessons = await three_rooms(live)
    for lesson in lessons:
        lesson.wait(seconds=lessons.index(lesson))
        await sync(lesson.press)("end_round")
    newest = await sync(lambda: lessons[-1].round.pk)()
    live.monkeypatch.setattr(timers, "_failed_reviews", timers.Backoff("Round"))
    live.monkeypatch.setattr(timers, "review_round", lambda pk: 1 / 0 if pk == newest else {})
    await timers.review_ended_rounds()
    assert (await Round.objects.aget(is_reviewed=False)).pk == newest


@asynccontextmanager
async def busy_writer():
    release = Event()
    holding = asyncio.create_task(writer.on_thread(partial(release.wait, 20)))
    try:
        yield
    finally:
        release.set()
        await holding


async def report(page, attempt, serial, where, hidden_ms=0):
    lengths = {"unfocused_ms": 0, "hidden_ms": hidden_ms, "unloaded_ms": 0}
    fields = {"round": attempt.round_id, "arming": attempt.arming, "key": "absence1", **lengths}
    await page.send("absence", serial=serial, where=where, **fields)


async def test_a_return_that_waits_for_a_busy_writer_puts_nobody_out(live):
    lesson = await live.lesson("Ava")
    await sync(lesson.start)()
    attempt = await sync(lesson.attempt)(lesson.seats[0])
    ava = await live.student(lesson.seats[0])
    async with busy_writer():
        await report(ava, attempt, 1, "hidden")
        await report(ava, attempt, 2, "back", hidden_ms=300)
        await ava.send("ping")
        await ava.until("beat")
        lesson.wait(seconds=2)
        deadline = asyncio.create_task(writer.perform(lesson.room.pk, None))
    await deadline
    assert [(await ava.until("noted"))["serial"] for _ in range(2)] == [1, 2]
    assert not await lesson.room.events.filter(kind="put_out").aexists()


async def test_a_guess_never_overtakes_the_absence_before_it(live):
    lesson = await live.lesson("Ava")
    await sync(lesson.start)()
    attempt = await sync(lesson.attempt)(lesson.seats[0])
    ava = await live.student(lesson.seats[0])
    await report(ava, attempt, 1, "back", hidden_ms=3000)
    await ava.send("guess", round=attempt.round_id, number=1, gems=[1, 2, 3, 4])
    await ava.until("noted")
    assert (await ava.until("refused"))["reason"] == "out"
