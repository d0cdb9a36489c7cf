"""Puts the parts together: a store, a hub, a listening socket and the metrics."""

import asyncio
import gc
import secrets
import signal
import sys
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass, replace
from typing import Any

from prometheus_client import start_http_server

from war_server.config import Config, StartError
from war_server.gateway.listener import Listener, listen, load_tls
from war_server.gateway.pump import Pump
from war_server.hub.hub import Hub
from war_server.hub.ports import StoreError
from war_server.logs import log
from war_server.monitor import ServerMonitor
from war_server.store import SqliteStore

_SPARE_FILES = 64


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    pump: Pump


def _monotonic_ms() -> int:
    return time.monotonic_ns() // 1_000_000


@asynccontextmanager
async def serving(
    config: Config, now_ms: Callable[[], int] = _monotonic_ms
) -> AsyncIterator[Server]:
    """Run a server for the length of the block. Raises `StartError` if it cannot."""
    monitor = ServerMonitor()
    async with AsyncExitStack() as stack:
        tls = load_tls(config)
        try:
            store = stack.enter_context(
                closing(SqliteStore(config.data, monitor.commit_time.observe))
            )
            listening = stack.enter_context(listen(config))
            monitor.hub = Hub(
                config.quotas, store, monitor, secrets.token_bytes, now_ms(), config.public_url
            )
        except StoreError as error:
            raise StartError(str(error)) from error
        if config.metrics_port is not None:
            stack.callback(_serve_metrics(config.metrics_bind, config.metrics_port, monitor))
        pump = Pump(monitor.hub, config, monitor, now_ms)
        stack.push_async_callback(pump.stop)
        stack.push_async_callback(Listener(listening, tls, pump).stop)
        host, port = listening.getsockname()[:2]
        yield Server(host, port, pump)


def run(main: Coroutine[Any, Any, None]) -> None:
    """Like `asyncio.run`, on the fastest event loop that the platform has."""
    if sys.platform == "win32":
        asyncio.run(main)
    else:
        import uvloop

        uvloop.run(main)


async def serve_until_signalled(config: Config) -> None:
    """The whole life of a dedicated server's process."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    # Rooms and connections are freed by counting, so the collector's pauses buy almost nothing.
    gc.set_threshold(50_000, 20, 100)
    async with serving(_fit_to_open_files(config)) as server:
        gc.freeze()
        host = f"[{server.host}]" if ":" in server.host else server.host
        address = f"{'https' if config.cert else 'http'}://{host}:{server.port}"
        rooms = len(server.pump.hub.rooms.venues)
        log.info("Listening on %s with %d saved rooms from %s", address, rooms, config.data)
        await stop.wait()
        gc.freeze()  # Spares the exit a search through every room for garbage.
    log.info("Stopped")


def _fit_to_open_files(config: Config) -> Config:
    """Keep some descriptors spare, so that a full server can still say that it is full."""
    if sys.platform == "win32":
        return config
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * config.quotas.max_connections + _SPARE_FILES
    if soft != resource.RLIM_INFINITY and soft < wanted:
        try:
            raised = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
            soft = raised
        except (OSError, ValueError):
            pass  # macOS has a ceiling below the one that it reports.
        if (most := max(soft // 2, soft - _SPARE_FILES)) < config.quotas.max_connections:
            log.warning("The limit of %d open files (ulimit -n) allows %d connections", soft, most)
            return replace(config, quotas=replace(config.quotas, max_connections=most))
    return config


def _serve_metrics(bind: str, port: int, monitor: ServerMonitor) -> Callable[[], None]:
    try:
        metrics, _ = start_http_server(port, bind, monitor.registry)
    except OSError as error:
        raise StartError(f"Cannot serve metrics on {bind} port {port}: {error.strerror}.") from None

    def stop() -> None:
        metrics.shutdown()
        metrics.server_close()

    return stop
