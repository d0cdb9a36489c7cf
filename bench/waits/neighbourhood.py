"""A server with a bystander on it, and the guests and the operator who might disturb them."""

import asyncio
import subprocess
import sys
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from random import Random
from typing import Any, TypeVar

import msgspec

from bench.harness.bystander import Bystander
from bench.harness.servers import War
from bench.harness.sockets import Socket
from bench.waits.wait import Wait

MOST_MS = 50
SEATS = 4
_AT_ONCE = 50
_WITHIN_S = 180
Report = Callable[[Wait], object]
Result = TypeVar("Result")


class _Event(msgspec.Struct, gc=False):
    type: str
    room: str = ""
    token: str = ""
    code: str = ""


_decode = msgspec.msgpack.Decoder(list[_Event]).decode


class _Link(Socket):
    def __init__(self, on_message: Callable[[bytes], None], on_loss: Callable[[], None]) -> None:
        super().__init__(on_message)
        self._on_loss = on_loss

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._on_loss()


class Guest:
    """Counts what it is told, by type."""

    def __init__(self, server: War) -> None:
        self._news = asyncio.Event()
        self.server, self.link = server, _Link(self._on_message, self._news.set)
        self.heard: Counter[str] = Counter()
        self.room = self.token = ""

    def send(self, kind: str, **fields: object) -> None:
        self.link.write(self.server.command(kind, **fields))

    async def hears(self, kind: str, times: int = 1) -> None:
        while self.heard[kind] < times:
            if self.link.closed:
                raise ConnectionError(f"closed while it waited for {kind}")
            self._news.clear()
            await self._news.wait()

    async def ask(self, kind: str, answer: str = "ok", **fields: object) -> None:
        times = self.heard[answer] + 1
        self.send(kind, id=kind, ack=answer == "ok", **fields)
        await self.hears(answer, times)

    async def resume(self) -> None:
        self.link.transport.abort()
        self.link = _Link(self._on_message, self._news.set)
        await self.link.open(self.server.port, "/ws")
        await self.ask("resume", room=self.room, token=self.token)

    def _on_message(self, message: bytes) -> None:
        for event in _decode(message):
            self.heard[event.type] += 1
            if event.type == "joined":
                self.room, self.token = event.room, event.token
            elif event.type == "error":
                raise RuntimeError(f"the server refused: {event.code}")
        self._news.set()


async def in_batches(jobs: Iterable[Awaitable[Result]]) -> list[Result]:
    """For setting a scene, which is not what is measured."""
    places = asyncio.Semaphore(_AT_ONCE)

    async def run(job: Awaitable[Result]) -> Result:
        async with places:
            return await job

    async with asyncio.timeout(_WITHIN_S):
        return await asyncio.gather(*map(run, jobs))


@dataclass
class Neighbourhood:
    server: War
    owner: War | None  # The node that has the guests' rooms, if it is another.
    store: str  # The flag by which `war admin` finds them.
    metrics_port: int
    scale: int
    dice: Random
    report: Report
    bystanders: list[Bystander] = field(default_factory=list)
    _guests: list[Guest] = field(default_factory=list)
    _crowd: list[Guest] = field(default_factory=list)

    @asynccontextmanager
    async def during(self, name: str, size: str) -> AsyncIterator[None]:
        await asyncio.sleep(0.3)
        for bystander in self.bystanders:
            bystander.waits_ms.clear()
        async with asyncio.timeout(_WITHIN_S):
            yield
        self.report(Wait(name, size, max(b.worst_ms() for b in self.bystanders), MOST_MS))

    async def add_bystander(self, node: War) -> None:
        """In a room that the node has itself."""
        host = Guest(node)
        await host.link.open(node.port, "/ws")
        await asyncio.wait_for(host.ask("create", name="Host"), _WITHIN_S)
        self.bystanders.append(Bystander(node, host.room))

    async def visitor(self) -> Guest:
        self._guests.append(guest := Guest(self.server))
        await guest.link.open(self.server.port, "/ws")
        return guest

    async def enter(self, room: str | None, **fields: Any) -> Guest:
        self._guests.append(guest := Guest(self.server))
        name = f"Guest {self.dice.randrange(10**9)}"
        await self.server.enter(guest.link, room, {"name": name} | fields)
        await guest.hears("joined")
        return guest

    async def room(self, people: int, **fields: Any) -> list[Guest]:
        host = await self.enter(None, **fields)
        return [host, *[await self.enter(host.room) for _ in range(people - 1)]]

    async def crowd(self) -> list[Guest]:
        """A thousand times the scale, in lobbies. They stay for the next case that wants them."""
        if not self._crowd:
            rooms = await in_batches(self.room(SEATS) for _ in range(1000 * self.scale // SEATS))
            self._crowd = [guest for room in rooms for guest in room]
        return self._crowd

    async def empty(self) -> None:
        for guest in self._guests:
            guest.link.transport.abort()
        self._guests, self._crowd = [], []
        await self.settle()

    async def settle(self) -> None:
        """Comings and goings are dealt with in order, so a newcomer's answer follows them all."""
        await asyncio.sleep(0.5)
        await (guest := await self.visitor()).ask("list_rooms")
        guest.link.transport.abort()

    async def admin(self, command: str, *words: str) -> None:
        # It shares the crowd's core, and the crowd's pings must not bunch behind it.
        line = "nice", "-19", sys.executable, "-m", "war_cli", "admin", command, self.store, *words
        # The event loop would fork this large process, and hold up the bystander's thread.
        await asyncio.to_thread(subprocess.run, line, check=True, stdout=subprocess.DEVNULL)


Case = Callable[[Neighbourhood], Awaitable[None]]
