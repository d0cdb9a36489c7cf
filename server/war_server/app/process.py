"""What a server needs of its process: an event loop, open files, signals and a quiet collector."""

import asyncio
import gc
import signal
import sys
from collections.abc import Callable, Coroutine
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from war_server.app.collector import Collector
from war_server.app.server import Server, serving
from war_server.config import Config, StartError
from war_server.logs import log

_SPARE_FILES = 64
_LOOPBACK_IF_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "127.0.0.1"}


def run(main: Coroutine[Any, Any, None]) -> None:
    """Like `asyncio.run`, on the fastest event loop that the platform has."""
    if sys.platform == "win32":
        asyncio.run(main)
    else:
        import uvloop

        uvloop.run(main)


async def serve_until_signalled(config: Config) -> None:
    """The whole life of a dedicated server's process."""
    stop = asyncio.Event()
    _on_signal(stop.set)
    async with serving(fit_to_open_files(config)) as server:
        gc.freeze()
        address = _url(config, server.host, server.port)
        if config.url_file:
            nearest = _LOOPBACK_IF_EVERY_INTERFACE.get(server.host, server.host)
            _leave(config.url_file, _url(config, nearest, server.port))
        rooms, source = server.core.count_rooms(), "PostgreSQL" if config.database else config.data
        log.info("Listening on %s with %d saved rooms from %s", address, rooms, source)
        failure = server.core.parts.failure
        failure.add_done_callback(lambda _: stop.set())
        collector = Collector(partial(_things_in, server), partial(_work_done_by, server))
        collecting = asyncio.create_task(collector.run())
        await stop.wait()
        collecting.cancel()
        gc.freeze()  # Spares the exit a search through every room for garbage.
    if failure.done():
        raise StartError(failure.result())
    log.info("Stopped")


def _things_in(server: Server) -> int:
    return len(server.sockets) + len(server.core.router.rooms.in_memory())


def _work_done_by(server: Server) -> int:
    return sum(queue.work_done for queue in server.core.router.rooms.queues)


def _url(config: Config, host: str, port: int) -> str:
    bracketed = f"[{host}]" if ":" in host else host
    return f"{'https' if config.cert else 'http'}://{bracketed}:{port}"


def _leave(file: Path, url: str) -> None:
    try:
        file.touch(0o600)
        file.write_text(f"{url}\n", encoding="utf-8")
    except OSError as error:
        raise StartError(f"Cannot write {file}: {error.strerror}; see --url-file.") from None


def _on_signal(stop: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
    else:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:  # As it is under `nohup`.
                loop.add_signal_handler(number, stop)
        if signal.getsignal(signal.SIGTSTP) != signal.SIG_IGN:
            why = "Ctrl+Z would freeze every game, so it is off; Ctrl+C saves and stops"
            loop.add_signal_handler(signal.SIGTSTP, log.warning, why)


def fit_to_open_files(config: Config) -> Config:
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
