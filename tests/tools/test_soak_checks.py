"""The soak's checks pass an honest round, and object to each kind of damage."""

import pytest
from django.db import connection
from django.db.models import F

from accounts.models import Award
from rooms.models import Attempt, Try
from tests.support.factories import StudentFactory
from tests.support.lesson import Lesson
from tools.soak.checks import faults_in
from tools.soak.pages import ROWS
from tools.soak.record import Away, Record, Sent
from vault.engine.gems import from_digits, to_digits


def query(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall()


def faults(record):
    return "\n".join(faults_in(query, record))


@pytest.fixture
def lesson(db):
    lesson = Lesson()
    lesson.seats = [lesson.join(student=StudentFactory()) for _ in range(2)]
    lesson.start()
    return lesson


@pytest.fixture
def record(lesson):
    """Each child misses once, and then wins."""
    record = Record()
    for seat in lesson.seats:
        code = to_digits(lesson.code(seat))
        for gems in (next(row for row in ROWS if row != code), code):
            clue = lesson.guess(seat, from_digits(gems)).clue
            record.guesses[lesson.round.pk, seat.pk].append(Sent(gems, True, tuple(clue)))
    return record


def pay_again():
    award = Award.objects.get(points=500)
    award.pk, award.revision = None, 1
    award.save()


DAMAGE = {
    "acknowledged and is lost": lambda: Try.objects.filter(number=1).delete(),
    "the whole attempt is lost": lambda: Attempt.objects.filter(place=2).delete(),
    "never sent": lambda: Try.objects.filter(number=1).update(gems="1111"),
    "those stored are [1, 3]": lambda: Try.objects.filter(number=2).update(number=3),
    "stored with the clue": lambda: Try.objects.update(misplaced=F("misplaced") + 1),
    "places and seats": lambda: Attempt.objects.filter(place=2).update(place=3),
    "paid users and points []": lambda: Award.objects.all().delete(),
    "500), (": pay_again,
    "the child is out": lambda: Attempt.objects.update(limit_passed="hidden"),
}


@pytest.mark.parametrize("objection", DAMAGE)
def test_damage_to_the_database_is_found(record, objection):
    assert not faults(record)
    DAMAGE[objection]()
    assert objection in faults(record)


def test_a_wrong_clue_on_the_page_is_found(record):
    next(iter(record.guesses.values()))[0].clue = (4, 0)
    assert "was told the clue" in faults(record)


def test_being_out_for_a_while_is_excused_only_by_a_late_report(lesson):
    seat, left_at, record = lesson.seats[0], lesson.now.timestamp(), Record()
    lesson.report(seat, "hidden")
    lesson.wait(seconds=2)
    lesson.tick()
    lesson.report(seat, "back", hidden_ms=100)
    assert "for no reason" in faults(record)

    away = Away(left_at, reported_at=left_at + 0.1, noted_at=left_at + 3)
    record.absences[lesson.round.pk, seat.pk].append(away)
    assert "for no reason" in faults(record)

    away.reported_at = left_at + 2.9
    assert not faults(record)

    record.killed_at.append(left_at + 1)
    assert "for no reason" in faults(record)
