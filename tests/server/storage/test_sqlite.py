"""The data folder: other programs, damage, files that go or are overwritten, and a slow disk."""

import secrets
import shutil
import sqlite3
import sys
import threading
from contextlib import closing

import pytest

from tests.support.storage import rows_of
from war_cli.stores.backup import back_up
from war_protocol import commands
from war_server.quotas import Quotas
from war_server.room.summary import Summary
from war_server.storage.errors import StorageError
from war_server.storage.interface import Failed, Load, Open, Row, Save, SaveResult
from war_server.storage.sqlite.file import FILE_NAME, SqliteFile
from war_server.storage.sqlite.migrations import FORMAT

SUMMARY = Summary("10.0.0.1", 2, 0, 600_000, 120_000, [])
deletes_open_files = pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids it")


@pytest.fixture(autouse=True)
def look_at_the_files_before_every_batch(monkeypatch):
    monkeypatch.setattr("war_server.storage.sqlite.file._LOOK_EVERY_S", 0)


def add(file, *codes):
    file.carry_out([Open(Row(code, bytes(1000), SUMMARY), Quotas()) for code in codes])


def save(file, **snapshots):
    rows = [Row(code, snapshot, SUMMARY, False) for code, snapshot in snapshots.items()]
    return file.carry_out([Save(rows)])[0]


def save_until_a_checkpoint(file):
    add(file, "BIG")
    before = file.path.read_bytes()
    assert save(file, BIG=secrets.token_bytes(5 * 2**20)) == [SaveResult.DONE]
    assert file.path.read_bytes() != before


def saved(folder):
    with closing(SqliteFile(folder)) as file:
        add(file, *(f"R{number}" for number in range(50)))
    return folder / FILE_NAME


def codes_in(folder):
    with closing(SqliteFile(folder)) as file:
        return list(rows_of(file.store.db))


def test_a_second_server_on_the_folder_is_turned_away(tmp_path):
    with closing(SqliteFile(tmp_path)), pytest.raises(StorageError, match="Another War server"):
        SqliteFile(tmp_path)


def from_the_future(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")


def someone_elses(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (from_the_future, "newer version"),
        (someone_elses, "not a War database"),
        (lambda path: path.write_bytes(b"not a database" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (
            lambda path: path.write_bytes(
                (whole := path.read_bytes())[:-8192] + b"\xff" * 4096 + whole[-4096:]
            ),
            "damaged",
        ),
    ],
)
def test_a_database_that_cannot_be_used_is_explained_and_left_alone(tmp_path, harm, message):
    harm(path := saved(tmp_path))
    before = path.read_bytes()
    with pytest.raises(StorageError, match=message):
        SqliteFile(tmp_path)
    assert path.read_bytes() == before


def test_every_commit_waits_for_the_disk(tmp_path):
    with closing(SqliteFile(tmp_path)) as file:
        settings = "synchronous", "fullfsync", "journal_mode"
        values = [file.store.db.execute(f"PRAGMA {name}").fetchone()[0] for name in settings]
    assert values == [2, 1, "wal"]


def test_a_room_that_does_not_fit_is_refused_alone_and_logged(tmp_path, caplog):
    with closing(SqliteFile(tmp_path)) as file:
        add(file, "A", "B")
        file.store.db.execute("PRAGMA max_page_count = 5")
        assert save(file, A=b"2", B=bytes(100_000)) == [SaveResult.DONE, SaveResult.REFUSED]
        assert rows_of(file.store.db) == {"A": b"2", "B": bytes(1000)}
    assert "disk is full" in caplog.text


def test_another_programs_lock_refuses_saves_and_holds_up_no_load(tmp_path):
    with closing(SqliteFile(tmp_path)) as file:
        add(file, "A")
        with closing(sqlite3.connect(tmp_path / FILE_NAME)) as other:
            other.execute("BEGIN IMMEDIATE")
            refused, loaded = file.carry_out([Save([Row("A", b"1", SUMMARY)]), Load("A")])
            assert (type(refused), loaded.snapshot) == (Failed, bytes(1000))
        assert save(file, A=b"1") == [SaveResult.DONE]


@deletes_open_files
@pytest.mark.parametrize("doomed", [FILE_NAME, f"{FILE_NAME}-wal", "war.lock", "."])
def test_deleted_files_are_noticed_and_every_room_is_saved_afresh(tmp_path, caplog, doomed):
    folder = tmp_path / "data"
    saved(folder)
    with closing(SqliteFile(folder)) as file:
        add(file, "A")
        shutil.rmtree(folder) if doomed == "." else (folder / doomed).unlink()
        add(file, "B")
        add(file, "C")
        assert caplog.text.count("every room is saved afresh") == 1
        with pytest.raises(StorageError, match="Another War server"):
            SqliteFile(folder)
        shutil.copytree(folder, tmp_path / "killed")
    assert len(codes_in(tmp_path / "killed")) == 53


@deletes_open_files
@pytest.mark.parametrize("ends_by", ["a save", "a stop", "a kill"])
@pytest.mark.parametrize("put_back", [shutil.copyfile, shutil.move])
@pytest.mark.parametrize("backup_is_of", ["this run", "a stopped server", "the live file"])
def test_a_backup_put_in_by_hand_is_never_mixed_with_the_log(
    tmp_path, ends_by, put_back, backup_is_of
):
    folder, backup = tmp_path / "data", tmp_path / "backup"
    saved(folder)
    if backup_is_of == "a stopped server":
        shutil.copyfile(folder / FILE_NAME, backup)
    with closing(SqliteFile(folder)) as file:
        if backup_is_of == "this run":
            back_up(folder, backup)
        elif backup_is_of == "the live file":
            shutil.copyfile(folder / FILE_NAME, backup)
            save_until_a_checkpoint(file)
        add(file, *"ABCDEFGH")
        put_back(backup, folder / FILE_NAME)
        if ends_by == "a save":
            with pytest.raises(StorageError, match="was replaced while in use"):
                save(file, A=b"2")
        elif ends_by == "a kill":
            folder = shutil.copytree(folder, tmp_path / "killed")
    assert codes_in(folder) == [f"R{number}" for number in range(50)]


def test_a_live_copy_is_noticed_straight_after_the_checkpoint_that_outdates_it(tmp_path):
    with closing(SqliteFile(tmp_path)) as file:
        copy = file.path.read_bytes()
        save_until_a_checkpoint(file)
        file.path.write_bytes(copy)
        with pytest.raises(StorageError, match="was replaced while in use"):
            add(file, "A")


@pytest.mark.parametrize("killed_before", [None, "Stamp.move_on", "_commit"])
def test_a_kill_around_a_checkpoint_keeps_the_log(tmp_path, monkeypatch, caplog, killed_before):
    def kill(*_):
        shutil.copytree(tmp_path / "data", tmp_path / "killed")

    with closing(SqliteFile(tmp_path / "data")) as file, monkeypatch.context() as patch:
        if killed_before:
            patch.setattr(f"war_server.storage.sqlite.stamp.{killed_before}", kill)
        save_until_a_checkpoint(file)
        if not killed_before:
            add(file, "A")
            kill()
    assert codes_in(tmp_path / "killed") == (["BIG"] if killed_before else ["BIG", "A"])
    assert not caplog.text


def test_an_operator_who_vacuums_the_live_database_raises_no_alarm(tmp_path):
    with closing(SqliteFile(tmp_path)) as file:
        add(file, "A")
        with closing(sqlite3.connect(tmp_path / FILE_NAME)) as other:
            other.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
        add(file, "B")
        shutil.copytree(tmp_path, tmp_path / "killed", ignore=shutil.ignore_patterns("killed"))
    assert codes_in(tmp_path / "killed") == ["A", "B"]


def test_a_small_servers_folder_stays_under_5_mib(tmp_path):
    with closing(SqliteFile(tmp_path)) as file:
        file.store.db.execute("PRAGMA synchronous = OFF")
        add(file, "A")
        for number in range(3000):
            save(file, A=b"%4d" % number * 400)
        assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 5 * 2**20


@pytest.mark.parametrize(("mib", "log_pages"), [(0, 1000), (1, 4200), (5, 8000)])
def test_the_log_may_grow_with_the_database_but_only_so_far(tmp_path, mib, log_pages):
    with closing(SqliteFile(tmp_path)) as file:
        add(file, "A")
        save(file, A=bytes(mib * 2**20))
        file.store.db.execute("PRAGMA wal_checkpoint")
        add(file, "B")
        (allowed,) = file.store.db.execute("PRAGMA wal_autocheckpoint").fetchone()
    assert allowed == pytest.approx(log_pages, abs=200)


@pytest.mark.parametrize("is_used", [False, True])
async def test_every_file_is_private_whoever_made_the_folder(start_server, tmp_path, is_used):
    folder = tmp_path / "shared"
    folder.mkdir(0o777)
    if is_used:
        await (await start_server(data=folder)).stop()
        for path in folder.iterdir():
            path.chmod(0o644)
    await (await start_server(data=folder)).create()
    modes = {path.name: path.stat().st_mode & 0o777 for path in folder.iterdir()}
    assert {"war.sqlite3", "war.sqlite3-wal", "admin.json"} < modes.keys()
    assert set(modes.values()) == {0o600}


async def test_while_the_disk_syncs_its_rooms_are_told_nothing_and_others_are_answered(
    start_server, monkeypatch
):
    may_return, carry_out, batches = threading.Event(), SqliteFile.carry_out, []

    def slowly(file, batch):
        answers = carry_out(file, batch)
        batches.extend(len(request.rows) for request in batch if isinstance(request, Save))
        may_return.wait()
        return answers

    monkeypatch.setattr(SqliteFile, "carry_out", slowly)
    may_return.set()
    server = await start_server()
    bystander, *hosts = [await server.create() for _ in range(5)]
    may_return.clear()
    batches.clear()
    try:
        for host in hosts:
            host.send(commands.Lock(True))
            await bystander.do(commands.Chat("Still here"))
        assert not any(host.view.locked for host in hosts)
    finally:
        may_return.set()
    for host in hosts:
        await host.wait_until(lambda host=host: host.view.locked)
    assert sum(batches) == 4 > len(batches)


async def test_a_failed_sync_stops_the_server_with_nothing_more_told(server, monkeypatch, caplog):
    def fail(store, rows):
        error = sqlite3.OperationalError("disk I/O error")
        error.sqlite_errorcode = sqlite3.SQLITE_IOERR_FSYNC
        raise error

    wire = await server.wire()
    await wire.ask("create", name="Ann")
    monkeypatch.setattr("war_server.storage.sqlite.store.SqliteStore._save", fail)
    await wire.send("lock", on=True)
    assert await wire.close_code() == 1013
    assert "The disk failed" in await server.core.parts.failure
    assert "The disk failed" in caplog.text
    assert (await server.http("GET /readyz"))[0] == 503
