"""Text as a table: CSV, TSV, or names typed one to a line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from django.utils.translation import gettext as _

from accounts.rosters import limits
from accounts.rosters.headings import header_strength
from accounts.rosters.names import SUFFIXES, bare_name, looks_like_a_name
from accounts.rosters.results import NotAClassList
from accounts.rosters.tables import Row, Table, collect_rows, width
from accounts.rosters.text import key, tidy

SEPARATORS = "\t;,|"
# Control characters stand in for "no separator" and for a run of spaces.
NONE, SPACES = "\x1e", "\x1f"
DECLARED = re.compile(r'\s*"?sep=([\t;,|:^~])"?[\t;, ]*\n', re.IGNORECASE)
LINE_END = re.compile(r"\r\r\n|\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
FENCE = re.compile(r"^```\w*$", re.MULTILINE)
SAMPLE_CHARACTERS = 30_000


def read_text(text: str) -> Table:
    text = FENCE.sub("", LINE_END.sub("\n", text))
    for unseen in ("\0", "\ufeff", NONE, SPACES):
        text = text.replace(unseen, "")
    text = text.rstrip(SEPARATORS + " \n\x1a")
    if declared := DECLARED.match(text):
        return _parse(text[declared.end() :], declared[1])
    sample = text.lstrip(SEPARATORS + " \n")[:SAMPLE_CHARACTERS]
    separator = _shown_by_the_header(sample) or _shown_by_the_rows(sample)
    return _names_on_one_line(unpack_one_column(_parse(text, separator)))


def unpack_one_column(table: Table) -> Table:
    """Splits a CSV that a spreadsheet opened with the wrong separator and saved again."""
    if width(table.rows) != 1:
        return table
    cells = {row.line: row.cells[0] for row in table.rows}
    text = "\n".join(cells.get(line, "") for line in range(1, max(cells) + 1))
    separator = _shown_by_the_header(text.lstrip()[:SAMPLE_CHARACTERS])
    if separator is None or separator == NONE:
        return table
    unpacked = _parse(text, separator)
    return Table(unpacked.rows, table.sheet, table.doubt or unpacked.doubt)


def _records(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    if separator == SPACES:
        text = re.sub(r"[ \t]{2,}|\t", SPACES, text)
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _parse(text: str, separator: str) -> Table:
    text = re.sub(rf'" +(?=[\n{re.escape(separator)}]|\Z)', '"', text)
    try:
        return Table(collect_rows(_records(text, separator, strict=True)))
    except csv.Error:
        pass
    # One stray quotation mark would swallow every later row, so each line now stands alone.
    lines = (
        line.replace('"', "") if line.count('"') % 2 else line
        for line in io.StringIO(text, newline="\n")
    )
    try:
        rows = collect_rows(next(_records(line, separator, strict=False), []) for line in lines)
    except csv.Error:
        raise NotAClassList(
            _("This text has a line far too long for a class list, so put one name on each line.")
        ) from None
    return Table(rows, doubt=_("Some quotation marks do not pair up, so check the names."))


def _first_records(sample: str, separator: str) -> list[list[str]]:
    records = (record for record in _records(sample, separator, strict=False) if any(record))
    return [
        [tidy(cell) for cell in record[: limits.MAX_COLUMNS]]
        for record in islice(records, limits.HEADER_WITHIN_ROWS)
    ]


def _shown_by_the_header(sample: str) -> str | None:
    best, strongest = None, 0
    for separator in NONE + SEPARATORS + SPACES:
        records = _first_records(sample, separator)
        for place, record in enumerate(records):
            below = records[place + 1 :]
            if separator != NONE and len(record) == 1:
                continue
            # "Last name, First name" can head one column as well as two.
            if below and len(record) > 1 and sum(len(row) > 1 for row in below) < len(below) / 3:
                continue
            if strength := header_strength(record):
                strength = 2 * strength + (separator != NONE)
            if strength > strongest:
                best, strongest = separator, strength
    # A lone "Students" may be only the title of a table that has no header.
    if best == NONE and _shown_by_the_rows(sample) not in (NONE, ","):
        return None
    return best


def _shown_by_the_rows(sample: str) -> str:
    for separator in "\t;|,":
        records = _first_records(sample, separator)
        sizes = Counter(len(record) for record in records)
        if sizes[1] > len(records) / 2 or not records:
            continue
        if separator == "," and _commas_are_inside_names(sample, records):
            continue
        return separator
    return NONE


def _commas_are_inside_names(sample: str, records: list[list[str]]) -> bool:
    if len(records) == 1 and all(" " in cell for cell in records[0]):
        return any(cell[0].islower() for cell in records[0])
    names = sum(
        len([cell for cell in record if cell and key(cell) not in SUFFIXES]) <= 2
        and all(looks_like_a_name(cell) for cell in record if cell)
        for record in records
    )
    spaced = len(re.findall(r",\s", sample + "\n")) > sample.count(",") / 2
    return spaced and names > len(records) / 2


def _names_on_one_line(table: Table) -> Table:
    if len(table.rows) != 1:
        return table
    (row,) = table.rows
    names = [cell for cell in row.cells if cell]
    if header_strength(names) or not all(map(looks_like_a_name, names)):
        return table
    whole = all(" " in bare_name(name) for name in names)
    if len(names) < (2 if whole else 3):
        return table
    doubt = _("All the names are on one line, so check that each is one student.")
    # "García López, José Luis" is one child.
    sure = whole and (len(names) > 2 or "," in names[0])
    return Table([Row(row.line, (name,)) for name in names], doubt="" if sure else doubt)
