"""Every way in which a person gets into a room, for both the full-screen and the plain client."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from war_client import connection
from war_client.connection import Client, checked_name, enter
from war_client.failure import Failure
from war_client.invite import parse_invite
from war_client.memory import Hosting, Memory, Seat
from war_client.visit import LocalServer, Visit, Wishes
from war_protocol import commands
from war_protocol.errors import ErrorCode
from war_protocol.rules import Mode, Pace, Rules

_GONE = (ErrorCode.BAD_TOKEN, ErrorCode.NO_SUCH_ROOM)


@dataclass(frozen=True)
class NewRoom:
    rules: Rules = field(default_factory=Rules)
    bots: int = 0
    pace: Pace = "medium"
    public: bool = False
    server: str | None = None  # None to start one on this computer.


@dataclass
class Usher:
    memory: Memory
    hosting: Hosting
    start_server: Callable[[Hosting], Awaitable[LocalServer]]  # The client cannot import one.
    wishes: Wishes = field(default_factory=Wishes)

    def saved_game(self) -> Seat | None:
        """The unfinished game that was last hosted from this data folder."""
        hosted = (
            s for s in self.memory.unfinished() if s.hosting and s.hosting.data == self.hosting.data
        )
        return next(hosted, None)

    async def host(self, name: str, room: NewRoom) -> Visit:
        hello = commands.Create(checked_name(name), room.rules, room.public)
        if room.server:
            client = await connection.create(room.server, name, room.rules, public=room.public)
            visit = self._visit(client)
        else:
            visit = await self._on_own_server(self.hosting, hello)
        for _ in range(room.bots):
            visit.client.send(commands.AddBot(room.pace))
        return visit

    async def play_computer(self, name: str, rules: Rules, pace: Pace = "slow") -> Visit:
        # A folder of its own, so that it never stands in the way of `war host`.
        hosting = Hosting(str(Path(self.hosting.data) / "solo"), "127.0.0.1", 0)
        rules = replace(rules, flip_timeout_s=None)
        visit = await self._on_own_server(hosting, commands.Create(checked_name(name), rules))
        visit.client.send(commands.AddBot(pace))
        visit.client.send(commands.Start())
        return visit

    def vacant_seat(self, invite: str) -> Seat | None:
        """A seat in that room that was held from this computer, and that no terminal is in now."""
        parsed = parse_invite(invite)
        there = (
            s for s in self.memory.seats() if s.room == parsed.room and s.server in parsed.servers
        )
        return next((s for s in there if not s.hosting and not self.memory.in_use(s)), None)

    async def join(
        self, invite: str, name: str, watch: bool = False, take_over: bool = False
    ) -> Visit:
        """A seat that another terminal is in is left alone, unless `take_over`.

        The seat of this computer's own server always is, as the room would stop with its terminal.
        """
        parsed, name = parse_invite(invite), checked_name(name)
        for server in parsed.servers:
            seat = self.memory.seat(server, parsed.room, name)
            if seat and not seat.hosting and (take_over or not self.memory.in_use(seat)):
                try:
                    return self._visit(
                        await enter([server], commands.Resume(seat.room, seat.token))
                    )
                except Failure as failure:
                    if failure.code not in _GONE:
                        raise
                    self.memory.forget(seat)
        return self._visit(await connection.join(invite, name, watch=watch))

    async def quick_match(self, server: str, name: str, mode: Mode) -> Visit:
        return self._visit(await connection.quick_match(server, name, mode))

    async def go_back(self, seat: Seat) -> Visit:
        hello = commands.Resume(seat.room, seat.token)
        try:
            if seat.hosting:
                visit = await self._on_own_server(seat.hosting, hello)
                if visit.client.server != seat.server:  # It has been kept anew, with its new port.
                    self.memory.forget(seat)
                return visit
            return self._visit(await enter([seat.server], hello))
        except Failure as failure:
            if failure.code not in _GONE:
                raise
            self.memory.forget(seat)
            raise Failure(failure.code, "That game is no longer there; start a new one.") from None

    async def _on_own_server(self, hosting: Hosting, hello: commands.Command) -> Visit:
        server = await self.start_server(hosting)
        try:
            return self._visit(await enter([server.url], hello), server)
        except BaseException:
            await server.stop()
            raise

    def _visit(self, client: Client, server: LocalServer | None = None) -> Visit:
        return Visit(client, self.memory, server, self.wishes)
