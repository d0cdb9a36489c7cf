from itertools import product

import pytest

from tests.support.world import World
from war_protocol import events
from war_protocol.text import CODE_LETTERS
from war_server.registry.public_list import PAGE_SIZE
from war_server.registry.residency import SET_ASIDE_FOR_MS
from war_server.room.room import Room
from war_server.room.summary import EMPTY_LOBBY_MS, UNFINISHED_GAME_MS
from war_server.storage.interface import SWEEP_EVERY_MS

WRONG = [f"BBB{one}{other}" for one, other in product(CODE_LETTERS, repeat=2)]


def public_room(world, name="Ann", **rules):
    host = world.connect()
    host.do("create", name=name, public=True, rules=rules)
    return host


def test_one_connection_has_one_seat(world):
    ann, bo = world.lobby()
    assert bo.refused("join", room=ann.view.room, name="Cy") == "already_in_room"
    assert bo.refused("create", name="Cy") == "already_in_room"
    assert bo.refused("resume", room=ann.view.room, token=ann.token) == "already_in_room"


def test_an_error_and_a_pong_echo_the_id(world):
    guest = world.connect()
    assert guest.attempt("flip", id="a")[0].id == "a"
    assert guest.do("ping", id=7) == [events.Pong({}, 7)]


def test_a_pong_has_everyones_ping(world):
    ann, bo = world.lobby()
    bo.do("ping", rtt_ms=80)
    assert ann.do("ping", rtt_ms=5)[0].pings == {ann.player: 5, bo.player: 80}


def test_resuming_replaces_a_socket_that_still_looks_alive(world):
    ann, bo = world.game()
    new_bo = bo.come_back()
    assert bo.close_code == 4000
    assert bo.attempt("flip") == []
    bo.drop()
    assert not ann.view.member(bo.player).away
    new_bo.do("flip")


@pytest.mark.limit("A room with nobody connected")
def test_abandoned_rooms_leave_nothing_and_a_live_game_is_left_alone():
    world = World(max_rooms_per_address=400, max_connections_per_address=1000, resting_days=0)
    for _ in range(100):
        finished = world.game(round_limit=1)
        world.play_round(finished)
        for guest in [*world.lobby(), *world.game(), *finished]:
            guest.drop()
    ann, bo = world.game(flip_timeout_s=None)
    world.wait(EMPTY_LOBBY_MS - 1)
    assert (len(world.storage.rows), list(world.loaded)) == (301, [ann.view.room])
    world.wait(2 * SWEEP_EVERY_MS)
    assert len(world.storage.rows) in range(190, 202)  # Games, and results that left a tally.
    kept = len(world.storage.rows)
    world.wait(UNFINISHED_GAME_MS - EMPTY_LOBBY_MS - 2 * SWEEP_EVERY_MS)
    assert len(world.storage.rows) == kept
    world.wait(2 * SWEEP_EVERY_MS)
    assert list(world.loaded) == list(world.storage.rows) == [ann.view.room]
    assert (world.router.rooms.residency.in_all, world.router.connections.total) == (1, 2)
    world.play_round([ann, bo])


def test_a_room_that_raises_is_set_aside_and_the_others_play_on(world, monkeypatch):
    world.monitor.failures = []
    (ann, bo), others = world.game(), world.game()
    with monkeypatch.context() as patch:
        patch.setattr(Room, "flip", lambda *_: 1 / 0)
        ann.attempt("flip")
    assert world.monitor.failures == [ann.view.room]
    assert (ann.close_code, bo.close_code) == (1013, 1013)
    world.play_round(others)
    early = world.connect()
    assert early.attempt("resume", room=ann.view.room, token=ann.token) == []
    assert early.close_code == 1013
    world.wait(SET_ASIDE_FOR_MS)
    ann.come_back().do("flip")


def test_the_list_has_public_rooms_only_and_is_live(world):
    world.lobby()
    host, reader = public_room(world), world.connect()
    assert [room.room for room in reader.do("list_rooms")[0].rooms] == [host.view.room]
    host.do("add_bot")
    world.wait(500)
    assert reader.events[-1].rooms[0].players == 2
    host.do("lock", on=True)
    world.wait(500)
    assert reader.events[-1].rooms == []


def test_the_list_is_paged(world):
    codes = {public_room(world).view.room for _ in range(PAGE_SIZE + 5)}
    reader = world.connect()
    (first,), (last,) = reader.do("list_rooms"), reader.do("list_rooms", page=99)
    assert (len(first.rooms), last.page, last.pages) == (PAGE_SIZE, 1, 2)
    assert {room.room for room in first.rooms + last.rooms} == codes


def test_quick_match_finds_a_room_of_the_mode_or_opens_one(world):
    rooms = {}
    for name, mode in [("Bo", "classic"), ("Cy", "classic"), ("Di", "speed"), ("Eve", "speed")]:
        (joined,) = world.connect().do("quick_match", name=name, mode=mode)
        assert (joined.view.rules.mode, joined.view.public) == (mode, True)
        rooms[name] = joined.room
    assert rooms["Bo"] == rooms["Cy"] != rooms["Di"] == rooms["Eve"]


def test_a_school_behind_one_router_fits_the_default_limits(world):
    for _ in range(64):
        world.lobby(4)
    extra = world.connect()
    assert (extra.events[0].code, extra.close_code) == ("server_full", 1013)
    assert "256 connections from one address" in extra.events[0].message
    assert world.connect("10.0.0.2").do("create", name="Ann")


@pytest.mark.parametrize("quota", ["max_rooms", "max_rooms_per_address"])
def test_rooms_are_limited_but_a_deserted_one_gives_way(quota):
    world = World(**{quota: 1})
    (ann,) = world.lobby(1)
    assert world.connect().refused("create", name="Bo") == "server_full"
    ann.do("leave")
    world.lobby(1)
    assert len(world.storage.rows) == 1


def test_bots_and_watchers_are_limited():
    world = World(max_bots_per_address=3, max_watchers=1)
    world.lobby(1, bots=2)
    ann, bo = world.lobby(bots=1)
    assert ann.refused("add_bot") == "server_full"
    bo.do("watch", on=True)
    assert world.connect().refused("join", room=ann.view.room, name="Cy", watch=True) == "room_full"


@pytest.mark.limit("Flips in all games")
@pytest.mark.parametrize("games", [20, 400])
def test_hurried_games_share_one_allowance(games):
    world = World(max_rooms_per_address=games, max_connections_per_address=2 * games)
    watchers = [world.lobby(decks=4, round_limit=100_000)[0] for _ in range(games)]
    for watcher in watchers:
        watcher.do("start")
    for watcher in watchers:
        watcher.do("finish")
    world.wait(3000)
    before = sum(len(watcher.seen(events.Flipped)) for watcher in watchers)
    world.wait(2000)
    assert 6000 < sum(len(watcher.seen(events.Flipped)) for watcher in watchers) - before <= 8000


def test_guessing_codes_is_slow_but_never_costs_a_neighbour_their_seat(world):
    (ann,) = world.lobby(1)
    guesser = world.connect()
    assert {guesser.refused("join", room=code, name="X") for code in WRONG[:60]} == {"no_such_room"}
    wrong_tokens = (guesser.refused("resume", room=ann.view.room, token=t) for t in WRONG[:60])
    assert set(wrong_tokens) == {"bad_token"}
    assert guesser.refused("join", room=ann.view.room, name="X") == "too_many_guesses"
    assert guesser.refused("resume", room=ann.view.room, token="x") == "too_many_guesses"
    ann.come_back()
    world.connect("10.0.0.2").do("join", room=ann.view.room, name="Bo")
    world.wait(2000)
    guesser.do("join", room=ann.view.room, name="X")


def test_honest_mistakes_keep_nobody_out(world):
    (ann,) = world.lobby(1)
    pupil = world.connect()
    for code in WRONG[:90]:  # Thirty pupils, three times each.
        pupil.refused("join", room=code, name="Bo")
    for number in range(200):
        assert pupil.refused("resume", room=ann.view.room, token="stale") == "bad_token"
        assert pupil.refused("resume", room="ZZZZZ", token="stale") == "no_such_room"
        assert pupil.refused("join", room=f"room {number}", name="Bo") == "no_such_room"
    pupil.do("join", room=ann.view.room, name="Bo")


def test_a_guesser_learns_about_thirty_codes_a_minute(world):
    guesser, answers = world.connect(), []
    for code in WRONG:
        answers.append(guesser.refused("join", room=code, name="X"))
        world.wait(150)
    assert answers.count("no_such_room") == 120 + 29


@pytest.mark.limit("Flips that the table makes")
def test_the_tables_flips_are_bounded_by_address_even_in_seats_that_were_left(monkeypatch):
    def flips_in_20_s():
        world = World()
        host, *guests = world.game(8, mode="speed", decks=4, flip_timeout_s=1)
        for guest in guests:
            guest.do("leave")
        world.wait(20_000)
        return len(host.seen(events.Flipped))

    assert flips_in_20_s() > 300
    monkeypatch.setattr("war_server.registry.table_flips.FLIPS_PER_ADDRESS", 5)
    assert 100 < flips_in_20_s() < 200  # A burst of 50, and then 5 a second.
