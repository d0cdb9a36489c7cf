import asyncio
import errno
import json
import shutil
import sys
import time
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import fields, replace

from tests.support.live import until
from war_client import Failure
from war_client.room_connector import RoomConnector, SeatIsAway
from war_client.saved_state import MAX_ATTEMPTS, MAX_SEATS, Hosting, SavedSeat, SavedState
from war_client.session import ATTEMPTS_TO_ENTER
from war_protocol import commands


def seat(number=0):
    return SavedSeat("http://h", "KQTZB", f"Name {number}", "secret", False, number)


@pytest.fixture
def saved_state(tmp_path):
    return SavedState(tmp_path / "war")


@pytest.mark.skipif(sys.platform == "win32", reason="a Windows profile is private already")
def test_only_the_user_can_read_a_token(saved_state):
    saved_state.keep(seat())
    assert {
        path.stat().st_mode & 0o077 for path in [saved_state.folder, *saved_state.folder.iterdir()]
    } == {0}


@pytest.mark.skipif(sys.platform == "win32", reason="a Windows profile is private already")
def test_files_and_a_folder_that_others_could_read_are_made_private(saved_state):
    saved_state.remember(name="Ann")
    saved_state.keep(seat())
    with pytest.raises(TimeoutError), saved_state.attempt("join", "k" * 16):
        raise TimeoutError
    paths = [saved_state.folder, *saved_state.folder.iterdir()]
    for path in paths:
        path.chmod(path.stat().st_mode | 0o066)
    assert SavedState(saved_state.folder).seats() == [seat()]
    assert {path.stat().st_mode & 0o077 for path in paths} == {0}


def test_seats_that_no_longer_wait_do_not_push_out_a_new_one(saved_state):
    for number in range(MAX_SEATS):
        saved_state.keep(replace(seat(number), unfinished=True))
    saved_state.keep(new := replace(seat(MAX_SEATS), saved_at=time.time()))
    assert saved_state.seats()[0] == new


def test_a_quick_match_a_result_and_a_mute_stored_in_format_1_still_hold(saved_state):
    fixture = Path(__file__).parents[1] / "fixtures" / "format-1-seeking" / "client"
    shutil.copytree(fixture, saved_state.folder)
    dee, bo = saved_state.seats()
    assert (dee.seeking, bo.saw_result, bo.muted) == ("speed", True, {"p1": "Ann"})


def test_every_field_is_in_a_fixture_and_reads_as_it_was_stored(saved_state):
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "client-1-all", saved_state.folder)
    for name, read in {"settings": saved_state.settings(), "seat": saved_state.seats()[0]}.items():
        (file,) = saved_state.folder.glob(f"{name}*.json")
        assert msgspec.to_builtins(read) == json.loads(file.read_text())
        at_default = [f.name for f in fields(read) if getattr(read, f.name) in (f.default, {})]
        assert at_default in ([], ["format"])


def test_only_the_newest_seats_are_kept(saved_state):
    for number in range(MAX_SEATS + 3):
        saved_state.keep(seat(number))
    assert [kept.saved_at for kept in saved_state.seats()] == list(range(MAX_SEATS + 2, 2, -1))


@pytest.mark.parametrize(
    ("text", "warning"), [('{"format": 2}', "newer version"), ("{oops", "cannot be read")]
)
def test_state_that_cannot_be_used_is_reported_and_left_alone(saved_state, text, warning):
    saved_state.folder.mkdir()
    (saved_state.folder / "settings.json").write_text(text)
    saved_state.remember(name="Ann")
    assert (saved_state.folder / "settings.json").read_text() == text
    assert len(saved_state.warnings) == 1
    assert warning in saved_state.warnings[0]


def test_a_folder_that_cannot_be_written_does_not_stop_the_game(saved_state):
    saved_state.folder.write_text("a file is in the way")
    saved_state.keep(seat())
    saved_state.remember(name="Ann")
    assert (saved_state.seats(), saved_state.settings().name) == ([seat()], "Ann")
    (warning,) = saved_state.warnings
    assert "Cannot write" in warning


def test_a_folder_that_can_be_written_again_is(saved_state):
    saved_state.folder.write_text("a file is in the way")
    saved_state.keep(seat())
    saved_state.folder.unlink()
    saved_state.keep(seat())
    assert SavedState(saved_state.folder).seats() == [seat()]


@pytest.mark.parametrize(
    "value", [None, True, -1, 1.5, "", "\x1b[2J", "x" * 100_000, [1], {"a": 1}]
)
async def test_no_value_in_any_stored_field_keeps_anyone_out(server, saved_state, value):
    host, folder = await server.create(), saved_state.folder
    connector = RoomConnector(saved_state, Hosting("", None, None), None)
    saved_state.remember(name="Bo", server=server.url)
    host.send(commands.Lock(True))
    with pytest.raises(Failure, match="locked"):  # Which leaves the attempt's key.
        await connector.join(host.invite, "Bo")
    await host.do(commands.Lock(False))
    saved_state.keep(SavedSeat(server.url, host.view.room, "Bo", "void", True, time.time()))
    whole = {path: path.read_text() for path in folder.glob("*.json")}
    assert len(whole) == 3
    for path, text in whole.items():
        for field in json.loads(text):
            for other, its_text in whole.items():
                other.write_text(its_text)
            path.write_text(json.dumps(json.loads(text) | {field: value}))
            connector.saved_state = state = SavedState(folder)
            vacant = connector.vacant_seat(host.invite)
            name = state.settings().name or "Bo"
            assert len(name) <= 20
            participant = await connector.join(host.invite, vacant.name if vacant else name)
            await participant.end(leave=True)


async def test_with_nowhere_to_store_it_a_seat_is_asked_for_twice_and_then_gone_back_to(
    server, saved_state, monkeypatch
):
    monkeypatch.setattr("war_client.room_connector._ASK_EVERY_S", 0.05)
    saved_state.folder.write_text("a file is in the way")
    connector = RoomConnector(saved_state, Hosting("", None, None), None)
    host = await server.create()
    await (await server.join(host.view.room, "Bo")).close()
    await host.wait_until(lambda: host.view.members[1:] and host.view.members[1].away)
    with pytest.raises(SeatIsAway) as away:
        await connector.join(host.invite, "Bo")
    reports = []
    given_up = asyncio.create_task(away.value.ask(reports.append))
    await until(lambda: reports)
    given_up.cancel()
    await asyncio.wait([given_up])
    asking = asyncio.create_task(away.value.ask(reports.append))
    await until(lambda: reports[1:] or asking.done())
    assert reports[0] == reports[-1]
    await host.wait_until(lambda: host.view.seat_requests)
    (request,) = host.view.seat_requests
    await host.do(commands.AnswerRequest(request.player, request.number, True))
    await (await asking).end(leave=False)
    again = await connector.join(host.invite, "Bo")
    await again.end(leave=False)
    assert again.client.player == "p2"


async def test_a_void_token_that_cannot_be_erased_keeps_nobody_out(
    server, saved_state, monkeypatch
):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    connector = RoomConnector(saved_state, Hosting("", None, None), None)
    host = await server.create()
    await (await connector.join(host.invite, "Bo")).end(leave=False)
    await host.do(commands.Kick("p2"))
    with monkeypatch.context() as read_only:
        read_only.setattr("pathlib.Path.unlink", refuse)
        read_only.setattr("tempfile.mkstemp", refuse)
        participant = await connector.join(host.invite, "Bo")
        await participant.end(leave=False)
    assert participant.client.player == "p3"


async def test_the_same_join_gets_the_seat_back_and_another_name_gets_its_own(server, saved_state):
    connector, host = (
        RoomConnector(saved_state, Hosting("", None, None), None),
        await server.create(),
    )
    first = await connector.join(host.invite, "Bo")
    await first.end(leave=False)
    again, other = (
        await connector.join(host.invite.lower(), "bo"),
        await connector.join(host.invite, "Cy"),
    )
    assert again.client.player == first.client.player != other.client.player
    await again.end(leave=False)
    await other.end(leave=True)
    assert [kept.name for kept in saved_state.seats()] == ["Bo"]

    host.send(commands.Kick(again.client.player))
    await host.wait_until(lambda: not host.view.member(again.client.player))
    with pytest.raises(Failure, match="The host removed you"):
        await connector.join(host.invite, "Bo")
    anew = await connector.join(host.invite, "Bo")
    assert anew.client.player != again.client.player
    await anew.end(leave=True)


async def test_a_leave_that_the_server_never_heard_keeps_the_token(server, saved_state):
    connector, host = (
        RoomConnector(saved_state, Hosting("", None, None), None),
        await server.create(),
    )
    participant = await connector.join(host.invite, "Bo")
    await server.stop()
    await participant.client.wait_until(lambda: participant.client.status == "reconnecting")
    await participant.end(leave=True)
    assert [kept.name for kept in saved_state.seats()] == ["Bo"]


async def test_a_join_that_was_given_up_on_gets_the_same_place_next_time(
    server, relay, saved_state
):
    host = await server.create()
    invite, relay.answers_to_lose = f"{relay.url}/{host.view.room}", ATTEMPTS_TO_ENTER
    with pytest.raises(Failure, match="broke"):
        await RoomConnector(saved_state, Hosting("", None, None), None).join(invite, "Bo")
    again = RoomConnector(SavedState(saved_state.folder), Hosting("", None, None), None)
    participant = await again.join(invite, "Bo")
    await participant.end(leave=False)
    assert participant.client.player == "p2"
    assert not list(saved_state.folder.glob("attempt-*"))


def test_two_terminals_at_once_do_not_share_a_key_and_old_keys_go(saved_state):
    with (
        saved_state.attempt("join", "first") as one,
        saved_state.attempt("join", "second") as other,
    ):
        assert (one, other) == ("first", "second")
    for number in range(MAX_ATTEMPTS + 5):
        with pytest.raises(TimeoutError), saved_state.attempt(f"join {number}", "key"):
            raise TimeoutError
    assert len(list(saved_state.folder.glob("attempt-*.json"))) == MAX_ATTEMPTS
