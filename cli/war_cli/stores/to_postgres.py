"""Copies a stopped SQLite server's rooms, their past and its bans into PostgreSQL.

The folder stays as it is.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from war_cli.stores.backup import back_up, while_stopped
from war_server.room.summary import summarize_snapshot
from war_server.storage import queries
from war_server.storage.errors import StorageError
from war_server.storage.postgres import schema
from war_server.storage.postgres.database import Connection
from war_server.storage.sqlite.file import FILE_NAME, SqliteFile
from war_server.storage.sqlite.store import SAVED

_ROOMS = f"""
    SELECT code, address, has_slot, resting, (SELECT clock_ms FROM meta) - empty_since_ms, {SAVED}
    FROM rooms ORDER BY number
"""
_PAST = "SELECT code, number, CAST(game AS BLOB) FROM past"
_COLUMNS = (
    "code", "address", "has_slot", "resting", "empty_since_ms", "progress", "snapshot", "people",
    "bots", "lasts_ms", "safe_ms", "key_hashes", "may_rest",
)  # fmt: skip
_KEY_OF_THE_PAST = """
    SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint
    WHERE conrelid = 'war.past'::regclass AND contype = 'f'
"""
# No trigger counts the slots of rooms that are copied. Unanalysed tables would be read whole.
_TAKE_STOCK = """
    DELETE FROM war.slots;
    INSERT INTO war.slots SELECT address, count(*) FROM war.rooms WHERE has_slot GROUP BY address;
    UPDATE war.meta SET slots = (SELECT count(*) FROM war.rooms WHERE has_slot);
    ANALYZE war.rooms, war.slots, war.past
"""


@dataclass
class Migration:
    copied: int
    bans: int
    taken: list[str] = field(default_factory=list)  # Codes that the database has already.


async def migrate(folder: Path, url: str) -> Migration:
    """It copies everything, or on a `StorageError` nothing."""
    if not (folder / FILE_NAME).is_file():
        raise StorageError(f"There are no saved games in {folder}; name the folder with --data.")
    with TemporaryDirectory() as scratch:
        with while_stopped(folder):
            back_up(folder, Path(scratch, FILE_NAME))  # Opening it may bring its format up to date.
        with closing(SqliteFile(Path(scratch))) as source:
            async with schema.opened(url, may_migrate=True) as db, db.transaction():
                return await _copy(source.store.db, db)


async def _copy(source: sqlite3.Connection, db: Connection) -> Migration:
    if await db.fetchval("SELECT is_called FROM war.node_ids"):
        raise StorageError(
            "Nodes have used that database, and copying now could undo what was closed or"
            " unbanned since; give an empty one."
        )
    codes = [code for (code,) in source.execute("SELECT code FROM rooms ORDER BY number")]
    there = {row["code"] for row in await db.fetch("SELECT code FROM war.rooms")}
    now_ms = await db.fetchval(f"SELECT {queries.NOW}")
    rooms = (room for room in _rooms(source, now_ms) if room[0] not in there)
    await db.copy_records_to_table("rooms", schema_name="war", columns=_COLUMNS, records=rooms)
    games = (game for game in source.execute(_PAST) if game[0] not in there)
    # The key is checked once for the whole table, which is far quicker than once for each game.
    name, definition = (await db.fetch(_KEY_OF_THE_PAST))[0]
    await db.execute(f"ALTER TABLE war.past DROP CONSTRAINT {name}")
    await db.copy_records_to_table("past", schema_name="war", records=games)
    await db.execute(f"ALTER TABLE war.past ADD CONSTRAINT {name} {definition}")
    await db.execute(_TAKE_STOCK)
    bans = source.execute("SELECT * FROM bans").fetchall()
    await db.executemany(queries.PUT_BAN, bans)
    taken = [code for code in codes if code in there]
    return Migration(len(codes) - len(taken), len(bans), taken)


def _rooms(source: sqlite3.Connection, now_ms: int) -> Iterator[tuple[object, ...]]:
    """A resting room keeps its age. Any other starts afresh, so that its players can be back."""
    for code, address, has_slot, resting, empty_for_ms, progress, snapshot in source.execute(
        _ROOMS
    ):
        its, since_ms = summarize_snapshot(snapshot), now_ms - (empty_for_ms if resting else 0)
        figures = its.people, its.bots, its.lasts_ms, its.safe_ms, its.key_hashes, its.may_rest
        yield code, address, bool(has_slot), bool(resting), since_ms, progress, snapshot, *figures
