"""A server that has its rooms to itself, in SQLite."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from war_server.edge.router import Router
from war_server.hosting.live_rooms import LiveRooms
from war_server.node.core import Core, Parts, save_everything
from war_server.node.driver import Driver
from war_server.node.tick import Tick
from war_server.storage.sqlite import SqliteStorage

_UPKEEP_EVERY_S = 1
_LAST_SAVE_TIMEOUT_S = 5


class Single:
    def __init__(self, parts: Parts, storage: SqliteStorage) -> None:
        config, monitor, entropy = parts.config, parts.monitor, secrets.token_bytes
        self._sockets, self._tick = parts.sockets, Tick()
        self._rooms_at_start = storage.count()
        rooms = LiveRooms(config.quotas, storage, monitor, entropy, parts.now_ms())
        self.router = Router(config.quotas, rooms, monitor, entropy, config.public_url)
        self.driver = Driver(self.router, asyncio.get_running_loop(), parts.now_ms, self._write_out)

    def count_rooms(self) -> int:
        rooms = self.router.rooms
        return len(rooms.catalogue) if rooms.has_listed_all() else self._rooms_at_start

    def _write_out(self) -> None:
        self._sockets.write_out()
        self._tick.wait(len(self._sockets))


@asynccontextmanager
async def alone(parts: Parts) -> AsyncIterator[Core]:
    """Raises `StorageError` if it cannot start."""
    loop = asyncio.get_running_loop()

    def storage_is_ready() -> None:
        loop.call_soon_threadsafe(core.driver.end_turn_soon)

    on_commit = parts.monitor.commit_time.observe
    with closing(SqliteStorage(parts.config.data, on_commit, storage_is_ready)) as storage:
        core = Single(parts, storage)
        upkeep = asyncio.create_task(_upkeep(parts, storage))
        try:
            yield core
        finally:
            upkeep.cancel()
            await save_everything(core, _LAST_SAVE_TIMEOUT_S)
            await parts.sockets.close_all(parts.config.farewell)


async def _upkeep(parts: Parts, storage: SqliteStorage) -> None:
    while True:
        await asyncio.sleep(_UPKEEP_EVERY_S)
        parts.now_ms()  # Shows the clock that the server runs.
        storage.check_files()
