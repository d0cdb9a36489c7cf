"""One-line logs that a stranger cannot forge or flood, and that no game waits for."""

import atexit
import json
import logging
import sys
import time
from datetime import UTC, datetime
from logging.handlers import QueueHandler, QueueListener
from queue import SimpleQueue

from war_protocol.text import printable
from war_server.bucket import Bucket

log = logging.getLogger("war")

LINES_PER_MINUTE = 10  # For each place in the code that logs, and each `topic` in its `extra`.
UNLIMITED = {"lines_per_minute": None}  # As `extra`, for what only the operator can cause.
BACKLOG_LINES = 1000


class OneLine(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        when = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="seconds")
        message = record.getMessage()
        if skipped := getattr(record, "skipped", 0):
            message += f" ({skipped} more like this were not logged)"
        if dropped := getattr(record, "dropped", 0):
            message += f" ({dropped} earlier lines were dropped, as the log was blocked)"
        if record.exc_info:
            message += "\n" + self.formatException(record.exc_info)
        if self._as_json:
            return json.dumps({"time": when, "level": record.levelname.lower(), "message": message})
        return printable(f"{when} {record.levelname} {message}".replace("\n", " | "))


class Throttle(logging.Filter):
    def __init__(self) -> None:
        super().__init__()
        self._places: dict[tuple[str, int, str], tuple[Bucket, int]] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if (most := getattr(record, "lines_per_minute", LINES_PER_MINUTE)) is None:
            return True
        now_ms = int(record.created * 1000)
        place = record.pathname, record.lineno, getattr(record, "topic", "")
        fresh = Bucket(most / 60, most, now_ms)
        bucket, skipped = self._places.get(place, (fresh, 0))
        allowed = bucket.take(now_ms)
        self._places[place] = bucket, 0 if allowed else skipped + 1
        record.skipped = skipped
        return allowed


class Backlog(QueueHandler):
    queue: SimpleQueue[logging.LogRecord]
    _dropped = 0

    def emit(self, record: logging.LogRecord) -> None:
        record.dropped = self._dropped
        self._dropped += 1
        if self.queue.qsize() < BACKLOG_LINES:
            super().emit(record)
            self._dropped = 0

    def drain(self, writer: QueueListener, within_s: float = 2) -> None:
        writer.enqueue_sentinel()  # Its `stop` would wait for ever on a log that is blocked.
        deadline = time.monotonic() + within_s
        while not self.queue.empty() and time.monotonic() < deadline:
            time.sleep(0.005)


def send_logs_to(handler: logging.Handler, as_json: bool = False) -> None:
    backlog = Backlog(SimpleQueue())
    backlog.setFormatter(OneLine(as_json))
    backlog.addFilter(Throttle())
    logging.basicConfig(handlers=[backlog], level=logging.WARNING, force=True)
    log.setLevel(logging.INFO)
    # At exit, Python would wait for the locks of a blocked handler and of `sys.stderr`.
    atexit.unregister(logging.shutdown)
    if isinstance(handler, logging.StreamHandler) and handler.stream is sys.__stderr__:
        handler.setStream(open(2, "w", errors="backslashreplace", closefd=False))  # noqa: SIM115
    writer = QueueListener(backlog.queue, handler)
    writer.start()
    atexit.register(backlog.drain, writer)
