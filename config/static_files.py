"""Serves the static files compressed, ahead of Django, with no step for anyone to run."""

import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from servestatic import ServeStaticASGI
from servestatic.compress import Compressor

A_YEAR = 365 * 24 * 3600
# Django's admin pages are not used, and nor are these of django-htmx's.
UNUSED = ["admin", "ext", "htm*-4*"]


def with_static_files(pages: Any) -> Any:
    folder = settings.DATA_DIR / settings.STATIC_URL.strip("/")
    if not folder.exists():
        _collect(folder)
    return ServeStaticASGI(pages, folder, settings.STATIC_URL, max_age=A_YEAR)


def _collect(folder: Path) -> None:
    """The folder is named for its contents, and appears whole or not at all."""
    folder.parent.mkdir(exist_ok=True)
    compressor = Compressor(use_brotli=False, use_zstd=False, quiet=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "draft")
        for finder in finders.get_finders():
            for name, storage in finder.list(UNUSED):
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(storage.path(name), draft / name)
                if compressor.should_compress(name):
                    compressor.compress(draft / name)
        with suppress(OSError):  # Another server was quicker.
            draft.rename(folder)
