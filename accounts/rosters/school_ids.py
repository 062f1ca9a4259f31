"""School IDs, and undoing what spreadsheets do to them."""

import re
import unicodedata
from collections.abc import Iterable

from accounts.rosters.limits import MAX_NAME_LENGTH
from accounts.rosters.text import key, keys

PLACEHOLDERS = keys("""
    n/a, none, null, nan, tbc, tba, tbd, new, unknown, pending, missing, x, xxx, ref, value, name
""")
KEPT_AS_TEXT = re.compile(r"""="(.*)"|'(.*)""")
WITH_DECIMALS = re.compile(r"(\d+)[.,]00?")
WITH_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+")
WITH_EXPONENT = re.compile(r"(\d)[.,](\d+)[eE]\+?(\d{1,2})|(\d)()[eE]\+(\d{1,2})")
# Excel writes a number in full up to this many digits, and rounds a longer one.
DIGITS_SHOWN = 11


def read_id(cell: str) -> str | None:
    """The ID, "" if the cell holds none, or None if it is past repair."""
    text = unicodedata.normalize("NFKC", cell)
    if quoted := KEPT_AS_TEXT.fullmatch(text):
        text = (quoted[1] or quoted[2] or "").strip()
    if decimal := WITH_DECIMALS.fullmatch(text):
        text = decimal[1]
    elif WITH_THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    elif scientific := WITH_EXPONENT.fullmatch(text):
        unit, fraction, exponent = (group for group in scientific.groups() if group is not None)
        digits, length = unit + fraction, int(exponent) + 1
        if len(digits.rstrip("0")) > length or len(digits) < length > DIGITS_SHOWN:
            return None
        text = digits.ljust(length, "0")[:length]
    if not key(text).strip("0") or key(text) in PLACEHOLDERS:
        return ""
    return text if len(text) <= MAX_NAME_LENGTH else None


def are_row_numbers(cells: Iterable[str]) -> bool:
    """Whether they count up from 1, in any order and with a few gaps."""
    ids = {(read_id(cell) or "").rstrip(".)") for cell in cells}
    numbers = [int(text) for text in ids if re.fullmatch(r"[1-9]\d{0,3}|0[1-9]", text)]
    if not numbers or len(numbers) < len(ids) * 0.6:
        return False
    # The greatest may be a total.
    return min(numbers) == 1 and sorted(numbers)[-2:][0] <= len(numbers) * 1.5
