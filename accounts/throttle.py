"""One failure counter for passwords, pictures, room codes and class codes.

A whole school shares one address, so the first limit is on one browser's tries at one account. It
is low enough that no single browser can reach an account's or the address's ceiling, and those
apply only to browsers that have never got anything right. Counts live in the cache.
"""

import hashlib
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from threading import Lock
from typing import NamedTuple

from django.core.cache import cache
from django.utils.translation import ngettext

MEMORY = timedelta(hours=1)
UNLOCKED_SECONDS = 600
# "Until now" would still be ahead for a request that read the clock a moment earlier.
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class Limit(NamedTuple):
    free: int
    """Failures before the first cool-off."""
    seconds: int
    """The first cool-off. Each further failure doubles it."""
    longest_seconds: int


ACCOUNT_IN_BROWSER = Limit(5, 60, 300)
CODES_IN_BROWSER = Limit(10, 30, 120)
BROWSER = Limit(30, 30, 30)
ACCOUNT = Limit(50, 300, 900)
ADDRESS = Limit(500, 60, 60)

# A process that dies while it counts holds up the others for this long.
TURN_SECONDS = 3

_in_this_process = Lock()


class CoolingOff(Exception):
    def __init__(self, wait: timedelta) -> None:
        self.minutes = math.ceil(wait.total_seconds() / 60)

    def __str__(self) -> str:
        return ngettext(
            "Too many wrong tries. Wait %(n)d minute, or ask your teacher.",
            "Too many wrong tries. Wait %(n)d minutes, or ask your teacher.",
            self.minutes,
        ) % {"n": self.minutes}


@dataclass(frozen=True)
class Browser:
    device: str
    address: str
    is_known: bool
    """It has got something right before."""


class _Count(NamedTuple):
    failures: int
    since: datetime
    until: datetime


class Knock:
    """One try at a password or code.

    Counted as a failure from the start, so that many at once get no more than many in turn.
    """

    def __init__(self, limits: dict[str, Limit], now: datetime) -> None:
        self.own, *self.shared = limits
        with _counting():
            counts = _read(list(limits), now)
            until = max(count.until for count in counts.values())
            if until > now:
                raise CoolingOff(until - now)
            self.before = counts
            counts = {key: _after_failure(counts[key], limit, now) for key, limit in limits.items()}
            cache.set_many(counts, int(MEMORY.total_seconds()))
        self.cools_until = counts[self.own].until

    def succeeded(self, *, forgives: bool = True) -> None:
        """`forgives` also forgets this browser's earlier failures at the same thing."""
        with _counting():
            for key, count in cache.get_many([self.own, *self.shared]).items():
                undone = count._replace(failures=count.failures - 1, until=self.before[key].until)
                cache.set(key, undone, int(MEMORY.total_seconds()))
            if forgives:
                cache.delete(self.own)


def try_account(
    browser: Browser, username: str, *, knows_account: bool, is_own: bool = False, now: datetime
) -> Knock:
    """Raises CoolingOff. `knows_account` lifts the account's ceiling for this browser.

    Other children's typos do not hold up an account that has signed in here before (`is_own`), or
    that a teacher has just unlocked.
    """
    account = f"{_name(username)}:{cache.get(f'unlocks:{_name(username)}', 0)}"
    limits = {f"failures:{account}:{browser.device}": ACCOUNT_IN_BROWSER}
    if not knows_account:
        limits[f"failures:{account}"] = ACCOUNT
    if not is_own and not cache.get(f"unlocked:{_name(username)}"):
        limits |= _shared_limits(browser)
    knock = Knock(limits, now)
    cache.set(f"cooling:{_name(username)}", knock.cools_until, int(MEMORY.total_seconds()))
    return knock


def try_code(browser: Browser, *, now: datetime) -> Knock:
    """Raises CoolingOff."""
    return Knock(
        {f"failures:code:{browser.device}": CODES_IN_BROWSER} | _shared_limits(browser), now
    )


def unlock(username: str) -> None:
    """Starts the account's counts again in every browser, by giving them new keys."""
    key = f"unlocks:{_name(username)}"
    with _counting():
        cache.set(key, cache.get(key, 0) + 1, None)
    cache.set(f"unlocked:{_name(username)}", True, UNLOCKED_SECONDS)
    stop_cooling(username)


def stop_cooling(username: str) -> None:
    cache.delete(f"cooling:{_name(username)}")


def is_cooling_off(username: str, *, now: datetime) -> bool:
    """In the browser that tried this account last."""
    return bool(cache.get(f"cooling:{_name(username)}", now) > now)


@contextmanager
def _counting() -> Iterator[None]:
    """One reader and writer of counts at a time, among all processes that share the cache."""
    with _in_this_process:
        while not cache.add("counting", True, TURN_SECONDS):
            time.sleep(0.002)
        try:
            yield
        finally:
            cache.delete("counting")


def _shared_limits(browser: Browser) -> dict[str, Limit]:
    limits = {f"failures:browser:{browser.device}": BROWSER}
    if not browser.is_known:
        limits[f"failures:address:{browser.address}"] = ADDRESS
    return limits


def _read(keys: list[str], now: datetime) -> dict[str, _Count]:
    counts = dict.fromkeys(keys, _Count(0, now, LONG_AGO))
    for key, count in cache.get_many(keys).items():
        if now < count.since + MEMORY or now < count.until:
            counts[key] = count
    return counts


def _after_failure(count: _Count, limit: Limit, now: datetime) -> _Count:
    over = count.failures + 1 - limit.free
    if over < 0:
        return _Count(count.failures + 1, count.since, LONG_AGO)
    seconds = min(limit.longest_seconds, limit.seconds * 2 ** min(over, 10))
    return _Count(count.failures + 1, count.since, now + timedelta(seconds=seconds))


def _name(username: str) -> str:
    return hashlib.sha256(username.encode(errors="replace")).hexdigest()[:24]
