"""All open websockets: their input and output in each turn, their timeouts, and their goodbye."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from war_protocol.errors import CloseCode
from war_server.logs import log
from war_server.network.turnstile import Turnstile
from war_server.network.websocket.framing import Framers
from war_server.network.websocket.reader import FrameReader
from war_server.registry.work_queue import CLOSE_WORK

if TYPE_CHECKING:
    from war_server.network.websocket.connection import WebSocket

# Each socket is looked at once a second, a tenth of them at a time, so that pings do not bunch.
_CHECK_GROUPS = 10
_CHECK_STEP_S = 0.1
_GOODBYE_S = 0.5
_CLOSE_FRAME = b"\x88"  # How one begins. A wrong guess costs only a few turns.
_SLICE_WORK = 30
_BURST = 100  # Sockets with input in one turn.


def _drop_at_fault(socket: "WebSocket") -> None:
    log.exception("A connection is dropped after a fault on the server")
    socket.abort()


class Sockets:
    def __init__(self, now_ms: Callable[[], int], on_lag: Callable[[float], None]) -> None:
        self.unread: dict[WebSocket, FrameReader] = {}  # A socket adds itself when it has input.
        self.unwritten: list[WebSocket] = []  # A socket adds itself when it first has output.
        self.long_reads, self.closings = Turnstile(_SLICE_WORK), Turnstile(CLOSE_WORK)
        self.framers = Framers()
        self.closing_down = False
        self._now_ms, self._on_lag = now_ms, on_lag
        self._loop = asyncio.get_running_loop()
        self._open: dict[WebSocket, set[WebSocket]] = {}  # With its group.
        self._groups: list[set[WebSocket]] = [set() for _ in range(_CHECK_GROUPS)]
        self._all_closed = asyncio.Event()
        self._check_timer: asyncio.TimerHandle | None = None

    def __len__(self) -> int:
        return len(self._open)

    def add(self, socket: "WebSocket") -> None:
        self._open[socket] = min(self._groups, key=len)
        self._open[socket].add(socket)
        self._all_closed.clear()
        if self._check_timer is None:
            self._check_later(0)

    def remove(self, socket: "WebSocket") -> None:
        self._open.pop(socket).remove(socket)
        self.unread.pop(socket, None)
        if not self._open:
            self._all_closed.set()

    def read_in(self) -> None:
        if unread := self.unread:
            self.unread = {}
            if len(unread) > _BURST:
                self._put_off_goodbyes(unread)
            self.read(unread)

    def read(self, unread: dict["WebSocket", FrameReader]) -> None:
        """Parse for all, decode for all, then act: a processor is quicker at what it just did."""
        now_ms = self._now_ms()
        for reader in unread.values():
            reader.parse_slice()
        arrivals = {}
        for socket, reader in unread.items():
            try:
                arrivals[socket] = reader.decode(now_ms)
            except Exception:
                _drop_at_fault(socket)
        for socket, its_own in arrivals.items():
            try:
                socket.act_on(its_own, now_ms)
            except Exception:
                _drop_at_fault(socket)

    def write_out(self) -> None:
        unwritten, self.unwritten = self.unwritten, []
        for socket in unwritten:
            socket.write_out()

    def cut_short(self, code: CloseCode, reason: str) -> None:
        """Close every socket, and write nothing else of this turn's output."""
        for socket in self._open:
            socket.discard_output()
            socket.close(code, reason)
        self.write_out()

    async def close_all(self, farewell: str) -> None:
        """Tell the clients to come back, and give them a moment to hear it."""
        self.closing_down = True
        if self._check_timer:
            self._check_timer.cancel()
        for socket in self._open:
            socket.close(CloseCode.RESTARTING, farewell)
        self.write_out()
        if self._open:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._all_closed.wait(), _GOODBYE_S)
        for socket in tuple(self._open):
            socket.abort()
        await asyncio.sleep(0)  # Lets the transports report that they are lost.

    def _put_off_goodbyes(self, unread: dict["WebSocket", FrameReader]) -> None:
        for socket in [s for s, reader in unread.items() if reader.unparsed[:1] == _CLOSE_FRAME]:
            if not self.closings.admits():
                del unread[socket]
                self.closings.call(socket.read_slice)

    def _check_later(self, group: int) -> None:
        due_s = self._loop.time() + _CHECK_STEP_S
        self._check_timer = self._loop.call_later(_CHECK_STEP_S, self._check_group, group, due_s)

    def _check_group(self, group: int, due_s: float) -> None:
        self._on_lag(max(0, self._loop.time() - due_s))
        self._check_timer = None
        if self._open:
            self._check_later((group + 1) % _CHECK_GROUPS)
        now_ms = self._now_ms()
        for socket in tuple(self._groups[group]):
            socket.check_timeouts(now_ms)
