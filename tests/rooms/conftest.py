import pytest

from tests.support.lesson import Lesson


@pytest.fixture
def lesson(db):
    """Ava, Ben and Cy, at the first instant of their first round."""
    lesson = Lesson("Ava", "Ben", "Cy")
    lesson.start()
    return lesson


@pytest.fixture
def ava(lesson):
    return lesson.seats[0]


@pytest.fixture
def ben(lesson):
    return lesson.seats[1]


@pytest.fixture
def cy(lesson):
    return lesson.seats[2]
