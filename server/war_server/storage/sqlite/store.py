"""Carries out requests on a SQLite connection, each batch in one commit."""

import sqlite3
import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from war_server.room.past.entries import Entry
from war_server.storage import interface, queries
from war_server.storage.interface import (
    Failed,
    Loaded,
    Opening,
    PutAway,
    Request,
    Row,
    Save,
    SaveResult,
)

_ROWS_AT_ONCE = 100
_VERDICT = queries.VERDICT_ON_OPENING.format(room_with_key="SELECT code FROM keys WHERE hash = $3")
_DESCRIBE = f"""
    UPDATE rooms
    SET people = $2, bots = $3, lasts_ms = $4, safe_ms = $5, seeks = $6, seek_rank = $7,
        may_rest = $9, resting = resting AND NOT $8,
        empty_since_ms = CASE WHEN NOT $8 THEN coalesce(empty_since_ms, {queries.NOW}) END
    WHERE code = $1
"""
# Two columns, which added together are a `Loaded`'s snapshot.
SAVED = """
    coalesce((SELECT CAST(data AS BLOB) FROM progress WHERE code = rooms.code), x''),
    CAST(snapshot AS BLOB)
"""
_LOAD = f"SELECT {SAVED}, {queries.STORED} FROM rooms WHERE code = $1"
_REST = f"UPDATE rooms SET resting = true WHERE code = $1 AND {queries.WILL_REST}"
_TRIM_PAST = f"DELETE FROM past WHERE {queries.TOO_OLD_TO_KEEP.format(code='$1', number='$2')}"
_RELEASE = f"UPDATE rooms SET {queries.RELEASED} WHERE code = $1"


@lru_cache(256)
def _in_sqlite(statement: str) -> str:
    return statement.replace("$", "?").replace("war.", "")


@lru_cache(_ROWS_AT_ONCE)
def _save_snapshots(rows: int) -> str:
    """One statement for many rooms, since each statement has to wait for the GIL."""
    values = ", ".join(["(?, '', ?)"] * rows)
    return f"""
        INSERT INTO rooms (code, address, snapshot) VALUES {values}
        ON CONFLICT (code) DO UPDATE SET snapshot = excluded.snapshot
    """


@lru_cache(_ROWS_AT_ONCE)
def _save_progress(rows: int) -> str:
    values = ", ".join(["(?, ?)"] * rows)
    return f"""
        INSERT INTO progress VALUES {values} ON CONFLICT (code) DO UPDATE SET data = excluded.data
    """


class SqliteStore:
    def __init__(self, db: sqlite3.Connection, on_error: Callable[[sqlite3.Error], Failed]) -> None:
        """`on_error` raises if it cannot be known what is stored."""
        self.db, self._on_error = db, on_error
        self._loaded: set[str] = set()  # Only these are saved, so no save undoes a deletion.
        self._started_ms = self._value(f"SELECT {queries.NOW}")
        # What the last run had in use begins to age. The condition is that of an index.
        in_use = "NOT resting AND empty_since_ms + lasts_ms IS NULL"
        self._run(f"UPDATE rooms SET {queries.RELEASED} WHERE {in_use}")

    def carry_out(self, batch: list[Request]) -> list[object]:
        try:
            with self.db:
                if len(batch) == 1 and type(batch[0]) is Save:  # As nearly all are, in a crowd.
                    return [self._save(batch[0].rows)]
                self.db.execute("BEGIN")
                return [self._answer(request) for request in batch]
        except sqlite3.Error as error:
            failed = self._on_error(error)
        # One request, or one room, may have been the cause; or there may be space for some.
        match batch:
            case [Save(rows)] if len(rows) > 1:
                alone = [self.carry_out([Save([row])])[0] for row in rows]
                results = [a[0] if isinstance(a, list) else SaveResult.REFUSED for a in alone]
                return [results if SaveResult.DONE in results else failed]
            case [_]:
                return [failed]
        return [self.carry_out([request])[0] for request in batch]

    def _answer(self, request: Request) -> object:
        match request:
            case Save(rows):
                return self._save(rows)
            case interface.Release(code):
                self._loaded.discard(code)
                self._run(_RELEASE, code)
            case interface.Delete(code):
                self._delete(code)
            case interface.Load(code):
                if stored := self._read(code):
                    self._loaded.add(code)
                return stored
            case interface.Open():
                return self._open(request)
            case interface.CountBots(address, most):
                query = f"SELECT {queries.TO_GIVE_WAY_TO_A_BOT}"
                spare = self._value(query, self._started_ms, address, most)
                gave_way = self._put_away(spare) if spare else None
                return interface.Bots(dict(self._run(queries.BOTS, address)), gave_way)
            case interface.Keep():
                return self._keep(request)
            case interface.Sweep():
                return self._sweep(request)
            case interface.Read(code):
                return self._read(code)
            case interface.ReadPast(code, numbers):
                return [
                    Entry(*r) for r in self._run(queries.PAST, code, numbers.start, numbers.stop)
                ]
            case interface.CountRooms(resting):
                return self._value(queries.COUNT_RESTING if resting else queries.COUNT_IN_USE)
            case interface.ListBans():
                return [interface.Ban(*row) for row in self._run(queries.BANS, time.time())]
            case interface.PutBan(ban):
                self._run(queries.PUT_BAN, ban.network, ban.until_s, ban.reason)
            case interface.LiftBan(network):
                self._run("DELETE FROM bans WHERE network = $1", network)
            case _:
                raise TypeError(request)
        return SaveResult.DONE

    def _save(self, rows: list[Row]) -> list[SaveResult]:
        results, to_describe = [], []
        snapshots: list[str | bytes] = []
        progress: list[str | bytes] = []
        for row in rows:
            if row.code not in self._loaded:
                results.append(SaveResult.LOST)
                continue
            results.append(SaveResult.DONE)
            if row.is_progress:
                progress += row.code, row.snapshot
            else:
                snapshots += row.code, row.snapshot
                if row.summary_is_new or row.games:
                    to_describe.append(row)
        # One statement is a transaction by itself.
        takes_several = to_describe or (snapshots and progress) or len(rows) > _ROWS_AT_ONCE
        if takes_several and not self.db.in_transaction:
            self.db.execute("BEGIN")
        for statement, values in ((_save_snapshots, snapshots), (_save_progress, progress)):
            while some := values[: 2 * _ROWS_AT_ONCE]:
                self.db.execute(statement(len(some) // 2), some)
                del values[: len(some)]
        for row in to_describe:
            describe(self.db, row)
            for number, game in row.games:
                self._run("REPLACE INTO past VALUES ($1, $2, $3)", row.code, number, game)
                self._run(_TRIM_PAST, row.code, number)
        return results

    def _open(self, request: interface.Open) -> Opening:
        row, quotas = request.row, request.quotas
        ((found, obstacle, spare),) = self._run(
            _VERDICT,
            *(self._started_ms, row.summary.address, request.key_hash, request.seeks, row.code),
            *(quotas.max_rooms_per_address, quotas.max_rooms, request.passes_over),
        )
        if found or (obstacle and not spare):
            return Opening(found, obstacle)
        gave_way = self._put_away(spare) if spare else None
        self._loaded.add(row.code)
        insert = "INSERT INTO rooms (code, address, snapshot) VALUES ($1, $2, $3)"
        self._run(insert, row.code, row.summary.address, row.snapshot)
        describe(self.db, row)
        return Opening(gave_way=gave_way)

    def _keep(self, request: interface.Keep) -> interface.Slot:
        limits = request.quotas.max_resting_rooms_per_address, request.quotas.max_resting_rooms
        ((obstacle, spare),) = self._run(queries.VERDICT_ON_KEEPING, request.code, *limits)
        if obstacle and not spare:
            return interface.Slot(False)
        if spare:
            self._delete(spare)
        grant = self.db.execute("UPDATE rooms SET has_slot = true WHERE code = ?", (request.code,))
        return interface.Slot(grant.rowcount == 1, spare)

    def _sweep(self, request: interface.Sweep) -> list[PutAway]:
        self._run("UPDATE meta SET clock_ms = clock_ms + $1", request.elapsed_ms)
        self._run("DELETE FROM bans WHERE until_s <= $1", time.time())
        expired = self._run(queries.EXPIRED, self._started_ms)
        resting_ms = queries.resting_ms(request.resting_days)
        expired += self._run(queries.RESTED_TOO_LONG, self._started_ms, resting_ms)
        return [self._put_away(code) for (code,) in expired]

    def _put_away(self, code: str) -> PutAway:
        if not (rests := self.db.execute(_in_sqlite(_REST), (code,)).rowcount == 1):
            self._delete(code)
        return PutAway(code, rests)

    def _read(self, code: str) -> Loaded | None:
        for progress, snapshot, empty_for_ms, has_slot, resting in self._run(_LOAD, code):
            return Loaded(progress + snapshot, empty_for_ms, bool(has_slot), bool(resting))
        return None

    def _delete(self, code: str) -> None:
        self._loaded.discard(code)
        self._run("DELETE FROM rooms WHERE code = $1", code)

    def _run(self, statement: str, *values: object) -> list[Any]:
        return self.db.execute(_in_sqlite(statement), values).fetchall()

    def _value(self, query: str, *values: object) -> Any:
        return next((row[0] for row in self._run(query, *values)), None)


def describe(db: sqlite3.Connection, row: Row) -> None:
    """Write a stored room's summary."""
    its = row.summary
    figures = its.people, its.bots, its.lasts_ms, its.safe_ms, its.seeks, its.seek_rank
    db.execute(_in_sqlite(_DESCRIBE), (row.code, *figures, its.is_occupied, its.may_rest))
    db.execute("DELETE FROM keys WHERE code = ?", (row.code,))
    keys = [(key_hash, row.code) for key_hash in its.key_hashes]
    db.executemany("REPLACE INTO keys SELECT ?, code FROM rooms WHERE code = ?", keys)
