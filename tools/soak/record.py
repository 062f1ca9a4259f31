"""What the children know of their own play. None of it comes from the database."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache


class Fault(Exception):
    """A page met something that must never happen."""


@dataclass(slots=True)
class Sent:
    gems: str
    is_acknowledged: bool = False
    clue: tuple[int, int] | None = None
    """None if the reply that had it was lost."""


@dataclass(slots=True)
class Away:
    """In seconds since the epoch."""

    left_at: float
    reported_at: float = float("inf")
    """When the return was last sent, which after a dropped link is on the next one."""
    noted_at: float = float("inf")


@dataclass
class Record:
    """Guesses and absences are by round and seat, in order."""

    guesses: dict[tuple[int, int], list[Sent]] = field(default_factory=lambda: defaultdict(list))
    absences: dict[tuple[int, int], list[Away]] = field(default_factory=lambda: defaultdict(list))
    killed_at: list[float] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def acknowledge(self, sent):
        self.counts["guesses"] += not sent.is_acknowledged
        sent.is_acknowledged = True


@cache
def clue_for(code, gems):
    """Not the engine's, so that the two check each other. On Easy no colour repeats."""
    exact = sum(a == b for a, b in zip(code, gems, strict=True))
    return exact, len(set(code) & set(gems)) - exact
