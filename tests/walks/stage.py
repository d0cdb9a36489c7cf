"""All that surrounds the client in one walk: servers, a link to drop, other people, and time.

The clock stands still between steps, so the server's counts do too while they are compared.
"""

import asyncio
import logging
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from random import Random
from unittest.mock import patch

from tests.support.live import LiveServer
from tests.support.relay import relay_to
from tests.walks.odd_text import ODD_TEXT
from tests.walks.others import NAMES, Others
from tests.walks.user import NAME, SECOND_NAME
from war_client.connection import now_ms

_QUIET_TURNS = 3


class Server(LiveServer):
    def view(self, code, player=None):
        return self.room(code).view(now_ms(), player)

    def connections(self):
        for live in self.router.rooms.in_memory():
            for player, connection in live.connections.items():
                yield live.code, player, connection


@dataclass(frozen=True)
class Place:
    """Where a server has the walker connected."""

    server: Server = field(repr=False)
    code: str
    player: str
    connection: object = field(compare=False, repr=False)

    @property
    def view(self):
        return self.server.view(self.code, self.player)


class Stage:
    def __init__(self, seed, folder, clock):
        self.chance = Random(seed)
        self.folder = folder  # Empty, for whatever the client stores.
        self.thrown = []  # Add whatever the client throws. The walk fails after that step.
        # What no language changes. Add whatever else is typed, and the client's keys and words.
        self.verbatim = {NAME, SECOND_NAME, *NAMES, *ODD_TEXT}
        self.others = Others(Random(f"others {seed}"))
        self.servers = []
        self._clock = clock

    @property
    def url(self):
        """The walker's way to the server, over the link that can be dropped."""
        return self.link.url

    async def start_server(self, data, port=0):
        self.servers.append(await Server(self._clock, data=data, port=port).start())
        return self.servers[-1]

    async def stop_server(self, server):
        self.servers.remove(server)
        await server.close()

    def place(self):
        """Whoever is connected, and is not one of the others, is the walker."""
        return next(iter(self.places()), None)

    def places(self):
        """There are two if two share the walker's device, in the order in which they joined."""
        found = []
        for server in self.servers:
            for code, player, connection in server.connections():
                if not self.others.hold(server.room(code).roster.get(player)):
                    place = Place(server, code, player, connection)
                    if (member := place.view.member(player)) and not member.screen:
                        found.append((place.view.members.index(member), place))
        return [place for _, place in sorted(found, key=lambda entry: entry[0])]

    def pass_time(self, duration_ms):
        self._clock.skip(duration_ms)
        for server in self.servers:
            server.skip(0)
            server.patrol()

    async def settle(self):
        """Wait until nothing more crosses the link."""
        quiet_turns = 0
        while quiet_turns < _QUIET_TURNS:
            carried = self.link.bytes_carried
            await asyncio.sleep(0.001)
            quiet_turns = quiet_turns + 1 if carried == self.link.bytes_carried else 0


class _Collector(logging.Handler):
    def __init__(self, thrown):
        super().__init__(logging.ERROR)
        self._thrown = thrown

    def emit(self, record):
        self._thrown.append(self.format(record))


@asynccontextmanager
async def staged(seed, folder, clock):
    stage = Stage(seed, folder / "client", clock)
    stage.folder.mkdir(parents=True)
    clock.freeze()
    async with AsyncExitStack() as stack:
        # The server logs what a room raises, and asyncio what a callback or a lost task does.
        logging.root.addHandler(collector := _Collector(stage.thrown))
        stack.callback(logging.root.removeHandler, collector)
        stack.enter_context(patch("secrets.token_bytes", _seeded_bytes(seed)))
        server = await stage.start_server(folder / "server")
        stack.push_async_callback(stage.stop_server, server)
        stage.link = await stack.enter_async_context(relay_to(server))
        stack.push_async_callback(stage.others.close)
        yield stage


def _seeded_bytes(seed):
    """So that a seed gives the same room codes and deals again."""
    chance = Random(f"server {seed}")
    return lambda length=None: chance.randbytes(length or 32)
