"""The terminal tells what is true now, what you can do, and what you wait for."""

import asyncio
import time
from itertools import count
from unittest.mock import patch

import war_client
from tests.support.live import flip_to_the_end, round_trip, until
from tests.support.terminal import terminal
from war_client.tui.look import Look
from war_protocol import commands
from war_protocol.rules import Rules

STILL = Look(reduced_motion=True)


async def test_the_screen_follows_the_game_after_frames_that_came_late(server, tmp_path):
    ann = await server.create()
    async with terminal(tmp_path, ann.invite) as screen:
        await screen.shows("Waiting for the host")
        # It jumps only twice: a repeating timer would never catch up with a clock that ran away.
        readings = count()
        with patch("textual._time.get_time", lambda: time.perf_counter() + min(2, next(readings))):
            screen.app.screen._draw_frame()  # Whatever timer this sets is a second late.
            await round_trip(ann)
        await server.deal(ann)
        await screen.shows("to flip")


async def test_every_lost_card_of_a_last_round_can_be_seen(server, tmp_path):
    ann = await server.create("Grandma Josephine II", Rules(round_limit=1))
    cy = await server.join(ann.view.room, "Grandma Josephine IV")
    async with terminal(tmp_path, ann.invite, look=STILL) as screen:
        await ann.wait_until(lambda: len(ann.view.members) == 3)
        await server.deal(
            ann,
            ["KH", "2C", "2C", "3C", "4H"],
            ["KD", "5D", "6D", "7D", "5H"],
            ["KC", "AS", "AH", "AD", "9S"],
        )
        await round_trip(cy, screen.client)
        await asyncio.gather(*map(flip_to_the_end, (ann, cy, screen.client)))
        await screen.shows("II lost:  3♣   2♣   2♣", "IV:  7♦   6♦   5♦")


async def test_a_forfeit_gives_its_reason(server, tmp_path):
    ann = await server.create(rules=Rules(short_war="lose"))
    async with terminal(tmp_path, ann.invite, look=STILL) as screen:
        await server.deal(ann, ["KH"], ["KC"])
        del server.room(ann.view.room).games.tables[0].game.hands[0].pile[2:]
        await screen.shows("to flip")
        ann.flip()
        await screen.press("space")
        await screen.shows("Ann forfeits: too few cards")


async def test_a_latecomer_is_told_so_and_offered_no_dead_key(server, tmp_path):
    ann, _ = await server.table(2)
    async with terminal(tmp_path, ann.invite) as screen:
        await screen.shows("You are in the next game", "Q quit")
        assert "flip" not in screen.text.splitlines()[-1]


async def test_a_guest_hears_which_rule_changed_and_that_the_room_is_public(server, tmp_path):
    ann = await server.create()
    async with terminal(tmp_path, ann.invite) as screen:
        await screen.shows("Waiting for the host")
        ann.send(commands.ChangeRules({"jokers": True}))
        await screen.shows("Jokers: ")
        ann.send(commands.Publish(True))
        await screen.shows("anyone can find it")


async def test_a_quick_match_says_what_it_waits_for(server, tmp_path):
    server.clients.append(ann := await war_client.quick_match(server.url, "Ann"))
    async with terminal(tmp_path, ann.invite) as screen:
        await screen.shows("Quick match: dealing in")
        server.skip(5000)
        await round_trip(ann, screen.client)
        server.skip(5000)
        await screen.shows("to flip")


async def test_a_stalled_race_says_so_within_a_second(server, relay, tmp_path, clock):
    ann = await server.create(rules=Rules(mode="speed"))
    async with terminal(tmp_path, f"{relay.url}/{ann.view.room}") as screen:
        await server.deal(ann)
        server.skip(3000)
        await screen.shows("NEXT: F")
        relay.stall()
        clock.freeze()
        clock.skip(900)
        screen.app.screen._draw_frame()
        await screen.shows("stalled")
        relay.flow()
        clock.thaw()
        await until(lambda: "stalled" not in screen.text)


async def test_a_long_reconnect_ends_in_advice(server, relay, tmp_path, clock):
    ann = await server.create()
    async with terminal(tmp_path, f"{relay.url}/{ann.view.room}") as screen:
        await screen.shows("Waiting for the host")
        relay.go_offline()
        await screen.shows("Reconnecting")
        clock.skip(16_000)
        await screen.shows("Is the game still running")


async def test_whoever_comes_back_is_told_what_they_missed(server, relay, tmp_path):
    ann = await server.create(rules=Rules(face_down=0))
    async with terminal(tmp_path, f"{relay.url}/{ann.view.room}") as screen:
        await server.deal(ann, ["KH", "AH", "9H", "9D"], ["KC", "2C", "3C", "3D"])
        await screen.shows("to flip…")
        relay.go_offline()
        await screen.shows("The table flips for you until you are back")
        while ann.view.game.round < 2:
            ann.flip()
            await round_trip(ann)
            server.skip(1000)
        await ann.do(commands.Chat("hurry up"))
        relay.offline = False
        await screen.shows("You missed 2 rounds. Your cards went from 26 to 23.", "4 cards.")
        await screen.shows("Ann says: hurry up")


async def test_a_wars_outcome_stays_under_its_own_name_through_the_next_round(
    server, tmp_path, clock
):
    ann = await server.create(rules=Rules(face_down=1))
    async with terminal(tmp_path, ann.invite) as screen:
        await server.deal(ann, ["KH", "5H", "AH", "2H"], ["KC", "6C", "2C", "9C"])
        await screen.shows("to flip")
        clock.freeze()
        for _ in range(3):
            await ann.do(commands.Flip())
            await screen.client.do(commands.Flip())
        await screen.shows("Round 2. You take 2", "The war in round 1: Ann takes 6 cards.")
        assert "Face down" not in screen.text


async def test_a_result_says_how_it_ended_and_does_not_change_with_the_room(server, tmp_path):
    ann = await server.create(rules=Rules(mode="speed", first_to=2))
    async with terminal(tmp_path, ann.invite) as screen:
        await server.deal(ann, ["KH"], ["KC"])
        await screen.shows("Series, first to 2")
        server.skip(3000)
        for client in (ann, screen.client):
            await client.do(commands.Flip())
        await ann.do(commands.EndGame())
        await ann.do(commands.SetHandicap(ann.player, 20))
        await ann.do(commands.MakeHost(screen.client.player))
        server.skip(11_000)
        await screen.shows("1 war", "in a war, with 2 cards still in the pot", "R rematch")
        assert "taps a card" not in screen.text
        await screen.client.do(commands.ChangeRules({"jokers": True}))
        await screen.shows("R deal")


async def test_nobody_is_out_under_comeback_and_a_pot_is_in_cards(server, tmp_path, clock):
    ann = await server.create(rules=Rules(comeback=True, scoring="points", round_limit=1))
    async with terminal(tmp_path, ann.invite) as screen:
        server.dealer.piles = [["AH"] * 26, ["2C"]]
        await server.deal(ann)
        clock.freeze()
        for client in (ann, screen.client):
            await client.do(commands.Flip())
        await screen.shows("You have no cards left", "+2 cards")
        assert " out" not in screen.text


async def test_an_open_menu_or_question_follows_the_game(server, tmp_path):
    ann = await server.create()
    async with terminal(tmp_path, ann.invite) as screen:
        await server.deal(ann)
        bo = screen.client
        await ann.do(commands.MakeHost(bo.player))
        await screen.shows("P pause")
        await screen.press("m", "down")
        await screen.shows("▶ Pause")
        await bo.do(commands.EndGame())
        await screen.shows("Rematch")
        assert ("Pause" in screen.text, "▶ " in screen.text) == (False, False)
        await bo.do(commands.Start())
        await screen.shows("Pause", "The cards are dealt")
        await bo.do(commands.EndGame())
        await until(lambda: "The cards are dealt" not in screen.text and "Rematch" in screen.text)
        await bo.do(commands.Start())
        await screen.shows("Pause")
        await screen.press("down")
        await screen.choose("End this game")
        await screen.shows("with no winner?")
        await bo.do(commands.EndGame())
        await screen.shows("R rematch")
