"""The database's formats. Each migration leads to the next, in one transaction."""

import sqlite3

import msgspec

from war_server.room.summary import summarize_snapshot
from war_server.storage.interface import Row
from war_server.storage.sqlite.store import describe

APPLICATION_ID = int.from_bytes(b"WAR!")


def migrate(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA foreign_keys = ON")
    (version,) = db.execute("PRAGMA user_version").fetchone()
    for number, migration in enumerate(_MIGRATIONS[version:], version + 1):
        with db:
            db.execute("BEGIN IMMEDIATE")
            migration(db)
            db.execute(f"PRAGMA user_version = {number}")


def _to_format_1(db: sqlite3.Connection) -> None:
    db.execute("CREATE TABLE rooms (code TEXT PRIMARY KEY, snapshot BLOB NOT NULL)")
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")


def _to_format_2(db: sqlite3.Connection) -> None:
    """Gives rooms the columns by which they are counted, found and expired; progress; a past."""
    for statement in (*_FORMAT_2.split(";"), _SLOT_GRANTED, _SLOT_FREED, _PROGRESS_OUTDATED):
        db.execute(statement)  # `executescript` would commit first.
    old_rooms = "SELECT code, CAST(snapshot AS BLOB) FROM old_rooms ORDER BY rowid"
    for code, snapshot in db.execute(old_rooms):
        summary = summarize_snapshot(snapshot)
        db.execute(
            "INSERT INTO rooms (code, address, empty_since_ms, snapshot) VALUES (?, ?, ?, ?)",
            (code, summary.address, -_empty_for_ms(snapshot), snapshot),
        )
        describe(db, Row(code, snapshot, summary))
    db.execute("UPDATE rooms SET has_slot = may_rest")
    db.execute("DROP TABLE old_rooms")


_FORMAT_2 = """
    ALTER TABLE rooms RENAME TO old_rooms;
    CREATE TABLE rooms (
        number INTEGER PRIMARY KEY, code TEXT NOT NULL UNIQUE, address TEXT NOT NULL,
        people INTEGER, bots INTEGER, empty_since_ms INTEGER, lasts_ms INTEGER, safe_ms INTEGER,
        seeks TEXT, seek_rank INTEGER, may_rest INTEGER, has_slot INTEGER NOT NULL DEFAULT 0,
        resting INTEGER NOT NULL DEFAULT 0, snapshot BLOB NOT NULL
    );
    CREATE INDEX rooms_by_address ON rooms (address) WHERE NOT resting;
    CREATE INDEX rooms_by_expiry ON rooms (empty_since_ms + lasts_ms) WHERE NOT resting;
    CREATE INDEX rooms_with_slots ON rooms (address, empty_since_ms) WHERE has_slot;
    CREATE INDEX rooms_that_rest ON rooms (empty_since_ms) WHERE resting;
    CREATE INDEX rooms_that_seek ON rooms (seeks) WHERE seeks IS NOT NULL;
    CREATE TABLE keys (hash TEXT PRIMARY KEY, code TEXT REFERENCES rooms (code) ON DELETE CASCADE);
    CREATE INDEX keys_by_code ON keys (code);
    CREATE TABLE past (
        code TEXT REFERENCES rooms (code) ON DELETE CASCADE, number INTEGER, game BLOB NOT NULL,
        PRIMARY KEY (code, number)
    ) WITHOUT ROWID;
    CREATE TABLE progress (
        code TEXT PRIMARY KEY REFERENCES rooms (code) ON DELETE CASCADE, data BLOB NOT NULL
    );
    CREATE TABLE IF NOT EXISTS bans (network TEXT PRIMARY KEY, until_s INTEGER, reason TEXT);
    CREATE TABLE meta AS SELECT 0 AS clock_ms, 0 AS slots;
    CREATE TABLE slots (address TEXT PRIMARY KEY, held INTEGER NOT NULL) WITHOUT ROWID;
    CREATE INDEX slots_by_held ON slots (held)
"""
_SLOT_GRANTED = """
    CREATE TRIGGER slot_granted AFTER UPDATE OF has_slot ON rooms WHEN new.has_slot > old.has_slot
    BEGIN
        UPDATE meta SET slots = slots + 1;
        INSERT INTO slots VALUES (new.address, 1)
        ON CONFLICT (address) DO UPDATE SET held = held + 1;
    END
"""
_PROGRESS_OUTDATED = """
    CREATE TRIGGER progress_outdated AFTER UPDATE OF snapshot ON rooms
    BEGIN
        DELETE FROM progress WHERE code = new.code;
    END
"""
_SLOT_FREED = """
    CREATE TRIGGER slot_freed AFTER DELETE ON rooms WHEN old.has_slot
    BEGIN
        UPDATE meta SET slots = slots - 1;
        DELETE FROM slots WHERE address = old.address AND held = 1;
        UPDATE slots SET held = held - 1 WHERE address = old.address;
    END
"""


def _empty_for_ms(snapshot: bytes) -> int:
    try:
        return int(msgspec.msgpack.decode(snapshot)["room"]["empty_for_ms"])
    except (ValueError, LookupError, TypeError):
        return 0


_MIGRATIONS = (_to_format_1, _to_format_2)
FORMAT = len(_MIGRATIONS)
