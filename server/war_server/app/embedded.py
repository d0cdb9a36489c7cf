"""`war_server.serve`: the real server, inside someone's program or test."""

import os
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from war_protocol import closings
from war_protocol.errors import CloseCode
from war_server.app.clock import wall_ms
from war_server.app.server import serving
from war_server.app.single import Single, alone
from war_server.config import Config
from war_server.engine.deals import parse_piles
from war_server.parts import Core, Parts
from war_server.quotas import Quotas
from war_server.room.play.dealer import Dealer
from war_server.room.play.race import COUNTDOWN_MS
from war_server.storage.sqlite.memory import InMemory

SLOWEST, FASTEST = 0.1, 1_000_000
# Every client has one address, and may be as quick as it likes.
_MESSAGES_A_SECOND = 1_000_000
_QUOTAS = Quotas(
    max_connections_per_address=Quotas.max_connections,
    max_rooms_per_address=Quotas.max_rooms,
    max_bots_per_address=32 * Quotas.max_rooms,
    max_resting_rooms_per_address=Quotas.max_resting_rooms,
)
_LONGEST_STEP_MS = 200  # While anyone is connected, the clock is read twice as often.
_USAGE = "Write `async with war_server.serve() as server:`, and use server.url inside that block."


@dataclass(frozen=True)
class EmbeddedServer:
    url: str
    port: int


def serve(
    seed: int | None = None,
    deal: str | None = None,
    speed: float = 1,
    data: str | os.PathLike[str] | None = None,
    *,
    port: int = 0,
) -> AbstractAsyncContextManager[EmbeddedServer]:
    """Run a server on loopback, at `server.url`, for the length of an `async with` block.

    The same `seed` gives the same deals. `deal` gives each seat's pile, top card first, as in
    "AD KC / KH QS". `speed` runs the game's clocks and bots that many times faster. Rooms are
    saved in the folder `data`, and with none nothing is kept. A `port` of 0 is any free one.
    """
    if seed is not None and not isinstance(seed, int):
        raise TypeError(f"seed must be a whole number, not {seed!r}.")
    if deal is not None and not isinstance(deal, str):
        raise TypeError('deal must be one string with a / between piles, like "AD KC / KH QS".')
    if not isinstance(speed, int | float):
        raise TypeError(f"speed must be a number, such as 100, not {speed!r}.")
    if not SLOWEST <= speed <= FASTEST:
        raise ValueError(f"speed must be from {SLOWEST} to {FASTEST:,}, not {speed!r}.")
    if data is not None and not (data and isinstance(data, str | os.PathLike)):
        raise TypeError(f"data must be a folder's path, or None to keep nothing, not {data!r}.")
    if not isinstance(port, int) or not 0 <= port <= 65535:
        raise ValueError(f"port must be a whole number from 0 to 65535, not {port!r}.")
    dealer = Dealer(seed, None if deal is None else parse_piles(deal, "deal"), round(speed * 100))
    return _Block(_serving(dealer, None if data is None else Path(data), port))


@asynccontextmanager
async def _serving(dealer: Dealer, data: Path | None, port: int) -> AsyncIterator[EmbeddedServer]:
    config = Config(
        data=data or Path(os.devnull),
        port=port,
        quotas=_QUOTAS,
        max_message_rate=_MESSAGES_A_SECOND,
        max_message_rate_per_address=_MESSAGES_A_SECOND,
    )
    # Clients time a countdown themselves, so a step has to be able to cover a whole one.
    clock = _SharedLoopClock(max(_LONGEST_STEP_MS, dealer.real_ms(COUNTDOWN_MS)))
    async with serving(config, clock.now_ms, dealer, alone if data else _in_memory) as server:
        yield EmbeddedServer(f"http://127.0.0.1:{server.port}", server.port)


@asynccontextmanager
async def _in_memory(parts: Parts) -> AsyncIterator[Core]:
    with closing(InMemory(lambda: core.driver.end_turn_now())) as storage:
        core: Single = Single(parts, storage)
        try:
            yield core
        finally:
            core.driver.halt()
            # The rooms end with it, so no client is to wait for it to come back.
            parts.sockets.cut_short(CloseCode.ROOM_CLOSED, closings.ROOM_HAS_GONE.id)
            await parts.sockets.close_all(closings.ROOM_HAS_GONE.id)


class _SharedLoopClock:
    """A bot that blocks the event loop, or a breakpoint, stops the server too: that is no time."""

    def __init__(self, longest_step_ms: int) -> None:
        self._longest_step_ms = longest_step_ms
        self._now_ms = self._read_at_ms = wall_ms()

    def now_ms(self) -> int:
        before_ms, self._read_at_ms = self._read_at_ms, wall_ms()
        self._now_ms += min(self._read_at_ms - before_ms, self._longest_step_ms)
        return self._now_ms


class _Block(AbstractAsyncContextManager[EmbeddedServer]):
    """It answers any use but `async with` by saying what to write."""

    def __init__(self, running: AbstractAsyncContextManager[EmbeddedServer]) -> None:
        self._running = running

    async def __aenter__(self) -> EmbeddedServer:
        return await self._running.__aenter__()

    async def __aexit__(self, *error: Any) -> bool | None:
        return await self._running.__aexit__(*error)

    if not TYPE_CHECKING:  # A type checker is to refuse these by itself.

        def __getattr__(self, name):
            raise AttributeError(_USAGE)

        def _misuse(self, *_):
            raise TypeError(_USAGE)

        __await__ = __enter__ = __exit__ = _misuse
