import asyncio
import gc
import logging
import re
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

import war_client
import war_server
from tests.support.live import flip_to_the_end, round_trip
from war_protocol import Rules, commands, events
from war_server.simulate import play_games

ROOT = Path(__file__).parents[3]
ACES_AND_TWOS = "AS AH AD AC / 2S 2H 2D 2C"


def heard(client, kind):
    """A list that grows with each such event."""
    found = []
    client.listeners.append(lambda event: isinstance(event, kind) and found.append(event))
    return found


async def against_a_bot(server, rules=None):
    async with war_client.create(server.url, "Ann", rules) as ann:
        await ann.do(commands.AddBot())
        await ann.do(commands.Start())
        await flip_to_the_end(ann)
    return ann.view


@pytest.mark.parametrize("mode", ["classic", "speed"])
@pytest.mark.parametrize("speed", [100, 2500.5, 1_000_000])
async def test_the_piles_are_those_of_the_deal(mode, speed):
    async with war_server.serve(deal="2s, 3♥ / th AS", speed=speed) as server:
        view = await against_a_bot(server, Rules(mode=mode))
    assert (view.result.winners, view.game.counts) == ([1], [0, 4])


async def test_a_seed_deals_the_games_of_war_simulate_and_no_secret():
    rules, invites = Rules(round_limit=10), set()
    for seed in (7, 7, 0):
        async with war_server.serve(seed, speed=1000) as server:
            views = [await against_a_bot(server, rules) for _ in range(3)]
        invites |= {view.room for view in views}
        assert [(view.result.wars, view.result.winners) for view in views] == [
            (game.wars, game.winners) for game in play_games(rules, 2, 3, seed)
        ]
    assert len(invites) == 9


async def test_a_seed_repeats_a_tournament_whatever_else_the_server_did():
    async def tournament(seed, other_rooms):
        async with war_server.serve(seed, speed=10_000) as server:
            for _ in range(other_rooms):
                await (await war_client.create(server.url, "Bo")).close()
            rules = Rules(tournament=2, round_limit=3)
            async with war_client.create(server.url, "Ann", rules) as ann:
                for _ in range(5):
                    await ann.do(commands.AddBot())
                await ann.do(commands.Start())
                await flip_to_the_end(ann)
                past = await war_client.history(ann.invite)
        return sorted([(p.player, p.score) for p in game.players] for game in past.games)

    assert await tournament(1, 0) == await tournament(1, 2) != await tournament(2, 0)


async def test_a_deal_that_does_not_fit_is_refused_and_changes_nothing():
    async with (
        war_server.serve(deal="AS / KS / QS") as server,
        war_client.create(server.url, "Ann") as ann,
    ):
        await ann.do(commands.AddBot())
        with pytest.raises(war_client.Failure, match="deal of 3 piles, and the table has 2"):
            await ann.do(commands.Start())
        assert ann.view.phase == "lobby"
        await ann.do(commands.AddBot())
        await ann.do(commands.Start())
        assert ann.view.game.counts == [1, 1, 1]


async def test_a_quick_match_waits_for_as_many_as_the_deal_has_piles():
    async with (
        war_server.serve(deal="AS / KS / QS", speed=1000) as server,
        war_client.quick_match(server.url, "Ann") as ann,
        war_client.quick_match(server.url, "Bo") as bo,
    ):
        assert bo.view.deals_in_ms is None
        countdowns = heard(ann, events.DealChanged)
        async with war_client.quick_match(server.url, "Cy"):
            await ann.wait_until(lambda: ann.view.game)
    assert countdowns[0].deals_in_ms == 10


@pytest.mark.parametrize("speed", [50, 1000])
async def test_a_bot_that_never_sleeps_is_never_too_early_or_too_fast(speed):
    rules = Rules(mode="speed", round_limit=20, max_flip_rate=6)
    async with (
        war_server.serve(speed=speed) as server,
        war_client.create(server.url, "Ann", rules) as ann,
    ):
        errors, flips = heard(ann, events.Error), heard(ann, events.Flipped)
        await ann.do(commands.AddBot())
        await ann.do(commands.Start())
        await flip_to_the_end(ann)
    assert any(flip.seat == 0 and not flip.by_table for flip in flips)
    assert not {error.reason for error in errors} & {"flips", "countdown"}


async def test_a_bot_that_blocks_the_event_loop_loses_no_turn_and_no_link(clock):
    async with (
        war_server.serve(deal=ACES_AND_TWOS, speed=1000) as server,
        war_client.create(server.url, "Ann") as ann,
    ):
        flips, returns = heard(ann, events.Flipped), heard(ann, events.Joined)
        await ann.do(commands.AddBot())
        await ann.do(commands.Start())
        for thinking_ms in (1500, 2400, 60_000, 3_600_000):
            assert await ann.wait_for_turn()
            clock.skip(thinking_ms)
            await round_trip(ann)
            await ann.do(commands.Flip())
    assert [flip.by_table for flip in flips if flip.seat == 0] == [False] * 4
    assert not returns


async def test_the_limits_for_one_address_are_lifted():
    async with war_server.serve() as server:
        hosts = [await war_client.create(server.url, "Ann") for _ in range(65)]
        for _ in range(450):  # Each costs 5, of the 2,000 that may come at once.
            await hosts[0].do(commands.Lock(False))
        await asyncio.gather(*(host.close() for host in hosts))


async def test_several_run_at_once_and_leave_nothing_behind(tmp_path, monkeypatch):
    def of_the_process():
        loggers = logging.root, logging.getLogger("war")
        return (
            [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
            [(list(logger.handlers), logger.level) for logger in loggers],
            (gc.get_threshold(), gc.get_freeze_count()),
            asyncio.all_tasks(),
        )

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    before, threads = of_the_process(), set(threading.enumerate())
    async with (
        war_server.serve(deal="AS / 2S", speed=100) as one,
        war_server.serve(deal="2S / AS", speed=100) as other,
    ):
        assert set(threading.enumerate()) <= threads
        assert of_the_process()[:3] == before[:3]
        views = await asyncio.gather(against_a_bot(one), against_a_bot(other))
        assert not list(tmp_path.iterdir())
    assert [view.result.winners for view in views] == [[0], [1]]
    assert one.url == f"http://127.0.0.1:{one.port}"
    assert of_the_process() == before


async def test_a_client_that_outlives_the_block_is_told_that_its_room_has_gone():
    with pytest.raises(ZeroDivisionError):
        async with war_server.serve() as server:
            ann = await war_client.create(server.url, "Ann")
            raise ZeroDivisionError
    with pytest.raises(war_client.Failure) as ending:
        await ann.wait_for_turn()
    assert ending.value.code == "room_closed"


async def test_with_data_a_game_goes_on_under_the_next_server(tmp_path):
    async with (
        war_server.serve(deal=ACES_AND_TWOS, data=str(tmp_path / "war")) as server,
        war_client.create(server.url, "Ann") as ann,
    ):
        await ann.do(commands.AddBot())
        await ann.do(commands.Start())
    async with (
        war_server.serve(speed=1000, data=tmp_path / "war") as server,
        war_client.resume(f"{server.url}/{ann.view.room}", ann.token) as ann,
    ):
        await flip_to_the_end(ann)
    assert ann.view.game.counts == [8, 0]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"seed": "7"}, "seed must be a whole number"),
        ({"deal": [["AS"], ["2S"]]}, 'one string with a / between piles, like "AD'),
        ({"deal": "AS KS"}, "^deal needs 2 to 32 piles"),
        ({"deal": ""}, "^deal needs 2 to 32 piles"),
        ({"deal": "AS / 1S"}, "'1S' is not a card"),
        ({"speed": "fast"}, "speed must be a number"),
        ({"speed": 0}, "speed must be from"),
        ({"speed": float("nan")}, "speed must be from"),
        ({"speed": float("inf")}, "speed must be from"),
        ({"data": True}, "data must be a folder"),
        ({"data": ""}, "data must be a folder"),
        ({"port": 70_000}, "port must be"),
    ],
)
def test_a_bad_argument_is_explained(arguments, says):
    with pytest.raises((TypeError, ValueError), match=says):
        war_server.serve(**arguments)


async def test_any_use_but_async_with_says_what_to_write():
    usage = re.escape("async with war_server.serve() as server:")
    with pytest.raises(AttributeError, match=usage):
        _ = war_server.serve().url
    with pytest.raises(TypeError, match=usage):
        await war_server.serve()
    with pytest.raises(TypeError, match=usage), war_server.serve():
        pass


def test_serve_is_the_only_public_name_and_the_engine_imports_no_network():
    program = "import sys, war_server.engine.game; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"asyncio", "websockets", "war_server.network"} & set(modules)
    assert war_server.__all__ == ["serve"]


def test_no_flag_or_variable_can_reach_a_dealer():
    def files_with(pattern):
        sources = [*ROOT.glob("server/**/*.py"), *ROOT.glob("cli/**/*.py")]
        return {path.name for path in sources if re.search(pattern, path.read_text("utf-8"))}

    assert files_with(r"\bDealer\(|replace\((FAIR|dealer)") == {"dealer.py", "embedded.py"}
    assert files_with(r"app\.embedded|war_server\.serve\(|war_server import .*serve") == {
        "__init__.py",
        "embedded.py",
    }
    assert not files_with(r"(FAIR|dealer)\.\w+ = ")


async def test_the_wire_cannot_choose_a_seed_a_deal_or_a_speed(server):
    wishes = {"seed": 7, "deal": "AS / 2S", "speed": 100, "speed_percent": 10_000}
    deals = []
    for _ in range(2):
        wire = await server.wire(url=f"ws://127.0.0.1:{server.port}/ws?seed=7&speed=100")
        joined = await wire.ask("create", name="Ann", rules={"mode": "speed", **wishes}, **wishes)
        assert await wire.answer("change_rules", rules=wishes) == "ok"
        assert await wire.answer("add_bot", **wishes) == "ok"
        started = await wire.ask("start", **wishes)
        assert (started["counts"], started["starts_in_ms"]) == ([26, 26], 3000)
        assert "speed_percent" not in joined
        deals.append(server.room(joined["room"]).games.tables[0].game.hands[0].pile)
    assert deals[0] != deals[1]
