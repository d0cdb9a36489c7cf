"""Puts the parts together: storage, the router and its driver, the listener and the metrics."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import replace
from functools import lru_cache
from ipaddress import ip_network

from war_protocol.codec import Codec
from war_server.app.clock import RunningClock, wall_ms
from war_server.app.single import alone
from war_server.bucket import buckets
from war_server.config import Config, StartError
from war_server.connections.policy import Policy
from war_server.connections.router import Router
from war_server.logs import log
from war_server.loop import Driver
from war_server.monitor import Monitor
from war_server.network.addresses import TUNNEL
from war_server.network.certificate import Certificate
from war_server.network.http.routes import Routes
from war_server.network.listener import Listener, listen
from war_server.network.pacing import BURST_SECONDS, Pacing
from war_server.network.websocket.connection import SocketContext, WebSocket
from war_server.network.websocket.sockets import Sockets
from war_server.parts import Core, Parts
from war_server.room.play.dealer import FAIR, Dealer
from war_server.storage.errors import StorageError, require_postgres_extra


class Server:
    def __init__(self, core: Core, listening: socket.socket) -> None:
        self.core, self.sockets, self.monitor = core, core.parts.sockets, core.parts.monitor
        self.host, self.port = listening.getsockname()[:2]
        rate = core.parts.config.max_message_rate_per_address
        self._budgets = buckets(rate, rate * BURST_SECONDS)
        self._pacing = Pacing(rate, core.parts.now_ms)

    def accept(self, on: socket.socket, how: Config, tls: Certificate | None) -> Listener:
        core, sockets, monitor, budgets = self.core, self.sockets, self.monitor, self._budgets

        @lru_cache(1)
        def context(router: Router, driver: Driver) -> SocketContext:
            now_ms, end_turn_soon = core.parts.now_ms, driver.end_turn_soon
            return SocketContext(how, router, sockets, monitor, budgets, now_ms, end_turn_soon)

        def open_websocket(
            transport: asyncio.Transport, codec: Codec, address: str, by_tunnel: bool
        ) -> WebSocket:
            return WebSocket(
                context(core.router, core.driver), transport, codec, address, by_tunnel
            )

        routes = Routes(how, lambda: core.router, self._pacing, monitor, open_websocket)
        return Listener(on, tls, routes)

    @asynccontextmanager
    async def tunnel_port(self, *, forwards_addresses: bool = False) -> AsyncIterator[int]:
        """Listens on a port of loopback for the length of a block, for a tunnel to forward to.

        Having a port of its own is what tells a tunnel's guests from everyone else. Unless the
        relay appends to `X-Forwarded-For`, no header is believed, and they count as one address.
        """
        config, relay = self.core.parts.config, (ip_network(TUNNEL),) if forwards_addresses else ()
        how = replace(config, bind="127.0.0.1", port=0, trusted_proxies=relay, is_tunnel=True)
        with listen(how) as inner:
            async with aclosing(self.accept(inner, how, None)):
                yield inner.getsockname()[1]


@asynccontextmanager
async def serving(
    config: Config,
    now_ms: Callable[[], int] | None = None,
    dealer: Dealer = FAIR,
    new_core: Callable[[Parts], AbstractAsyncContextManager[Core]] | None = None,
) -> AsyncIterator[Server]:
    """Run a server for the length of the block. Raises `StartError` if it cannot.

    The `dealer` is no part of `Config`, so that no flag or variable can ever choose the cards.
    """
    # A lease runs out while the process is frozen, so a node's clock must not stand still.
    now_ms = now_ms or (wall_ms if config.database else RunningClock().now_ms)
    monitor = Monitor(log)
    sockets = Sockets(now_ms, monitor.loop_lag.observe)
    policy = Policy(config.public_rooms, config.public_chat)
    parts = Parts(config, sockets, monitor, now_ms, policy, dealer)
    async with AsyncExitStack() as stack:
        tls = Certificate(config.cert, config.key) if config.cert else None
        try:
            core = await stack.enter_async_context((new_core or _core)(parts))
        except StorageError as error:
            raise StartError(str(error)) from error
        listening = stack.enter_context(listen(config))
        if config.metrics_port is not None:
            # Only now, as the library is slow to import.
            from war_server.app.metrics import Metrics, serve_metrics

            stack.callback(serve_metrics(config.metrics_bind, config.metrics_port, Metrics(core)))

        server = Server(core, listening)
        stack.push_async_callback(server.accept(listening, config, tls).aclose)
        shown = config.advertise if config.database else server.host
        parts.address = f"[{shown}]:{server.port}" if ":" in shown else f"{shown}:{server.port}"
        yield server


def _core(parts: Parts) -> AbstractAsyncContextManager[Core]:
    if parts.config.database is None:
        return alone(parts)
    require_postgres_extra()
    from war_server.cluster.node import among_nodes

    return among_nodes(parts, parts.config.database)
