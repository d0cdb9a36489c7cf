"""Read, apply, save, send: one turn of the event loop, and the way of every flip.

read    `network/websocket/sockets.py` turns the bytes that have arrived into commands, and
        hands each to its connection's `endpoint`, which is the router.
apply   `connections/router.py` hands a flip to `room/room.py`, and so to `room/play/table.py` and
        `engine/game.py`. The events that they return go to `registry/rooms.py`, and wait in the
        room's output gate, `registry/gate.py`.
save    `registry/saver.py` submits what has changed in all rooms to the thread in
        `storage/sqlite/thread.py`, on which `storage/sqlite/store.py` commits them together.
send    The commit's answer comes in a later turn and opens the gates. Each socket that has output
        is written to once.

It knows the event loop only by two methods, so the simulations run this same code on their own.
"""

from collections.abc import Callable
from typing import Protocol

from war_server.connections.router import Router
from war_server.registry.timers import NEVER_MS


class Timer(Protocol):
    def cancel(self) -> None: ...


class EventLoop(Protocol):
    def call_soon(self, callback: Callable[[], object], /) -> object: ...

    def call_later(self, delay_s: float, callback: Callable[[], object], /) -> Timer: ...


class Driver:
    def __init__(
        self,
        router: Router,
        loop: EventLoop,
        now_ms: Callable[[], int],
        read_in: Callable[[], None],
        write_out: Callable[[], None],
    ) -> None:
        self._router, self._loop, self._now_ms = router, loop, now_ms
        self._read_in, self._write_out = read_in, write_out
        self._turn_is_ending = False
        self._timer: Timer | None = None
        self._timer_at_ms = NEVER_MS
        self.end_turn_soon()

    def end_turn_soon(self) -> None:
        """For whoever has input or an answer. All that arrives in one turn is handled together."""
        if not self._turn_is_ending:
            self._turn_is_ending = True
            self._loop.call_soon(self.end_turn)

    def end_turn_now(self) -> None:
        """For a callback of the event loop's own. If input has asked for a turn, that serves."""
        if not self._turn_is_ending:
            self.end_turn()

    def end_turn(self) -> None:
        self._turn_is_ending = True  # Whatever the router closes is written in this same turn.
        try:
            self._read_in()  # Read and apply.
            now_ms = self._now_ms()
            self._router.flush(now_ms)  # Save, and open the gates of what has been saved.
            self._write_out()  # Send.
        finally:
            self._turn_is_ending = False
        if (deadline_ms := self._router.rooms.next_deadline()) < self._timer_at_ms:
            if self._timer:
                self._timer.cancel()
            self._timer_at_ms = deadline_ms
            self._timer = self._loop.call_later(max(0, deadline_ms - now_ms) / 1000, self._advance)

    def halt(self) -> None:
        """Let no more time pass in any room."""
        self._timer_at_ms = -NEVER_MS  # No deadline is sooner, so no timer is set again.
        if self._timer:
            self._timer.cancel()

    def stop(self) -> None:
        """Halt, and begin to save every room, with whatever has arrived for it by now."""
        self.halt()
        self._router.rooms.save_all(self._now_ms())
        self.end_turn()

    def _advance(self) -> None:
        self._timer_at_ms = NEVER_MS
        self._read_in()  # A flip that came in time beats its timeout.
        self._router.rooms.advance(self._now_ms())
        self.end_turn_now()
