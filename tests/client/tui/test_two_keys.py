"""Two people at one keyboard."""

import sys

import pytest

from tests.support.live import WAR, round_trip, until
from tests.support.pseudo_terminal import pseudo_terminal
from tests.support.terminal import terminal
from war_client.tui.chat_box import ChatBox
from war_client.tui.two_keys import HeldKeys
from war_protocol import Rules, commands

needs_a_terminal = pytest.mark.skipif(sys.platform == "win32", reason="no pseudo-terminals")


def test_a_held_key_is_one_press_and_the_others_key_between_makes_it_a_new_one():
    keys = HeldKeys()
    presses = [("f", 1000), ("f", 1030), ("f", 1060), ("j", 1070), ("f", 1080), ("f", 1300)]
    assert [keys.is_repeat(*press) for press in presses] == [0, 1, 1, 0, 0, 0]


async def test_two_keys_and_two_names_start_a_game_and_both_come_back_to_it(tmp_path):
    async with terminal(tmp_path) as screen:
        await screen.shows("2 two players")
        await screen.press("2")
        await screen.answer("Ann")
        await screen.shows("on the right")
        await screen.answer("ann")
        await screen.shows("That name is taken.")
        await screen.answer("Bo")
        await screen.choose("Classic")
        await screen.shows("Ann  D F", "Bo  J K")
        await screen.press("k")
        await screen.shows("ready")
        assert not set(screen.text) & set("♣♦♥♠")
        await screen.press("d")
        await until(lambda: set(screen.text) & set("♣♦♥♠"))
        ids = [person.client.player for person in screen.people]
    for _ in range(2):  # Its server has a new port each time.
        async with terminal(tmp_path) as screen:
            await screen.shows("as Ann and Bo")
            assert screen.text.count("Go back") == 1
            await screen.choose("Go back")
            await screen.shows("Ann  D F", "Bo  J K")
            assert [person.client.player for person in screen.people] == ids


async def test_two_by_themselves_are_shown_no_invite_that_nobody_could_use(tmp_path):
    async with terminal(tmp_path) as screen:
        await screen.shows("2 two players")
        await screen.press("2")
        await screen.answer("Ann")
        await screen.shows("on the right")
        await screen.answer("Bo")
        await screen.choose("Little kids")
        await screen.shows("Bo J K", "give the others a handicap")
        assert "127.0.0.1" not in screen.text and "█" not in screen.text


@pytest.mark.parametrize(("goes", "stays"), [("Bo", "Cy"), ("Cy", "Bo")])
async def test_one_joins_from_the_menu_speaks_and_either_leaves(server, tmp_path, goes, stays):
    ann = await server.create()
    async with terminal(tmp_path, ann.invite) as screen:
        await screen.shows("Players: 2")
        await screen.press("m")
        await screen.choose("Add a player on this device")
        await screen.answer("Cy")
        await screen.shows("Cy J K", "Cy joined.")
        await screen.press("t")
        await screen.choose("Cy")
        await screen.press("h", "i", "enter")
        await screen.shows("Cy says: hi")
        assert screen.text.count("says: hi") == 1
        await ann.do(commands.MakeHost(next(m.id for m in ann.view.members if m.name == goes)))
        await screen.shows(f"{goes} is the host", "Enter deal")
        await screen.press("enter")
        await screen.shows("to flip…")
        await screen.press("m")
        await screen.choose("Leave for good")
        await screen.choose(goes)
        await screen.choose("Leave for good")
        await screen.shows(f"{stays} (you)", "Space flip", "P pause")
        await screen.press("space")
        await until(lambda: any(ann.view.game.lanes[1:]))
        assert ann.view.member(ann.view.host).name == stays
        assert [seat.name for seat in screen.app._connector.saved_state.seats()] == [stays]


async def test_a_handicap_slows_one_of_the_two_alone(server, tmp_path):
    ann = await server.create(rules=Rules(mode="speed"))
    async with terminal(tmp_path, ann.invite, beside="Cy") as screen:
        await screen.shows("Try it: tap D, F, D, F.", "Try it: tap J, K, J, K.")
        await ann.do(commands.MakeHost(screen.people[1].client.player))
        await screen.shows("E even out")
        await screen.press("e")
        await screen.choose("Bo")
        await screen.choose("2 taps a card")
        await screen.shows("Bo has a handicap")
        await screen.press("enter")
        await screen.shows("Tap your two keys")
        server.skip(3000)
        await screen.press("d", "j", "f", "k")
        await round_trip(*(person.client for person in screen.people), ann)
        assert list(map(len, ann.view.game.lanes)) == [0, 1, 2]


async def test_even_it_out_slows_the_quicker_of_the_two(server, tmp_path):
    server.clock.freeze()
    ann = await server.create(rules=Rules(mode="speed"))
    await ann.do(commands.Watch(True))
    async with terminal(tmp_path, ann.invite, beside="Cy") as screen:
        await screen.shows("Try it: tap J, K, J, K.")
        clients = [person.client for person in screen.people]
        await server.deal(ann, ["AH"] * 26, ["2S"] * 26)
        await screen.shows("Tap your two keys")
        server.skip(3000)
        for key in "dfjdfk" * 5:
            server.skip(300)
            await screen.press(key)
            await round_trip(*clients)
        await ann.do(commands.EndGame())
        await ann.do(commands.MakeHost(clients[0].player))
        await screen.shows("E even out")
        server.skip(2000)  # For the fingers to come to rest.
        await screen.press("e")
        await screen.choose("Even it out")
        await screen.shows("Bo has a handicap: 2 taps a card")
        percents = [screen.client.view.member(client.player).tap_percent for client in clients]
        assert percents == [pytest.approx(50, abs=2), 100]


async def test_a_card_lies_face_down_until_yours_is_flipped_and_for_a_watcher_until_all_are(
    server, tmp_path
):
    ann = await server.create()
    cy = await server.join(ann.view.room, "Cy")
    async with terminal(tmp_path, ann.invite) as player:
        await ann.wait_until(lambda: ann.view.members[2:])
        await server.deal(ann, ["KH"], ["3C"], ["9S"])
        async with terminal(tmp_path / "other", ann.invite, "Di") as watcher:
            await ann.do(commands.Flip())
            for screen in (player, watcher):
                await screen.shows("ready")
                assert "K♥" not in screen.text
            await player.press("space")
            await player.shows("K♥", "9♠")
            await until(lambda: watcher.text.count("ready") == 2)
            assert not set(watcher.text) & set("♣♦♥♠")
            await cy.do(commands.Flip())
            await watcher.shows("K♥", "9♠", "3♣")


def joining(ann):
    return pseudo_terminal(*WAR, "join", ann.invite, "--name", "Bo", "--with", "Cy")


@needs_a_terminal
async def test_neither_starves_the_other_by_holding_a_key_and_both_outlive_a_crash(server):
    ann = await server.create(rules=Rules(flip_timeout_s=None))
    with joining(ann) as keyboard:
        await keyboard.shows("Players: 3")
        await server.deal(ann, ["2C"] * 3, ["3C"] * 3, ["4C"] * 3)
        # As a terminal sends it: the key that was pressed last repeats, and the other does not.
        for number, held in enumerate(("f" * 40 + "j" * 40, "dk" + "k" * 80, "jf" + "f" * 80), 1):
            await keyboard.shows("to flip…" if number == 1 else f"Round {number - 1}\\.")
            keyboard.type(held)
            await until(lambda: ann.view.game.waiting == [0])
            await ann.do(commands.Flip())
            assert ann.view.game.round == number
            keyboard.type("?")  # Once this shows, every repeat has been read.
            await keyboard.shows("How to play")
            assert ann.view.game.waiting == [0, 1, 2]
            keyboard.type("q")
    await until(lambda: all(member.away for member in ann.view.members[1:]))
    with pseudo_terminal(*WAR, "join", ann.invite) as keyboard:
        await keyboard.shows("J K")
        keyboard.type("k")
        await until(lambda: ann.view.game.lanes[2])
        assert [member.away for member in ann.view.members] == [False] * 3


@needs_a_terminal
async def test_in_a_race_each_ones_keys_count_whatever_the_other_holds(server):
    ann = await server.create(rules=Rules(mode="speed"))
    with joining(ann) as keyboard:
        await keyboard.shows("Players: 3")
        await server.deal(ann)
        await keyboard.shows("Catch!")
        server.skip(3000)
        await keyboard.shows("level")
        keyboard.type("f" * 30 + "j" + "f" * 30 + "k" + "f" * 30 + "j" * 30 + "d")
        await until(lambda: list(map(len, ann.view.game.lanes)) == [0, 2, 3])


async def test_a_wide_name_gives_way_to_the_chat_boxs_hint(tmp_path):
    async with terminal(tmp_path) as screen:
        await screen.shows("2 two players")
        await screen.press("2")
        await screen.answer("界" * 20)
        await screen.shows("on the right")
        await screen.answer("語" * 20)
        await screen.choose("Classic")
        await screen.shows("D F", "J K")
        screen.app.screen.query_one(ChatBox).open("界" * 20)
        await screen.shows("界…: Say something, then Enter. Esc goes back.")
