"""From the end of a tournament's break until the terminal draws the next deal."""

from collections.abc import AsyncIterator
from random import Random
from time import perf_counter

import war_client
from bench.harness.servers import War
from bench.waits.command import Computer, group, ms_since
from bench.waits.saved import a_name
from bench.waits.wait import Wait
from war_protocol import Rules, commands
from war_server.room.tournament.competition import BREAK_MS


@group
async def tournament(scale: int, dice: Random) -> AsyncIterator[Wait]:
    players, rules = 3 * scale, Rules(tournament=3, round_limit=1)
    with War() as server:
        async with await war_client.create(f"127.0.0.1:{server.port}", a_name(dice), rules) as host:
            for _ in range(players - 2):
                await host.do(commands.AddBot("fast"))
            join = ("join", host.invite, f"--name={a_name(dice)}", "--auto")
            with Computer().terminal(*join) as terminal:
                await terminal.shows(host.view.room)
                await host.do(commands.Start())
                while host.view.stage != "between":
                    host.flip()
                    await anext(host)
                began_s = perf_counter()
                await terminal.shows("Game 2 of 3")
                late_ms = ms_since(began_s) - BREAK_MS
    yield Wait("a tournament's next deal, after its break", f"{players} players", late_ms)
