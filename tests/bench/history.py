"""A school and its past, for a process in which Django is set up."""

import json
from datetime import timedelta
from random import Random

from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from accounts.models import Award, Card, Classroom, User
from rooms.models import Attempt, Event, Game, Reasoning, Room, Round, Seat, Secret, Try

CLASSES, STUDENTS, ROUNDS, TRIES = 25, 40, 4, 5
GAMES_A_YEAR = 50
PAST = (Room, Game, Round, Seat, Attempt, Secret, Try, Reasoning, Event, Award)
rng = Random(0)


@transaction.atomic
def add_class(number):
    teacher = User.objects.create(username=f"teacher{number}", role="teacher")
    classroom = Classroom.objects.create(name=f"Class {number}", key=f"k{number}", code=number)
    classroom.teachers.add(teacher)
    for index in range(STUDENTS):
        student = User.objects.create(
            username=f"pupil{number}x{index}", first_name=f"Pupil {index}", last_name=f"L{number}"
        )
        classroom.memberships.create(student=student)
        Card.objects.create(user=student, played_at=timezone.now())
    return classroom


@transaction.atomic
def add_game(classroom):
    at = timezone.now() - timedelta(days=rng.uniform(0, 300))
    times = {"opened_at": at, "active_at": at, "closed_at": at}
    teacher = classroom.teachers.get()
    room = Room.objects.create(code="123456", teacher=teacher, classroom=classroom, **times)
    game = Game.objects.create(room=room, opened_at=at, ended_at=at)
    seats = Seat.objects.bulk_create(
        Seat(
            room=room,
            number=number,
            kind="student",
            user=student,
            name=student.first_name,
            name_key=student.first_name.lower(),
            joined_at=at,
        )
        for number, student in enumerate(classroom.students.select_related("card"), start=1)
    )
    for number in range(1, ROUNDS + 1):
        played = game.rounds.create(number=number, started_at=at, ended_at=at, is_reviewed=True)
        add_round(played, seats, at)


def add_round(played, seats, at):
    won = {"round": played, "has_helper": False, "tab_rule": "out", "tries_used": TRIES}
    attempts = Attempt.objects.bulk_create(
        Attempt(seat=seat, place=place, time_ms=place * 1000, points=max(2, 6 - place), **won)
        for place, seat in enumerate(rng.sample(seats, len(seats)), start=1)
    )
    clue = {"gems": "1234", "exact": 1, "misplaced": 2, "at": at, "elapsed_ms": 1000}
    tally = {"tries": 4, "fitted": 2, "tests": 1, "strength": 3, "slips": "same_row"}
    award = {"kind": "room", "number": 1, "points": 200, "at": at}
    event = {"room": played.game.room, "round": played, "at": at, "length_ms": 900}
    Secret.objects.bulk_create(Secret(attempt=each, code="1234") for each in attempts)
    Reasoning.objects.bulk_create(Reasoning(attempt=each, **tally) for each in attempts)
    Try.objects.bulk_create(
        Try(attempt=each, number=n + 1, **clue) for each in attempts for n in range(TRIES)
    )
    Award.objects.bulk_create(
        Award(card=each.seat.user.card, source=f"past:{each.pk}", **award) for each in attempts
    )
    Event.objects.bulk_create(
        Event(seat=seat, kind=rng.choice(["reload"] * 19 + ["absence"]), **event)
        for seat in seats[:10]
    )


@transaction.atomic
def multiply(times):
    """Copy every stored game in SQL, since ten million model instances would take an hour."""
    counts = {model: model.objects.count() for model in PAST}
    for model in PAST:
        copies = {field.column: f'"{field.column}"' for field in model._meta.fields}
        for field in model._meta.fields:
            target = field.related_model or (model if field.primary_key else None)
            if target in counts:
                copies[field.column] += f" + n * {counts[target]}"
            elif field.name in ("key", "source"):
                copies[field.column] += " || '-' || n"
        table, columns = model._meta.db_table, ", ".join(f'"{name}"' for name in copies)
        connection.cursor().execute(
            f"WITH copy(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copy LIMIT {times - 1})"
            f" INSERT INTO {table} ({columns}) SELECT {', '.join(copies.values())}"
            f" FROM copy CROSS JOIN {table}"
        )


def add_school(*, years, classes=CLASSES):
    school = [add_class(number) for number in range(classes)]
    if years:
        for classroom in school:
            add_game(classroom)
        multiply(years * GAMES_A_YEAR)
    return school


def sign_in(student):
    browser = Client()
    browser.force_login(student)
    return browser.cookies["sessionid"].value


def print_sessions(*, years):
    """For `crackvault shell`: makes the school, and prints each class's session keys."""
    school = add_school(years=years)
    with transaction.atomic():
        print(json.dumps([list(map(sign_in, each.students.order_by("pk"))) for each in school]))
