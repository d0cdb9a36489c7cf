"""Prometheus metrics, on a port and a thread of their own."""

import asyncio
from collections.abc import Callable
from itertools import accumulate

from prometheus_client import (
    CollectorRegistry,
    Gauge,
    Info,
    Metric,
    ProcessCollector,
    start_http_server,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from war_protocol.version import VERSION
from war_server.admin.server import BACKUP_MARK
from war_server.config import StartError
from war_server.monitor import BUCKETS_S, Durations
from war_server.parts import Core

_SCRAPE_TIMEOUT_S = 10


class Metrics(Collector):
    """It is scraped on the metrics thread, which asks the event loop for the figures."""

    def __init__(self, core: Core) -> None:
        self._core, self._loop = core, asyncio.get_running_loop()
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        Info("war_build", "The version", registry=self.registry).info({"version": VERSION})
        if not core.parts.config.database:
            mark = core.parts.config.data / BACKUP_MARK
            backup = Gauge("war_last_backup_timestamp_seconds", "0 if none", registry=self.registry)
            backup.set_function(lambda: mark.stat().st_mtime if mark.exists() else 0)
        self.registry.register(self)

    def collect(self) -> list[Metric]:
        return asyncio.run_coroutine_threadsafe(self._read(), self._loop).result(_SCRAPE_TIMEOUT_S)

    async def _read(self) -> list[Metric]:
        monitor, router = self._core.parts.monitor, self._core.router
        is_draining = router.policy.is_draining or self._core.trouble() == "drained"
        is_ready = not is_draining and not router.why_not_ready()
        refusals = CounterMetricFamily("war_refusals", "Refusals and drops", labels=["code"])
        for code, count in monitor.refusals.items():
            refusals.add_metric([code], count)
        return [
            GaugeMetricFamily("war_rooms", "Rooms, loaded or not", self._core.count_rooms()),
            GaugeMetricFamily("war_players", "People in rooms", router.rooms.players()),
            GaugeMetricFamily("war_connections", "Open websockets", router.connections.total),
            GaugeMetricFamily("war_ready", "1 if it takes new games", is_ready),
            GaugeMetricFamily("war_draining", "1 during a drain", is_draining),
            GaugeMetricFamily("war_games", "Games that someone is at", router.rooms.games()),
            CounterMetricFamily("war_games_finished", "Games that ended", monitor.games_finished),
            CounterMetricFamily("war_flips", "Flips accepted from clients", monitor.flips),
            refusals,
            _histogram(monitor.loop_lag, "war_event_loop_lag_seconds", "How late timers run"),
            _histogram(monitor.commit_time, "war_commit_seconds", "Time to save a batch of rooms"),
        ]


def _histogram(durations: Durations, name: str, meaning: str) -> Metric:
    bounds = [*map(str, BUCKETS_S), "+Inf"]
    buckets = list(zip(bounds, accumulate(durations.counts), strict=True))
    return HistogramMetricFamily(name, meaning, buckets, durations.total_s)


def serve_metrics(bind: str, port: int, metrics: Metrics) -> Callable[[], None]:
    try:
        server, _ = start_http_server(port, bind, metrics.registry)
    except OSError as error:
        raise StartError(f"Cannot serve metrics on {bind} port {port}: {error.strerror}.") from None

    def stop() -> None:
        server.shutdown()
        server.server_close()

    return stop
