"""Reads a running server's SQLite database from another process, and never writes to it."""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import filelock

from war_server.room.past.entries import Entry
from war_server.storage.errors import StorageError
from war_server.storage.sqlite.file import FILE_NAME, explain, lock_of
from war_server.storage.sqlite.store import SAVED


def snapshots(
    folder: Path, code: str | None = None, resting: bool | None = None
) -> Iterator[bytes]:
    """Of one room, or of all. Raises `StorageError`."""
    with _reading(folder, f"Cannot read the rooms in {folder}") as db:
        (stored_format,) = db.execute("PRAGMA user_version").fetchone()
        saved = SAVED if stored_format > 1 else "x'', CAST(snapshot AS BLOB)"  # Not yet migrated.
        query = f"SELECT {saved} FROM rooms WHERE "
        query += "? IS NULL" if code is None else "code = ?"  # One condition for both has no index.
        query += "" if resting is None else " AND resting" if resting else " AND NOT resting"
        for progress, snapshot in db.execute(query, (code,)):
            yield progress + snapshot


def past_entries(folder: Path, code: str) -> list[Entry]:
    """The oldest first. Raises `StorageError`."""
    with _reading(folder, f"Cannot read the rooms in {folder}") as db:
        query = "SELECT number, CAST(game AS BLOB) FROM past WHERE code = ? ORDER BY number"
        return [Entry(*row) for row in db.execute(query, (code,))]


def back_up(folder: Path, copy: Path) -> None:
    """The copy is of one moment, and appears whole or not at all. Raises `StorageError`."""
    if copy.is_dir():
        raise StorageError(f"{copy} is a folder; name a file, such as {copy / FILE_NAME}.")
    if copy.exists():
        raise StorageError(f"{copy} is already there; choose another name, or remove it first.")
    with _reading(folder, f"Cannot write the backup {copy}") as db:
        copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(dir=copy.parent) as scratch:
            (draft := Path(scratch) / FILE_NAME).touch(0o600)  # It holds the piles.
            db.execute("VACUUM INTO ?", (str(draft),))
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(copy)


@contextmanager
def while_stopped(folder: Path) -> Iterator[None]:
    """Keeps any server out of the folder. Raises `StorageError`."""
    try:
        with (lock := lock_of(folder)):
            hand_to_owner(Path(lock.lock_file), folder)
            yield
    except filelock.Timeout:
        raise StorageError(f"Stop the server that is using {folder} first.") from None
    except (OSError, sqlite3.Error) as error:
        raise explain(error, folder / FILE_NAME) from error


def hand_to_owner(path: Path, folder: Path) -> None:
    """Under sudo, a file would be root's, and the folder's own server could not open it."""
    if sys.platform != "win32" and os.geteuid() == 0:
        owner = folder.stat()
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


@contextmanager
def _reading(folder: Path, problem: str) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{(folder / FILE_NAME).as_uri()}?mode=ro", uri=True)) as db:
            yield db
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StorageError(f"{problem}: {cause}.") from error
