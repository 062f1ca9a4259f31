"""This process's rate and socket limits, by seat, teacher or device: a school shares one IP."""

from threading import Lock
from time import monotonic

from rooms.rules import traffic
from rooms.rules.traffic import Allowance

SWEEP_SECONDS = 60


class Quotas:
    """An allowance outlives its sockets, or reconnecting would refill it."""

    def __init__(self) -> None:
        self._allowances: dict[str, Allowance] = {}
        self._sweep_at = 0.0
        self._lock = Lock()  # Views spend from their own threads.
        self._sockets: dict[str, list[str]] = {}

    def spend(self, sender: str, cost: float) -> float:
        """Returns how many seconds the sender must wait: 0 while it is within its allowance."""
        now = monotonic()
        with self._lock:
            if now >= self._sweep_at:
                self._sweep_at = now + SWEEP_SECONDS
                self._allowances = {
                    key: each for key, each in self._allowances.items() if each.full_at > now
                }
            if sender not in self._allowances:
                self._allowances[sender] = Allowance(traffic.BURST_COST, traffic.COST_PER_SECOND)
            return self._allowances[sender].spend(cost, now)

    def try_to_spend(self, sender: str, cost: float) -> bool:
        """For work that is refused instead of delayed. A refusal costs nothing."""
        if self.spend(sender, 0):
            return False
        self.spend(sender, cost)
        return True

    @property
    def socket_count(self) -> int:
        return sum(map(len, list(self._sockets.values())))  # A copy, since views call this.

    def add_socket(self, owner: str, channel: str, limit: int) -> str | None:
        """Past the limit, returns the channel to close: the oldest, which may be dead already."""
        channels = self._sockets.setdefault(owner, [])
        channels.append(channel)
        return channels.pop(0) if len(channels) > limit else None

    def remove_socket(self, owner: str, channel: str) -> None:
        if rest := [each for each in self._sockets.pop(owner, []) if each != channel]:
            self._sockets[owner] = rest


def for_seat(seat_id: int) -> str:
    return f"seat.{seat_id}"


quotas = Quotas()
