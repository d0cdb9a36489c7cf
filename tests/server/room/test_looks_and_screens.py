"""Shared screens, looks, and wishes for a rematch."""

from war_protocol import events
from war_server.room.members.roster import AWAY_GRACE_MS, HOST_GRACE_MS
from war_server.room.summary import EMPTY_LOBBY_MS


def screen_for(world, host, key="k" * 16):
    return world.join(host, "Screen", screen=True, key=key)


def symbols(guest):
    return [member.symbol for member in guest.view.players]


def test_a_screen_takes_no_seat_needs_no_free_name_and_only_shows(world):
    ann, _ = world.lobby(max_players=2)
    first, second = screen_for(world, ann), screen_for(world, ann, "o" * 16)
    assert [(m.name, m.symbol) for m in ann.view.members[2:]] == [
        ("Screen", None),
        ("Screen 2", None),
    ]
    for command, fields in (("watch", {"on": False}), ("chat", {"text": "hi"}), ("set_look", {})):
        assert first.refused(command, **fields) == "not_a_player"
    ann.do("lock", on=True)
    assert screen_for(world, ann, "o" * 16).player == second.player
    ann.do("start")
    assert len(first.view.game.players) == 2


def test_a_screen_never_holds_the_hosts_role(world):
    (ann,) = world.lobby(1)
    screen = screen_for(world, ann)
    assert ann.refused("make_host", player=screen.player) == "no_such_player"
    ann.drop()
    world.wait(2 * HOST_GRACE_MS)
    assert screen.view.host == ann.player
    ann.come_back().do("leave")
    assert screen_for(world, screen, "o" * 16).view.host is None
    assert world.join(screen, "Bo").player == screen.view.host


def test_a_screen_keeps_neither_a_game_running_nor_a_room_alive(world):
    (ann,) = world.game(1, bots=1)
    screen = screen_for(world, ann)
    ann.drop()
    assert screen.view.game.paused == "empty"
    ann.come_back().do("leave")
    for _ in range(EMPTY_LOBBY_MS // AWAY_GRACE_MS):
        world.wait(AWAY_GRACE_MS + 5000)
        assert screen.close_code == 1013
        last, screen = screen, world.connect()
        (answer,) = screen.attempt("resume", room=last.view.room, token=last.token)
    assert answer.code == "no_such_room"


def test_32_players_have_32_symbols_and_share_the_colours_evenly(world):
    ann, *_ = world.lobby(16, bots=16)
    colours = [member.colour for member in ann.view.players]
    assert len(set(symbols(ann))) == 32
    assert {colours.count(colour) for colour in colours} == {4}


def test_a_look_can_be_changed_to_any_colour_and_any_free_symbol(world):
    ann, bo = world.game()
    for fields in ({"symbol": ann.me.symbol}, {"symbol": "<b>"}, {"colour": "plaid"}):
        assert bo.refused("set_look", **fields) == "bad_look"
    bo.do("set_look", colour=ann.me.colour)
    bo.do("set_look", symbol="whale")
    world.restart()
    me = bo.come_back().me
    assert (me.colour, me.symbol) == (ann.me.colour, "whale")


def test_a_look_is_kept_through_watching_and_absence_unless_it_was_taken(world):
    ann, bo, cy = world.lobby(3)
    before = symbols(ann)
    bo.do("watch", on=True)
    bo.do("watch", on=False)
    assert symbols(ann) == before
    bo.do("watch", on=True)
    cy.drop()
    world.wait(AWAY_GRACE_MS)
    for name in ("Di", "Eve"):
        world.join(ann, name)
    bo.do("watch", on=False)
    cy.come_back()
    assert len(set(symbols(ann))) == 5


def test_a_seat_keeps_its_look_when_a_bot_takes_it(world):
    ann, bo = world.game()
    before = symbols(ann)
    bo.do("leave")
    assert symbols(ann) == before


def test_a_wish_for_a_rematch_shows_until_the_deal(world):
    guests = ann, bo = world.game(round_limit=1)
    assert bo.refused("want_rematch", on=True) == "no_game"
    world.play_round(guests)
    bo.do("want_rematch", on=True)
    assert ann.view.member(bo.player).wants_rematch
    assert isinstance(ann.do("start")[-1], events.Started)
    assert not bo.me.wants_rematch


def test_a_full_room_gives_nobody_a_symbol_that_can_offend(world):
    ann, _ = world.lobby()
    for number in range(ann.view.rules.max_players - 2):
        world.join(ann, f"Guest {number}")
    assert len(set(symbols(ann)) - {"pig", "monkey"}) == 32
