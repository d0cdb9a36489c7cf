"""The asyncio client: a session, kept connected."""

import asyncio
import random
import secrets
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from math import inf
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from war_client import failure, slips
from war_client.browse import RoomList
from war_client.dial import dial, dial_first, redial
from war_client.invite import Invite, is_loopback, link_to, logins_in, parse_invite, parse_server
from war_client.logins import NO_LOGINS, Login, Logins, origin
from war_client.session import Session, Status
from war_protocol import commands, events
from war_protocol.codec import MSGPACK, BadEvents
from war_protocol.errors import ErrorCode, Refused
from war_protocol.messages import Message
from war_protocol.rules import OPTIONS, Mode, Rules
from war_protocol.text import clean_name
from war_protocol.view import Listing, View

EVENTS_KEPT = 10_000
PATIENCE_S = 600
_PATIENCE_TO_ENTER_S = 5
_TICK_S, _RACING_TICK_S = 0.5, 0.1

# Called with each event, or with None when only the status has changed.
Listener = Callable[[events.Event | None], None]


def now_ms() -> int:
    return time.monotonic_ns() // 1_000_000


class Client:
    """A place in a room. It reconnects by itself. Get one from `join`, `create` and the like.

    Iterate over it for events. Closing it keeps the seat, which `resume` takes up again;
    `leave` gives the seat up.
    """

    def __init__(
        self, server: str, link: ClientConnection, hello: commands.Command, logins: Logins
    ) -> None:
        self.server = server
        self._logins = logins
        self.patience_s: float = PATIENCE_S  # How long it tries to reconnect.
        self.session = Session(hello, random.random)
        self.listeners: list[Listener] = []
        self._events: deque[events.Event] = deque(maxlen=EVENTS_KEPT)
        self._playing = self._game_ended = False
        self._flipped_at_s = -inf
        self._commands_done = count()
        self._changed = asyncio.Event()
        self._has_output = asyncio.Event()
        self._task = asyncio.create_task(self._stay_connected(link))

    @property
    def view(self) -> View:
        """The room as it is now. It may be ahead of the events that you have read."""
        assert self.session.view
        return self.session.view

    @property
    def player(self) -> str:
        return self._joined.player

    @property
    def token(self) -> str:
        return self._joined.token

    @property
    def room_pass(self) -> str:
        """It changes when someone is removed."""
        return self.session.room_pass

    @property
    def invite(self) -> str:
        for_others = self.session.lan_invite if is_loopback(self.server) else None
        own = link_to(self.server, self._joined.room, self.room_pass)
        return self.session.invite or for_others or own

    @property
    def login(self) -> Login | None:
        return self._logins.get(origin(self.server))

    @property
    def seat(self) -> int | None:
        return self.session.seat

    @property
    def status(self) -> Status:
        return self.session.status

    @property
    def can_flip(self) -> bool:
        return self.session.can_flip(now_ms())

    def send(self, command: commands.Command) -> bool:
        """Returns False, and drops the command, while the link is down."""
        slips.check_command(command)
        if isinstance(command, commands.Flip):
            self._flipped_at_s = time.perf_counter()
        self._has_output.set()
        return self.session.send(command)

    async def do(self, command: commands.Command) -> None:
        """Send a command, and return once the server has accepted it and `view` shows it.

        Raises `Failure` with the server's code if it is refused, or with `disconnected` if the
        link is down or breaks first; the command may then have been carried out or not.
        """
        slips.check_command(command)
        if isinstance(command, commands.ChangeRules):
            self._check_options(command)
        elif isinstance(command, commands.Ping):  # Or slow storage lets it overtake others.
            command = replace(command, in_order=True)
        asked = f"do {next(self._commands_done)}"
        endings: list[failure.Failure | None] = []

        def listen(event: events.Event | None) -> None:
            if isinstance(event, events.Error) and (
                event.id == asked or event.code == ErrorCode.CANNOT_SAVE
            ):
                endings.append(failure.as_worded(event))
            elif isinstance(event, events.Ok) and event.id == asked:
                endings.append(None)
            elif self.status != "connected":
                left = self.session.has_left and isinstance(command, commands.Leave)
                endings.append(None if left else self.session.failure or failure.disconnected())

        if not self.send(replace(command, id=asked, ack=True)):
            raise self.session.failure or failure.disconnected()
        self.listeners.append(listen)
        try:
            await self.wait_until(lambda: endings)
        finally:
            self.listeners.remove(listen)
        if refusal := endings[0]:
            if advice := slips.advise_on_field(command, (refusal.values or {}).get("field")):
                refusal.add_note(advice)
            raise refusal

    def flip(self) -> bool:
        """Flip if `can_flip`. Returns whether it did."""
        self._has_output.set()
        if flipped := self.session.flip(now_ms()):
            self._flipped_at_s = time.perf_counter()
        return flipped

    def tap(self) -> bool:
        self._has_output.set()
        return self.session.tap(now_ms())

    def wait_for_turn(self) -> slips.Question:
        """Wait until you can flip (True) or a game or a tournament has ended (False, once).

        In a race, it also waits until a flip would be within the room's top speed.
        """
        return slips.Question(self._wait_for_turn(), "Write `await client.wait_for_turn()`.")

    async def _wait_for_turn(self) -> bool:
        await self.wait_until(lambda: self._game_ended or self.can_flip)
        if not self._game_ended and (gap_s := self.session.tap_every_s):
            await asyncio.sleep(self._flipped_at_s + gap_s - time.perf_counter())
            await self.wait_until(lambda: self._game_ended or self.can_flip)
        game_ended, self._game_ended = self._game_ended, False
        return not game_ended

    async def wait_until(self, condition: Callable[[], object]) -> None:
        """Raises `Failure` if the connection ends for good first."""
        if not callable(condition):
            raise TypeError("Give it a function to call: `client.wait_until(lambda: ...)`.")
        while not condition():
            if self.status == "ended":
                left = Message("You have left the room.")
                raise self.session.failure or failure.Failure("closed", left)
            self._changed.clear()
            # The end of a countdown is the one change that comes with no event.
            countdown_s = self.session.starts_in_ms(now_ms()) / 1000
            with suppress(TimeoutError):
                async with asyncio.timeout(countdown_s or None):
                    await self._changed.wait()

    async def leave(self) -> None:
        if self.send(commands.Leave()):
            await asyncio.wait([self._task], timeout=2)
        await self.close()

    async def close(self) -> None:
        self.session.end(None)
        self._task.cancel()
        with suppress(asyncio.CancelledError):
            await self._task

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> events.Event:
        session = self.session
        await self.wait_until(
            lambda: self._events or (self.status == "ended" and not session.failure)
        )
        if not self._events:
            raise StopAsyncIteration
        return self._events.popleft()

    if not TYPE_CHECKING:  # A type checker is to refuse these by itself.

        def __enter__(self, *_):
            raise TypeError("Write `async with`, not `with`.")

        __exit__ = __enter__

        def __iter__(self):
            raise TypeError("Write `async for event in client`, not `for`.")

    @property
    def _joined(self) -> events.Joined:
        assert self.session.joined
        return self.session.joined

    def _check_options(self, change: commands.ChangeRules) -> None:
        """The server would ignore a misspelt one."""
        for name in change.rules:
            if name not in OPTIONS:
                unknown = Message("This server has no option {name}.", {"name": repr(name)})
                raise failure.Failure(ErrorCode.BAD_RULES, unknown)

    async def _stay_connected(self, link: ClientConnection) -> None:
        try:
            while (delay_ms := await self._converse(link)) is not None:
                self._notify(None)
                await asyncio.sleep(delay_ms / 1000)
                patience_s = self.patience_s if self.session.joined else _PATIENCE_TO_ENTER_S
                dialling = redial(self._ways_back(), self._logins)
                self.server, link = await asyncio.wait_for(dialling, patience_s)
        except TimeoutError:
            cause = self.session.cause
            self.session.end(failure.not_back(cause) if cause else failure.unreachable(self.server))
        except failure.Failure as problem:
            self.session.end(problem)
        finally:
            self.session.end(None)
            self._notify(None)

    def _ways_back(self) -> list[str]:
        """The server itself named the new address, so that may have the token too."""
        moved_to = (self.session.moved_to or "").rpartition("/")[0]
        has_moved = not is_loopback(self.server) and moved_to not in ("", self.server)
        return [self.server, moved_to] if has_moved else [self.server]

    async def _converse(self, link: ClientConnection) -> int | None:
        self.session.opened(now_ms())
        writer = asyncio.create_task(self._write(link))
        try:
            with suppress(ConnectionClosed):
                while self.session.wants_link:
                    for event in self.session.receive(await link.recv(decode=False), now_ms()):
                        self._events.append(event)
                        if self.session.joined:
                            self._notify(event)
                if self.session.must_leave:
                    await link.send(MSGPACK.encode(commands.Leave()))
        finally:
            writer.cancel()
            await link.close()
        return self.session.closed(link.close_code or 1006, link.close_reason or "", now_ms())

    async def _write(self, link: ClientConnection) -> None:
        session = self.session
        with suppress(ConnectionClosed):
            while session.wants_link:
                self._has_output.clear()
                while session.outgoing:
                    await link.send(MSGPACK.encode(session.outgoing.pop(0)))
                with suppress(TimeoutError):
                    async with asyncio.timeout(_RACING_TICK_S if session.is_racing else _TICK_S):
                        await self._has_output.wait()
                session.tick(now_ms())
            if session.status == "ended":
                await link.close()
            else:  # The link is silent, so no closing handshake would come.
                link.transport.abort()

    def _notify(self, event: events.Event | None) -> None:
        playing = self.session.view is not None and self.session.view.is_under_way
        self._game_ended |= self._playing and not playing
        self._playing = playing
        self._changed.set()
        for listener in tuple(self.listeners):
            listener(event)


async def enter(
    servers: Sequence[str], hello: commands.Command, logins: Logins = NO_LOGINS
) -> Client:
    slips.check_command(hello)
    client = Client(*await dial_first(servers, logins), hello, logins)
    try:
        await client.wait_until(lambda: client.session.joined)
    except BaseException:
        await client.close()
        raise
    return client


def new_key() -> str:
    """With it, an attempt whose answer is lost can be made again, and gets the same place."""
    return secrets.token_hex(16)


def checked_name(name: str) -> str:
    slips.check_text(name, "The name", '"Ann"')
    try:
        return clean_name(name)
    except Refused as refusal:
        raise failure.as_worded(refusal) from None


@slips.opening
async def create(
    server: str, name: str, rules: Rules | None = None, *, public: bool = False
) -> Client:
    slips.check_rules(rules)
    hello = commands.Create(checked_name(name), rules, public, new_key())
    return await enter(parse_server(server), hello, logins_in(server))


@slips.opening
async def join(invite: str, name: str, *, watch: bool = False) -> Client:
    parsed = parse_invite(invite)
    name = checked_name(name)
    hello = commands.Join(parsed.room, name, watch, new_key(), room_pass=parsed.room_pass)
    return await enter(parsed.servers, hello, logins_in(invite))


@slips.opening
async def resume(invite: str, token: str) -> Client:
    slips.check_text(token, "The token", "client.token")
    parsed = parse_invite(invite)
    return await enter(parsed.servers, commands.Resume(parsed.room, token), logins_in(invite))


async def peek(invite: str) -> events.RoomFound:
    return await peek_with(parse_invite(invite), logins_in(invite))


async def check_room(invite: str, logins: Logins) -> None:
    """Raises `Failure` if there is no such room to be reached."""
    try:
        await peek_with(parse_invite(invite), logins)
    except failure.Failure as problem:
        if problem.code != ErrorCode.TOO_MANY_GUESSES:  # A saved token would still work.
            raise


async def peek_with(invite: Invite, logins: Logins) -> events.RoomFound:
    server, link = await dial_first(invite.servers, logins)
    hello = commands.Peek(invite.room, invite.room_pass)
    async with Client(server, link, hello, logins) as client:
        await client.wait_until(lambda: client.session.found)
    assert client.session.found
    return client.session.found


async def answers(server: str) -> bool:
    """Whether a War server is there, and its websockets get through."""
    try:
        async with asyncio.timeout(_PATIENCE_TO_ENTER_S), (await dial(server))[1] as link:
            await link.send(MSGPACK.encode(commands.Ping()))
            return events.Pong({}) in MSGPACK.decode_events(await link.recv(decode=False))
    except (failure.Failure, ConnectionClosed, BadEvents, TimeoutError):
        return False


@slips.opening
async def quick_match(server: str, name: str, mode: Mode = "classic") -> Client:
    hello = commands.QuickMatch(checked_name(name), mode, new_key())
    return await enter(parse_server(server), hello, logins_in(server))


async def list_rooms(server: str) -> list[Listing]:
    async with await RoomList.open(server) as room_list:
        return await room_list.everything()
