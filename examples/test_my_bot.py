"""Tests of a bot against a real server, with cards that the test chooses.

pytest examples/test_my_bot.py
"""

import asyncio

import war_client
import war_server
from war_protocol import Rules, commands, view


async def my_bot(client: war_client.Client) -> None:
    while await client.wait_for_turn():
        client.flip()


async def play(deal: str, rules: Rules) -> view.Result:
    async with (
        war_server.serve(deal=deal, seed=1, speed=100) as server,
        war_client.create(server.url, "Mine", rules) as client,
    ):
        await client.do(commands.AddBot())
        await client.do(commands.Start())
        await my_bot(client)
        assert client.view.result
        return client.view.result


def test_it_wins_a_war() -> None:
    result = asyncio.run(play("KH 2C 3C 4C AS / KC 5D 6D 7D 9S", Rules()))
    assert (result.winners, result.wars) == ([0], 1)


def test_it_wins_a_race() -> None:
    result = asyncio.run(play("AS AH AD / 2S 2H 2D", Rules(mode="speed")))
    assert result.winners == [0]
