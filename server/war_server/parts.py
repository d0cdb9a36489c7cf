"""What a running server is made of, whichever store it has."""

import asyncio
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from war_server.config import Config
from war_server.connections.policy import Policy
from war_server.connections.router import Router
from war_server.loop import Driver
from war_server.monitor import Monitor
from war_server.network.websocket.sockets import Sockets
from war_server.registry.residency import Then
from war_server.registry.rooms import Registry
from war_server.room.play.dealer import Dealer
from war_server.storage.errors import StorageError
from war_server.storage.interface import Ban, Failed, Request, Storage

_ANSWER_WITHIN_S = 10


def _unix_s() -> int:
    return int(time.time())


@dataclass
class Parts:
    """What lasts as long as the process."""

    config: Config
    sockets: Sockets
    monitor: Monitor
    now_ms: Callable[[], int]
    policy: Policy
    dealer: Dealer
    address: str = ""  # Of the public port, once it listens.
    # It is given a sentence if the server cannot go on.
    failure: asyncio.Future[str] = field(default_factory=asyncio.Future)

    def new_router(self, storage: Storage) -> Router:
        config, entropy = self.config, secrets.token_bytes
        rooms = Registry(
            config.quotas, storage, self.monitor, entropy, _unix_s, self.now_ms(), self.dealer
        )
        return Router(rooms, config.public_url, self.policy)


class Core:
    """A node among several has a new router and driver for each lease, so keep neither."""

    parts: Parts
    router: Router
    driver: Driver
    node_id: int | None = None

    def count_rooms(self) -> int:
        """Those in use, loaded or not, on all nodes."""
        return self.router.rooms.residency.in_all

    def forwarded(self) -> int:
        return 0

    def trouble(self) -> str | None:
        """Why it takes no connections, in a word or two."""
        return None

    def stand_aside(self, on: bool) -> None:
        """Hand every room on to the other nodes, if there are any, and take none."""

    def enforce(self, bans: list[Ban], then: Then | None = None) -> None:
        self.driver.end_turn_soon()
        self.parts.policy.enforce(bans, self.router.rooms, self.parts.now_ms(), then)

    async def ask(self, request: Request) -> Any:
        """Storage's answer, in its turn among the rooms' own. Raises `StorageError`."""
        return await self.answer_to(lambda then: self.router.rooms.residency.ask(request, then))

    async def answer_to(self, asking: Callable[[Then], None]) -> Any:
        answer: asyncio.Future[Any] = asyncio.Future()
        asking(lambda value, _: answer.set_result(value))
        self.driver.end_turn_soon()
        await asyncio.wait([answer], timeout=_ANSWER_WITHIN_S)
        if not answer.done():
            raise StorageError("The database has not answered yet, so this may still take effect.")
        if isinstance(answer.result(), Failed):
            raise StorageError(answer.result().sentence)
        return answer.result()


async def save_everything(core: Core, within_s: float) -> None:
    core.router.turning_away = core.parts.config.farewell
    core.driver.stop()
    rooms = core.router.rooms
    with suppress(TimeoutError):
        async with asyncio.timeout(within_s):
            while (rooms.commands.waiting or rooms.saver.is_busy) and not core.parts.failure.done():
                core.driver.end_turn_soon()  # No timer is left to ask for queued work's turns.
                await asyncio.sleep(0 if rooms.commands.waiting else 0.01)
