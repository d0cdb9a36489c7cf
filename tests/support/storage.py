"""The real SQLite store for tests with no event loop: in memory, and able to stall or fail."""

import sqlite3
from contextlib import closing, contextmanager

from war_server.storage import interface
from war_server.storage.interface import Failed, Load, Save, SaveResult, as_batch
from war_server.storage.sqlite.file import SqliteFile
from war_server.storage.sqlite.migrations import migrate
from war_server.storage.sqlite.store import SAVED, SqliteStore

READS = (
    Load,
    interface.Read,
    interface.ReadPast,
    interface.CountBots,
    interface.CountRooms,
    interface.ListBans,
)


def fail(error):
    raise error


def rows_of(db):
    rows = db.execute(f"SELECT code, {SAVED} FROM rooms ORDER BY number")
    return {code: progress + snapshot for code, progress, snapshot in rows}


def new_database():
    db = sqlite3.connect(":memory:", isolation_level=None)
    migrate(db)
    return db


class MemoryStorage:
    def __init__(self, db=None):
        self.db = db or new_database()
        self.full = False  # Refuses every write.
        self.refusing = set()  # Rooms that cannot be saved or loaded.
        self.unsure = False  # Saves, but says that it does not know.
        self.stalled = False  # Keeps its requests for later.
        self.loads = []
        self.restart()

    def restart(self):
        self.requests, self._store = [], SqliteStore(self.db, fail)

    @property
    def rows(self):
        return rows_of(self.db)

    def submit(self, request):
        self.requests.append(request)

    def answers(self):
        if self.stalled:
            return []
        batch, self.requests = as_batch(self.requests), []
        return [(request, self.answer(request)) for request in batch]

    def answer(self, request):
        if isinstance(request, Load):
            self.loads.append(request.code)
        if getattr(request, "code", None) in self.refusing or (
            self.full and not isinstance(request, READS)
        ):
            return Failed("The disk is full.")
        if not isinstance(request, Save):
            return self._store.carry_out([request])[0]
        self._store.carry_out([Save([r for r in request.rows if r.code not in self.refusing])])
        result = SaveResult.LOST if self.unsure else SaveResult.DONE
        return [SaveResult.REFUSED if r.code in self.refusing else result for r in request.rows]


@contextmanager
def storage_in(folder):
    with closing(SqliteFile(folder)) as file:
        yield MemoryStorage(file.store.db)
