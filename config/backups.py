"""A backup is one SQLite file: the whole database, and one more table for the secret key."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

KEY_TABLE = "backup_secret_key"


class NotABackup(Exception):
    pass


def folder() -> Path:
    path: Path = settings.DATA_DIR / "backups"
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def live_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def has_data() -> bool:
    """Django's own commands may have left an empty database. A damaged one counts as data."""
    if not live_file().exists():
        return False
    try:
        with closing(sqlite3.connect(live_file())) as live:
            return live.execute("SELECT 1 FROM sqlite_master").fetchone() is not None
    except sqlite3.DatabaseError:
        return True


def write(target: Path) -> None:
    """Reads one moment of the database, and holds up no writer. The file appears only whole."""
    with _draft_beside(target) as draft:
        with closing(sqlite3.connect(live_file())) as live:
            live.execute("VACUUM INTO ?", [str(draft)])
        with closing(sqlite3.connect(draft)) as copy, copy:
            copy.execute(f"DROP TABLE IF EXISTS {KEY_TABLE}")
            copy.execute(f"CREATE TABLE {KEY_TABLE} AS SELECT ? AS value", [settings.SECRET_KEY])
        _settle(draft, target)


class Unpacked:
    """A checked copy of a backup, ready to become the database. Raises NotABackup."""

    def __init__(self, draft: Path) -> None:
        self.draft = draft
        try:
            with closing(sqlite3.connect(draft)) as copy, copy:
                if copy.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                    raise NotABackup
                ((self.secret_key,),) = copy.execute(f"SELECT value FROM {KEY_TABLE}").fetchall()
                self.migrations = copy.execute("SELECT app, name FROM django_migrations").fetchall()
                copy.execute("PRAGMA secure_delete=ON")
                copy.execute(f"DROP TABLE {KEY_TABLE}")
        except (sqlite3.DatabaseError, ValueError) as error:
            raise NotABackup from error

    def install(self) -> Path | None:
        """Returns the folder to which the present data was moved, if there was any."""
        key_file, aside = settings.DATA_DIR / "secret-key", None
        if has_data():
            prefix = f"before-restore-{timezone.localtime():%Y-%m-%d-%H%M}-"
            aside = Path(tempfile.mkdtemp(prefix=prefix, dir=folder()))
            if key_file.exists():
                shutil.copy2(key_file, aside)
        # A write-ahead log left behind would be played into the restored database.
        for path in settings.DATA_DIR.glob(f"{live_file().name}*"):
            if aside:
                path.rename(aside / path.name)
            else:
                path.unlink()
        with _draft_beside(key_file) as draft:
            draft.write_text(self.secret_key)
            _settle(draft, key_file)
        _settle(self.draft, live_file())
        return aside


@contextmanager
def unpack(source: Path) -> Iterator[Unpacked]:
    with _draft_beside(live_file()) as draft:
        shutil.copyfile(source, draft)
        yield Unpacked(draft)


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    """An empty file that only its owner can read."""
    handle, name = tempfile.mkstemp(prefix=".unfinished-", dir=target.parent)
    os.close(handle)
    try:
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


def _settle(draft: Path, target: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(target)
