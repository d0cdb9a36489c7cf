"""The most players, each flipping once a second, whom a server on one core answers in time."""

import resource
from dataclasses import asdict

from bench.harness.load import Crowd, Figures, brief
from bench.harness.servers import Server
from bench.throughput.workloads import LEAST_SHARE_OF_PACE, Report

P99_LIMIT_MS = 50
_FIRST_ROOMS = 250
_FIRST_WARM_UP_S, _WARM_UP_S, _WINDOW_S = 10, 2, 10
_TRIES = 3  # So that a hiccup of the machine does not end the search.
_LONG_STEP, _SHORT_STEP = 1.3, 1.06
_BUSY = 0.5  # Of its core. From here on, and after any miss, the steps are short.
_SPARE_FILES = 500


async def most_players(kind: type[Server]) -> Report:
    """The crowd grows until it is too much. Returns the figures of the last size that was held."""
    most_rooms = (resource.getrlimit(resource.RLIMIT_NOFILE)[0] - _SPARE_FILES) // 4
    held: Report = {"players": 0}
    with kind() as server:
        crowd, rooms, step = Crowd(server), _FIRST_ROOMS, _LONG_STEP
        while rooms <= most_rooms:
            await crowd.seat(rooms - len(crowd.rooms))
            tries = await _try(crowd, _WARM_UP_S if held["players"] else _FIRST_WARM_UP_S)
            if not tries or not _holds(crowd, tries[-1]):
                break
            held = {"players": len(crowd.players)} | asdict(tries[-1])
            if len(tries) > 1 or tries[-1].cpu_share > _BUSY or tries[-1].p99_ms > P99_LIMIT_MS / 2:
                step = _SHORT_STEP
            rooms = round(rooms * step)
        else:
            print(f"{server.name} may hold more: the limit on open files (ulimit -n) ended it")
        crowd.leave()
    return held


async def _try(crowd: Crowd, warm_up_s: float) -> list[Figures]:
    tries: list[Figures] = []
    while len(tries) < _TRIES and not (tries and _holds(crowd, tries[-1])):
        try:
            tries.append(await crowd.play(1, warm_up_s, _WINDOW_S))
        except RuntimeError as error:
            print(error)
            return []
        print(f"{crowd.server.name}, {len(crowd.players)}: {brief(asdict(tries[-1]))}", flush=True)
    return tries


def _holds(crowd: Crowd, figures: Figures) -> bool:
    keeps_pace = figures.flips_per_s >= LEAST_SHARE_OF_PACE * len(crowd.players)
    return keeps_pace and figures.p99_ms < P99_LIMIT_MS
