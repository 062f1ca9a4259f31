"""Room codes as children type them."""

import unicodedata

from rooms.rules.limits import CODE_DIGITS


def read_room_code(typed: str) -> str | None:
    """The code in ASCII digits, whatever script, spaces and dashes it was typed with."""
    digits = [
        char
        for char in typed
        if not (char.isspace() or char in "−ー" or unicodedata.category(char) in ("Pd", "Cf"))
    ]
    if len(digits) != CODE_DIGITS or not all(char.isdecimal() for char in digits):
        return None
    return "".join(str(int(char)) for char in digits)
