"""The names that the class sees for students with accounts."""

from accounts.names import name_key, short_names
from rooms.models import Seat
from rooms.rules.limits import MAX_NAME_LENGTH
from rooms.services.action import Action


def name_students(action: Action) -> None:
    """A first name, and as much of the last as tells a student from everyone else here.

    The whole class counts, so that a name does not change when a namesake arrives late. A name
    that the teacher chose is left alone.
    """
    room = action.room
    seats = list(room.seats.present().select_related("user"))
    students = {seat.user for seat in seats if seat.user}
    if room.classroom:
        students |= set(room.classroom.students)
    ordered = sorted(students, key=lambda student: student.pk)
    fixed = [seat.name for seat in seats if seat.kind != Seat.Kind.STUDENT or seat.is_renamed]
    people = [(str(student), student.last_name) for student in ordered]
    names = dict(
        zip(ordered, short_names(people, taken=fixed, longest=MAX_NAME_LENGTH), strict=True)
    )
    for seat in seats:
        is_ours_to_name = seat.kind == Seat.Kind.STUDENT and not seat.is_renamed
        if seat.user and is_ours_to_name and seat.name != names[seat.user]:
            seat.name, seat.name_key = names[seat.user], name_key(names[seat.user])
            seat.save()
            action.show(seat.pk)
