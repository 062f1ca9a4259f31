from dataclasses import replace

import pytest
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext

from rooms.models import Attempt, Try
from rooms.refusals import Refusal
from tests.support.lesson import Lesson
from vault.engine.clues import compare

pytestmark = pytest.mark.django_db


def test_a_guess_is_stored_with_its_clue_and_time(lesson, ava):
    lesson.wait(milliseconds=1234)
    outcome = lesson.guess(ava, (1, 1, 2, 3))

    played = Try.objects.get()
    assert outcome.clue == compare(lesson.code(ava), (1, 1, 2, 3))
    assert (played.gems, played.exact, played.misplaced) == ("1123", *outcome.clue)
    assert (played.number, played.elapsed_ms, played.at) == (1, 1234, lesson.now)
    assert outcome.marks is None


def test_places_pay_5_4_3_and_then_2():
    lesson = Lesson(*"ABCDEF")
    lesson.start()
    lesson.crack(*reversed(lesson.seats[1:]))

    results = [(a.place, a.points) for a in map(lesson.attempt, lesson.seats)]
    assert results == [(None, 0), (5, 2), (4, 2), (3, 3), (2, 4), (1, 5)]


def test_wins_in_one_millisecond_keep_their_order_and_share_no_time(lesson, ava, ben, cy):
    lesson.wait(milliseconds=500)
    outcomes = lesson.submit(*(lesson.new_guess(s, lesson.code(s)) for s in (cy, ava, ben)))
    assert [outcome.win for outcome in outcomes] == [(1, 500), (2, 501), (3, 502)]


def test_an_announced_place_is_final(lesson, ava, ben):
    held_up = lesson.new_guess(ben, lesson.code(ben))
    lesson.wait(seconds=1)
    lesson.crack(ava)
    assert lesson.submit(held_up)[0].win == (2, 1001)


def test_the_database_refuses_two_holders_of_a_place(lesson, ava, ben):
    lesson.crack(ava)
    with pytest.raises(IntegrityError), transaction.atomic():
        Attempt.objects.filter(seat=ben).update(place=1)


def test_a_resend_counts_once_in_the_same_batch_or_a_later_one(lesson, ava):
    guess = lesson.new_guess(ava, (1, 1, 1, 1))
    _, again, second = lesson.submit(guess, guess, replace(guess, number=2))

    assert again == lesson.submit(guess)[0] == Refusal.ALREADY_COUNTED
    assert second.guess.number == 2
    assert lesson.attempt(ava).tries_used == Try.objects.count() == 2


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ({"gems": (1, 2, 3)}, Refusal.WRONG_LENGTH),
        ({"gems": (1, 2, 3, 4, 5)}, Refusal.WRONG_LENGTH),
        ({"gems": (1, 2, 3, 7)}, Refusal.UNKNOWN_GEM),
        ({"gems": (1, 2, 3, {})}, Refusal.UNKNOWN_GEM),
        ({"number": 2}, Refusal.OUT_OF_STEP),
        ({"round_id": 999}, Refusal.NOT_STARTED),
        ({"page": "anotherpage"}, Refusal.SUPERSEDED),
    ],
)
def test_a_bad_guess_costs_no_try_and_spoils_no_other(lesson, ava, ben, change, refusal):
    bad = replace(lesson.new_guess(ava, (1, 1, 1, 1)), **change)
    outcomes = lesson.submit(bad, lesson.new_guess(ben, (1, 1, 1, 1)))

    assert outcomes[0] == refusal
    assert [lesson.attempt(seat).tries_used for seat in (ava, ben)] == [0, 1]


def test_no_guess_counts_during_the_countdown(lesson, ava):
    lesson.wait(milliseconds=-1)
    assert lesson.crack(ava) == Refusal.NOT_STARTED


def test_the_deadline_holds_before_any_timer_has_run(lesson, ava, ben):
    lesson.wait(minutes=5, milliseconds=-1)
    assert lesson.crack(ava).win == (1, 299_999)
    lesson.wait(milliseconds=1)
    assert lesson.crack(ben) == Refusal.ROUND_OVER


def test_there_is_no_eleventh_try_and_none_after_a_win(lesson, ava, ben):
    lesson.miss(ava, times=10)
    lesson.crack(ben)
    assert lesson.crack(ava) == lesson.crack(ben) == Refusal.FINISHED


def test_the_tenth_try_can_win(lesson, ava):
    lesson.miss(ava, times=9)
    assert lesson.crack(ava).win.place == 1


def test_a_batch_takes_the_same_queries_however_large():
    lessons = [Lesson(*map(str, range(10)), seed=seed) for seed in range(3)]
    for lesson in lessons:
        lesson.start()
    first, *rest = [each.new_guess(seat, (1, 1, 1, 1)) for each in lessons for seat in each.seats]

    with CaptureQueriesContext(connection) as alone:
        lessons[0].submit(first)
    with CaptureQueriesContext(connection) as together:
        lessons[0].submit(*rest)

    assert Try.objects.count() == 30
    assert len(together) == len(alone)
