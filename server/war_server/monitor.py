"""What the operator sees of a running server: log lines and Prometheus metrics."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from war_protocol.errors import ErrorCode
from war_server.hub.hub import Hub
from war_server.hub.ports import StoreError
from war_server.logs import log

_SECONDS = (0.0001, 0.0005, 0.002, 0.01, 0.05, 0.25, 1)


class Durations:
    def __init__(self) -> None:
        self._counts = [0] * (len(_SECONDS) + 1)
        self._total_s = 0.0

    def observe(self, seconds: float) -> None:
        self._counts[bisect_left(_SECONDS, seconds)] += 1
        self._total_s += seconds

    def metric(self, name: str, meaning: str) -> Metric:
        buckets = list(zip([*map(str, _SECONDS), "+Inf"], accumulate(self._counts), strict=True))
        return HistogramMetricFamily(name, meaning, buckets, self._total_s)


class ServerMonitor(Collector):
    """Everything is a plain number until it is scraped: the library's counters take a lock."""

    def __init__(self) -> None:
        self.hub: Hub | None = None
        self._flips = 0
        self._refusals: Counter[str] = Counter()
        self.registry = registry = CollectorRegistry()
        self.loop_lag, self.commit_time = Durations(), Durations()
        ProcessCollector(registry=registry)
        registry.register(self)

    def flipped(self) -> None:
        self._flips += 1

    def refused(self, code: str) -> None:
        self._refusals[code] += 1
        if code in (ErrorCode.SERVER_FULL, ErrorCode.TOO_MANY_GUESSES):
            log.warning("A limit turned a client away: %s", code)

    def room_failed(self, code: str, error: Exception) -> None:
        log.error(
            "Room %s has a fault and is set aside; its saved state is kept", code, exc_info=error
        )

    def save_failed(self, error: StoreError) -> None:
        log.error("%s", error)

    def collect(self) -> Iterator[Metric]:
        # This runs on the metrics thread, so it copies whatever it loops over.
        venues = list(self.hub.rooms.venues.values()) if self.hub else []
        connections = self.hub.connections.total if self.hub else 0
        yield GaugeMetricFamily("war_rooms", "Rooms", len(venues))
        yield GaugeMetricFamily("war_players", "People in rooms", sum(len(v.peers) for v in venues))
        yield GaugeMetricFamily("war_connections", "Open websockets", connections)
        yield CounterMetricFamily("war_flips", "Flips accepted from clients", self._flips)
        refusals = CounterMetricFamily("war_refusals", "Refusals and drops", labels=["code"])
        for code, count in self._refusals.copy().items():
            refusals.add_metric([code], count)
        yield refusals
        yield self.loop_lag.metric("war_event_loop_lag_seconds", "How late timers run")
        yield self.commit_time.metric("war_commit_seconds", "Time to save a batch of rooms")
