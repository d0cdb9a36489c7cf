"""Handicaps, comebacks, Party and a series, in the full-screen client."""

from tests.support.live import round_trip, until
from tests.support.scenes import draw, moments
from tests.support.terminal import terminal
from war_protocol import Rules, commands


async def hosted_by(screen, ann):
    await ann.wait_until(lambda: len(ann.view.members) > 1)
    await ann.do(commands.MakeHost(ann.view.members[1].id))
    await screen.shows("You are the host")


async def test_little_kids_from_a_handicap_by_hand_to_evening_it_out(server, tmp_path):
    server.clock.freeze()
    ann = await server.create(rules=Rules.preset("little kids"))
    async with terminal(tmp_path, ann.invite) as screen:
        await hosted_by(screen, ann)
        await screen.shows("For a small child to win", "likely to take about 3 minutes")
        await screen.press("e")
        await screen.choose("Bo: no handicap")
        await screen.choose("2 taps a card")
        await screen.shows("you, host, 2 taps a card")
        await screen.press("enter")
        await screen.shows("You have a handicap: 2 taps a card", "F, J or Space")
        server.stack(ann.view.room, ["AS"] * 20, ["2S"] * 20)
        server.skip(3000)
        await screen.press("f", "f", "f")  # As a held key repeats.
        await round_trip(screen.client)
        assert (screen.client.session.fill, ann.view.game.lanes[1]) == (50, [])
        for tap in range(1, 25):
            server.skip(250)
            await screen.press("space")
            await round_trip(screen.client)
            if tap % 4 == 0:
                await ann.do(commands.Flip())
        await screen.press("escape")
        await screen.choose("End this game")
        await screen.choose("End it")
        await ann.wait_until(lambda: ann.view.result)
        await round_trip(screen.client)
        server.skip(2000)
        await screen.shows("The host ended the game", "4/s  1 catch", "1/s  0 catches")
        await screen.press("e")
        await screen.choose("Even it out")
        await screen.shows("4 taps a card")


async def test_a_crowds_host_is_offered_party_once(server, tmp_path):
    ann = await server.create()
    async with terminal(tmp_path, ann.invite) as screen:
        await hosted_by(screen, ann)
        await screen.press("b", "b", "b")
        await screen.shows("Players: 5 of")
        await screen.press("enter")
        await screen.choose("Deal Party")
        await screen.shows("Round 1 of 50")
        assert ann.view.rules == Rules.preset("party")
        await screen.client.do(commands.EndGame())
        await screen.client.do(commands.SetRules(Rules()))
        await screen.press("r")
        await until(lambda: screen.client.view.phase == "playing")


async def test_a_comeback_and_a_series_won_are_shown(server, tmp_path):
    ann = await server.create(rules=Rules(comeback=True, round_limit=2, first_to=1))
    async with terminal(tmp_path, ann.invite) as screen:
        server.dealer.piles = [["AS"] + ["3S"] * 5 + ["KS"] * 45, ["2S"]]
        await server.deal(ann)
        await screen.shows("to flip")
        await screen.press("space")
        await ann.do(commands.Flip())
        await screen.shows("You come back with 5 cards from Ann!", "Ann takes 2 cards", "Back in!")
        await screen.press("space")
        await ann.do(commands.Flip())
        await screen.shows("Ann wins! Ann takes the series!", "Wins in this series: Ann (1)")


def test_every_tap_of_the_heaviest_handicap_shows_in_the_next_card():
    *_, (_, *reveal), _ = moments(2, "speed")
    assert len({tuple(draw(*reveal, fill=fill)) for fill in range(0, 100, 10)}) == 10
