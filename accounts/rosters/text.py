"""Cleaning a cell, and comparing words however they were typed."""

import html
import re
import unicodedata

from accounts.rosters.limits import MAX_CELL_LENGTH

# Persian and Indic names are spelt with these two invisible characters.
JOINERS = "\u200c\u200d"
# A word processor's apostrophes and hyphens would make one child two on the next import.
PLAIN = str.maketrans("’‘´‐‑–", "'''---", "\u115f\u1160\u2800\u3164\uffa0")
MARKUP = re.compile(r"\x1b\[[\d;]*m|</?(?:a|b|i|u|p|br|em|strong|span|div|font)(?:\s[^<>]*)?/?>")
ENTITY = re.compile(r"&#?\w{2,8};")
# UTF-8 that was once opened as Windows-1252 and saved again.
GARBLED = re.compile("[ÂÃÄÅÐÑâ][^\x00-\x7f]")
WORD = re.compile(r"[^\W_]+")


def tidy(cell: str) -> str:
    """The cell with single spaces, and without markup or control characters."""
    if len(cell) <= MAX_CELL_LENGTH and cell.isascii() and cell.isalnum():
        return cell
    cell = MARKUP.sub(" ", cell.strip()[:MAX_CELL_LENGTH])
    cell = ENTITY.sub(lambda entity: html.unescape(entity[0]), cell).replace("_x000D_", " ")
    if not cell.isascii():
        cell = _ungarble(cell).translate(PLAIN)
    if not cell.isprintable():
        cell = "".join(
            char
            for char in cell
            if char.isspace()
            or char in JOINERS
            or unicodedata.category(char) not in ("Cc", "Cf", "Cs")
        )
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def _ungarble(cell: str) -> str:
    if not GARBLED.search(cell):
        return cell
    try:
        return b"".join(
            char.encode("latin-1" if char <= "\xff" else "cp1252") for char in cell
        ).decode()
    except UnicodeError:
        return cell


def words(text: str) -> list[str]:
    """The words and numbers, without case, accents or punctuation."""
    if not text.isascii():
        parts = unicodedata.normalize("NFKD", text.replace("ı", "i"))
        text = "".join(char for char in parts if unicodedata.category(char)[0] != "M")
    return WORD.findall(text.casefold())


def key(text: str) -> str:
    """Equal for "First name", "FIRST_NAME" and "firstName"."""
    return "".join(words(text))


def keys(phrases: str) -> frozenset[str]:
    return frozenset(key(phrase) for phrase in phrases.split(",")) - {""}


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def has_digits(text: str) -> bool:
    return any(map(str.isdecimal, text))
