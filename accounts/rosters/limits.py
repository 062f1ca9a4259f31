"""How much is read before a file is refused."""

from django.utils.translation import gettext as _

from accounts.rosters.results import NotAClassList

MEGABYTE = 1024 * 1024
MAX_BYTES = 5 * MEGABYTE
MAX_ROWS = 5000
MAX_COLUMNS = 1000
# Empty rows count here, because a spreadsheet saves every row that was ever formatted.
MAX_LINES = 100_000
MAX_NAME_LENGTH = 150
MAX_CELL_LENGTH = 400
HEADER_WITHIN_ROWS = 50

MAX_UNPACKED_BYTES = 25 * MEGABYTE
MAX_PARTS = 1000
MAX_SHEETS = 100
MAX_WORKBOOK_CELLS = 500_000
# Parsing time follows the number of tags, and a tag of styling costs far more than a cell's.
MAX_CELL_TAGS = 1_500_000
MAX_OTHER_TAGS = 100_000


def too_many_rows() -> NotAClassList:
    return NotAClassList(
        _("This list has more than %(rows)s rows, so split it and import one part at a time.")
        % {"rows": f"{MAX_ROWS:,}"}
    )


def too_many_columns() -> NotAClassList:
    return NotAClassList(
        _("This list has more than %(columns)s columns, so keep only the names and school IDs.")
        % {"columns": f"{MAX_COLUMNS:,}"}
    )
