"""Which rooms are in memory. It brings them from storage, and hands them back or deletes them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from war_protocol import closings
from war_protocol.errors import CloseCode
from war_server.monitor import Monitor
from war_server.registry.live_room import Connection, LiveRoom
from war_server.registry.timers import NEVER_MS
from war_server.registry.work_queue import ENTRY_WORK, WorkQueue
from war_server.room.keeping import note_rest
from war_server.room.snapshot import RoomState, decode
from war_server.storage import interface
from war_server.storage.interface import (
    RESTING_EXPIRED_AT_ONCE,
    SWEEP_EVERY_MS,
    Failed,
    Loaded,
    PutAway,
    Request,
    SaveResult,
    Storage,
)

SET_ASIDE_FOR_MS = 10_000
UNAVAILABLE = closings.UNAVAILABLE.id
_SWEEP_AFTER_FAILURE_MS = 1000
_SWEEP_ON_AFTER_MS = 200
_WRITES = (interface.Save, interface.Open, interface.Sweep)

Then = Callable[[Any, int], None]


class Residency:
    def __init__(
        self,
        storage: Storage,
        monitor: Monitor,
        wake: Callable[[RoomState, Loaded, int], LiveRoom],
        on_unload: Callable[[LiveRoom], None],
        resting_days: int | None,
        now_ms: int,
    ) -> None:
        self._resting_days = resting_days
        self.rooms: dict[str, LiveRoom] = {}
        self.in_all = 0  # Loaded or not, but not those that rest.
        self.answers = WorkQueue()  # Storage's, and the commands that go on with them.
        self._count_is_stale = False
        self.cannot_save = False
        self.sweep_at_ms, self._swept_at_ms = now_ms + SWEEP_EVERY_MS, now_ms
        self._storage, self._monitor = storage, monitor
        self._wake, self._on_unload = wake, on_unload
        self._loading: dict[str, list[Then]] = {}
        self._set_aside_until_ms: dict[str, int] = {}
        self._unreleased: set[str] = set()

    def ask(self, request: Request, then: Then) -> None:
        """After a `Load` or an `Open`, `rooms` has the room by the time of `then`."""
        if not isinstance(request, interface.Load):
            request.then = then
        elif request.code in self._loading:
            self._loading[request.code].append(then)
            return
        else:
            self._loading[request.code] = [then]
            # A request of its own, as others may come to wait for it.
            request = interface.Load(request.code, then=partial(self._take_load, request.code))
        self._storage.submit(request)

    def queue_answers(self, now_ms: int) -> bool:
        """Returns whether there were any."""
        if self._count_is_stale:
            self._count_is_stale = False
            self._storage.submit(interface.CountRooms())
        answers = self._storage.answers()
        for request, answer in answers:
            if type(request) is interface.Save:  # No round waits for a crowd that is coming in.
                self._take(request, answer, now_ms)
            else:
                self.answers.add(ENTRY_WORK, partial(self._take, request, answer))
        return bool(answers)

    def is_set_aside(self, code: str, now_ms: int) -> bool:
        return now_ms < self._set_aside_until_ms.get(code, now_ms)

    def set_aside(self, code: str, error: Exception, now_ms: int) -> None:
        """For a room that raised or cannot be read. Its snapshot stays, and is tried again."""
        self._monitor.room_failed(code, error)
        self._set_aside_until_ms[code] = now_ms + SET_ASIDE_FOR_MS
        self.unload(code, UNAVAILABLE)

    def unload(self, code: str, why: str) -> None:
        """Whatever was not saved is dropped, and whoever is in it is told to come back."""
        for connection in self._forget(code):
            connection.close(CloseCode.TRY_LATER, why)
        self._release(code)

    def delete(self, code: str, why: str, farewell: str, then: Then) -> None:
        """`why` is logged, and `then` is called before the room's connections are closed.

        It gets how many there are, `Failed`, or None if the room is not here.
        """

        def once_loaded(answer: object, now_ms: int) -> None:
            if isinstance(answer, Loaded):  # Even one that cannot be read.
                self._delete(code, why, farewell, then)
            else:
                then(answer if isinstance(answer, Failed) else None, now_ms)

        if code in self.rooms:
            self._delete(code, why, farewell, then)
        else:
            self.ask(interface.Load(code), once_loaded)

    def _delete(self, code: str, why: str, farewell: str, then: Then) -> None:
        connections = self._forget(code)
        for connection in connections:
            connection.step_out()
            connection.closed = True

        def tell(result: object, now_ms: int) -> None:
            answer: int | Failed = len(connections)
            close = CloseCode.ROOM_CLOSED, farewell
            if result is SaveResult.DONE:
                self._note_put_away(PutAway(code), why)
            else:
                self._release(code)
                answer = Failed("The server cannot save just now, so the room stays.")
                close = CloseCode.TRY_LATER, ""
            then(answer, now_ms)
            for connection in connections:
                connection.close(*close)

        self.ask(interface.Delete(code), tell)

    def sweep(self, now_ms: int) -> None:
        """The next waits for this one's answer, so no time counts while storage stalls."""
        elapsed_ms = min(now_ms - self._swept_at_ms, SWEEP_EVERY_MS)
        self.sweep_at_ms, self._swept_at_ms = NEVER_MS, now_ms
        for code in self._unreleased - self._loading.keys():
            self._release(code)
        self.ask(interface.Sweep(elapsed_ms, self._resting_days), self._take_sweep)
        waiting = self._set_aside_until_ms.items()
        self._set_aside_until_ms = {code: ms for code, ms in waiting if ms > now_ms}

    def _take(self, request: Request, answer: object, now_ms: int) -> None:
        if isinstance(request, _WRITES) and isinstance(answer, Failed):
            self.cannot_save = True
        elif isinstance(request, interface.Save):
            self.cannot_save = False
        if type(request) is not interface.Save:
            self._note(request, answer, now_ms)
        try:
            request.then(answer, now_ms)
        except Exception as error:  # The other answers are other rooms'.
            self._monitor.room_failed("-", error)

    def _take_sweep(self, expired: list[PutAway] | Failed, now_ms: int) -> None:
        if isinstance(expired, Failed):
            self.sweep_at_ms = now_ms + _SWEEP_AFTER_FAILURE_MS
        else:
            self.sweep_at_ms = self._swept_at_ms + SWEEP_EVERY_MS
            if len(expired) >= RESTING_EXPIRED_AT_ONCE:  # It may have left some.
                self.sweep_at_ms = now_ms + _SWEEP_ON_AFTER_MS
            if not self._unreleased:  # A sweep's own small write may fit where no room's does.
                self.cannot_save = False
            for room in expired:
                self._note_put_away(room, "it expired")

    def _note(self, request: Request, answer: object, now_ms: int) -> None:
        if isinstance(answer, interface.Opening | interface.Bots) and answer.gave_way:
            self._note_put_away(answer.gave_way, "it gave way")
        if isinstance(answer, interface.Slot) and answer.deleted:
            self._note_put_away(PutAway(answer.deleted), "it gave way to a newer resting room")
        match request, answer:
            case interface.Open(row), interface.Opening(found=None, obstacle=None):
                self.in_all += 1
                if state := self._revive(row.code, Loaded(row.snapshot, 0), now_ms):
                    self._monitor.room_opened(row.code, state.owner, state.public)
            case interface.CountRooms(resting=False), int(rooms):
                self.in_all = rooms

    def _take_load(self, code: str, answer: object, now_ms: int) -> None:
        if isinstance(answer, Loaded) and code not in self.rooms:
            self._revive(code, answer, now_ms)
        self.answers.charge(ENTRY_WORK * len(self._loading[code]))
        for then in self._loading.pop(code):
            then(answer, now_ms)

    def _revive(self, code: str, stored: Loaded, now_ms: int) -> RoomState | None:
        self._unreleased.discard(code)
        try:
            state = decode(stored.snapshot)
            if stored.is_resting:
                note_rest(state)
            self.rooms[code] = self._wake(state, stored, now_ms)
        except Exception as error:
            self.set_aside(code, error, now_ms)
            return None
        return state

    def _release(self, code: str) -> None:
        def note(result: object, _now_ms: int) -> None:
            if result not in (SaveResult.DONE, SaveResult.LOST):
                self._unreleased.add(code)  # Or it would stay listed, and never age.

        self._unreleased.discard(code)
        self.ask(interface.Release(code), note)

    def _note_put_away(self, room: PutAway, why: str) -> None:
        self._count_is_stale = True
        if room.rests:
            self._monitor.room_rests(room.code)
        else:
            self._monitor.room_closed(room.code, why)
        if room.code in self.rooms:
            reason = closings.ROOM_IS_EMPTY if room.rests else closings.ROOM_HAS_GONE
            self.unload(room.code, reason.id)

    def _forget(self, code: str) -> list[Connection]:
        if (live := self.rooms.pop(code, None)) is None:
            return []
        live.is_loaded = False
        self._on_unload(live)
        return live.everyone()
