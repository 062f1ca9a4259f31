"""Reads a class list from the bytes of a file or of pasted text. Nothing here saves anything."""

from accounts.rosters.limits import MAX_BYTES, MAX_ROWS
from accounts.rosters.reading import read_roster
from accounts.rosters.results import Columns, Entry, NotAClassList, Roster, Skipped

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "Columns",
    "Entry",
    "NotAClassList",
    "Roster",
    "Skipped",
    "read_roster",
]
