"""Puts a backup in the place of a stopped server's database.

The new database is made ready on the side, and one rename puts it in place. Until then the old one
is whole, so a kill at any moment leaves one or the other.
"""

import os
import shutil
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from war_cli.stores.backup import hand_to_owner, while_stopped
from war_server.admin import access
from war_server.room.snapshot import decode
from war_server.storage.errors import StorageError
from war_server.storage.interface import Ban
from war_server.storage.sqlite.file import FILE_NAME, PRIVATE
from war_server.storage.sqlite.migrations import APPLICATION_ID, FORMAT, migrate
from war_server.storage.sqlite.stamp import Stamp
from war_server.storage.sqlite.store import SAVED

_LOG, _INDEX, _STAMP = f"{FILE_NAME}-wal", f"{FILE_NAME}-shm", "war.stamp"


@dataclass
class Restored:
    rooms: int
    unreadable_rooms: int
    bans: list[Ban]
    bans_are_todays: bool = False
    bans_left_out: tuple[Ban, ...] = ()  # The backup's, which are not in force today.
    old_database: Path | None = None


def restore(backup: Path, folder: Path) -> Restored:
    """Raises `StorageError`, and then the server would find what it would have found before."""
    database = folder / FILE_NAME
    if not backup.is_file():
        hint = f"; name the file, such as {backup / FILE_NAME}" if backup.is_dir() else ""
        raise StorageError(f"There is no file {backup}{hint}.")
    if not os.access(backup, os.R_OK):
        raise StorageError(f"You may not read {backup}; run this with sudo.")
    if database.exists() and backup.samefile(database):
        raise StorageError(f"{backup} is the server's own database; name a backup.")
    if backup.name == FILE_NAME and backup.with_name(access.FILE_NAME).exists():
        with while_stopped(backup.parent):  # A copy of a database that is in use may be torn.
            pass
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with while_stopped(folder), _scratch(folder) as scratch:
        draft = _copy(backup, scratch / "new", folder)
        restored = _check_and_migrate(draft, backup)
        if database.exists():
            restored.old_database = _keep_aside(database, scratch / "old")
        if _has_foreign_log(database):
            (folder / _LOG).unlink(missing_ok=True)
        if database.exists() and (todays := _settle_and_read_bans(database)) is not None:
            in_force = {ban.network for ban in todays}
            restored.bans_left_out = tuple(b for b in restored.bans if b.network not in in_force)
            restored.bans, restored.bans_are_todays = todays, True
            _replace_bans(draft, todays)
        _sync(draft)
        for name in (_LOG, _INDEX, _STAMP):
            (folder / name).unlink(missing_ok=True)
        _sync(folder)  # The old log must be gone for good before the new file is there.
        draft.replace(database)
        _sync(folder)
    return restored


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    """It has one name, so that what a killed restore left is cleared by the next."""
    scratch = folder / "restoring"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(mode=0o700)
    try:
        hand_to_owner(scratch, folder)
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _copy(database: Path, into: Path, data_folder: Path) -> Path:
    """Byte for byte, with its log, since opening a database can write to it and beside it."""
    into.mkdir(mode=0o700)
    hand_to_owner(into, data_folder)
    log_name = f"{_LOG}.old" if _has_foreign_log(database) else _LOG
    sources = {FILE_NAME: database, log_name: database.with_name(f"{database.name}-wal")}
    for name, source in sources.items():
        if source.exists():
            (into / name).touch(PRIVATE, exist_ok=False)
            hand_to_owner(into / name, data_folder)
            _sync(shutil.copyfile(source, into / name))
    return into / FILE_NAME


def _has_foreign_log(database: Path) -> bool:
    return database.name == FILE_NAME and Stamp(database).is_another_files()


def _check_and_migrate(draft: Path, backup: Path) -> Restored:
    not_ours = StorageError(f"{backup} is not a War database; nothing has changed.")
    try:
        with closing(sqlite3.connect(draft, isolation_level=None)) as db:
            if _value(db, "PRAGMA application_id") != APPLICATION_ID:
                raise not_ours
            if _value(db, "PRAGMA user_version") > FORMAT:
                raise StorageError(f"{backup} is from a newer version of War; upgrade War first.")
            if _value(db, "PRAGMA integrity_check(1)") != "ok":
                raise sqlite3.DatabaseError
            db.execute("PRAGMA journal_mode = DELETE")  # So that it is one file.
            migrate(db)
            rooms = db.execute(f"SELECT {SAVED} FROM rooms")
            readable = [_is_readable(progress + snapshot) for progress, snapshot in rooms]
            return Restored(len(readable), readable.count(False), _bans(db))
    except sqlite3.DatabaseError as error:
        if not _is_damage(error):
            raise
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            raise not_ours from None
        raise StorageError(f"{backup} is damaged; nothing has changed, so try another.") from None


def _keep_aside(database: Path, scratch: Path) -> Path:
    folder, name = database.parent, time.strftime("replaced-%Y-%m-%d-%H%M%S", time.gmtime())
    places = (folder / (f"{name}-{n}" if n > 1 else name) for n in count(1))
    _sync(_copy(database, scratch, folder).parent)
    place = scratch.rename(next(place for place in places if not place.exists()))
    _sync(folder)
    return place / FILE_NAME


def _settle_and_read_bans(database: Path) -> list[Ban] | None:
    """Writes its log into it, so that the log can go. None if it is damaged or holds nothing."""
    try:
        with closing(sqlite3.connect(database, isolation_level=None, timeout=1)) as db:
            if _value(db, "PRAGMA wal_checkpoint(TRUNCATE)"):
                raise StorageError(f"Another program has {database} open; close it first.")
            tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
            if _value(db, "PRAGMA application_id") != APPLICATION_ID:
                return None
            bans = _bans(db) if "bans" in tables else []
            # A server that was only tried out on a new machine has lifted no bans.
            return bans if bans or _value(db, "SELECT count(*) FROM rooms") else None
    except sqlite3.DatabaseError as error:
        if not _is_damage(error):
            raise
        return None


def _bans(db: sqlite3.Connection) -> list[Ban]:
    query = "SELECT network, until_s, reason FROM bans WHERE until_s IS NULL OR until_s > ?"
    return [Ban(*row) for row in db.execute(query, (time.time(),))]


def _replace_bans(draft: Path, bans: list[Ban]) -> None:
    with closing(sqlite3.connect(draft)) as db, db:
        db.execute("DELETE FROM bans")
        rows = [(ban.network, ban.until_s, ban.reason) for ban in bans]
        db.executemany("INSERT INTO bans VALUES (?, ?, ?)", rows)


def _is_readable(snapshot: bytes) -> bool:
    try:
        decode(snapshot)
    except ValueError:
        return False
    return True


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    """As opposed to trouble with the disk. A table that is missing is a plain SQLITE_ERROR."""
    return type(error) is sqlite3.DatabaseError or error.sqlite_errorcode == sqlite3.SQLITE_ERROR


def _value(db: sqlite3.Connection, query: str) -> Any:
    return db.execute(query).fetchone()[0]


def _sync(path: Path) -> None:
    if sys.platform == "win32" and path.is_dir():  # It cannot be opened there.
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
