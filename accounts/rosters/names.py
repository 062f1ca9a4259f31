"""Finding a name in a cell, and splitting it into first and last."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, auto

from accounts.rosters.text import JOINERS, has_digits, has_letters, key, keys


class Order(Enum):
    FIRST_LAST = auto()
    LAST_FIRST = auto()


PARTICLES = keys("""
    van, von, vom, der, den, de, del, della, delle, degli, di, da, das, dos, du, des, la, le, las,
    los, ter, ten, zu, zur, bin, binti, bint, ibn, st, mac, mc, nic, ní, uí, el, al
""")
# With a capital these are more often a middle name or an initial.
LOWER_CASE_PARTICLES = keys("ben, do, te, af, av, ap, op, het, t, y, e")
SUFFIXES = keys("jr, jnr, sr, snr, ii, iii, iv, filho, neto, júnior")
LIST_MARK = re.compile(
    r"^(?:[-*+>•◦▪▫■□●○·‣⁃—☐☑✓✔➢►\uf0a7\uf0b7]+ ?|\[[ xX]?\] ?|o (?=[A-Z]\w+ )"
    r"|[(#]?\d{1,4} ?[.):、．-]+ ?(?=\D)|#?\d{1,3} |\(?[a-z]\) |[a-z]\. (?=[A-Z]))+"
)
EMAIL = re.compile(r"(?<!\S)[<(]?[^\s@]+@[^\s@]+")
REMARK = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")
EMOJI = re.compile("(?:[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff][\u200d\ufe0f]*)+")
PLACEHOLDERS = frozenset(("n/a", "#n/a", "#ref!", "#value!", "#name?", "NULL", "NaN", "(blank)"))
PUNCTUATION = " ,.'-\"`ʻ·・()/" + JOINERS


def bare_name(cell: str) -> str:
    """The cell without its bullet or number, email address, emoji and bracketed remarks."""
    if cell in PLACEHOLDERS or cell.lower() in PLACEHOLDERS:
        return ""
    name = REMARK.sub("", EMAIL.sub("", LIST_MARK.sub("", cell)))
    name = EMOJI.sub("", name).strip(" ,;*_`-")
    if len(name) > 2 and name[0] == name[-1] and name[0] in "'\"":
        name = name[1:-1]
    return " ".join(name.split())


def without_figures(name: str) -> str:
    """Leaves "Sam Kettle" of "1001 Sam Kettle" or "Sam Kettle - 5B", but "Sam 2" as it is."""
    kept = [part for part in name.split() if has_letters(part) and not has_digits(part)]
    return " ".join(kept).strip(",:") if has_digits(name) and len(kept) > 1 else name


def looks_like_a_name(cell: str) -> bool:
    name = bare_name(cell)
    return (
        has_letters(name)
        and len(name) <= 80
        and name.count(",") <= 2
        and not reads_as_a_sentence(name)
        and all(char in PUNCTUATION or unicodedata.category(char)[0] in "LM" for char in name)
    )


def reads_as_a_sentence(text: str) -> bool:
    parts = [part for part in text.split() if not _is_particle(part)]
    small = sum(part.islower() for part in parts)
    if len(parts) > 7 or "。" in text:
        return True
    if small == len(parts):
        return small > 4
    return small > 2 or (small > 0 and len(parts) > 2 and text.endswith((".", "!", "?")))


def order_shown_by(names: Sequence[str]) -> Order | None:
    """In a list where most are written "KETTLE Sam", "LI Wei" is read the same way."""
    leading = sum(
        " " in name and name.split()[0].isupper() and not name.isupper() and name[1].isalpha()
        for name in names
    )
    return Order.LAST_FIRST if leading > max(1, len(names) / 2) else None


def split_name(name: str, order: Order | None) -> tuple[str, str]:
    """The first and last names. A single name is a first name."""
    pieces = [piece.strip() for piece in re.split("[,，،]", name) if piece.strip()]
    suffixes = [piece for piece in pieces[1:] if key(piece) in SUFFIXES - {"junior", "neto"}]
    pieces = pieces[:1] + [piece for piece in pieces[1:] if piece not in suffixes]
    if not pieces:
        return "", ""
    if len(pieces) == 1:
        first, last = _split_words(pieces[0].split(), order)
    elif order is Order.FIRST_LAST:
        first, last = pieces[:1], pieces[1:]
    else:
        first, last = pieces[1:], pieces[:1]
    return " ".join(first), " ".join(last + suffixes)


def _split_words(parts: list[str], order: Order | None) -> tuple[list[str], list[str]]:
    if len(parts) == 1:
        return parts, []
    if last_first := _capitals_first(parts, order):
        return parts[last_first:], parts[:last_first]
    if order is Order.LAST_FIRST or (order is None and _starts_with_the_last_name(parts)):
        cut = 1
        while cut < len(parts) - 1 and _is_particle(parts[cut - 1]):
            cut += 1
        return parts[cut:], parts[:cut]

    cut = len(parts) - 1
    if cut > 1 and key(parts[cut]) in SUFFIXES:
        cut -= 1
    while cut > 1 and _in_capitals(parts[cut - 1]) and not parts[0].isupper():
        cut -= 1
    cut = next((place for place in range(1, cut) if _is_particle(parts[place])), cut)
    if cut > 1 and parts[cut] in ("y", "e"):
        cut -= 1
    return parts[:cut], parts[cut:]


def _capitals_first(parts: list[str], order: Order | None) -> int:
    """How many words a leading last name in capitals has."""
    count = next((place for place, part in enumerate(parts) if not part.isupper()), 0)
    if order is Order.FIRST_LAST or not any(map(_in_capitals, parts[:count])):
        return 0
    return count


def _in_capitals(part: str) -> bool:
    # Shorter ones are initials, as in "AJ Kettle".
    return part.isupper() and len(key(part)) > 2 and "." not in part


def _starts_with_the_last_name(parts: list[str]) -> bool:
    if unicodedata.name(parts[0][0], "").startswith(("CJK", "HANGUL", "HIRAGANA")):
        return True
    return len(parts) > 2 and parts[0].islower() and _is_particle(parts[0]) and parts[-1].istitle()


def _is_particle(part: str) -> bool:
    word = key(part)
    return word in PARTICLES or (part.islower() and word in LOWER_CASE_PARTICLES)
