"""One-line logs that a stranger's text cannot forge and a prober cannot flood."""

import json
import logging
from datetime import UTC, datetime

from war_protocol.text import printable
from war_server.bucket import Bucket

log = logging.getLogger("war")

LINES_PER_MINUTE = 10  # For each place in the code that logs.
# Pass one of these as `extra`: for the record of rooms, and for what only the operator can cause.
RECORD = {"lines_per_minute": 100}
UNLIMITED = {"lines_per_minute": None}


class OneLine(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        when = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="seconds")
        message = record.getMessage()
        if skipped := getattr(record, "skipped", 0):
            message += f" ({skipped} more like this were not logged)"
        if record.exc_info:
            message += "\n" + self.formatException(record.exc_info)
        if self._as_json:
            return json.dumps({"time": when, "level": record.levelname.lower(), "message": message})
        return printable(f"{when} {record.levelname} {message}".replace("\n", " | "))


class Throttle(logging.Filter):
    def __init__(self) -> None:
        super().__init__()
        self._places: dict[tuple[str, int], tuple[Bucket, int]] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if (most := getattr(record, "lines_per_minute", LINES_PER_MINUTE)) is None:
            return True
        now_ms, place = int(record.created * 1000), (record.pathname, record.lineno)
        fresh = Bucket(most / 60, most, now_ms)
        bucket, skipped = self._places.get(place, (fresh, 0))
        allowed = bucket.take(now_ms)
        self._places[place] = bucket, 0 if allowed else skipped + 1
        record.skipped = skipped
        return allowed


def send_logs_to(handler: logging.Handler, as_json: bool = False) -> None:
    handler.setFormatter(OneLine(as_json))
    handler.addFilter(Throttle())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    log.setLevel(logging.INFO)
