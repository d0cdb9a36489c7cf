"""Real processes and a real database, harmed in mid-game. The simulation has the partitions."""

import asyncio
import signal
from contextlib import AsyncExitStack

import pytest

import war_client
from tests.support.live import flip_to_the_end, until
from tests.support.processes import dedicated
from tests.support.tournament import hurry_along
from tools.postgres import PASSWORD
from war_client.language import say
from war_protocol import commands
from war_protocol.rules import Rules


async def play_a_round(*players):
    settled = players[0].view.game.round
    while any(player.view.game.round == settled for player in players):
        for player in players:
            player.flip()
            await player.do(commands.Ping())


@pytest.mark.parametrize("harm", [signal.SIGKILL, signal.SIGTERM, signal.SIGSTOP])
async def test_a_room_outlives_its_node(start_node, database, harm):
    survivor = await start_node()
    async with AsyncExitStack() as stack:
        doomed = await stack.enter_async_context(dedicated("--database", database))
        assert PASSWORD not in doomed.output
        opener = await war_client.create(doomed.url, "Ann", Rules(round_limit=5))
        await opener.close()
        code = opener.view.room
        ann = await war_client.resume(f"{survivor.url}/{code}", opener.token)
        await stack.enter_async_context(ann)
        bo = await survivor.join(code, "Bo")
        await ann.do(commands.Start())
        await play_a_round(ann, bo)
        before = ann.view.game
        doomed.process.send_signal(harm)
        await until(lambda: survivor.router.rooms.players() == 2)
        if harm is signal.SIGSTOP:
            doomed.process.send_signal(signal.SIGCONT)
            await doomed.read_until("new lease")
        await until(lambda: ann.status == bo.status == "connected")
        assert (ann.view.game.round, ann.view.game.counts) == (1, before.counts)
        first, second = await asyncio.gather(flip_to_the_end(ann), flip_to_the_end(bo))
        assert first == second


async def test_a_tournament_outlives_its_node_between_games(start_node, database):
    survivor = await start_node()
    async with dedicated("--database", database) as doomed:
        opener = await war_client.create(doomed.url, "Ann", Rules(tournament=2, round_limit=1))
        await opener.close()
        code = opener.view.room
        async with await war_client.resume(f"{survivor.url}/{code}", opener.token) as ann:
            players = [ann, *[await survivor.join(code, name) for name in ("Bo", "Cy", "Di")]]
            playing = asyncio.gather(*map(flip_to_the_end, players))
            await ann.do(commands.Start())
            await ann.wait_until(lambda: ann.view.stage == "between")
            await ann.do(commands.Pause(True))
            before = ann.view.tournament.standings
            doomed.process.kill()
            await until(lambda: survivor.router.rooms.players() == 4)
            await until(lambda: ann.status == "connected")
            assert ann.view.tournament.standings == before
            await asyncio.gather(playing, hurry_along(ann))
            assert [row.played for row in ann.view.tournament.standings] == [2] * 4
            assert len((await war_client.history(ann.invite)).games) == 4


async def test_the_game_waits_for_the_database_and_says_so(start_node, postgres):
    node = await start_node()
    ann, bo = await node.table(2, Rules(round_limit=5))
    await play_a_round(ann, bo)
    await asyncio.to_thread(postgres.crash)
    try:
        await until(lambda: "cannot reach its database" in say(*ann.session.trouble))
        assert [(await node.http(f"GET /{check}"))[0] for check in ("healthz", "readyz")] == [
            200,
            503,
        ]
    finally:
        await asyncio.to_thread(postgres.start)
    await until(lambda: ann.status == bo.status == "connected")
    assert (ann.view.game.round, (await node.http("GET /readyz"))[0]) == (1, 200)
    first, second = await asyncio.gather(flip_to_the_end(ann), flip_to_the_end(bo))
    assert first == second


async def test_the_rooms_of_an_ended_lease_are_not_left_to_the_garbage_collector(start_node):
    node = await start_node()
    ann, bo = await node.table(2)
    old = node.router.rooms
    node.core.period.end()
    await until(lambda: node.router.rooms.players() == 2 and node.router.rooms is not old)
    await until(lambda: not old.in_memory())
    await until(lambda: ann.status == bo.status == "connected")
    await play_a_round(ann, bo)
