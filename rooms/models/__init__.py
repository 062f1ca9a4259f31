from rooms.models.attempts import Absence, Attempt, Secret, Try
from rooms.models.events import Event
from rooms.models.rooms import Room
from rooms.models.rounds import Game, Round
from rooms.models.seats import Claim, Seat
from rooms.models.setup import Clues, Codes, Level, Setup, TabRule
from rooms.models.thinking import Debrief, Reasoning

__all__ = [
    "Absence",
    "Attempt",
    "Claim",
    "Clues",
    "Codes",
    "Debrief",
    "Event",
    "Game",
    "Level",
    "Reasoning",
    "Room",
    "Round",
    "Seat",
    "Secret",
    "Setup",
    "TabRule",
    "Try",
]
