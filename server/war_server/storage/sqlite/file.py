"""The data folder: its lock, and a database that is known to be ours, whole, and still there.

It is in WAL mode, and every commit waits for the disk. One thread at a time may use it.
"""

import sqlite3
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import filelock

from war_server.logs import log
from war_server.storage.errors import FolderBusy, StorageError
from war_server.storage.interface import Failed, Request
from war_server.storage.sqlite.migrations import APPLICATION_ID, FORMAT, migrate
from war_server.storage.sqlite.stamp import Stamp
from war_server.storage.sqlite.store import SqliteStore

FILE_NAME = "war.sqlite3"
PRIVATE = 0o600  # Snapshots hold the piles and the rooms' codes.
_CHECKED_UP_TO_BYTES = 16 * 2**20  # Checking a larger file would hold up the start.
_LOOK_EVERY_S = 1
_LEAST_LOG_PAGES, _MOST_LOG_PAGES = 1000, 8000
_SYNC_FAILED = (sqlite3.SQLITE_IOERR_FSYNC, sqlite3.SQLITE_IOERR_DIR_FSYNC)


def lock_of(folder: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(folder / "war.lock", mode=PRIVATE, blocking=False, thread_local=False)


def explain(error: OSError | sqlite3.Error, path: Path) -> StorageError:
    if isinstance(error, filelock.Timeout):
        return FolderBusy(
            f"Another War server is using {path.parent}; stop it, or give this one another folder"
            " with --data."
        )
    if type(error) is sqlite3.DatabaseError:
        return StorageError(
            f"{path} is damaged or is not a War database; it has been left as it is, so move it"
            " away or use another folder with --data."
        )
    cause = error.strerror if isinstance(error, OSError) else error
    return StorageError(
        f"Games cannot be saved in {path.parent} ({cause}); check that the disk has room and that"
        " the folder can be written."
    )


class SqliteFile:
    def __init__(self, folder: Path) -> None:
        """Raises `StorageError`, and then has changed no data."""
        self.path, self._lock = folder / FILE_NAME, lock_of(folder)
        self._others = [folder / f"{FILE_NAME}-wal", folder / f"{FILE_NAME}-shm"]
        self._stamp, self._looked_at_s = Stamp(self.path), 0.0
        with ExitStack() as undo:
            try:
                self._take_folder()
                undo.callback(self._lock.release)
                if self._stamp.is_another_files():
                    self._set_log_aside()
                db = undo.enter_context(closing(_connect(self.path)))
                self._check(db)
                self._prepare(db)
                self.store = SqliteStore(db, self._on_error)
            except (OSError, sqlite3.Error) as error:
                raise explain(error, self.path) from error
            undo.pop_all()

    def carry_out(self, batch: list[Request]) -> list[object]:
        """Raises `StorageError` if the server has to stop."""
        self._follow_stamp()
        # SQLite goes on writing to a file that was deleted, and says nothing.
        if time.monotonic() - self._looked_at_s >= _LOOK_EVERY_S:
            self._keep_in_place()
        answers = self.store.carry_out(batch)
        self._follow_stamp()  # The commit may have ended in a checkpoint.
        return answers

    def close(self) -> None:
        with suppress(StorageError):
            self._keep_in_place()
        self._stamp.close_with(self.store.db)
        self._lock.release()

    def _on_error(self, error: OSError | sqlite3.Error) -> Failed:
        if getattr(error, "sqlite_errorcode", None) in _SYNC_FAILED:
            raise StorageError(
                f"The disk failed to keep what was written to {self.path}, so the server stops."
                " Every round that players saw is saved; check the disk, and start it again."
            )
        log.error("%s", sentence := str(explain(error, self.path)))
        return Failed(sentence)

    def _follow_stamp(self) -> None:
        if (steps := self._stamp.steps()) > 1:
            raise self._replaced()
        if steps:
            try:
                self._stamp.move_on(self.store.db)
                self._written_at_ns = self.path.stat().st_mtime_ns
                # A checkpoint writes each changed page once, however often the log has it.
                (pages,) = self.store.db.execute("PRAGMA page_count").fetchone()
                log_pages = max(_LEAST_LOG_PAGES, min(8 * pages, _MOST_LOG_PAGES))
                self.store.db.execute(f"PRAGMA wal_autocheckpoint = {log_pages}")
            except (OSError, sqlite3.Error) as error:
                self._on_error(error)

    def _replaced(self) -> StorageError:
        return StorageError(
            f"{self.path} was replaced while in use, so the server stops; start it again to serve"
            " that file. `war admin restore` is the safe way to put a backup in place."
        )

    def _keep_in_place(self) -> None:
        """If a file has gone, copy what the open connection still has into new ones."""
        self._looked_at_s, identities = time.monotonic(), self._identify()
        if identities == self._identities:
            # A copy that is put back before any checkpoint is the same file, and the log its own.
            before_ns, self._written_at_ns = self._written_at_ns, self.path.stat().st_mtime_ns
            if self._written_at_ns != before_ns and not self._stamp.steps():
                log.warning("%s was written to, but is as it was, so no game goes back", self.path)
            return
        if identities[0] not in (None, self._identities[0]) or self._stamp.steps() > 1:
            raise self._replaced()
        draft = self.path.with_suffix(".draft")
        try:
            self._lock.release()
            self._take_folder()
            draft.unlink(missing_ok=True)
            with closing(_connect(draft)) as copy:
                self.store.db.backup(copy)
            self._stamp.close_with(self.store.db)
            for path in self._others:
                path.unlink(missing_ok=True)
            self.store.db = _connect(draft.replace(self.path))
            self._prepare(self.store.db)
        except (OSError, sqlite3.Error) as error:
            raise explain(error, self.path) from error
        log.warning("%s was removed while in use; every room is saved afresh", self.path)

    def _set_log_aside(self) -> None:
        """Played over another database, it would wreck it."""
        wal, index = self._others
        if wal.exists():
            index.unlink(missing_ok=True)
            aside = wal.replace(wal.with_name(f"{wal.name}.old"))
            log.warning("%s was replaced by hand; the old one's log is now %s", self.path, aside)

    def _take_folder(self) -> None:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock.acquire()

    def _check(self, db: sqlite3.Connection) -> None:
        """Look before writing anything, so that a file that is not ours stays as it is."""
        (application,) = db.execute("PRAGMA application_id").fetchone()
        if application != APPLICATION_ID and db.execute("SELECT 1 FROM sqlite_master").fetchall():
            raise sqlite3.DatabaseError("not ours")
        if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
            raise StorageError(
                f"{self.path} was written by a newer version of War; upgrade War, or use another"
                " folder with --data."
            )
        if self.path.stat().st_size <= _CHECKED_UP_TO_BYTES:
            (health,) = db.execute("PRAGMA quick_check(1)").fetchone()
            if health != "ok":
                raise sqlite3.DatabaseError(health)

    def _prepare(self, db: sqlite3.Connection) -> None:
        for path in (self.path, *self._others, self._stamp.copy, Path(self._lock.lock_file)):
            with suppress(FileNotFoundError, PermissionError):  # Or another user has shared it.
                path.chmod(PRIVATE)
        db.executescript("""
            PRAGMA page_size = 2048; -- Of a new file. A round writes one page to the log.
            PRAGMA cache_size = -16000; -- KiB: the progress of 10,000 games.
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = FULL;
            PRAGMA secure_delete = ON; -- Or a deleted room's names would stay in the file.
            PRAGMA fullfsync = ON; -- A plain fsync on macOS stops at the disk's cache.
        """)
        self._stamp.erase()
        migrate(db)
        self._stamp.put_on(db)
        db.execute("PRAGMA busy_timeout = 0")  # From here on, a wait would hold up every game.
        self._identities, self._written_at_ns = self._identify(), self.path.stat().st_mtime_ns

    def _identify(self) -> list[int | None]:
        paths = self.path, self._others[0], Path(self._lock.lock_file)
        return [path.stat().st_ino if path.exists() else None for path in paths]


def _connect(path: Path) -> sqlite3.Connection:
    if not path.exists():
        path.touch(PRIVATE)  # SQLite gives its other files the mode of this one.
    return sqlite3.connect(path, isolation_level=None, timeout=1, check_same_thread=False)
