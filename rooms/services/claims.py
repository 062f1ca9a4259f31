"""A browser asks for a seat that it cannot prove is its own, and the teacher answers."""

from accounts.models import Player
from rooms.models import Claim, Event, Seat
from rooms.refusals import Refusal, Refused
from rooms.services import joining, pages
from rooms.services.action import Action


def claim_seat(action: Action, *, device: str, seat_id: int) -> None:
    """ "That's me", for a guest's seat."""
    seat = action.seat(seat_id)
    if seat.kind != Seat.Kind.GUEST or seat.removed_at or not seat.name_key:
        raise Refused(Refusal.NO_SEAT)
    _ask(action, device, seat=seat)


def claim_name(action: Action, *, device: str, student_id: int) -> None:
    """A child of the room's class who has lost their sign-in card."""
    classroom = action.room.classroom
    student = classroom.students.filter(pk=student_id).first() if classroom else None
    if student is None:
        raise Refused(Refusal.NO_SEAT)
    seat = action.room.seats.held_by(Player(student, "")).first()
    if seat and seat.removed_at:
        raise Refused(Refusal.REMOVED)
    _ask(action, device, student=student)


def grant_claim(action: Action, *, claim_id: int) -> None:
    """The browser gets the seat and its card points. It is not signed in to the account."""
    claim = _answer(action, claim_id, Claim.State.GRANTED)
    seat = claim.seat
    if claim.student:
        owner = Player(claim.student, "")
        if not action.room.seats.held_by(owner).exists():
            joining.add_seat(action, "", Seat.Kind.STUDENT, owner)
        seat = action.room.seats.held_by(owner).get()
    if seat is None or seat.removed_at:
        raise Refused(Refusal.NO_SEAT)
    for held in action.room.seats.filter(device=claim.device).exclude(pk=seat.pk):
        joining.release(action, held)
    rivals = action.room.claims.waiting().filter(seat=claim.seat, student=claim.student)
    rivals.update(state=Claim.State.REFUSED)
    seat.device = claim.device
    pages.hand_over(action, seat, page="")
    action.log(Event.Kind.SEAT_MOVED, seat.pk)


def refuse_claim(action: Action, *, claim_id: int) -> None:
    action.log(Event.Kind.CLAIM_REFUSED, _answer(action, claim_id, Claim.State.REFUSED).seat_id)


def _ask(action: Action, device: str, **what: object) -> None:
    action.room.claims.filter(device=device).delete()
    action.room.claims.create(device=device, made_at=action.now, **what)


def _answer(action: Action, claim_id: int, state: Claim.State) -> Claim:
    claim = action.room.claims.waiting().filter(pk=claim_id).first()
    if claim is None:
        raise Refused(Refusal.NOT_NOW)
    claim.state = state
    claim.save()
    return claim
