"""This version takes a release's place in mid-game, with its pages and terminals open."""

import asyncio
import json
import re
from contextlib import AsyncExitStack
from functools import partial

import msgspec
import pytest
from websockets.asyncio.client import connect

import war_client
from tests.support.browser import PHONE, chromium, press
from tests.support.live import WAR, Wire, code_of
from tests.support.processes import dedicated, running
from tests.support.releases import FIRST, RELEASES, SECOND, install
from war_protocol import commands

BANNED = "203.0.113.7"
# With four decks nobody runs out of cards before the last round.
CLASSIC = "--name", "Ann", "--auto", "--decks", 4, "--round-limit", 30, "--flip-timeout", "none"


@pytest.fixture
async def page():
    errors = []
    async with chromium() as browser:
        page = await browser.new_page(**PHONE)
        page.on("pageerror", errors.append)
        yield page
    # The second release's own page throws this once its sound is off.
    assert {error.message for error in errors} <= {"saved(...).filter is not a function"}


async def succeeds(*arguments, program=WAR):
    async with running(*arguments, program=program) as command:
        assert await command.finish() == 0, command.output
    return command.output


async def stop(*servers):
    for server in servers:
        server.process.terminate()
        assert await server.finish() == 0, server.output


async def join_on_the_old_page(page, invite, commit, mutes=False):
    """Bo mutes Ann, or else turns the sound off: no release could keep both."""
    await page.goto(invite)
    await page.get_by_label("Your name").fill("Bo")
    await press(page, "Join")
    if commit == FIRST:
        await press(page, "Menu", "Mute", "Close")
    else:
        await page.get_by_text("(change)").tap()
        setting = ("Chat", "Mute someone", "Mute Ann") if mutes else ("Menu", "Turn sound off")
        await press(page, "whale", *setting, "Close")


async def play_some_rounds(page, ann):
    async def hear_them():
        for _ in range(3):
            await ann.read_until(r"Round \d+")

    heard = asyncio.create_task(hear_them())
    while not heard.done():
        await page.keyboard.press("Space")
        await asyncio.wait([heard], timeout=0.1)
    await heard


async def check_that_the_page_goes_on(page, ann, commit, mutes=False):
    await page.get_by_text("Reconnecting").first.wait_for(state="hidden")
    await play_some_rounds(page, ann)
    await page.reload()
    assert await page.locator("script[src$='bundle/page.js']").count() == 1
    await play_some_rounds(page, ann)
    ann.type("finish\n")
    await ann.read_until("That was the last round. 30 rounds")
    if commit == SECOND:
        await page.wait_for_selector("[data-symbol='🐳']")
    await press(page, *(("Chat", "Muted: 1") if mutes else ("Menu", "Turn sound on")))


async def flip_until(players, kind):
    """Flips that are refused, as in a countdown, are passed over."""
    while True:
        for player in players:
            await player.send("flip")
        await players[0].send("ping")
        while (event := await players[0].expect(kind, "pong", "error"))["type"] != "pong":
            if event["type"] == kind:
                return
        await asyncio.sleep(0.05)  # Within the limit on messages.


async def paused_game(servers, rules, games_before=0):
    """Returns each player's `joined`, as the old server would last have told it."""
    one, other = (f"ws://127.0.0.1:{servers[n].port}/ws" for n in (0, -1))
    dial = partial(connect, proxy=None, max_queue=None)
    async with dial(one) as first, dial(other) as second, dial(one) as again:
        cy, di = Wire(first), Wire(second)
        seat = await cy.ask("create", name="Cy", rules=rules)
        rival = await di.ask("join", room=seat["room"], name="Di")
        for kind in ["game_over"] * games_before + ["round_over"]:
            await cy.send("start")
            await flip_until([cy, di], kind)
        await cy.send("pause", on=True)
        await flip_until([cy], "clock_changed")
        return await Wire(again).ask("resume", room=seat["room"], token=seat["token"]), rival


async def finish_it(servers, seats):
    """Returns the last view."""
    one, other = (f"{servers[n].url}/{seats[0]['room']}" for n in (0, -1))
    async with (
        await war_client.resume(one, seats[0]["token"]) as cy,
        await war_client.resume(other, seats[1]["token"]) as di,
    ):
        assert [cy.player, di.player] == [seat["player"] for seat in seats]
        then, now = seats[0]["view"], msgspec.to_builtins(cy.view)
        for field in ("players", "round", "counts", "scores", "paused"):
            assert now["game"][field] == then["game"][field]
        assert [m.wins for m in cy.view.members] == [m["wins"] for m in then["members"]]
        assert now["rules"].items() >= then["rules"].items()
        await cy.do(commands.Pause(False))
        while not cy.view.result:
            cy.flip()
            di.flip()
            await asyncio.sleep(0.05)
        return cy.view


@pytest.mark.parametrize(
    ("commit", "nodes"), [(FIRST, 1), (SECOND, 1), (SECOND, 2)], ids=["first", "second", "nodes"]
)
async def test_an_operator_upgrades(commit, nodes, page, request, tmp_path):
    old, mutes = install(commit), commit == SECOND
    store = ["--data", tmp_path / "server"]
    if nodes > 1:
        store = ["--database", request.getfixturevalue("database")]
    async with AsyncExitStack() as stack:

        async def start(ports, program):
            starting = (dedicated(*store, port=port, program=program) for port in ports)
            return await asyncio.gather(*map(stack.enter_async_context, starting))

        servers = await start([0] * nodes, old)
        hosting = running("host", "--server", servers[0].url, *CLASSIC, program=old, typing=True)
        ann = await stack.enter_async_context(hosting)

        async def begin_classic():
            room = code_of((await ann.read_until(r"Invite: (\S+)"))[1])
            await join_on_the_old_page(page, f"{servers[-1].url}/{room}", commit, mutes)
            ann.type("start\n")
            await play_some_rounds(page, ann)

        games = [paused_game(servers, {"mode": "speed", "round_limit": 6})]
        if commit == SECOND:
            games.append(paused_game(servers, {"round_limit": 6, "first_to": 3}, games_before=1))
            await succeeds("admin", "ban", BANNED, *store, program=old)
        _, *paused = await asyncio.gather(begin_classic(), *games)

        await stop(*servers)
        await page.get_by_text("Reconnecting").first.wait_for()
        servers = await start([server.port for server in servers], WAR)

        await ann.read_until("Connected again")
        _, *views = await asyncio.gather(
            check_that_the_page_goes_on(page, ann, commit, mutes),
            *(finish_it(servers, seats) for seats in paused),
        )
        assert {view.game.round for view in views} == {6}
        if commit == SECOND:
            assert sum(member.wins for member in views[1].members) >= 2
            assert BANNED in await succeeds("admin", "bans", *store)
        await stop(*servers)
    assert not [server.output for server in servers if re.search("WARNING|ERROR", server.output)]


@pytest.mark.parametrize("commit", RELEASES)
async def test_a_family_upgrades(commit, page, unused_tcp_port):
    old = install(commit)
    async with running(
        "host", "--port", unused_tcp_port, *CLASSIC, program=old, typing=True
    ) as ann:
        invite = (await ann.read_until(r"Invite: (\S+)"))[1]
        await join_on_the_old_page(page, invite, commit)
        async with running(
            "join", invite, "--name", "Cy", "--auto", program=old, typing=True
        ) as cy:
            await ann.read_until("Cy joined")
            ann.type("start\n")
            await play_some_rounds(page, ann)
            await stop(ann)
            await page.get_by_text("Reconnecting").first.wait_for()
            async with running("host", "--continue", "--auto", typing=True) as ann:
                await ann.read_until("You are Ann")
                assert (await ann.read_until(r"Invite: (\S+)"))[1].startswith(f"{invite}#")
                await cy.read_until("Connected again")
                await check_that_the_page_goes_on(page, ann, commit)
                await cy.read_until("That was the last round. 30 rounds")
    (game,) = json.loads(await succeeds("history", code_of(invite), "--json"))["games"]
    assert [player["name"] for player in game["players"]] == ["Ann", "Bo", "Cy"]
