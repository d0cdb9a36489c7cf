"""The SQLite store with no file. It never waits for a disk, so it needs no thread."""

import asyncio
import sqlite3
from collections.abc import Callable

from war_server.logs import log
from war_server.storage.interface import Failed, Request, as_batch
from war_server.storage.sqlite.migrations import migrate
from war_server.storage.sqlite.store import SqliteStore


class InMemory:
    """`Storage`. Like any other, it answers in a later turn of the event loop."""

    def __init__(self, on_answers: Callable[[], object]) -> None:
        db = sqlite3.connect(":memory:", isolation_level=None)
        migrate(db)
        self._store, self._on_answers = SqliteStore(db, _failed), on_answers
        self._requests: list[Request] = []
        self._answers: list[tuple[Request, object]] = []
        self._is_open = True

    def submit(self, request: Request) -> None:
        if not self._requests:
            asyncio.get_running_loop().call_soon(self._work)
        self._requests.append(request)

    def answers(self) -> list[tuple[Request, object]]:
        answers, self._answers = self._answers, []
        return answers

    def close(self) -> None:
        self._is_open = False
        self._store.db.close()

    def _work(self) -> None:
        if self._is_open:
            batch, self._requests = as_batch(self._requests), []
            self._answers += zip(batch, self._store.carry_out(batch), strict=True)
            self._on_answers()


def _failed(error: sqlite3.Error) -> Failed:
    log.error("%s", sentence := f"Games cannot be saved in memory ({error}).")
    return Failed(sentence)
