"""Drives the hub from the event loop: its clock, its one timer, and one flush for each turn."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from war_protocol.errors import CloseCode, ErrorCode, Refused
from war_server.bucket import Bucket
from war_server.config import Config
from war_server.hub.hub import Hub
from war_server.hub.peer import Peer
from war_server.monitor import ServerMonitor

BURST_SECONDS = 10
REQUEST_COST = 10  # In messages.
# Each socket is looked at once a second, a tenth of them at a time, so that pings do not bunch.
_PATROL_GROUPS = 10
_PATROL_STEP_S = 0.1
_ADDRESSES_REMEMBERED = 20_000
_GOODBYE_S = 0.5
_CROWD = 500
_CROWDED_TURN_S = 0.003


class Socket(Protocol):
    def write_out(self) -> None: ...

    def patrol(self, now_ms: int) -> None: ...

    def close(self, code: int, reason: str) -> None: ...

    def abort(self) -> None: ...


class Pump:
    def __init__(
        self, hub: Hub, config: Config, monitor: ServerMonitor, now_ms: Callable[[], int]
    ) -> None:
        self.hub, self.config, self.monitor, self.now_ms = hub, config, monitor, now_ms
        self.loop = asyncio.get_running_loop()
        self.unwritten: list[Socket] = []
        self._sockets: set[Socket] = set()
        self._all_closed = asyncio.Event()
        self._groups: list[set[Socket]] = [set() for _ in range(_PATROL_GROUPS)]
        self._budgets: dict[str, Bucket] = {}
        self._flush_is_coming = False
        self._timer: asyncio.TimerHandle | None = None
        self._timer_at_ms = 0
        self._patrol: asyncio.TimerHandle | None = None
        self._stopped = False
        self._turn_began_s = 0.0
        self.flush()

    def add(self, socket: Socket) -> None:
        self._sockets.add(socket)
        self._all_closed.clear()
        min(self._groups, key=len).add(socket)
        if self._patrol is None:
            self._patrol_later(0)

    def remove(self, socket: Socket, peer: Peer) -> None:
        self._sockets.remove(socket)
        for group in self._groups:
            group.discard(socket)
        if not self._sockets:
            self._all_closed.set()
        if not self._stopped:  # By then the rooms are saved, and nobody is left to tell.
            self.hub.disconnect(peer, self.now_ms())
            self.flush_soon()

    def budget_of(self, address: str) -> Bucket:
        """What all of one address's messages are paid from."""
        rate = self.config.max_message_rate_per_address
        budget = self._budgets.pop(address, None) or Bucket(
            rate, rate * BURST_SECONDS, self.now_ms()
        )
        self._budgets[address] = budget
        if len(self._budgets) > _ADDRESSES_REMEMBERED:
            del self._budgets[next(iter(self._budgets))]
        return budget

    def pay_for_request(self, address: str, cost: int = REQUEST_COST) -> None:
        """Requests have a budget of their own, so that a flooder cannot lock neighbours out."""
        budget, now_ms = self.budget_of(f"requests of {address}"), self.now_ms()
        if budget.available(now_ms) <= 0:
            raise Refused(ErrorCode.TOO_FAST, "Too many requests from your address.")
        budget.spend(cost, now_ms)

    def flush_soon(self) -> None:
        """All that arrives in one turn of the loop shares one commit, and one write per socket."""
        if not self._flush_is_coming:
            self._flush_is_coming = True
            self.loop.call_soon(self._end_turn)

    def flush(self) -> None:
        self._flush_is_coming = True  # Whatever the hub closes is written in this same flush.
        now_ms = self.now_ms()
        try:
            self.hub.flush(now_ms)
            for socket in self.unwritten:
                socket.write_out()
        finally:
            self.unwritten.clear()
            self._flush_is_coming = False
        deadline_ms = self.hub.next_deadline()
        if deadline_ms is None or self._stopped:
            return
        if self._timer is None or deadline_ms < self._timer_at_ms:
            if self._timer:
                self._timer.cancel()
            self._timer_at_ms = deadline_ms
            self._timer = self.loop.call_later((deadline_ms - now_ms) / 1000, self._advance)

    async def stop(self) -> None:
        """Save everything, let no more time pass, and tell the clients to come back."""
        self._stopped = True
        for handle in filter(None, (self._timer, self._patrol)):
            handle.cancel()
        self.hub.flush(self.now_ms(), everything=True)
        for socket in self._sockets:
            socket.close(CloseCode.RESTARTING, self.config.farewell)
        self.flush()
        if self._sockets:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._all_closed.wait(), _GOODBYE_S)
        for socket in tuple(self._sockets):
            socket.abort()
        await asyncio.sleep(0)  # Lets the transports report that they are lost.

    def _end_turn(self) -> None:
        self.flush()
        # With a crowd, the loop is held to a tick, as waking for each flip costs more than the
        # flip. This blocks on purpose: input gathers in the kernel, and is then handled together.
        if len(self._sockets) >= _CROWD:
            if (early_s := self._turn_began_s + _CROWDED_TURN_S - time.perf_counter()) > 0:
                time.sleep(early_s)
            self._turn_began_s = time.perf_counter()

    def _advance(self) -> None:
        self._timer = None
        self.hub.advance(self.now_ms())
        self.flush()

    def _patrol_later(self, group: int) -> None:
        due_s = self.loop.time() + _PATROL_STEP_S
        self._patrol = self.loop.call_later(_PATROL_STEP_S, self._patrol_group, group, due_s)

    def _patrol_group(self, group: int, due_s: float) -> None:
        self.monitor.loop_lag.observe(max(0, self.loop.time() - due_s))
        self._patrol = None
        if self._sockets:
            self._patrol_later((group + 1) % _PATROL_GROUPS)
        now_ms = self.now_ms()
        for socket in tuple(self._groups[group]):
            socket.patrol(now_ms)
