"""A heap of times, one for each room.

A room may be woken early, which it shrugs off, but never late. So a deadline that moves later, as
the flip timeout does every round, costs nothing here.
"""

import heapq

NEVER_MS = 2**50


class Timers:
    def __init__(self) -> None:
        self.due_ms = NEVER_MS  # No room is to be woken sooner.
        self._heap: list[tuple[int, str]] = []
        self._wake_at_ms: dict[str, int] = {}

    def wake_by(self, code: str, deadline_ms: int | None) -> None:
        if deadline_ms is None or deadline_ms >= self._wake_at_ms.get(code, NEVER_MS):
            return
        self._wake_at_ms[code] = deadline_ms
        heapq.heappush(self._heap, (deadline_ms, code))
        self.due_ms = self._heap[0][0]
        if len(self._heap) > 2 * len(self._wake_at_ms) + 64:
            self._heap = sorted((at_ms, room) for room, at_ms in self._wake_at_ms.items())

    def cancel(self, code: str) -> None:
        self._wake_at_ms.pop(code, None)

    def pop_due(self, now_ms: int) -> str | None:
        """The room that has been due longest."""
        heap = self._heap
        while heap and self._wake_at_ms.get(heap[0][1]) != heap[0][0]:  # Cancelled or moved.
            heapq.heappop(heap)
        code = None
        if heap and heap[0][0] <= now_ms:
            _, code = heapq.heappop(heap)
            del self._wake_at_ms[code]
        self.due_ms = heap[0][0] if heap else NEVER_MS
        return code
