"""What a lesson makes most of is freed at once, because a full collection stops every room."""

import gc
from io import BytesIO

import pytest
from django.core.handlers.asgi import ASGIRequest

from config.serving.handler import SyncHandler
from rooms.models import Attempt, Debrief, Reasoning
from tests.support.lesson import Lesson

pytestmark = pytest.mark.usefixtures("no_collector")


def count(kind):
    return sum(type(each) is kind for each in gc.get_objects())


@pytest.mark.django_db(transaction=True)
def test_a_request_is_freed_with_its_response():
    """A redirect, since a template's context is a cycle of Django's own that holds the request."""
    before = count(ASGIRequest)
    scope = {"method": "GET", "path": "/teach/", "headers": [(b"host", b"testserver")]}
    assert SyncHandler().respond(scope, BytesIO()).status_code == 302
    assert count(ASGIRequest) == before


@pytest.mark.django_db
def test_starting_and_reviewing_a_round_leave_no_attempts():
    lesson = Lesson()
    ava = lesson.join("Ava")
    before = count(Attempt)
    lesson.start()
    assert count(Attempt) == before

    lesson.play(ava, "1356", "1423", "2543", "1234", code="1234")
    before = count(Attempt)
    lesson.coach()
    assert count(Attempt) == before
    assert Reasoning.objects.count() == Debrief.objects.count() == 1
