"""What differs between a folder and a database: backups, moving, and the ways to get it wrong."""

import re
import shlex
import shutil
import sqlite3
import stat
from pathlib import Path
from random import Random

import pytest

import war_client
from bench.waits.saved import fill
from tests.support.admin import Operator
from tests.support.live import until
from war_cli.commands.admin import target
from war_cli.options import WrongCall
from war_cli.stores import backup
from war_client.saved_state import SavedState
from war_protocol import Rules, commands
from war_server.admin import access
from war_server.storage.interface import CountRooms, Read

ROOT = Path(__file__).parents[3]


@pytest.fixture
def operator(tmp_path, monkeypatch, capsys):
    return Operator(["--data", tmp_path / "server"], monkeypatch, capsys)


async def round_of(server, player):
    async with await war_client.resume(f"{server.url}/{player.view.room}", player.token) as again:
        return again.view.game.counts


async def test_a_backup_taken_in_mid_game_can_be_served(operator, start_server, server, tmp_path):
    ann, _ = await server.table(2)
    await operator.does("ban", "203.0.113.7")
    copy = tmp_path / "a folder?" / "war.sqlite3"
    await operator.does("backup", copy)
    assert "already there" in await operator.is_refused("backup", copy)
    assert [*copy.parent.iterdir()] == [copy]
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    restored = await start_server(data=copy.parent)
    assert await round_of(restored, ann) == [26, 26]
    assert restored.router.policy.bans.on("203.0.113.7")


async def test_the_documented_dump_has_no_secret_and_is_restored_with_todays_bans(
    operator, start_server, postgres, database, tmp_path, monkeypatch
):
    def run(line):
        for name, url in urls.items():
            line = line.replace(name, url)
        postgres.run(*shlex.split(line))

    node = await start_server(database=database)
    ann, _ = await node.table(2)
    operator.where = ["--database", database]
    assert "pg_dump" in await operator.is_refused("backup", "copy")
    monkeypatch.chdir(tmp_path)
    urls = {"$WAR_DATABASE": database, "$NEW_DATABASE": (new := postgres.new_database())}
    page = (ROOT / "docs" / "admin.md").read_text(encoding="utf-8")
    backing_up, *restoring = re.findall(r"^pg_.*", page, re.M)
    await operator.does("ban", "203.0.113.1")
    run(backing_up)
    as_text = postgres.run("pg_restore", "--file=-", "war.dump").stdout
    assert ann.view.room in as_text
    assert node.core.node.secret.hex() not in as_text

    await operator.does("unban", "203.0.113.1")
    await operator.does("ban", "203.0.113.2")
    await node.close()
    for line in restoring:
        run(line)
    restored = await start_server(database=new)
    assert await round_of(restored, ann) == [26, 26]
    assert [ban.network for ban in restored.router.policy.bans.all] == ["203.0.113.2/32"]


async def test_a_drained_node_hands_its_games_on(operator, start_server, database):
    one, two = [await start_server(database=database) for _ in range(2)]
    operator.where = ["--database", database]
    code = (await one.create()).view.room
    bo = await two.join(code, "Bo")
    await operator.does("drain", "--node", f"127.0.0.1:{one.port}")
    await until(lambda: two.router.rooms.get(code) and bo.status == "connected")
    await until(lambda: not one.core.period.has_ended)
    assert (await one.http("GET /readyz"))[0] == 503
    nodes = (await operator.reads("status"))["nodes"]
    assert [node["state"] for node in nodes] == ["serving", "drained"]
    assert "No other node" in await operator.is_refused("drain", "--node", nodes[0]["id"])
    await operator.does("drain")
    assert one.core.period.partitions.is_held_aside
    await operator.does("drain", "--node", nodes[1]["id"], "--cancel")
    assert not one.core.period.partitions.is_held_aside


async def test_rooms_of_the_first_release_move_to_postgresql_with_their_tokens(
    operator, start_server, database, tmp_path
):
    shutil.copytree(ROOT / "tests" / "fixtures" / "format-1", tmp_path / "kept")
    command = "migrate", "--data", tmp_path / "kept" / "server", "--database", database
    assert await operator.war(*command) == (0, "Rooms copied: 4. Bans copied: 0.\n", "")
    assert "has these codes already" in (await operator.war(*command))[1]
    node = await start_server(database=database)
    for seat in SavedState(tmp_path / "kept" / "client").seats():
        joined = await (await node.wire()).ask("resume", room=seat.room, token=seat.token)
        assert (joined["type"], joined["token"]) == ("joined", seat.token)
    status, _, err = await operator.war(*command)
    assert (status, "could undo what was closed" in err) == (1, True)
    assert (tmp_path / "kept/server/war.sqlite3").read_bytes() == (
        ROOT / "tests/fixtures/format-1/server/war.sqlite3"
    ).read_bytes()


async def test_a_mistake_gets_one_sentence(operator, start_server, database, tmp_path, monkeypatch):
    assert "No War server is running" in await operator.is_refused("status")
    assert not (tmp_path / "server").exists()
    server = await start_server()
    status, _, err = await operator.war("migrate", *operator.where, "--database", database)
    assert (status, "Stop the server" in err) == (1, True)
    code = (await server.create()).view.room
    for words, sentence in {
        "show BCDFG": "There is no room BCDFG",
        "close nonsense": "not a room code",
        f"ban {code}": "Say which member",
        f"ban {code} Nobody": "has no member",
        "ban 203.0.113.7/2": "all of 192.0.0.0/2",
        f"status {database}": "(the database's URL)",
        f"show {database}": "the database's URL",
        "ban example.com": "not an address",
        "ban 10.0.0.1 --for soon": "--for takes a time",
        f"close {code} --reason {'é' * 41}": "80 bytes",
        "say \x1b[2J": "control characters",
        "drain --wait --deadline soon": "--deadline takes a time",
        "drain --deadline 1m": "give both",
        "drain --node 1": "several nodes",
        f"status --database {database}": "not both",
    }.items():
        assert sentence in await operator.is_refused(*words.split())
    assert server.router.rooms.players() == 1
    assert (await operator.war(*operator.where, "admin", "status"))[0] == 0
    assert "\n  backup " in (await operator.war("admin"))[1]

    way_in = tmp_path / "server" / access.FILE_NAME
    assert stat.S_IMODE(way_in.stat().st_mode) == 0o600
    way_in.write_text(re.sub(r'"secret":"[^"]*"', '"secret":"AAAA"', way_in.read_text()))
    assert "No War server" in await operator.is_refused("say", "hello")

    def forbidden(_):
        raise PermissionError

    monkeypatch.setattr(access, "read_from", forbidden)
    assert "may not read" in await operator.is_refused("status")
    operator.where = ["--data", database]
    assert "with --database" in await operator.is_refused("status")
    operator.where = ["--database", database]
    assert "No War server of this version has used" in await operator.is_refused("status")
    await (await start_server(database=database)).stop()
    assert "No War node is running" in await operator.is_refused("status")


def test_times_and_addresses_are_taken_as_people_type_them():
    times = ["90s", "30 min", "2H", "2 hours", "1 day", "2weeks", "999999w"]
    assert [*map(target.duration_s, times)] == [90, 1800, 7200, 7200, 86_400, 1_209_600, None]
    addresses = [" 10.1.2.3", "10.1.2.3/24", "[2001:DB8::1]", "::ffff:10.1.2.3"]
    networks = ["10.1.2.3/32", "10.1.2.0/24", "2001:db8::/64", "10.1.2.3/32"]
    assert [*map(target.network, addresses)] == networks
    for unclear in ("0h", "24", "1 month"):
        with pytest.raises(WrongCall):
            target.duration_s(unclear)


@pytest.mark.parametrize("way", ["restore", "migrate"])
async def test_a_resting_room_and_its_past_are_carried_over(
    way, operator, server, start_server, tmp_path, request
):
    ann = await server.resting_room()
    invite = {"room": ann.view.room, "pass": ann.session.joined.room_pass}
    await (wire := await server.wire()).send("history", **invite)
    before = await wire.expect("history")
    await operator.does("backup", tmp_path / "copy")
    await server.close()
    if way == "restore":
        operator.where = ["--data", tmp_path / "new"]
        await operator.does("restore", tmp_path / "copy")
        moved = await start_server(data=tmp_path / "new")
    else:
        url = request.getfixturevalue("database")
        assert (await operator.war("migrate", *operator.where, "--database", url))[0] == 0
        moved = await start_server(database=url)
    await (wire := await moved.wire()).send("history", **invite)
    assert (await wire.expect("history"), len(before["games"])) == (before, 1)
    assert await wire.answer("peek", room=ann.view.room) == "no_such_room"
    assert await moved.core.ask(CountRooms(resting=True)) == 1
    assert (await moved.core.ask(Read(ann.view.room))).empty_for_ms > 3_500_000
    assert (await wire.ask("join", name="Ann", **invite))["view"]["not_kept"] is None
    if way == "migrate":  # The key that deletes a room's past with it is back in place.
        operator.where = ["--database", url]
        await operator.does("close", ann.view.room)
        assert request.getfixturevalue("postgres").query(url, "SELECT * FROM war.past") == ""


def test_one_room_is_read_without_going_through_the_others(tmp_path, monkeypatch):
    code = fill(tmp_path, Random(0), rooms=500, games=1)[-1][:5]
    steps, connect = [], sqlite3.connect

    def counting(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("SELECT 1 FROM rooms LIMIT 0")  # Reads the schema.
        db.set_progress_handler(lambda: steps.append(1), 1)
        return db

    monkeypatch.setattr(sqlite3, "connect", counting)
    assert len(list(backup.snapshots(tmp_path, code, resting=True))) == 1
    assert 0 < len(steps) < 100


async def test_a_deleted_rooms_names_are_not_left_in_the_files(server):
    ann = await server.create("Zenobia Quux", Rules(round_limit=1))
    await ann.do(commands.AddBot())
    for command in (commands.Start(), commands.EndGame(), commands.DeleteRoom()):
        await ann.do(command)
    await server.close()
    assert not [path for path in server.config.data.iterdir() if b"Zenobia" in path.read_bytes()]
