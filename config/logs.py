"""Logs that say what went wrong and where in the code, and never to whom.

An exception's message may quote a name or a whole row, and a path may be a sign-in token. So both
are left out wherever they come from, rather than searched for what is private.
"""

import logging
import re
import sys
import traceback
from collections.abc import Iterator

from rooms.live import outages

OUR_PACKAGES = ("accounts", "config", "rooms", "vault")
LEFT_OUT = "…"


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        lines = [f"{self.formatTime(record)} {record.levelname} {record.name}: {_message(record)}"]
        # A refused request is no fault in the code, so its traceback would be noise.
        if record.exc_info and not record.name.startswith("django.security"):
            lines += _trace(record.exc_info[1], set())
        return "\n".join(lines)


class OutagesOnce(logging.Filter):
    """Every timer fails on every turn while the database is away, and one line says it all."""

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        return error is None or not outages.explain(error)


def print_routine_lines() -> None:
    """For a server. Other commands keep standard output for their results."""
    handler = logging.StreamHandler(sys.stdout)
    handler.setFormatter(DiscreetFormatter())
    handler.addFilter(lambda record: record.levelno < logging.WARNING)
    for package in OUR_PACKAGES:
        logging.getLogger(package).addHandler(handler)
        logging.getLogger(package).setLevel(logging.INFO)


def _message(record: logging.LogRecord) -> str:
    if record.name.partition(".")[0] in OUR_PACKAGES:
        return record.getMessage()
    request = getattr(record, "request", None)
    if record.name == "django.request" and request is not None:
        route = f"/{request.resolver_match.route}" if request.resolver_match else LEFT_OUT
        return f"{getattr(record, 'status_code', '')} for {request.method} {route}"
    # Of a library's message, its own words: not what it fills in, nor any further line of detail.
    first, *rest = str(record.msg).splitlines() or [""]
    if record.args:
        first = re.sub(r"%(\(\w+\))?[-\d.]*[a-z]", LEFT_OUT, first)
    first = re.sub(r"(?<![\w/])/[^\s'\"]+", f"/{LEFT_OUT}", first)
    return "\n".join([first, *(line for line in rest if line.startswith('  File "'))])


def _trace(error: BaseException | None, seen: set[int]) -> Iterator[str]:
    if error is None or id(error) in seen:
        return
    seen.add(id(error))
    yield from _trace(error.__cause__ or error.__context__, seen)
    yield "Traceback (most recent call last):"
    yield "".join(traceback.format_tb(error.__traceback__)).rstrip("\n")
    yield f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
