"""Gets changed rooms saved, one batch at a time, and opens each room's gate when it may."""

from collections.abc import Callable
from functools import partial

from war_server.monitor import Monitor
from war_server.registry.live_room import LiveRoom
from war_server.registry.timers import NEVER_MS
from war_server.storage.interface import Failed, Row, Save, SaveResult, Storage

RETRY_EVERY_MS = 500
GIVE_UP_AFTER_MS = 2000


class Saver:
    def __init__(
        self,
        storage: Storage,
        monitor: Monitor,
        on_fault: Callable[[LiveRoom, Exception, int], None],
        on_unsaved: Callable[[LiveRoom, SaveResult], None],
    ) -> None:
        """`on_unsaved` is for a room that has to go back to what is stored."""
        self._storage, self._on_fault, self._on_unsaved = storage, on_fault, on_unsaved
        self._monitor, self._submitted_at_ms = monitor, 0
        self._changed: dict[LiveRoom, None] = {}
        self._refused: dict[LiveRoom, None] = {}
        self._in_flight: list[LiveRoom] = []
        self._retry_at_ms = NEVER_MS
        self.commit_delay_ms = 0  # The least time from one batch to the next.

    @property
    def is_busy(self) -> bool:
        return bool(self._changed or self._in_flight)

    def unsaved(self) -> list[LiveRoom]:
        return [
            live for live in (*self._in_flight, *self._changed, *self._refused) if live.is_loaded
        ]

    def next_deadline(self) -> int:
        if self._in_flight:
            return NEVER_MS
        return self._submitted_at_ms + self.commit_delay_ms if self._changed else self._retry_at_ms

    def save(self, live: LiveRoom, now_ms: int) -> None:
        live.room.needs_snapshot = True
        self.save_changes(live, now_ms)

    def save_changes(self, live: LiveRoom, now_ms: int) -> None:
        """For those that the room made itself, and so knows the extent of."""
        live.gate.note_change(now_ms)
        self._changed[live] = None

    def submit(self, now_ms: int) -> None:
        """Snapshots are taken as late as can be, so one covers all of a room's changes so far."""
        if now_ms < self.next_deadline():
            return
        if self._retry_at_ms <= now_ms:
            self._changed |= self._refused
            self._refused, self._retry_at_ms = {}, NEVER_MS
        changed, self._changed, rows = self._changed, {}, []
        for live in changed:
            if live.is_loaded:
                try:
                    rows.append(_to_save(live, now_ms))
                except Exception as error:
                    self._on_fault(live, error, now_ms)
                else:
                    self._in_flight.append(live)
        if rows:
            versions = [live.gate.version for live in self._in_flight]
            self._storage.submit(Save(rows, then=partial(self._take, rows, versions)))
            self._submitted_at_ms = now_ms

    def _take(
        self, rows: list[Row], versions: list[int], results: list[SaveResult] | Failed, now_ms: int
    ) -> None:
        self._monitor.commit_time.observe((now_ms - self._submitted_at_ms) / 1000)
        if isinstance(results, Failed):
            results = [SaveResult.REFUSED] * len(rows)
        rooms, self._in_flight = self._in_flight, []
        for live, row, version, result in zip(rooms, rows, versions, results, strict=True):
            if not live.is_loaded:
                continue
            if result is SaveResult.DONE:
                live.gives_up_at_ms, live.saved_summary = NEVER_MS, row.summary
                if row.games:
                    live.room.games.unsaved = live.room.games.unsaved[len(row.games) :]
                live.gate.closed_at_ms = now_ms
                live.gate.release(version)
            elif result is SaveResult.REFUSED and now_ms < live.gives_up_at_ms and live.everyone():
                live.gives_up_at_ms = min(live.gives_up_at_ms, now_ms + GIVE_UP_AFTER_MS)
                self._refused[live], live.room.needs_snapshot = None, True
                self._retry_at_ms = min(self._retry_at_ms, now_ms + RETRY_EVERY_MS)
            else:
                self._on_unsaved(live, result)


def _to_save(live: LiveRoom, now_ms: int) -> Row:
    room, summary = live.room, live.room.summary()
    if not room.needs_snapshot:
        return Row(live.code, room.progress(now_ms), summary, False, (), is_progress=True)
    room.needs_snapshot, is_new = False, summary != live.saved_summary
    return Row(live.code, room.snapshot(now_ms), summary, is_new, room.games.unsaved)
