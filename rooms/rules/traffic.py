"""How much one page may send, whichever road it comes by. `docs/connection.md` has the table."""

from dataclasses import dataclass

# A connection that passes one of these is dropped.
MAX_MESSAGE_BYTES = 16 * 1024
MAX_UNREAD_BYTES = 1024 * 1024
BYTES_AT_ONCE = 64 * 1024
BYTES_A_SECOND = 8 * 1024
# What a frame or a request counts for at least, since an empty one is work too.
LEAST_BYTES = 128

# Past these, a message waits its turn. A plain one costs 1.
COST_AT_ONCE = 120
COST_A_SECOND = 10
REDRAW_COST = 5
LONGEST_HOLD_SECONDS = 3

SOCKETS_PER_SEAT = 4
SOCKETS_PER_TEACHER = 100
ABSENCES_PER_ATTEMPT = 300


@dataclass(slots=True)
class Allowance:
    """A token bucket that can be overdrawn. Times are seconds on a clock that never goes back."""

    at_once: float
    a_second: float
    full_at: float = float("-inf")

    def spend(self, amount: float, now: float) -> float:
        """How many seconds it will take to be out of debt. 0 if there was enough."""
        self.full_at = max(self.full_at, now) + amount / self.a_second
        return self.debt(now)

    def debt(self, now: float) -> float:
        return max(0.0, self.full_at - now - self.at_once / self.a_second)


def byte_allowance() -> Allowance:
    return Allowance(BYTES_AT_ONCE, BYTES_A_SECOND)
