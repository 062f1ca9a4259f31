"""People's names: tidied, compared, sorted and shortened."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

# Persian and Indic names are spelt with these two invisible characters.
JOINERS = "\u200c\u200d"
# Letters and symbols that draw nothing, and so would make a nameless tile.
BLANKS = "\u115f\u1160\u2800\u3164\uffa0"


def tidy_name(typed: str) -> str:
    """The name with single spaces and no control characters, or "" if nothing would show."""
    kept = "".join(
        char
        for char in " ".join(typed.split())
        if char in JOINERS
        or (char not in BLANKS and unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
    )
    name = unicodedata.normalize("NFC", " ".join(kept.split()))
    return name if any(unicodedata.category(char)[0] in "LNPS" for char in name) else ""


def name_key(name: str) -> str:
    """Equal for names that differ only in case, Unicode form or the keyboard's apostrophe."""
    plain = name.translate(str.maketrans("’‘ʼ", "'''", JOINERS))
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", plain).casefold())


def alphabetical(name: str) -> str:
    """A sort key that puts Émile among the Es."""
    return unicodedata.normalize("NFKD", name).casefold()


def short_names(
    people: Sequence[tuple[str, str]], *, taken: Iterable[str] = (), longest: int = 150
) -> list[str]:
    """Each first name, with only as much of the last name as tells namesakes apart.

    `taken` are other names in view. People with the same whole name get a number.
    """
    in_view = set(map(name_key, taken))
    others = set(in_view)
    last_names = defaultdict(list)
    for index, (first, last) in enumerate(people):
        last_names[name_key(first)].append((index, name_key(last)))
    names: list[str] = []
    for index, (first, last) in enumerate(people):
        namesakes = [other for at, other in last_names[name_key(first)] if at != index]
        rivals = [other for other in namesakes if other != name_key(last)]
        letters = 1 if namesakes or name_key(first) in in_view else 0
        while letters and letters < len(last):
            start = name_key(last[:letters])
            if not any(rival.startswith(start) for rival in rivals) and not start.endswith(" "):
                break
            letters += 1
        name = _fitted(first, last[:letters], longest)
        number = 1
        while name_key(name) in others:
            number += 1
            name = _fitted(first, f"{last[:letters]} {number}".strip(), longest)
        others.add(name_key(name))
        names.append(name)
    return names


def _fitted(first: str, rest: str, longest: int) -> str:
    """A long first name gives way to what tells it apart."""
    rest = rest[-(longest // 2) :]
    return f"{first[: longest - len(rest) - 1]} {rest}" if rest else first[:longest]
