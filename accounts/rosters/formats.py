"""Naming the files that people bring by mistake."""

import re
from collections.abc import Collection

from django.utils.translation import gettext as _

from accounts.rosters.results import NotAClassList

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
OTHER_ARCHIVES = (b"\x1f\x8b", b"Rar!\x1a", b"7z\xbc\xaf", b"\xfd7zXZ")
PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP|.{4}ftyp(hei|mif|avi)",
    re.DOTALL,
)
JSON = re.compile(r'\{\s*["}]|\[\s*["{\[\]]|\[\s*\d+\s*,')
PAGE = re.compile(r"<(!doctype|!--|\?xml|(html|head|body|meta|table|div|svg|ul|ol)\b)", re.I)
CONTROLS = re.compile(r"[\x01-\x08\x0e-\x19]")


def refuse_other_files(data: bytes) -> None:
    if data[:1024].lstrip().startswith(b"%PDF-"):
        raise NotAClassList(_("This is a PDF, so copy the names out of it and paste them instead."))
    if PICTURE.match(data):
        raise NotAClassList(_("This is a picture, so type or paste the names instead."))
    if data.startswith(OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise NotAClassList(_("This file has a password, so save a copy without one."))
    if data.startswith(OLD_OFFICE):
        raise NotAClassList(
            _("This is an old Office file (.xls or .doc), so save the list as XLSX or CSV.")
        )
    if data.startswith(OTHER_ARCHIVES):
        raise _archive()


def refuse_other_archives(parts: Collection[str]) -> None:
    if "xl/workbook.bin" in parts:
        raise NotAClassList(_("This is a binary workbook (.xlsb), so save it as XLSX or CSV."))
    if any(part.startswith("xl/") for part in parts):
        return
    if any(part.startswith("word/") for part in parts):
        raise _document()
    if any(part.startswith("ppt/") for part in parts):
        raise NotAClassList(_("This is a slide show, so copy the names and paste them instead."))
    if "content.xml" in parts:
        raise NotAClassList(
            _("This is an OpenDocument file (.ods or .odt), so save the list as XLSX or CSV.")
        )
    if any(part.endswith((".iwa", "Index.zip")) for part in parts):
        raise NotAClassList(
            _("This is a Numbers or Pages file, so export the list as Excel or CSV.")
        )
    raise _archive()


def refuse_other_text(text: str) -> None:
    start = text.lstrip()[:4096]
    if not start:
        raise empty()
    if len(CONTROLS.findall(start)) > len(start) / 30:
        raise NotAClassList(_("This file is not text or a workbook, so save it as XLSX or CSV."))
    if start.startswith("{\\rtf"):
        raise _document()
    if JSON.match(start):
        raise NotAClassList(_("This is JSON data, so export the list as XLSX or CSV instead."))
    if PAGE.match(start):
        raise NotAClassList(
            _("This is a web page or XML, so open it and copy the names, or save it as CSV.")
        )


def empty() -> NotAClassList:
    return NotAClassList(_("This list is empty, so choose another file or paste the names."))


def _document() -> NotAClassList:
    return NotAClassList(_("This is a Word document, so copy the names and paste them instead."))


def _archive() -> NotAClassList:
    return NotAClassList(_("This is a compressed folder, so unpack it and choose the list inside."))
