"""Players who flip at a pace, or as fast as they can, and count all that they are sent."""

import asyncio
import gc
import random
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import sub
from time import perf_counter
from typing import Any

from bench.harness.servers import Server
from bench.harness.sockets import Socket

# Enough cards, and a rematch soon enough, that nearly all four stay in.
RULES = {"decks": 4, "round_limit": 100}
_ROOMS_OPENED_AT_ONCE = 25


@dataclass
class Tally:
    sent: int = 0
    heard: int = 0  # `flipped` events for those flips, by anyone.
    rounds: int = 0
    latencies_s: list[float] = field(default_factory=list)
    lags_s: list[float] = field(default_factory=list)  # How late each flip was sent.
    eager: bool = False  # Flip as soon as the table waits.


@dataclass(frozen=True)
class Figures:
    cpu_us_per_flip: float
    flips_per_s: float
    p50_ms: float
    p99_ms: float
    cpu_share: float
    kernel_us_per_flip: float
    disk_bytes_per_round: float
    # The load generator's own, at the 99th percentile. It is part of every wait.
    generator_lag_ms: float


def brief(figures: Mapping[str, float]) -> str:
    return "  ".join(f"{name}={value:.5g}" for name, value in figures.items())


def _percentile_ms(times_s: list[float], share: float) -> float:
    return 1000 * sorted(times_s)[int(len(times_s) * share)] if times_s else 0


class Player:
    def __init__(self, server: Server, tally: Tally, seat: int) -> None:
        self.link = Socket(self._on_message)
        self.room: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self._server, self._tally, self._seat = server, tally, seat
        self._flip = server.command("flip")
        self._is_awaited = False
        self._sent_at: list[float] = []

    def flip(self) -> None:
        if self._is_awaited and not self._sent_at:
            self._sent_at.append(perf_counter())
            self._tally.sent += 1
            self.link.write(self._flip)

    def _on_message(self, message: bytes) -> None:
        tally = self._tally
        for event in self._server.events_in(self.link, message):
            if event.waiting is not None:
                self._is_awaited = self._seat in event.waiting
            if event.type == "flipped" and not event.by_table:
                tally.heard += 1
                if event.seat == self._seat:
                    tally.latencies_s.append(perf_counter() - self._sent_at.pop(0))
            elif event.type == "round_over":
                tally.rounds += 1
            elif event.type == "game_over" and self._seat == 0:
                self.link.write(self._server.command("start"))
            elif event.type == "joined":
                self.room.set_result(event.room)
            elif event.type == "error":
                raise RuntimeError(f"the server refused: {event.code}")
        if tally.eager:
            self.flip()


class Crowd:
    def __init__(self, server: Server, seats: int = 4, **rules: object) -> None:
        self.server, self.tally = server, Tally()
        self.rooms: list[list[Player]] = []
        self._seats, self._rules = seats, RULES | rules
        self._rooms_dealt = 0
        self._order: deque[Player] = deque()

    @property
    def players(self) -> list[Player]:
        return [player for room in self.rooms for player in room]

    async def seat(self, rooms: int) -> None:
        for opened in range(0, rooms, _ROOMS_OPENED_AT_ONCE):
            batch = min(_ROOMS_OPENED_AT_ONCE, rooms - opened)
            async with asyncio.timeout(60):
                self.rooms += await asyncio.gather(*(self._open_room() for _ in range(batch)))

    def deal(self) -> None:
        """In the rooms that are new. The others deal their own rematches."""
        for room in self.rooms[self._rooms_dealt :]:
            room[0].link.write(self.server.command("start"))
        self._rooms_dealt = len(self.rooms)

    async def play(self, flips_per_s: float | None, warm_up_s: float, window_s: float) -> Figures:
        """With no pace, flip as fast as rounds settle. Fails unless everyone hears every flip."""
        tally = self.tally
        gc.disable()
        tally.eager = flips_per_s is None
        self.deal()
        pacer = asyncio.create_task(self.pace(flips_per_s)) if flips_per_s else None
        await asyncio.sleep(warm_up_s)
        tally.latencies_s.clear()
        tally.lags_s.clear()
        before = self._readings()
        await asyncio.sleep(window_s)
        took_s, cpu_s, kernel_s, disk_bytes, rounds = map(sub, self._readings(), before)
        waits_s, lags_s = tally.latencies_s.copy(), tally.lags_s.copy()
        tally.eager = False
        if pacer:
            pacer.cancel()
        gc.enable()
        await self.check_nothing_was_dropped()
        return Figures(
            cpu_us_per_flip=1e6 * cpu_s / len(waits_s),
            flips_per_s=len(waits_s) / took_s,
            p50_ms=_percentile_ms(waits_s, 0.5),
            p99_ms=_percentile_ms(waits_s, 0.99),
            cpu_share=cpu_s / took_s,
            kernel_us_per_flip=1e6 * kernel_s / len(waits_s),
            disk_bytes_per_round=disk_bytes / rounds,
            generator_lag_ms=_percentile_ms(lags_s, 0.99),
        )

    async def pace(self, flips_per_s: float) -> None:
        """Everyone in turn, in a shuffled order, spread evenly over time. Runs until cancelled."""
        if len(self._order) != len(players := self.players):
            self._order = deque(random.Random(0).sample(players, len(players)))
        per_s = flips_per_s * len(players)
        began, turns = perf_counter(), 0
        while True:
            # Never asleep: on loopback, the server's write would pay for waking its reader.
            await asyncio.sleep(0)
            while (late_s := perf_counter() - began - turns / per_s) > 0:
                self.tally.lags_s.append(late_s)
                self._order[0].flip()
                self._order.rotate()
                turns += 1

    def leave(self) -> None:
        for room in self.rooms:
            for player in room:
                player.link.transport.abort()

    def check_connected(self) -> None:
        if any(player.link.closed for room in self.rooms for player in room):
            raise RuntimeError(f"{self.server.name} dropped a connection")

    async def check_nothing_was_dropped(self) -> None:
        tally = self.tally
        for _ in range(100):
            await asyncio.sleep(0.1)
            self.check_connected()
            if tally.rounds and tally.heard == tally.sent * self._seats:
                return
        raise RuntimeError(f"{self.server.name}: {tally.sent} flips, {tally.heard} events")

    def _readings(self) -> tuple[float, ...]:
        process = self.server.process
        used = self.server.cpu_s(), process.cpu_times().system, process.io_counters().write_bytes
        return perf_counter(), *used, self.tally.rounds / self._seats

    async def _open_room(self) -> list[Player]:
        players: list[Player] = []
        for seat in range(self._seats):
            player = Player(self.server, self.tally, seat)
            fields: dict[str, Any] = {"name": f"Player {seat}"}
            fields |= {} if players else {"rules": self._rules}
            await self.server.enter(player.link, await players[0].room if players else None, fields)
            await player.room
            players.append(player)
        return players
