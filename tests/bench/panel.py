"""The teacher panel's pages, with one class's year stored and then with the whole school's."""

from statistics import median
from time import perf_counter

import django

import tests.bootstrap  # noqa: F401

django.setup()

from django.core.management import call_command  # noqa: E402
from django.db import connection  # noqa: E402
from django.test import Client  # noqa: E402
from django.test.utils import CaptureQueriesContext  # noqa: E402

from accounts.models import User  # noqa: E402
from rooms.models import Round, Try  # noqa: E402
from tests.bench.history import add_school  # noqa: E402


def time_pages(user, classroom):
    client, played = Client(headers={"Host": "localhost"}), Round.objects.earliest("pk")
    client.force_login(user)
    student = classroom.students.earliest("pk")
    pages = {
        "Overview": "",
        "Rounds": "rounds/",
        "Rounds, by name": "rounds/?q=pupil+7",
        "Rounds, left the page": "rounds/?left=yes",
        "Rounds, by student": f"rounds/?student={student.pk}",
        "One round": f"rounds/{played.pk}/",
        "Games": "games/",
        "Game report": f"games/{played.game_id}/",
        "Class report": f"classes/{classroom.key}/",
        "Class reasoning": f"classes/{classroom.key}/thinking/",
        "Students": "students/",
        "One student": f"students/{student.pk}/",
    }
    figures = {}
    for name, path in pages.items():
        seconds = []
        for _ in range(5):
            with CaptureQueriesContext(connection) as queries:
                started = perf_counter()
                assert client.get(f"/admin/{path}").status_code == 200
                seconds.append(perf_counter() - started)
        figures[name] = median(seconds) * 1000, len(queries)
    return figures


def main():
    call_command("migrate", verbosity=0)
    (only,) = add_school(years=1, classes=1)
    alone = time_pages(only.teachers.get(), only)
    call_command("flush", interactive=False)
    first, *_ = add_school(years=1)
    year = time_pages(first.teachers.get(), first)
    as_admin = time_pages(User.objects.create(username="head", role="admin"), first)

    counts = User.objects.students().count(), Round.objects.count(), Try.objects.count()
    print("\n{:,} students, {:,} rounds, {:,} tries".format(*counts))
    print(f"{'Page: ms (queries)':<24}{'one class':>12}{'school':>12}{'ratio':>8}{'as admin':>12}")
    for name in alone:
        cells = [f"{ms:.0f} ({count})" for ms, count in (alone[name], year[name], as_admin[name])]
        ratio = year[name][0] / alone[name][0]
        print(f"{name:<24}{cells[0]:>12}{cells[1]:>12}{ratio:>8.2f}{cells[2]:>12}")


main()
