"""Gives a guest's seat, with the points it has won, to a student."""

from accounts.models import Player, User
from rooms.models import Event, Seat
from rooms.refusals import Refusal, Refused
from rooms.services import naming, payouts
from rooms.services.action import Action


def link_seat(action: Action, *, seat_id: int, student_id: int) -> None:
    """Works in a closed room too."""
    assert action.teacher is not None
    seat = action.seat(seat_id)
    student = User.objects.taught_by(action.teacher).filter(pk=student_id).first()
    if student is None or seat.kind != Seat.Kind.GUEST or seat.user_id or not seat.name_key:
        raise Refused(Refusal.NOT_NOW)
    seat.user = student
    # A child who signed in part of the way through has a seat of their own to come back to.
    if not action.room.seats.held_by(Player(student, "")).exists():
        seat.kind = Seat.Kind.STUDENT
    seat.is_exempt |= student.is_exempt
    seat.has_helper |= student.has_helper
    seat.save()
    naming.name_students(action)
    payouts.pay(seat.attempts.all(), now=action.now)
    action.log(Event.Kind.LINKED, seat.pk)
    action.show_everyone()
