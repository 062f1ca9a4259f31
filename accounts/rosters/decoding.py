"""Turning bytes into text when nothing says how they were saved."""

import codecs
import re

from django.utils.translation import gettext as _

from accounts.rosters.headings import NAME_KINDS, read_heading
from accounts.rosters.limits import MAX_LINES

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
USUAL = ("cp1252", "mac_roman")
ALPHABETIC = (*USUAL, "cp850", "cp1250", "cp1254", "cp1251")
# Almost any bytes make letters in these, so only a known heading can show them to be right.
BY_HEADING_ONLY = ("cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp950", "cp949")
COMMON_LETTERS = "àáâãäåæçèéêëíîïñòóôõöøùúüßšžąćčďęěğıłńňőřśşťůűźżăţ"
SAMPLE_BYTES = 20_000
WORD = re.compile(r"[A-Za-z\x80-\U0010ffff]+")


def decode(data: bytes) -> tuple[str, str]:
    """The text, and a doubt where its encoding is a guess."""
    marked = next((encoding for mark, encoding in MARKS if data.startswith(mark)), None)
    if encoding := marked or _unmarked_utf16(data[:SAMPLE_BYTES]):
        return data.decode(encoding, "replace"), ""
    data = data.removeprefix(codecs.BOM_UTF8)
    if _is_utf8(data):
        return data.decode(), ""
    if encoding := _shown_by_a_heading(data[:2000]):
        return data.decode(encoding, "replace"), ""

    # Lines added in another program can be in another encoding than the rest.
    lines = data.splitlines(keepends=True)
    if len(lines) > MAX_LINES:
        lines = [data]
    sample = b"".join(line for line in lines if not _is_utf8(line))[:SAMPLE_BYTES]
    oddness = {name: _oddness(sample.decode(name, "replace")) for name in ALPHABETIC}
    best = min(ALPHABETIC, key=lambda name: oddness[name] + (name not in USUAL) / 2)
    text = "".join(line.decode("utf-8" if _is_utf8(line) else best, "replace") for line in lines)
    tied = len({sample.decode(name, "replace") for name in USUAL if oddness[name] == oddness[best]})
    if tied == 1 and oddness[best] <= 1 + sum(byte > 127 for byte in sample) / 4:
        return text, ""
    return text, _("Some letters had to be guessed: check the names, or save the file as UTF-8.")


def _is_utf8(data: bytes) -> bool:
    if data.isascii():
        return True
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def _unmarked_utf16(sample: bytes) -> str | None:
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    zeros, pairs = max(even, odd), len(sample) / 2
    if zeros <= pairs / 20 or min(even, odd) > zeros / 3:
        return None
    # A few zeros are either the spaces between names in another script, or padding in UTF-8.
    if zeros < pairs / 2 and _is_utf8(sample) and not re.search(rb"[\x01-\x08]", sample):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _shown_by_a_heading(start: bytes) -> str | None:
    found = {
        encoding: sum(
            len(cell)
            for cell in re.split(r'[,;\t|"\r\n]', start.decode(encoding, "replace"))
            if sum(char.isalpha() and not char.isascii() for char in cell) > len(cell) / 5
            and "\ufffd" not in cell
            and read_heading(cell).kind in NAME_KINDS
        )
        for encoding in ALPHABETIC + BY_HEADING_ONLY
    }
    best = max(found, key=found.__getitem__)
    return best if found[best] and not any(found[name] for name in USUAL) else None


def _oddness(text: str) -> int:
    """How unlike people's names the words beyond ASCII are."""
    total = 0
    for word in WORD.findall(text):
        foreign = [(place, char) for place, char in enumerate(word) if not char.isascii()]
        for place, char in foreign:
            before, after = word[:place][-1:], word[place + 1 : place + 2]
            if char in "\xa0“”•°º" and not (before and after):
                continue
            if char in "’\xa0" and before and after:
                continue
            if char in "‘’–—":
                total += 2 if before or after else 0
            elif not char.isalpha():
                total += 3
            elif "Ѐ" <= char <= "ӿ":
                total += 3 * (len(foreign) < len(word) or len(word) == 1)
            else:
                total += char.lower() not in COMMON_LETTERS and char != "İ"
                total += 2 * (len(foreign) == len(word) > 2)
            total += 3 * _breaks_case(word, place)
    return total


def _breaks_case(word: str, place: int) -> bool:
    before, after = word[:place], word[place + 1 :]
    if word[place].isupper():
        return before[-1:].islower() or (bool(before) and after != after.upper())
    if word[place].islower() and word[place] != "ß":
        return after[:1].isupper() or (len(before) > 1 and before.isupper())
    return False
