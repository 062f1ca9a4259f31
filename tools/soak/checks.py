"""Compares the database with the children's record, once every round has ended."""

from collections import defaultdict
from datetime import UTC, datetime
from itertools import groupby

from tools.soak.record import clue_for

CARD_POINTS = {1: 500, 2: 400, 3: 300}
OTHER_CARD_POINTS = 200
# The tab rule's shortest limit, less what rounding to milliseconds can take off.
SHORTEST_LIMIT_SECONDS = 0.99
# For a saturated server's event loop to read a message from its socket.
READING_SECONDS = 0.5

TRIES = """
    SELECT a.round_id, a.seat_id, a.tries_used, s.code, t.number, t.gems, t.exact, t.misplaced
    FROM rooms_attempt a
    JOIN rooms_secret s ON s.attempt_id = a.id
    LEFT JOIN rooms_try t ON t.attempt_id = a.id
    ORDER BY a.id, t.number
"""
WINS = """
    SELECT a.round_id, a.seat_id
    FROM rooms_try t
    JOIN rooms_attempt a ON a.id = t.attempt_id
    JOIN rooms_secret s ON s.attempt_id = a.id
    WHERE t.gems = s.code
    ORDER BY t.id
"""
PLACES = """
    SELECT a.round_id, a.seat_id, a.place, a.id, seat.user_id
    FROM rooms_attempt a JOIN rooms_seat seat ON seat.id = a.seat_id
    WHERE a.place IS NOT NULL
    ORDER BY a.round_id, a.place
"""
AWARDS = """
    SELECT award.source, card.user_id, award.points
    FROM accounts_award award JOIN accounts_card card ON card.id = award.card_id
"""
OUT = "SELECT round_id, seat_id FROM rooms_attempt WHERE limit_passed != ''"
PUT_OUT = "SELECT round_id, seat_id, at FROM rooms_event WHERE kind = 'put_out'"


def faults_in(query, record):
    """A sentence for each. `query` takes SQL and returns rows."""
    yield from _guesses(query, record)
    yield from _places(query)
    yield from _card_points(query)
    yield from _tab_rule(query, record)


def _guesses(query, record):
    unseen = set(record.guesses)
    for (round_id, seat, used, code), rows in groupby(query(TRIES), lambda row: row[:4]):
        who = f"Round {round_id}, seat {seat}"
        unseen.discard((round_id, seat))
        tries = [row[4:] for row in rows if row[4] is not None]
        numbers = [number for number, *_ in tries]
        if numbers != list(range(1, used + 1)):
            yield f"{who}: {used} tries are used, but those stored are {numbers}"
        sent = dict(enumerate(record.guesses.get((round_id, seat), ()), start=1))
        for number, guess in sent.items():
            if guess.is_acknowledged and number not in numbers:
                yield f"{who}: try {number} was acknowledged and is lost"
        for number, gems, *clue in tries:
            if number not in sent or sent[number].gems != gems:
                yield f"{who}: try {number} is stored as {gems}, which was never sent"
            elif tuple(clue) != (right := clue_for(code, gems)):
                yield f"{who}: try {number} is stored with the clue {clue}, not {right}"
            elif sent[number].clue not in (None, right):
                yield f"{who}: try {number} was told the clue {sent[number].clue}, not {right}"
    for round_id, seat in sorted(unseen):
        yield f"Round {round_id}, seat {seat}: the whole attempt is lost"


def _places(query):
    due, given = defaultdict(list), defaultdict(list)
    for round_id, seat in query(WINS):
        due[round_id].append((len(due[round_id]) + 1, seat))
    for round_id, seat, place, *_ in query(PLACES):
        given[round_id].append((place, seat))
    for round_id in sorted(due.keys() | given.keys()):
        if given[round_id] != due[round_id]:
            yield f"Round {round_id}: places and seats are {given[round_id]}, not {due[round_id]}"


def _card_points(query):
    due, paid = defaultdict(list), defaultdict(list)
    for *_, place, attempt, user in query(PLACES):
        due[f"attempt:{attempt}"].append((user, CARD_POINTS.get(place, OTHER_CARD_POINTS)))
    for source, user, points in query(AWARDS):
        paid[source].append((user, points))
    for source in sorted(due.keys() | paid.keys()):
        if paid[source] != due[source]:
            yield f"{source} paid users and points {paid[source]}, not {due[source]}"


def _tab_rule(query, record):
    for round_id, seat in query(OUT):
        yield f"Round {round_id}, seat {seat}: the child is out"
    for round_id, seat, at in query(PUT_OUT):
        moment = datetime.fromisoformat(str(at)).replace(tzinfo=UTC).timestamp()
        absences = record.absences.get((round_id, seat), ())
        if not any(_seemed_long(away, moment, record.killed_at) for away in absences):
            yield f"Round {round_id}, seat {seat}: the child was put out for no reason at {at}"


def _seemed_long(away, moment, kills):
    """The server lets an absence run on until it hears of the return, but never across a kill."""
    heard_at = min(away.noted_at, away.reported_at + READING_SECONDS)
    is_overdue = away.left_at + SHORTEST_LIMIT_SECONDS <= moment <= heard_at
    return is_overdue and not any(away.left_at < kill < moment for kill in kills)
