"""The loads that servers are compared under. Those given together run at once, on one core."""

import asyncio
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Protocol

from bench.harness.load import Crowd
from bench.harness.servers import Server

Report = dict[str, float]
# A player whose last flip is unanswered skips a turn, so a server that lags is sent fewer.
LEAST_SHARE_OF_PACE = 0.9


class Workload(Protocol):
    async def __call__(self, servers: Sequence[Server]) -> list[Report]: ...


@dataclass(frozen=True)
class Playing:
    rooms: int
    flips_per_s: float | None  # For each player. None is as fast as rounds settle.
    warm_up_s: float
    window_s: float

    async def __call__(self, servers: Sequence[Server]) -> list[Report]:
        crowds = [Crowd(server) for server in servers]
        await asyncio.gather(*(crowd.seat(self.rooms) for crowd in crowds))
        played = await asyncio.gather(
            *(crowd.play(self.flips_per_s, self.warm_up_s, self.window_s) for crowd in crowds)
        )
        for crowd, figures in zip(crowds, played, strict=True):
            pace = (self.flips_per_s or 0) * len(crowd.players)
            if figures.flips_per_s < LEAST_SHARE_OF_PACE * pace:
                print(f"warning: {crowd.server.name} did not hold {pace:.0f} flips a second")
            crowd.leave()
        return [asdict(figures) for figures in played]


@dataclass(frozen=True)
class Resting:
    rooms: int
    rest_s: float

    async def __call__(self, servers: Sequence[Server]) -> list[Report]:
        return await asyncio.gather(*map(self._measure, servers))

    async def _measure(self, server: Server) -> Report:
        await (crowd := Crowd(server)).seat(1)
        before, first = server.memory_bytes(), len(crowd.players)
        await crowd.seat(self.rooms)
        await asyncio.sleep(self.rest_s)
        grown = server.memory_bytes() - before
        crowd.check_connected()
        crowd.leave()
        return {"kib_per_connection": grown / (len(crowd.players) - first) / 1024}
