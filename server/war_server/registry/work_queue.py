"""Spreads work that can come in any amount over the turns of the loop, so that no game waits.

Work is counted, not timed, so a simulation does just what a server does. The unit is one message
to one socket, about 15 µs. A flip or a ping waits only behind its sender's own commands.
"""

from collections import deque
from collections.abc import Callable

WORK_A_TURN = 300  # For each queue, so that no kind of work can starve another.
ROOM_WORK = 8  # To review a room and save it, before anyone is told.
ENTRY_WORK = 16  # To find a room, and show it to someone.
CLOSE_WORK = 6
QR_CODE_WORK = 300

Job = Callable[[int], object]  # It is given the time at which it runs.


class WorkQueue:
    """First in, first out. A job runs at once if none waits and the turn has room for it."""

    def __init__(self, rest_ms: int = 0) -> None:
        """While jobs wait, it has a share at most every `rest_ms`."""
        self.waiting: deque[tuple[int, Job]] = deque()
        self.share = self._left = WORK_A_TURN
        self.work_done = 0
        self._rest_ms, self._next_share_ms = rest_ms, 0

    @property
    def due_ms(self) -> int:
        """When it needs a turn, if jobs wait."""
        return 0 if self._left > 0 else self._next_share_ms

    @property
    def has_room(self) -> bool:
        return self._left > 0 and not self.waiting

    def do(self, work: int, job: Job, now_ms: int) -> None:
        if self.has_room:
            self.charge(work)
            job(now_ms)
        else:
            self.add(work, job)

    def add(self, work: int, job: Job) -> None:
        self.waiting.append((work, job))

    def charge(self, work: int) -> None:
        """For what is done outside a job, or is known only afterwards."""
        self._left -= work
        self.work_done += work

    def run(self, now_ms: int) -> bool:
        """Do the next job, if the turn has room for it. Returns whether it did."""
        if self._left <= 0 or not self.waiting:
            return False
        work, job = self.waiting.popleft()
        self.charge(work)
        job(now_ms)
        return True

    def end_turn(self, now_ms: int) -> None:
        if not self.waiting:
            self._left = self.share
        elif now_ms >= self._next_share_ms:
            self._left, self._next_share_ms = self.share, now_ms + self._rest_ms
