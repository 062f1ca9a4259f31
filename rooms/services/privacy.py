"""This app's share of exporting, erasing and purging. `config.privacy` calls it."""

import re
from datetime import datetime
from typing import Any

from django.db import transaction

from accounts.models import User
from rooms.models import Absence, Attempt, Clues, Debrief, Event, Reasoning, Room, Seat, Secret, Try
from rooms.rules.absences import Lengths
from rooms.rules.thinking import Tally
from rooms.services.action import Change

NO_NAME = "—"


def export(student: User) -> dict[str, Any]:
    seats = student.seats.select_related("room").order_by("pk")
    return {
        "rooms": [
            {
                "opened_at": seat.room.opened_at,
                "name_shown": seat.name,
                "rounds": [
                    _attempt(each) for each in seat.attempts.select_related("round").order_by("pk")
                ],
                "events": list(
                    seat.events.order_by("at", "pk").values("at", "kind", "length_ms", "note")
                ),
            }
            for seat in seats
        ]
    }


def _attempt(attempt: Attempt) -> dict[str, Any]:
    tries = attempt.tries.order_by("number").values(*attempt.round.readable_try_fields)
    return {
        "started_at": attempt.round.started_at,
        "level": attempt.round.level,
        "is_void": attempt.round.voided_at is not None,
        "helper_clues": attempt.has_helper,
        "tab_rule": attempt.tab_rule,
        "was_out": attempt.is_out,
        "was_excused": attempt.is_excused,
        "absences": list(attempt.absences.order_by("pk").values("started_at", *Lengths._fields)),
        "place": attempt.place,
        "time_ms": attempt.time_ms,
        "points": attempt.points,
        "tries_used": attempt.tries_used,
        "tries": list(tries),
        "reasoning": Reasoning.objects.filter(attempt=attempt).values(*Tally._fields).first(),
    }


def erase(student: User) -> list[Change]:
    """Leaves nameless results in their places. Returns the open rooms that showed the name."""
    rooms = Room.objects.open().filter(seats__user=student) | Room.objects.open().filter(
        classroom__memberships__student=student
    )
    changes = [Change(pk, everyone=True) for pk in set(rooms.values_list("pk", flat=True))]
    _strike_from_notes(student)
    # Their results must not say that whoever stood in that place had accommodations.
    for attempt in Attempt.objects.filter(seat__user=student).select_related("round"):
        attempt.has_helper, attempt.helper_from = attempt.round.clues == Clues.HELPER, 0
        attempt.tab_rule = attempt.round.tab_rule
        attempt.save(update_fields=["has_helper", "helper_from", "tab_rule"])
    student.seats.update(
        user=None,
        kind=Seat.Kind.GUEST,
        name=NO_NAME,
        name_key="",
        device="",
        page="",
        is_exempt=False,
        has_helper=False,
    )
    return changes


def _strike_from_notes(student: User) -> None:
    """A teacher's note about them goes. One about a round that they were in loses their name."""
    notes = Event.objects.filter(room__seats__user=student).exclude(note="")
    notes.filter(seat__user=student).update(note="")
    seat_names = student.seats.values_list("name", flat=True)
    names = {student.first_name, student.last_name, student.username, *seat_names} - {""}
    spelt = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    for event in notes:
        # Not inside a longer word of our alphabet. Other scripts may have no spaces to go by.
        event.note = re.sub(rf"(?<![a-z])(?:{spelt})(?![a-z])", NO_NAME, event.note, flags=re.I)
        event.save(update_fields=["note"])


def purge(*, before: datetime) -> None:
    """Room by room, so that no transaction keeps a live room waiting for long."""
    for room in list(Room.objects.filter(closed_at__lt=before, is_purged=False)):
        with transaction.atomic():
            if room.is_demo:
                room.delete()
                continue
            for detail in (Try, Secret, Absence, Debrief):
                detail.objects.filter(attempt__seat__room=room).delete()
            room.events.all().delete()
            room.seats.update(device="", page="", is_exempt=False, has_helper=False)
            Room.objects.filter(pk=room.pk).update(is_purged=True)
