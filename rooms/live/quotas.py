"""What each seat and teacher has used of this process. Never by address: a school has only one."""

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
        self._spending = Lock()  # Views spend from their own threads.
        self._sockets: dict[str, list[str]] = {}

    def spend(self, sender: str, cost: int) -> float:
        """For how many seconds the sender is now in debt."""
        now = monotonic()
        with self._spending:
            if now >= self._sweep_at:
                self._sweep_at = now + SWEEP_SECONDS
                self._allowances = {
                    key: each for key, each in self._allowances.items() if each.full_at > now
                }
            if sender not in self._allowances:
                self._allowances[sender] = Allowance(traffic.COST_AT_ONCE, traffic.COST_A_SECOND)
            return self._allowances[sender].spend(cost, now)

    def try_to_spend(self, sender: str, cost: int) -> bool:
        """For what is turned away instead of held, and so must not deepen a debt."""
        if self.spend(sender, 0):
            return False
        self.spend(sender, cost)
        return True

    def add_socket(self, owner: str, channel: str, *, most: int) -> str | None:
        """The channel that must make room. It is the oldest, which may have died unnoticed."""
        channels = self._sockets.setdefault(owner, [])
        channels.append(channel)
        return channels.pop(0) if len(channels) > most else None

    def remove_socket(self, owner: str, channel: str) -> None:
        if rest := [each for each in self._sockets.pop(owner, []) if each != channel]:
            self._sockets[owner] = rest


def for_seat(seat_id: int) -> str:
    return f"seat.{seat_id}"


quotas = Quotas()
