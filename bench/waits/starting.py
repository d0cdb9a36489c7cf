"""From typing a player's command until its screen is drawn."""

import asyncio
import sys
from collections.abc import AsyncIterator
from random import Random
from statistics import median

import war_client
from bench.harness.servers import War
from bench.waits.command import HERE_ONLY, TRIES, Computer, group
from bench.waits.saved import a_name, fill
from bench.waits.wait import Wait
from war_client.saved_state import SavedSeat, SavedState
from war_protocol import commands

_LOOKS = {"": (), " in German": ("--lang=de",), " --plain": ("--plain",)}
_INVITE = r"127\.0\.0\.1:\d+/[A-Z]{5}"


async def _drawn_ms(computer: Computer, pattern: str, *arguments: str) -> float:
    with computer.terminal(*arguments) as terminal:
        return await terminal.shows(pattern)


async def _median_ms(computer: Computer, pattern: str, *arguments: str) -> float:
    return median([await _drawn_ms(computer, pattern, *arguments) for _ in range(TRIES)])


@group
async def hosting(scale: int, dice: Random) -> AsyncIterator[Wait]:
    computer, rooms, seats = Computer(), 20 * scale, 5 * scale
    for invite in fill(computer.data, dice, rooms, games=20)[:seats]:
        seat = SavedSeat("http://127.0.0.1:1", invite[:5], a_name(dice), "", True, 0, is_kept=True)
        SavedState(computer.state).keep(seat)
    size = f"{rooms} rooms, {seats} seats"
    floor_ms = computer.median_ms("-c", "pass", program=(sys.executable,))
    yield Wait("python -c pass (the floor)", "", floor_ms)
    yield Wait("war --help", "", computer.median_ms("--help"))
    yield Wait("war, to the home screen", size, await _median_ms(computer, "Join a", *HERE_ONLY))
    host = ("host", *HERE_ONLY)
    yield Wait("war host, to its saved rooms", size, await _median_ms(computer, "Enter", *host))
    for look, flags in _LOOKS.items():
        took_ms = await _median_ms(computer, _INVITE, *host, "--new", "--name=Ann", *flags)
        yield Wait(f"war host{look}, to the invite", size, took_ms)
    yield Wait(
        "war host --continue", size, await _median_ms(computer, _INVITE, *host, "--continue")
    )


@group
async def joining(scale: int, dice: Random) -> AsyncIterator[Wait]:
    players = 3 * scale
    with War() as server:
        host = await war_client.create(f"127.0.0.1:{server.port}", host_name := a_name(dice))
        others = [await war_client.join(host.invite, a_name(dice)) for _ in range(players - 2)]
        join, size = ("join", host.invite, "--no-discovery"), f"{players} players"
        for look, flags in _LOOKS.items():
            times_ms = []
            for _ in range(TRIES):
                computer, name = Computer(), f"--name={a_name(dice)}"
                times_ms.append(await _drawn_ms(computer, host_name, *join, name, *flags))
                await host.do(commands.Kick(host.view.members[-1].id))
            yield Wait(f"war join{look}", size, median(times_ms))
        computer = Computer()
        await _drawn_ms(computer, host_name, *join, f"--name={a_name(dice)}")
        yield Wait("war join, back to a seat", size, await _median_ms(computer, host_name, *join))
        await asyncio.gather(*(client.leave() for client in (host, *others)))
