"""A real server on a free loopback port, with a clock that tests can push forward."""

import asyncio
import sys
import time
from contextlib import AsyncExitStack
from dataclasses import replace

import asyncpg
import msgpack
from websockets.asyncio.client import connect

import war_client
from war_client.connection import now_ms
from war_protocol import Rules, commands
from war_server.app.clock import RunningClock
from war_server.app.server import serving
from war_server.config import Config
from war_server.room.play.dealer import Dealer
from war_server.storage.interface import CountRooms, Sweep

WAR = (sys.executable, "-m", "war_cli")
_real_ns = time.monotonic_ns


class Clock:
    def __init__(self):
        self._skipped_ns = 0
        self._frozen_ns = None

    def read_ns(self):
        return (self._frozen_ns or _real_ns()) + self._skipped_ns

    def skip(self, duration_ms):
        self._skipped_ns += duration_ms * 1_000_000

    def freeze(self):
        self._frozen_ns = self._frozen_ns or _real_ns()

    def thaw(self):
        self._frozen_ns = None


async def until(condition, timeout_s=20):
    """Wait for something that gives no signal of its own. The timeout only bounds a failure."""
    async with asyncio.timeout(timeout_s):
        while not (value := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
    return value


def code_of(link):
    return link.partition("#")[0][-5:]


async def round_trip(*clients):
    """Returns once the server has answered all that each client has sent."""
    for client in clients:
        await client.do(commands.Ping())


class Wire:
    """A client written from `protocol.md` alone."""

    def __init__(self, socket):
        self.socket = socket
        self.events = []
        self._read = 0

    async def send(self, kind, **fields):
        await self.socket.send(msgpack.packb({"type": kind, **fields}))

    async def expect(self, *kinds):
        while True:
            while self._read == len(self.events):
                self.events += msgpack.unpackb(await self.socket.recv())
            event = self.events[self._read]
            self._read += 1
            if event["type"] in kinds:
                return event
            assert event["type"] != "error", event

    async def ask(self, kind, **fields):
        await self.send(kind, **fields)
        return await self.expect("joined", "error", "pong", "rooms", "started")

    async def answer(self, kind, **fields):
        """`ok`, or the error's code."""
        await self.send(kind, id=kind, ack=True, **fields)
        return (await self.expect("ok", "error")).get("code", "ok")

    async def close_code(self):
        async with asyncio.timeout(10):
            await self.socket.wait_closed()
        return self.socket.close_code


class LiveServer:
    def __init__(self, clock, **settings):
        self.clock = clock
        self.config = Config(**{"port": 0, **settings})
        self.dealer = Dealer()
        self.clients = []
        self._wires = []
        self._running = AsyncExitStack()

    async def start(self, own_clock=False):
        """Its own clock would take time that is skipped for time in which it was stopped."""
        self._now_ms = RunningClock().now_ms if own_clock else now_ms
        server = await self._running.enter_async_context(
            serving(self.config, self._now_ms, self.dealer)
        )
        self.config = replace(self.config, port=server.port)
        self.core, self.port = server.core, server.port
        self.sockets, self.monitor = server.sockets, server.monitor
        self.tunnel_port = server.tunnel_port
        self.url = f"http://127.0.0.1:{server.port}"
        return self

    @property
    def router(self):
        return self.core.router

    @property
    def driver(self):
        return self.core.driver

    async def stop(self):
        await self._running.aclose()

    async def close(self):
        await asyncio.gather(*(client.close() for client in self.clients))
        for wire in self._wires:
            wire.socket.transport.abort()
        await self.stop()

    def skip(self, duration_ms):
        self.clock.skip(duration_ms)
        for live in self.router.rooms.in_memory():  # No probe could be answered in it.
            for connection in live.connections.values():
                self.router.hear(connection, self._now_ms())
        self.router.rooms.advance(self._now_ms())
        self.driver.end_turn()

    async def age(self, hours):
        """For the rooms that are empty. On PostgreSQL a sweep counts only real time."""
        core, ageing = self.core, hours * 3_600_000
        if url := self.config.database:
            db = await asyncpg.connect(url)
            await db.execute("UPDATE war.meta SET clock_ms = clock_ms + $1", ageing)
            await db.close()
        core.router.rooms.residency._take_sweep(await core.ask(Sweep(ageing)), self._now_ms())
        await core.ask(CountRooms())  # By then it has let go of what was put away.

    def patrol(self):
        for socket in tuple(self.sockets._open):
            socket.check_timeouts(self._now_ms())
        self.driver.end_turn()

    def room(self, code):
        return self.router.rooms.get(code).room

    def stack(self, code, *piles):
        """Put these cards on top of the piles that were dealt, so that counts stay as they are."""
        for hand, cards in zip(self.room(code).games.tables[0].game.hands, piles, strict=False):
            hand.pile[: len(cards)] = cards

    async def deal(self, host, *piles):
        await host.wait_until(lambda: len(host.view.members) > 1)
        await host.do(commands.Start())
        self.stack(host.view.room, *piles)

    def let_lapse(self, code, player):
        """As if they alone had been away for long. Skipping time would silence the others."""
        live = self.router.rooms.get(code)
        live.room.roster.away_since_ms[player] = -(10**9)
        self.router.rooms._wake(live, self._now_ms())
        self.driver.end_turn()

    async def wire(self, **options):
        url = options.pop("url", f"ws://127.0.0.1:{self.port}/ws")
        self._wires.append(
            Wire(await connect(url, **{"proxy": None, "max_queue": None, **options}))
        )
        return self._wires[-1]

    async def create(self, name="Ann", rules=None, **options):
        self.clients.append(await war_client.create(self.url, name, rules, **options))
        return self.clients[-1]

    async def join(self, code, name, **options):
        self.clients.append(await war_client.join(f"{self.url}/{code}", name, **options))
        return self.clients[-1]

    async def family(self):
        """Ann and Bo, after a game that she has won, in a room that is kept."""
        ann = await self.create("Ann", Rules(round_limit=1))
        bo = await self.join(ann.view.room, "Bo")
        await self.deal(ann, ["AS"], ["2S"])
        for player in (ann, bo):
            await player.wait_for_turn()
            await player.do(commands.Flip())
        await ann.wait_until(lambda: ann.view.not_kept is None)
        return ann, bo

    async def resting_room(self):
        """Returns Ann, who has gone."""
        ann, bo = await self.family()
        code, rooms = ann.view.room, self.router.rooms
        await asyncio.gather(ann.close(), bo.close())
        await until(lambda: not self.room(code).is_occupied() and not rooms.saver.unsaved())
        await self.age(hours=1)
        return ann

    async def table(self, players, rules=None):
        host = await self.create("Ann", rules)
        guests = [await self.join(host.view.room, f"Guest {n}") for n in range(2, players + 1)]
        host.send(commands.Start())
        for client in (host, *guests):
            await client.wait_until(lambda client=client: client.view.game)
        return [host, *guests]

    async def http(self, request):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.write(
            request
            if isinstance(request, bytes)
            else f"{request} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n".encode()
        )
        response = await reader.read()
        writer.close()
        head, _, body = response.partition(b"\r\n\r\n")
        return int(head.split()[1]), head.decode(), body


async def flip_to_the_end(client):
    while await client.wait_for_turn():
        client.flip()
    return client.view.result
