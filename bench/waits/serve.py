"""`war serve` with many resting rooms: its start, the way into one of them, and its stop."""

import asyncio
import os
from collections.abc import AsyncIterator
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

import war_client
from bench.harness.servers import War
from bench.waits.command import group, ms_since
from bench.waits.saved import a_name, fill
from bench.waits.wait import Wait

_JOINED = 50


@group
async def serve(scale: int, dice: Random) -> AsyncIterator[Wait]:
    server, rooms = War(), 10_000 * scale
    invites = dice.sample(fill(Path(server.folder.name), dice, rooms, games=20), _JOINED)
    with server:
        size, joins_ms = f"{rooms} resting rooms", []
        memory = f"{rooms} rooms, in {server.memory_bytes() / 1e6:.0f} MB"
        yield Wait("war serve, until it answers", memory, 1000 * server.started_in_s)
        for invite in invites:
            began_s = perf_counter()
            async with await war_client.join(f"127.0.0.1:{server.port}/{invite}", a_name(dice)):
                joins_ms.append(ms_since(began_s))
        yield Wait("joining a resting room", size, median(joins_ms))
        yield Wait(f"joining a resting room, the worst of {_JOINED}", size, max(joins_ms))
        began_s = perf_counter()
        server.process.terminate()
        # Without reaping it, which the harness does.
        await asyncio.to_thread(os.waitid, os.P_PID, server.process.pid, os.WEXITED | os.WNOWAIT)
        yield Wait("war serve, until it has stopped", size, ms_since(began_s))
