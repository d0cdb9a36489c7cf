"""A work queue for the network's own callbacks and tasks: a few go on in each turn."""

import asyncio
from collections.abc import Callable

from war_server.registry.work_queue import WorkQueue


class Turnstile:
    def __init__(self, work: int) -> None:
        """`work` is what each does once it is through."""
        self._work, self._queue = work, WorkQueue()
        self._turn_is_ending = False

    def admits(self) -> bool:
        """Whether this turn has room for one more, which it then counts."""
        if not self._turn_is_ending:
            self._turn_is_ending = True
            asyncio.get_running_loop().call_soon(self._next_turn)
        if has_room := self._queue.has_room:
            self._queue.charge(self._work)
        return has_room

    def call(self, action: Callable[[], object]) -> None:
        if self.admits():
            action()
        else:
            self._queue.add(self._work, lambda _: action())

    async def wait(self) -> None:
        through = asyncio.Event()
        self.call(through.set)
        await through.wait()

    def _next_turn(self) -> None:
        self._queue.end_turn(0)
        self._turn_is_ending = bool(self._queue.waiting)
        if self._turn_is_ending:
            while self._queue.run(0):
                pass
            asyncio.get_running_loop().call_soon(self._next_turn)
