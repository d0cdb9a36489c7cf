"""Runs the garbage collector so that it never has much to look through at once.

A full pass takes a microsecond an object, and 10,000 players have most of a million. Rooms and
connections are freed by counting references, so such a pass seldom finds anything.
"""

import asyncio
import gc
import sys
from collections.abc import Callable

_EVERY_S = 0.1
_PASSES_BETWEEN_WEIGHINGS = 100
# In blocks of memory. Each is several times what is really needed.
BLOCKS_A_THING, SPARE_BLOCKS = 300, 100_000
_NEVER = 2**31 - 1


class Collector:
    def __init__(self, things: Callable[[], int]) -> None:
        """`things` counts the connections and the rooms in memory."""
        self._things = things
        self._base_blocks = sys.getallocatedblocks()

    async def run(self) -> None:
        # Python's own trigger is net growth. While people only come and go it would not fire,
        # until every object was young.
        gc.set_threshold(50_000, _NEVER, _NEVER)
        while True:
            for _ in range(_PASSES_BETWEEN_WEIGHINGS):
                await asyncio.sleep(_EVERY_S)
                gc.collect(1)
            self.collect_if_bloated()

    def collect_if_bloated(self) -> None:
        """A full pass, if more memory is in use than the connections and rooms can explain."""
        explained = BLOCKS_A_THING * self._things()
        if sys.getallocatedblocks() > self._base_blocks + explained + SPARE_BLOCKS:
            gc.collect()
            self._base_blocks = max(self._base_blocks, sys.getallocatedblocks() - explained)
