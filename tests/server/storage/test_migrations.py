"""A store's format changes whole or not at all, and never under a server that cannot read it."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import asyncpg
import pytest
from websockets.asyncio.client import connect

import war_client
from tests.support.live import Wire, until
from tests.support.processes import dedicated, running
from tests.support.releases import SECOND, install
from tests.support.shared_storage import dump
from war_server.storage.interface import Ban, ListBans, Load, Read
from war_server.storage.sqlite.file import SqliteFile

FIXTURES = Path(__file__).parents[2] / "fixtures"
MANNERS = Ban("203.0.113.0/24", None, "Manners.")

# With so small a cache, the unfinished transaction has reached the disk by then.
KILLED_AT_STATEMENT = """
import os, pathlib, signal, sys
from war_server.storage.sqlite import file
connect = file._connect
def watched(path):
    (db := connect(path)).execute("PRAGMA cache_size = 1")
    db.set_trace_callback(lambda sql: sys.argv[2] in sql and os.kill(os.getpid(), signal.SIGKILL))
    return db
file._connect = watched
file.SqliteFile(pathlib.Path(sys.argv[1]))
"""


def copy_of(fixture, tmp_path):
    """Its folder, and its snapshots by code."""
    folder = shutil.copytree(FIXTURES / fixture / "server", tmp_path / "server")
    with closing(sqlite3.connect(folder / "war.sqlite3")) as db:
        return folder, dict(db.execute("SELECT code, snapshot FROM rooms"))


def load(fixture, postgres, database):
    """Returns each player's seat."""
    postgres.run("psql", "-Xf", str(FIXTURES / fixture / "war.sql"), "-vON_ERROR_STOP=1", database)
    return json.loads((FIXTURES / fixture / "seats.json").read_text())


async def check_that_play_goes_on(node, seats):
    # It had been empty for 35 s, which a store's clock may count in steps of 10.
    assert 15_000 < (await node.core.ask(Load(seats["Lobby"]["room"]))).empty_for_ms < 45_000
    assert node.router.policy.bans.all[1:] == [MANNERS]
    assert node.router.policy.bans.on("2001:db8::/64").until_s > 4_000_000_000
    players, game = {}, seats["Ann"]["game"]
    for name in ("Ann", "Bo", "Seeker"):
        players[name], seat = await node.wire(), seats[name]
        joined = await players[name].ask("resume", room=seat["room"], token=seat["token"])
        assert joined["player"] == seat["player"]
        if name == "Bo":
            assert joined["view"]["game"].items() >= game.items()  # It may have gained fields.
    for name in ("Ann", "Bo"):
        await players[name].send("flip")
    await players["Ann"].expect("round_over", "war")
    again = await (await node.wire()).ask("create", name="Lobby", key="a key of the fixture")
    assert again["token"] == seats["Lobby"]["token"]
    stranger = await (await node.wire()).ask("quick_match", name="Stranger")
    assert stranger["room"] == seats["Seeker"]["room"]


async def test_what_a_stopped_server_left_opens_whole(start_server, tmp_path):
    folder, _ = copy_of("format-1-played", tmp_path)
    seats = json.loads((FIXTURES / "format-1-played" / "seats.json").read_text())
    await check_that_play_goes_on(await start_server(data=folder), seats)


@pytest.mark.skipif(sys.platform == "win32", reason="It has no SIGKILL.")
@pytest.mark.parametrize(
    "statement",
    ["CREATE TABLE rooms", "DELETE FROM keys", "user_version = 2", "COMMIT", "wal_checkpoint"],
)
def test_a_kill_in_sqlites_migration_loses_nothing(statement, tmp_path):
    folder, snapshots = copy_of("format-1-bans", tmp_path)
    killed = subprocess.run([sys.executable, "-c", KILLED_AT_STATEMENT, folder, statement])
    assert killed.returncode == -signal.SIGKILL
    with closing(SqliteFile(folder)) as file:
        bans, *stored = file.carry_out([ListBans(), *map(Read, snapshots)])
    assert (bans[1:], [room.snapshot for room in stored]) == ([MANNERS], [*snapshots.values()])


@pytest.mark.parametrize("fixture", ["postgresql-1-played", "postgresql-2"])
async def test_what_a_killed_node_left_opens_whole(fixture, postgres, database, start_server):
    seats = load(fixture, postgres, database)
    await check_that_play_goes_on(await start_server(database=database), seats)


async def test_a_kill_in_postgresqls_migration_loses_nothing(postgres, database, start_server):
    seats = load("postgresql-1-played", postgres, database)
    before = dump(postgres, database)
    has_altered_rooms_and_waits = """
        SELECT 1 FROM pg_locks WHERE NOT granted AND pid IN (
            SELECT pid FROM pg_locks
            WHERE relation = 'war.rooms'::regclass AND mode = 'AccessExclusiveLock'
        )
    """
    reader = await asyncpg.connect(database)
    await reader.execute("BEGIN; LOCK war.nodes IN ACCESS SHARE MODE")
    async with running("serve", "--port", 0, "--database", database):  # It ends with SIGKILL.
        await until(lambda: postgres.query(database, has_altered_rooms_and_waits))
    await reader.close()
    assert dump(postgres, database) == before
    await check_that_play_goes_on(await start_server(database=database), seats)


async def test_nodes_of_two_schemas_never_share_a_database(database):
    released = install(SECOND)
    serve = "serve", "--port", 0, "--database", database
    async with (
        dedicated("--database", database, program=released) as old,
        connect(f"ws://127.0.0.1:{old.port}/ws", proxy=None) as socket,
        running(*serve) as early,
    ):
        assert await early.finish() == 1
        assert "stop them all for this upgrade" in early.output
        ann = await Wire(socket).ask("create", name="Ann")
    async with dedicated("--database", database) as new, running(*serve, program=released) as late:
        assert await late.finish() == 1
        assert "newer version" in late.output
        await (await war_client.resume(f"{new.url}/{ann['room']}", ann["token"])).close()
