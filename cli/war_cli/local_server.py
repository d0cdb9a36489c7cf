"""The server inside `war host`. It has its own thread, so that drawing never holds up a game."""

import asyncio
import logging
import secrets
import threading
from collections.abc import Callable, Collection
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from war_cli import own_rooms
from war_cli.earlier_rooms import EarlierRooms
from war_cli.private_files import make_private, private_log
from war_cli.reach import Reach
from war_cli.reach.outreach import Outreach
from war_cli.reach.relays import RELAY_FILES
from war_client.failure import Failure
from war_client.saved_state import Hosting
from war_protocol import closings
from war_protocol.messages import Message, msg
from war_protocol.view import Online
from war_server import logs
from war_server.app.process import fit_to_open_files, run
from war_server.app.server import Server, serving
from war_server.config import Config, PortBusy, StartError
from war_server.quotas import Quotas
from war_server.room.members.tokens import SECRET_BYTES
from war_server.storage.errors import FolderBusy, StorageError

_PORTS_TRIED = 10
_HASTY_STOP_S = 1.2
# No unfinished game gives way just after a start, so the public limits could lock out someone who
# only ever plays briefly.
_QUOTAS = Quotas(
    max_rooms_per_address=1000,
    max_bots_per_address=32_000,
    max_resting_rooms_per_address=Quotas.max_resting_rooms,
    resting_days=None,
)
_CLOSE_WITHIN_S = 2


class ThreadedServer:
    # From when it listens.
    _server: Server
    _outreach: Outreach
    _loop: asyncio.AbstractEventLoop

    def __init__(
        self,
        hosting: Hosting,
        settings: dict[str, Any],
        reach: Reach | None = None,
        hosted_before: Collection[str] = (),
    ) -> None:
        self._earlier = EarlierRooms(hosted_before)
        self.hosting = hosting
        self._settings, self._reach = settings, reach or Reach()
        self._count_people: Callable[[], int] = lambda: 0
        self._listening: Future[int] = Future()
        self._stop: Future[None] = Future()
        self._watching: Future[None] = Future()
        self._thread = threading.Thread(target=lambda: run(self._serve()), daemon=True)

    async def start(self) -> "ThreadedServer":
        self._listening.set_running_or_notify_cancel()
        self._thread.start()
        try:
            port = await asyncio.wrap_future(self._listening)
        except StartError as error:
            raise Failure("cannot_start", self._why_not(error)) from error
        except asyncio.CancelledError:
            await self.stop()
            raise
        if self.hosting.port != 0:  # Guests will look for a continued game on the same port.
            self.hosting = replace(self.hosting, port=port)
        return self

    @property
    def url(self) -> str:
        return self._outreach.own_url

    @property
    def addresses(self) -> list[str]:
        return self._outreach.addresses

    @property
    def notice(self) -> str | None:
        return " ".join(filter(None, [self._earlier.notice, self._outreach.notice])) or None

    @property
    def online(self) -> Online | None:
        return self._outreach.online

    def present(self, room: str, host_name: str) -> None:
        self._loop.call_soon_threadsafe(self._outreach.present, room, host_name)
        asyncio.run_coroutine_threadsafe(own_rooms.claim(self._server, room, host_name), self._loop)
        watching = self._earlier.watch(self._server, room)
        self._watching = asyncio.run_coroutine_threadsafe(watching, self._loop)

    async def reclaim(self, room: str, name: str) -> str | None:
        """A new token for the place of that name, whoever has it and whatever is locked."""
        token = secrets.token_hex(SECRET_BYTES)
        claiming = own_rooms.claim(self._server, room, name, token)
        try:
            found = await asyncio.wrap_future(
                asyncio.run_coroutine_threadsafe(claiming, self._loop)
            )
        except StorageError as error:
            raise Failure("cannot_save", closings.NO_STORAGE) from error
        return token if found else None

    def set_online(self, on: bool) -> None:
        self._loop.call_soon_threadsafe(self._outreach.set_online, on)

    def people(self) -> int:
        return self._count_people()

    async def close_room(self, room: str) -> None:
        closed: Future[None] = Future()
        closed.set_running_or_notify_cancel()

        def delete() -> None:
            core = self._server.core
            residency = core.router.rooms.residency
            residency.delete(
                room,
                "its host left for good",
                closings.HOST_LEFT.id,
                lambda *_: closed.set_result(None),
            )
            core.driver.end_turn_soon()

        self._loop.call_soon_threadsafe(delete)
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.wrap_future(closed), _CLOSE_WITHIN_S)

    async def stop(self) -> None:
        self._ask_to_stop()
        await asyncio.to_thread(self._thread.join)

    def stop_in_haste(self) -> None:
        """From any thread. The server saves first, so only its goodbyes may be cut short."""
        self._ask_to_stop()
        if self._thread.is_alive():
            self._thread.join(_HASTY_STOP_S)

    def _why_not(self, error: StartError) -> Message:
        if isinstance(error, PortBusy):
            port = str(self.hosting.port)
            return msg(
                "Port {port} is in use; choose another with {flag}.", port=port, flag="--port"
            )
        if isinstance(error.__cause__, FolderBusy):
            return msg(
                "Another War server is using {folder}; stop it, or give this one another folder"
                " with {flag}.",
                folder=self.hosting.data,
                flag="--data",
            )
        # Translators: {why} is the server's own sentence, in English.
        return msg("The game cannot start here: {why}", why=str(error))

    def _ask_to_stop(self) -> None:
        with suppress(InvalidStateError):
            self._stop.set_result(None)

    async def _serve(self) -> None:
        data, wanted = Path(self.hosting.data), self.hosting.port
        _set_up_files(data)
        ports = [*range(Config.port, Config.port + _PORTS_TRIED), 0] if wanted is None else [wanted]
        for port in ports:
            config = Config(
                data=data,
                bind=self.hosting.bind,
                port=port,
                farewell=closings.HOST_STOPPED.id,
                quotas=_QUOTAS,
                is_home=True,
                **self._settings,
            )
            try:
                async with serving(fit_to_open_files(config)) as server:
                    self._count_people = server.sockets.__len__  # Safe from another thread.
                    self._server, self._loop = server, asyncio.get_running_loop()
                    self._outreach = Outreach(server, data, self._reach)
                    self._listening.set_result(server.port)
                    await asyncio.wrap_future(self._stop)
                    self._watching.cancel()
                await self._outreach.stop()  # Last, as the goodbyes go through the tunnel.
                return
            except Exception as error:
                if not isinstance(error, PortBusy) or port == ports[-1]:
                    self._listening.set_exception(error)
                    return


def _set_up_files(data: Path) -> None:
    logging.raiseExceptions = False  # The screen is the game's, even when the disk is full.
    try:
        logs.send_logs_to(private_log(data / "war.log"))
        for name in RELAY_FILES:
            make_private(data / name)
    except OSError:  # If the folder is of no use, the server says so as it starts.
        logs.send_logs_to(logging.NullHandler())
