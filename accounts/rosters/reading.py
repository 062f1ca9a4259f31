"""From bytes to a roster."""

from dataclasses import replace
from datetime import UTC, date, datetime

from django.utils.translation import gettext as _

from accounts.rosters import formats, limits
from accounts.rosters.choosing import check_pick, choose_columns
from accounts.rosters.decoding import decode
from accounts.rosters.delimited import read_text, unpack_one_column
from accounts.rosters.labels import LEAVER_SECTIONS, STAFF_SECTIONS
from accounts.rosters.layouts import Layout, find_layout
from accounts.rosters.merging import merge
from accounts.rosters.names import looks_like_a_name, reads_as_a_sentence
from accounts.rosters.results import Columns, NotAClassList, Roster
from accounts.rosters.students import Sorted, sort_rows
from accounts.rosters.tables import Table
from accounts.rosters.text import key
from accounts.rosters.workbooks import read_workbook


def read_roster(data: bytes, *, columns: Columns | None = None) -> Roster:
    """`columns` is the teacher's pick. It settles doubts about columns, and no others."""
    today = datetime.now(UTC).date()
    tables = [table for table in _tables(data) if table.rows]
    if not tables:
        raise formats.empty()
    table = tables[0] if len(tables) == 1 else _choose_sheet(tables, today)
    return _read_table(table, columns, today)


def _tables(data: bytes) -> list[Table]:
    if len(data) > limits.MAX_BYTES:
        raise NotAClassList(
            _("This file is larger than %(size)d MB, so keep only the names and school IDs.")
            % {"size": limits.MAX_BYTES // limits.MEGABYTE}
        )
    if data.startswith(formats.ZIP):
        return [unpack_one_column(table) for table in read_workbook(data)]
    formats.refuse_other_files(data)
    text, doubt = decode(data)
    formats.refuse_other_text(text)
    table = read_text(text)
    return [replace(table, doubt=doubt or table.doubt)]


def _choose_sheet(tables: list[Table], today: date) -> Table:
    """The teacher's pick plays no part, so that it applies to the sheet they were shown."""
    headed, unheaded = [], []
    for table in tables:
        if key(table.sheet) in STAFF_SECTIONS | LEAVER_SECTIONS:
            continue
        start = replace(table, rows=table.rows[: 2 * limits.HEADER_WITHIN_ROWS])
        try:
            entries = _read_table(start, None, today).entries
        except NotAClassList:
            continue
        if entries and find_layout(start.rows).header:
            headed.append(table)
        elif entries:
            unheaded.append((table, len(entries)))
    unheaded.sort(key=lambda pair: pair[1] < 3)
    lists = headed + [table for table, count in unheaded if count >= 3 or not headed]
    if len(lists) < 2:
        return (lists or tables)[0]
    doubt = _("Several sheets hold names and only “%(sheet)s” was read, so check that it is right.")
    return replace(lists[0], doubt=doubt % {"sheet": lists[0].sheet})


def _read_table(table: Table, pick: Columns | None, today: date) -> Roster:
    layout = find_layout(table.rows)
    if len(layout.body) > limits.MAX_ROWS:
        raise limits.too_many_rows()
    if not layout.body:
        raise NotAClassList(_("This list has headings but no students, so export it again."))
    if pick is None:
        columns, column_doubt = choose_columns(layout)
    else:
        check_pick(pick, layout)
        columns, column_doubt = pick, ""
    if _is_prose(layout) or not (columns.names or _worth_picking_from(layout)):
        raise NotAClassList(
            _("No list of names was found here, so choose another file or paste one name a line.")
        )

    rows = sort_rows(layout, columns, today) if columns.names else Sorted()
    entries, repeats, merge_doubt = merge(rows.students, layout, columns)
    nobody = "" if entries else _("No row was read as a student, so check the columns.")
    example = rows.students[0].row if rows.students else layout.body[0]
    every = range(len(layout.headings))
    doubts = (table.doubt, column_doubt or nobody, rows.doubt, merge_doubt)
    return Roster(
        entries=entries,
        skipped=sorted(rows.skipped + repeats, key=lambda skipped: skipped.line),
        headings=[layout.label(column) for column in every],
        examples=[example.cell(column)[: limits.MAX_NAME_LENGTH] for column in every],
        columns=columns,
        doubt=" ".join(doubt for doubt in doubts if doubt),
    )


def _is_prose(layout: Layout) -> bool:
    """Its commas can cut off a few words that would pass for a name."""
    cells = [cell for row in layout.body[: limits.HEADER_WITHIN_ROWS] for cell in row.cells if cell]
    ragged = len({len(row.cells) for row in layout.body}) > 1 or len(layout.body) == 1
    return not layout.header and ragged and sum(map(reads_as_a_sentence, cells)) > len(cells) * 0.4


def _worth_picking_from(layout: Layout) -> bool:
    rows = layout.body[: limits.HEADER_WITHIN_ROWS]
    return len(layout.headings) > 1 and any(
        sum(looks_like_a_name(row.cell(column)) for row in rows) > len(rows) / 2
        for column in range(len(layout.headings))
    )
