import pytest

from tests.support.factories import ClassFactory, StudentFactory, TeacherFactory
from tests.support.lesson import Lesson


def played_lesson(word, seed):
    """One round that is over, and a live one. Every name in it has `word` in it."""
    students = [
        StudentFactory(
            first_name=f"{word}{letter}", last_name=f"Mc{word}", username=f"{word.lower()}{letter}"
        )
        for letter in "abc"
    ]
    teacher = TeacherFactory(username=f"{word.lower()}teacher")
    lesson = Lesson(
        classroom=ClassFactory(name=f"{word} class", teacher=teacher, pupils=students), seed=seed
    )
    first, second, third = lesson.seats = [lesson.join(student=student) for student in students]
    lesson.start()
    lesson.wait(milliseconds=72_408)
    lesson.crack(first)
    lesson.wait(milliseconds=1204)
    lesson.miss(second)
    lesson.crack(second)
    lesson.leave(third)
    lesson.press("end_round")
    lesson.past = lesson.round
    lesson.start()
    lesson.crack(first)
    lesson.miss(second)
    lesson.leave(second)
    lesson.leave(third)
    return lesson


@pytest.fixture
def lesson(transactional_db, client, monkeypatch):
    lesson = played_lesson("Owl", seed=1)
    monkeypatch.setattr("rooms.live.writer.writer.clock", lambda: lesson.now)
    client.force_login(lesson.teacher)
    return lesson


@pytest.fixture
def other(lesson):
    return played_lesson("Fox", seed=2)
