import asyncio
import json

import polib
import pytest
from asgiref.sync import sync_to_async as sync
from channels.layers import get_channel_layer
from django.db import connection

from accounts.services import teachers
from accounts.sign_in.sessions import close_sockets_of
from config.pages.merging import merge
from rooms.live import commands, pushes
from rooms.live.announcer import announcer
from rooms.live.consumers.seat import _drawing_turn
from rooms.live.writer import writer
from rooms.models import Round, Try
from rooms.services.action import Change
from tests.support.factories import AdminFactory, ClassFactory, StudentFactory, TeacherFactory
from tests.support.lesson import Lesson
from tests.support.writing import all_written


@pytest.fixture
async def lesson(live):
    lesson = await live.lesson("Ava", "Ben")
    await sync(lesson.start)()
    lesson.round_id = (await Round.objects.aget()).pk
    return lesson


async def guess(page, lesson, number, gems):
    await page.send("guess", round=lesson.round_id, number=number, gems=list(gems))


async def test_a_guess_reaches_its_seat_and_one_tile_but_no_classmate(live, lesson):
    ava, ben = [await live.student(seat) for seat in lesson.seats]
    board = await live.teacher(lesson.teacher)
    await board.until("show")

    await guess(ava, lesson, 1, (1, 1, 2, 2))
    assert 'data-copy="1122"' in (await ava.next())["html"]
    assert list((await board.next())["parts"]) == [f"tile-{lesson.seats[0].pk}"]

    await guess(ava, lesson, 2, await sync(lesson.code)(lesson.seats[0]))
    assert await ben.next() == {"type": "win", "html": "<bdi>Ava</bdi> cracked it: 1st!"}
    await ava.until("show", "You cracked it")
    assert "data-gem" not in "".join(ava.heard[-2:])


async def test_wins_after_the_third_are_told_together_and_never_to_their_own_winner(
    live, monkeypatch
):
    lesson = await live.lesson("Ava", "Ben", "Cy", "Dee", "Eli", "Fay", "Gus")
    await sync(lesson.start)()
    lesson.round_id = await sync(lambda: lesson.round.pk)()
    *winners, gus = [await live.student(seat) for seat in lesson.seats]
    code, is_time = await sync(lesson.code)(lesson.seats[0]), asyncio.Event()
    monkeypatch.setattr(announcer, "wait_for_more_wins", is_time.wait)
    for page in winners:
        await guess(page, lesson, 1, code)
        await page.until("show", "You cracked it")
    is_time.set()

    assert [(await gus.next())["html"] for _ in range(4)] == [
        "<bdi>Ava</bdi> cracked it: 1st!",
        "<bdi>Ben</bdi> cracked it: 2nd!",
        "<bdi>Cy</bdi> cracked it: 3rd!",
        "<bdi>Dee</bdi> and 2 more cracked it!",
    ]
    to_dee = await winners[3].until("win", "more")
    assert to_dee["html"] == "<bdi>Eli</bdi> and 1 more cracked it!"


async def test_bad_messages_get_plain_words_and_cost_no_try(live, lesson):
    ava = await live.student(lesson.seats[0])
    good = {"type": "guess", "round": lesson.round_id, "number": 1, "gems": [1, 1, 1, 1]}
    cases = [
        ("{", "malformed"),
        ("[]", "malformed"),
        ("[" * 1900, "malformed"),
        (b"\x00\xff", "malformed"),
        ({"type": ["guess"]}, "malformed"),
        ({"type": "websocket.disconnect"}, "malformed"),
        ({"type": "absence", "where": {}}, "malformed"),
        ({"type": "hello", "page": "\ud800" * 9}, "malformed"),
        ({**good, "gems": "1111"}, "malformed"),
        ({**good, "number": 0}, "malformed"),
        ({**good, "round": 10**30}, "malformed"),
        ({**good, "padding": "x" * 100_000}, "too_big"),
        ({**good, "gems": [1, 2]}, "wrong_length"),
        ({**good, "gems": [1, 2, 3, 9]}, "unknown_gem"),
        *(({"type": command}, "teachers_only") for command in commands.TEACHER_COMMANDS),
    ]
    for sent, reason in cases:
        if isinstance(sent, bytes):
            await ava.socket.send_to(bytes_data=sent)
        else:
            await ava.socket.send_to(sent if isinstance(sent, str) else json.dumps(sent))
        reply = await ava.next()
        assert (reply["type"], reply["reason"]) == ("refused", reason), sent
        assert reply["text"].endswith(".")

    await ava.socket.send_json_to(good)
    assert (await ava.next())["number"] == 1


async def test_a_resend_brings_the_page_up_to_date(live, lesson):
    await sync(lesson.miss)(lesson.seats[0])
    ava = await live.student(lesson.seats[0])
    await guess(ava, lesson, 1, (1, 1, 1, 1))
    assert (await ava.next())["reason"] == "already_counted"
    assert 'data-try="2"' in (await ava.next())["parts"]["seat"]


async def test_a_screen_drawn_before_a_try_never_follows_its_clue(live, lesson):
    ava = await live.student(lesson.seats[0])
    for number in range(1, 6):
        announcer.refresh(lesson.room.pk, lesson.seats[0].pk)
        await guess(ava, lesson, number, (1, 1, 1, 1))
        await ava.until("clue")
        announcer.refresh(lesson.room.pk, lesson.seats[0].pk)
        assert f'data-try="{number + 1}"' in (await ava.until("show"))["parts"]["seat"]
        await all_written()


async def test_a_board_adds_the_tries_that_overtook_its_screen(live, lesson):
    ava, board = await live.student(lesson.seats[0]), await live.teacher(lesson.teacher)
    await board.until("show")
    await sync(lesson.press)("rename", seat_id=lesson.seats[0].pk, name="Avalon")
    late = await sync(pushes.for_change)(Change(lesson.room.pk))
    await guess(ava, lesson, 1, (1, 1, 2, 2))
    await board.until("show", "data-exact")

    for group, message in late:
        await get_channel_layer().group_send(group, message)

    parts = (await board.until("show", "Avalon"))["parts"]
    assert "".join(parts.values()).count("data-exact") == 1


async def test_a_guess_that_cannot_be_saved_costs_no_try(live, lesson):
    ava = await live.student(lesson.seats[0])
    await all_written()
    is_sqlite = connection.vendor == "sqlite"
    read_only = "PRAGMA query_only = ON" if is_sqlite else "SET default_transaction_read_only = on"
    await writer.on_thread(lambda: connection.cursor().execute(read_only))
    await guess(ava, lesson, 1, (1, 1, 1, 1))
    assert (await ava.next())["reason"] == "not_saved"

    await guess(ava, lesson, 1, (1, 1, 1, 1))
    assert (await ava.next())["number"] == 1


async def test_ending_a_round_waits_for_guesses_that_came_first(live, lesson):
    winning = await sync(lambda: [lesson.new_guess(s, lesson.code(s)) for s in lesson.seats])()
    end_round = commands.read_teacher_command({"type": "end_round"})
    before, _, after = await asyncio.gather(
        writer.guess(winning[0]),
        writer.perform(lesson.room.pk, end_round, teacher=lesson.teacher),
        writer.guess(winning[1]),
    )
    assert (before.win.place, after) == (1, "round_over")
    assert await Try.objects.acount() == 1


async def test_a_guess_goes_ahead_of_other_rooms_actions(live, lesson):
    other, seat = await sync(Lesson)("Cy"), lesson.seats[0]
    miss, tries_seen = await sync(lesson.new_guess)(seat, (1, 1, 1, 1)), []

    def count_tries(action):
        tries_seen.append(Try.objects.count())

    await asyncio.gather(writer.perform(other.room.pk, count_tries), writer.guess(miss))

    assert tries_seen == [1]


async def test_the_newest_page_plays_and_the_old_one_says_so(live, lesson):
    old = await live.student(lesson.seats[0])
    await live.student(lesson.seats[0], page="newerpage")
    await old.until("show", "on another page")
    assert await old.next() == {"type": "close", "code": 4410}


@pytest.mark.parametrize("page", ["board", "control"])
async def test_a_teachers_socket_is_for_that_teacher_or_a_school_admin(live, lesson, page):
    for outsider in (None, await sync(StudentFactory)(), await sync(TeacherFactory)()):
        assert await (await live.teacher(outsider, page)).next() == {"type": "close", "code": 4403}
    admin = await live.teacher(await sync(AdminFactory)(), page)
    await admin.send("pause")
    assert await admin.until("show", "Resume")


async def test_a_seats_socket_needs_a_seat(live, lesson):
    stranger = await live.open(f"/ws/play/{lesson.room.key}/", "")
    assert await stranger.next() == {"type": "close", "code": 4403}


@pytest.mark.parametrize("origin", ["http://localhost:9000", "http://elsewhere.test", "null", ""])
async def test_another_sites_page_cannot_open_a_socket(live, lesson, origin):
    assert not (await live.teacher(lesson.teacher, origin=origin)).was_accepted


async def test_signing_out_closes_that_browsers_sockets(live, lesson):
    board = await live.teacher(lesson.teacher)
    await board.until("show")
    await sync(board.client.post)("/logout/")
    assert (await board.until("close"))["code"] == 4403


@pytest.mark.parametrize("change", [teachers.disable, teachers.demote])
async def test_a_disabled_or_demoted_admin_loses_a_colleagues_board(live, lesson, change):
    head, deputy = await sync(AdminFactory)(), await sync(AdminFactory)()
    board = await live.teacher(deputy)
    await board.until("show")
    await sync(change)(deputy, by=head)
    await deputy.arefresh_from_db()
    for page in (board, await live.teacher(deputy)):
        assert (await page.until("close"))["code"] == 4403


async def test_a_merge_closes_the_other_logins_sockets_and_redraws_the_board(live):
    lesson = await live.lesson()
    oliver, olly = [await sync(StudentFactory)(first_name=name) for name in ("Oliver", "Olly")]
    await sync(lesson.join)(student=olly)
    seat = await live.signed_in(olly, f"/ws/play/{lesson.room.key}/")
    await seat.send("ping")
    await seat.until("beat")
    board = await live.teacher(lesson.teacher)
    await board.until("show", "Olly")
    await sync(merge)(olly, oliver, now=lesson.now)
    assert (await seat.until("close"))["code"] == 4403
    await board.until("show", "Oliver")


async def test_removing_a_teacher_from_a_class_closes_just_their_sockets_to_its_rooms(live):
    classroom, colleague = await sync(ClassFactory)(), await sync(TeacherFactory)()
    await live.lesson(teacher=colleague, seed=1)
    elsewhere = await live.teacher(colleague)
    lesson = await live.lesson(classroom=classroom)
    await classroom.teachers.aadd(colleague)
    own = await live.teacher(lesson.teacher)
    theirs = [await live.teacher(colleague, page) for page in ("board", "control")]
    for page in (own, elsewhere, *theirs):
        await page.until("show")

    await sync(own.client.post)(f"/teach/classes/{classroom.key}/", {"unshare": colleague.pk})
    for page in (*theirs, await live.teacher(colleague)):
        assert (await page.until("close"))["code"] == 4403
    for page in (own, elsewhere):
        await page.send("titles", shown=False)
        await page.until("done")


async def test_closing_the_room_tells_every_page_and_lets_it_go(live, lesson):
    ava, board = await live.student(lesson.seats[0]), await live.teacher(lesson.teacher)
    await board.send("close_room", sign_out=False)
    for page in (ava, board):
        await page.until("show", "This room is closed")
        assert (await page.next())["code"] == 4410
    assert "This room is closed" in (await live.student(lesson.seats[1])).first["parts"]["seat"]


async def test_pushes_are_drawn_in_each_viewers_language(live, lesson, settings, tmp_path):
    catalogue = polib.POFile()
    catalogue.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    words = {"Pause": "Paŭzo", "Undo": "Malfari", "This round is over.": "Finita."}
    catalogue.extend(polib.POEntry(msgid=key, msgstr=text) for key, text in words.items())
    catalogue.append(polib.POEntry(msgctxt="gem", msgid="Ember", msgstr="Braĝo"))
    (tmp_path / "eo/LC_MESSAGES").mkdir(parents=True)
    catalogue.save_as_mofile(tmp_path / "eo/LC_MESSAGES/django.mo")
    settings.LOCALE_PATHS = [tmp_path]
    settings.LANGUAGES = [("en", "English"), ("eo", "Esperanto")]

    ava = await live.student(lesson.seats[0], lang="eo")
    ben = await live.student(lesson.seats[1], lang="nonsense")
    board = await live.teacher(lesson.teacher, lang="eo")
    assert await board.until("show", "Paŭzo")
    for page, undo, ember in [(ava, "Malfari", "Braĝo"), (ben, "Undo", "Ember")]:
        assert undo in page.first["parts"]["seat"]
        await guess(page, lesson, 1, (1, 1, 1, 1))
        assert ember in (await page.until("clue"))["html"]

    lesson.wait(minutes=5)
    await guess(ava, lesson, 2, (1, 1, 1, 1))
    assert (await ava.until("refused"))["text"] == "Finita."


async def test_a_new_card_closes_the_students_sockets(live, lesson):
    student = await sync(StudentFactory)()
    await sync(lesson.join)(student=student)
    page = await live.signed_in(student, f"/ws/play/{lesson.room.key}/")
    await page.send("ping")
    await page.until("beat")
    await sync(close_sockets_of)([student.pk])
    assert await page.next() == {"type": "close", "code": 4403}


async def test_a_socket_does_not_outlast_its_sign_in(live, lesson):
    board = await live.teacher(lesson.teacher)
    await board.until("show")
    lesson.wait(days=15)
    await board.send("beat")
    assert await board.next() == {"type": "close", "code": 4403}


async def test_signing_a_rooms_students_out_closes_their_sockets_in_other_rooms(live, lesson):
    student, other = await sync(StudentFactory)(), await live.lesson(seed=1)
    for each in (lesson, other):
        await sync(each.join)(student=student)
    elsewhere = await live.signed_in(student, f"/ws/play/{lesson.room.key}/")
    await elsewhere.send("ping")
    await elsewhere.until("beat")
    await (await live.teacher(other.teacher)).send("close_room", sign_out=True)
    assert await elsewhere.next() == {"type": "close", "code": 4403}


async def test_a_screen_that_waits_to_be_drawn_holds_up_no_guess(live, lesson):
    ava = await live.student(lesson.seats[0])
    async with _drawing_turn(asyncio.get_running_loop()):
        announcer.refresh(lesson.room.pk, lesson.seats[0].pk)
        await all_written()
        await guess(ava, lesson, 1, (1, 1, 1, 1))
        assert (await ava.next())["type"] == "clue"
    assert 'data-try="2"' in (await ava.until("show"))["parts"]["seat"]
