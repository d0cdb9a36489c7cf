"""Each release, installed from git, meets this version."""

import asyncio

import pytest

import war_client
from tests.support.live import code_of, flip_to_the_end, until
from tests.support.processes import dedicated, running
from tests.support.releases import RELEASES, install
from tests.support.tournament import hurry_along
from war_client import failure
from war_client.room_finder import find_room
from war_client.saved_state import SavedSeat, SavedState
from war_protocol import Rules, commands


@pytest.fixture(params=RELEASES)
def released(request):
    return install(request.param)


async def test_its_client_hosts_and_joins_on_this_server(released, server):
    flags = ["--server", server.url, "--name", "Ann", "--preset", "party", "--auto"]
    async with running("host", *flags, "--start-at", 3, program=released) as host:
        invite = (await host.read_until(r"Invite: (\S+)"))[1]
        bo = await server.join(code_of(invite), "Bo")
        async with running("join", invite, "--name", "Cy", "--auto", program=released) as guest:
            playing = asyncio.create_task(flip_to_the_end(bo))
            await guest.read_until("Round 10")
            await server.stop()
            await server.start()
            await playing
            assert await asyncio.gather(host.finish(), guest.finish()) == [0, 0]
    for output in (host.output, guest.output):
        assert "Connected again" in output
        assert "That was the last round. 50 rounds" in output


async def test_its_client_races_on_with_a_handicap_comebacks_and_a_series(released, server):
    ann = await server.create(rules=Rules.preset("speed party", first_to=1, max_flip_rate=2))
    async with running("join", ann.invite, "--name", "Bo", program=released, typing=True) as bo:
        await ann.wait_until(lambda: len(ann.view.members) == 2)
        await ann.do(commands.SetHandicap(ann.view.members[1].id, 20))
        server.dealer.piles = [["AS"] + ["3S"] * 5 + ["KS"] * 201, ["2S"]]
        await server.deal(ann)
        await bo.read_until("Go!")
        # With one card it sends a tap only when the last has been answered.
        for rounds in (1, 2):
            server.skip(1000)
            await ann.do(commands.Flip())
            await until(lambda n=rounds: bo.type("fj") or ann.view.game.round >= n)
        assert ann.view.game.counts == [204, 4]
        await ann.do(commands.EndGame())
        await bo.read_until("Nobody wins")
        server.dealer.piles = None
        await ann.do(commands.Start())
        server.skip(100_000)
        await bo.read_until("Time is up")
        assert ann.view.champion or len(ann.view.result.winners) == 2
    assert "Reconnecting" not in bo.output
    assert "counts towards" not in bo.output


async def test_its_client_plays_a_tournament_as_a_run_of_rematches(released, server):
    ann = await server.create(rules=Rules(tournament=3, round_limit=1))
    bo = await server.join(ann.view.room, "Bo")
    flags = ["--name", "Cy", "--auto"]
    async with running("join", ann.invite, *flags, program=released, typing=True) as cy:
        await ann.wait_until(lambda: len(ann.view.members) == 3)
        await ann.do(commands.Start())
        await asyncio.gather(flip_to_the_end(ann), flip_to_the_end(bo), hurry_along(ann))
        for _ in range(ann.view.tournament.round):
            await cy.read_until("That was the last round")
    assert [row.played for row in ann.view.tournament.standings] == [3, 3, 3]
    assert "Reconnecting" not in cy.output


async def test_this_client_says_that_its_server_is_older_and_takes_no_place(released):
    async with (
        dedicated(program=released) as server,
        running("host", "--server", server.url, "--name", "Ann", program=released) as host,
    ):
        invite = (await host.read_until(r"Invite: (\S+)"))[1]
        seats = [SavedSeat(server.url, code_of(invite), "Cy", "token", True, 0)]
        finding = find_room(code_of(invite), seats, look_nearby=False, logins={})
        for attempt in (finding, war_client.peek(invite), war_client.join(invite, "Bo")):
            with pytest.raises(war_client.Failure) as refusal:
                await attempt
            assert refusal.value.code == "older_server"
        await host.read_until("Bo left")


async def test_a_game_goes_on_when_this_server_takes_its_servers_place(released):
    """Ann plays on with the release's client. Bo upgrades first, and has to wait."""
    flags = ["--name", "Ann", "--round-limit", 30, "--start-at", 2, "--auto"]
    async with (
        dedicated(program=released) as server,
        running("host", "--server", server.url, *flags, program=released, typing=True) as ann,
    ):
        invite = (await ann.read_until(r"Invite: (\S+)"))[1]
        async with running("join", invite, "--name", "Bo", "--auto", program=released):
            await ann.read_until("Round 2")
        async with running("join", invite, "--name", "Bo") as too_early:
            assert await too_early.finish() == 1
        assert too_early.output.strip().endswith(failure.older_server().message)
        server.process.kill()
        await server.process.wait()
        async with dedicated(port=server.port):
            (seat,) = (seat for seat in SavedState().seats() if seat.name == "Bo")
            async with await war_client.resume(invite, seat.token) as bo:
                assert bo.view.game.round >= 2
                assert all(member.symbol for member in bo.view.members)
                await ann.read_until("Connected again")
                ann.type("finish\n")
                await flip_to_the_end(bo)
                assert (bo.view.game.round, sum(bo.view.game.counts)) == (30, 52)
                await ann.read_until("That was the last round. 30 rounds")
