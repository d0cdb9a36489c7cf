"""What any earlier version stored still opens."""

import shutil
from pathlib import Path

import pytest

from tests.support.storage import storage_in
from tests.support.world import World
from war_client.saved_state import SavedState
from war_server.room.summary import EMPTY_LOBBY_MS
from war_server.storage.interface import Ban

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format-1"


def test_what_format_1_stored_opens_whole_and_plays_on(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path / "kept")
    saved_state = SavedState(tmp_path / "kept" / "client")
    assert saved_state.settings().name == "Ann"
    with storage_in(tmp_path / "kept" / "server") as store:
        world, guests = World(store), {}
        for seat in saved_state.seats():
            guests[seat.name] = world.connect()
            guests[seat.name].do("resume", room=seat.room, token=seat.token)
        assert guests["Lobby"].view.rules.jokers
        assert [member.symbol for member in guests["Lobby"].view.members] == ["dog", "frog"]
        assert guests["Over"].me.wins + guests["Over"].view.members[1].wins >= 1
        assert guests["Speed"].view.game.lanes[0]
        war = guests["Classic"]
        assert war.view.game.at_war
        war.do("finish")
        world.wait(20_000)
    # The same shuffles follow from the saved seed, whatever the version of Python.
    assert (war.view.game.round, war.view.result.wars) == (361, 23)
    assert saved_state.warnings == []


def test_an_unanswered_attempt_stored_in_format_1_still_gets_its_place(tmp_path):
    shutil.copytree(FORMAT_1.with_name("format-1-keys"), tmp_path / "kept")
    with (
        storage_in(tmp_path / "kept" / "server") as store,
        SavedState(tmp_path / "kept" / "client").attempt("create", "a key that is new") as key,
    ):
        before = store.rows
        (joined,) = World(store).connect().do("create", name="Unanswered", key=key)
        assert joined.room in before.keys() == store.rows.keys()


def test_absences_and_a_quick_match_stored_in_format_1_still_hold(tmp_path):
    shutil.copytree(FORMAT_1.with_name("format-1-absence"), tmp_path / "kept")
    with storage_in(tmp_path / "kept" / "server") as store:
        world = World(store)
        answers = {
            seat.name: world.connect().attempt("resume", room=seat.room, token=seat.token)[0]
            for seat in SavedState(tmp_path / "kept" / "client").seats()
        }
    assert answers["Kicked"].reason == "kicked"
    assert answers["Lapsed"].player == answers["Lapsed"].view.host == "p1"
    assert answers["Seeker"].view.quick_match


def test_a_handicap_a_series_and_a_stopped_game_stored_in_format_1_still_hold(tmp_path):
    shutil.copytree(FORMAT_1.with_name("format-1-evening"), tmp_path / "kept")
    with storage_in(tmp_path / "kept" / "server") as store:
        world = World(store)
        views = {
            seat.name: world.connect().do("resume", room=seat.room, token=seat.token)[0].view
            for seat in SavedState(tmp_path / "kept" / "client").seats()
            if seat.name in ("Series", "Stopped")
        }
    series = views["Series"]
    assert (series.rules.comeback, series.rules.first_to, series.champion) == (True, 1, "p3")
    assert series.members[0].tap_percent == 30
    assert series.result.taps_per_minute == [None, None, 300]
    assert series.result.catches[2]
    assert views["Stopped"].result.reason == "stopped"


def test_a_look_a_wish_and_a_screen_stored_in_format_1_still_hold(tmp_path):
    shutil.copytree(FORMAT_1.with_name("format-1-party"), tmp_path / "kept")
    (seat,) = (s for s in SavedState(tmp_path / "kept" / "client").seats() if s.name == "Party")
    with storage_in(tmp_path / "kept" / "server") as store:
        (joined,) = World(store).connect().do("resume", room=seat.room, token=seat.token)
    host, guest, screen = joined.view.members
    assert (host.colour, host.symbol, guest.wants_rematch) == ("pink", "whale", True)
    assert screen.screen


@pytest.mark.parametrize("fixture", ["format-1-bans", "postgresql-1"])
async def test_rooms_and_bans_stored_in_either_database_still_hold(
    fixture, request, start_server, tmp_path
):
    shutil.copytree(FORMAT_1, tmp_path / "kept")
    shutil.copytree(FORMAT_1.with_name(fixture), tmp_path / "kept", dirs_exist_ok=True)
    url = None
    if fixture == "postgresql-1":
        url = request.getfixturevalue("database")
        request.getfixturevalue("postgres").run("psql", "-Xf", str(tmp_path / "kept/war.sql"), url)
    server = await start_server(data=tmp_path / "kept" / "server", database=url)
    for seat in SavedState(tmp_path / "kept" / "client").seats():
        joined = await (await server.wire()).ask("resume", room=seat.room, token=seat.token)
        assert joined["type"] == "joined"
    assert server.router.policy.bans.all == [
        Ban("2001:db8::/64", 4102444800, ""),
        Ban("203.0.113.0/24", None, "Manners."),
    ]


def test_what_format_2_stored_opens_whole_and_plays_on(tmp_path):
    shutil.copytree(FORMAT_1.with_name("format-2"), tmp_path / "kept")
    with storage_in(tmp_path / "kept" / "server") as store:
        world, guests = World(store), {}
        for seat in SavedState(tmp_path / "kept" / "client").seats():
            guests[seat.name] = world.connect()
            guests[seat.name].attempt("resume", room=seat.room, token=seat.token)
        assert guests.pop("Kicked").events[0].reason == "kicked"
        views = {name: guest.view for name, guest in guests.items()}
        assert views["Party"].members[0].symbol == "whale"
        assert (views["Series"].champion, views["Stopped"].result.reason) == ("p3", "stopped")
        (past,) = guests["Resting"].do("history")
        assert [player.name for player in past.games[0].players] == ["Ann", "Bo"]
        assert (views["Resting"].opener, views["Resting"].not_kept) == ("p1", None)
        assert views["Lapsed"].host == guests["Lapsed"].player
        second = views["Tournament"].tournament
        assert (second.number, second.round, second.paused) == (2, 2, True)
        assert (second.standings[0].wins, views["Tournament"].phase) == (2, "playing")
        (past,) = guests["Tournament"].do("history")
        assert (past.games[0].tournament_round, past.tournaments[1].champion) == (2, "p1")
        assert views["Speed"].game.lanes[0]
        assert views["Playing"].game.round == 1
        assert views["Classic"].game.at_war
        guests["Classic"].do("finish")
        world.wait(20_000)
    assert guests["Classic"].view.result.reason == "all_cards"


def test_a_room_from_before_passes_gets_one_keeps_its_invite_and_rests(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path / "kept")
    seats = {seat.name: seat for seat in SavedState(tmp_path / "kept" / "client").seats()}
    with storage_in(tmp_path / "kept" / "server") as store:
        world, lobby, over = World(store), seats["Lobby"], seats["Over"]
        assert world.connect().refused("history", room=lobby.room, **{"pass": ""}) == "no_such_room"
        (joined,) = world.connect().do("join", room=lobby.room, name="Cy")
        assert (len(joined.room_pass), joined.view.opener) == (13, "p1")
        world.restart()
        assert world.connect().do("peek", room=lobby.room, **{"pass": joined.room_pass})[0].people
        world.wait(2 * EMPTY_LOBBY_MS)
        assert lobby.room not in store.rows
        assert world.connect().refused("peek", room=over.room) == "no_such_room"
        view = world.connect().do("resume", room=over.room, token=over.token)[0].view
        assert (view.opener, view.not_kept, view.phase) == ("p1", None, "over")
