"""Handicaps, comebacks, Party and a series, in plain mode."""

import asyncio
import sys

import pytest

from tests.support.live import WAR, code_of, flip_to_the_end
from tests.support.processes import running
from tests.support.pseudo_terminal import pseudo_terminal
from war_client.plain.typed import NotUnderstood, _set_handicap
from war_protocol import Rules, commands


@pytest.mark.parametrize(
    ("typed", "player", "percent"),
    [
        ("me 5", "p1", 20),
        ("bo 2 taps a card", "p2", 50),
        ("BO 1,5", "p2", 67),
        ("Guest 6 30%", "p6", 30),
        ("Guest 6 4", "p6", 25),
        ("Ann none", "p1", 100),
    ],
)
def test_a_handicap_is_taken_as_people_type_it(world, typed, player, percent):
    view = world.lobby(6)[0].view
    assert _set_handicap(typed, view, "p1") == commands.SetHandicap(player, percent)


@pytest.mark.parametrize("typed", ["", "Bo", "Bo 0", "Bo 20", "Bo 5%", "Bo 0.5", "Nobody 2"])
def test_any_other_handicap_is_explained(world, typed):
    with pytest.raises(NotUnderstood):
        _set_handicap(typed, world.lobby()[0].view, "p1")


async def test_a_race_with_a_handicap_is_ended_and_evened_out(server):
    flags = "--server", server.url, "--preset", "little-kids", "--bots", 1, "--first-to", 2
    async with running("host", *flags, typing=True) as host:
        for typed, *told in (
            ("", "likely to take about 3 minutes", "handicap me 5"),
            ("handicap me 5", "You have a handicap: 5 taps a card"),
            ("start", "Press F or J", "You have a handicap: 5 taps a card"),
            ("end", "The host ended", "1.5 taps a second, 0 catches", "Series, first to 2: none"),
            ("handicap ace bot 2", "Ace Bot has a handicap: 2 taps a card"),
            ("even it out", "Ace Bot has no handicap"),
        ):
            host.type(f"{typed}\n")
            for line in told:
                await host.read_until(line)


async def test_a_comeback_and_the_end_of_a_series_are_told(server):
    ann = await server.create(rules=Rules(comeback=True, round_limit=2, first_to=1))
    async with running("join", ann.invite, "--name", "Bo", typing=True) as bo:
        server.dealer.piles = [["AS"] + ["3S"] * 5 + ["KS"] * 45, ["2S"]]
        await server.deal(ann)
        playing = asyncio.create_task(flip_to_the_end(ann))
        for news in ("Press Enter", "You come back with 5 cards from Ann!"):
            await bo.read_until(news)
            bo.type("\n")
        await playing
        await bo.read_until("Ann takes the series!")
    assert "You are out" not in bo.output


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "preset"), [("yes", "party"), ("start", "classic")])
async def test_a_crowds_host_is_offered_party(server, answer, preset):
    with pseudo_terminal(*WAR, "host", "--plain", "--server", server.url, "--bots", "4") as host:
        invite = await host.shows(r"Invite: (\S+)")
        watcher = await server.join(code_of(invite), "Bo", watch=True)
        await host.shows("preset party")
        host.type("start\n")
        await host.shows("Type yes for Party")
        host.type(f"{answer}\n")
        await watcher.wait_until(lambda: watcher.view.game)
        assert watcher.view.rules == Rules.preset(preset)


async def test_a_host_who_only_watches_deals_once_the_others_are_enough(server):
    flags = "--server", server.url, "--watch", "--bots", 1, "--start-at", 2, "--round-limit", 1
    async with running("host", *flags, typing=True) as host:
        invite = (await host.read_until(r"everyone watches: (\S+)\?screen"))[1]
        await host.read_until("Ace Bot joined")
        async with running("join", invite, "--name", "Bo", "--auto", typing=True) as bo:
            await host.read_until("Cards: Ace Bot 26 and Bo 26")
            await bo.read_until("Type rematch to ask")
            bo.type("rematch\nlook\nlook pink whale\n")
            await bo.read_until("The free symbols")
            await bo.read_until("Your symbol is the whale, on pink")
            await host.read_until("Bo wants a rematch")


async def test_a_race_can_be_tried_in_the_lobby(server):
    async with running("host", "--server", server.url, "--speed", typing=True) as host:
        await host.read_until("To try it, type fjfj")
        host.type("ffj\nfjfj\n")
        await host.read_until("2 ahead")
        await host.read_until("Catch!")
