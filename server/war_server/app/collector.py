"""Runs the garbage collector so that it never has much to look through at once.

A full pass takes a microsecond an object, and 10,000 players have most of a million. Rooms and
connections are freed by counting references, so such a pass seldom finds anything.
"""

import asyncio
import gc
import sys
from collections.abc import Callable

_LOOK_EVERY_S = 0.1
_LOOKS_BETWEEN_WEIGHINGS = 100
YOUNG_OBJECTS, YOUNG_WORK = 5000, 1000  # Either is a few milliseconds to look through.
# In blocks of memory. Each is several times what is really needed.
BLOCKS_A_THING, SPARE_BLOCKS = 300, 100_000
_NEVER = 2**31 - 1


class Collector:
    def __init__(self, things: Callable[[], int], work_done: Callable[[], int]) -> None:
        """`things` counts the connections and the rooms in memory."""
        self._things, self._work_done = things, work_done
        self._work_seen = work_done()
        self._base_blocks = sys.getallocatedblocks()

    async def run(self) -> None:
        gc.set_threshold(YOUNG_OBJECTS, 0, _NEVER)
        while True:
            for _ in range(_LOOKS_BETWEEN_WEIGHINGS):
                await asyncio.sleep(_LOOK_EVERY_S)
                self.collect_if_many_are_young()
            gc.collect(1)
            self.collect_if_bloated()

    def collect_if_many_are_young(self) -> None:
        """Python counts only net growth, which misses people who come as others go.

        Flips keep replacing the same few objects, so they need no passes and pay for none.
        """
        work_done = self._work_done()
        if abs(work_done - self._work_seen) > YOUNG_WORK:
            self._work_seen = work_done
            gc.collect(1)

    def collect_if_bloated(self) -> None:
        """A full pass, if more memory is in use than the connections and rooms can explain."""
        explained = BLOCKS_A_THING * self._things()
        if sys.getallocatedblocks() > self._base_blocks + explained + SPARE_BLOCKS:
            gc.collect()
            self._base_blocks = max(self._base_blocks, sys.getallocatedblocks() - explained)
