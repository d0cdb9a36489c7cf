"""The part of a server that differs with its database."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from war_server.config import Config
from war_server.edge.router import Router
from war_server.gateway.sockets import Sockets
from war_server.node.driver import Driver
from war_server.node.monitor import ServerMonitor


@dataclass(frozen=True)
class Parts:
    """What lasts as long as the process."""

    config: Config
    sockets: Sockets
    monitor: ServerMonitor
    now_ms: Callable[[], int]


class Core(Protocol):
    """A node among several has a new router and driver for each lease, so keep neither."""

    @property
    def router(self) -> Router: ...

    @property
    def driver(self) -> Driver: ...

    def count_rooms(self) -> int:
        """Loaded or not, on all nodes."""


async def save_everything(core: Core, within_s: float) -> None:
    core.driver.stop()
    with suppress(TimeoutError):
        async with asyncio.timeout(within_s):
            while core.router.rooms.is_saving():  # noqa: ASYNC110
                await asyncio.sleep(0.01)
