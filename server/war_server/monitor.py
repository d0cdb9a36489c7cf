"""What the operator sees of a running server: log lines, and the counts behind the metrics."""

from bisect import bisect_left
from collections import Counter
from typing import TYPE_CHECKING

from war_protocol import refusals
from war_protocol.errors import Refused

if TYPE_CHECKING:
    from logging import Logger

RECORD = {"lines_per_minute": 100}  # As `extra`, for the record of rooms.
BUCKETS_S = (0.0001, 0.0005, 0.002, 0.01, 0.05, 0.25, 1)

# Each limit as the operator knows it: by its flag, or as `docs/limits.md` has it.
_LIMITS = {
    (refusal.code.value, refusal.reason): limit
    for refusal, limit in (
        (refusals.SERVER_CONNECTIONS, "--max-connections"),
        (refusals.ADDRESS_CONNECTIONS, "--max-connections-per-address"),
        (refusals.SERVER_ROOMS, "--max-rooms"),
        (refusals.ADDRESS_ROOMS, "--max-rooms-per-address"),
        (refusals.ADDRESS_BOTS, "--max-bots-per-address"),
        (refusals.NO_WATCHERS_PLACE, "--max-watchers"),
        (refusals.TOO_MANY_GUESSES, "--max-guesses-per-minute"),
        (refusals.MESSAGES_TOO_FAST, "--max-message-rate or --max-message-rate-per-address"),
        (refusals.HTTP_TOO_FAST, "HTTP requests, which --max-message-rate-per-address sets"),
        (refusals.TOO_MANY_WAIT, "commands that wait for storage"),
        (refusals.HISTORY_TOO_FAST, "reading past games"),
        (refusals.TOO_MANY_REQUESTS, "requests for a seat"),
        (refusals.CHAT_TOO_FAST, "chat"),
    )
}
_LINES_PER_LIMIT = 2  # A minute. Each has its own, so that a noisy one hides no other.


class Durations:
    def __init__(self) -> None:
        self.counts = [0] * (len(BUCKETS_S) + 1)
        self.total_s = 0.0

    def observe(self, seconds: float) -> None:
        self.counts[bisect_left(BUCKETS_S, seconds)] += 1
        self.total_s += seconds


class Monitor:
    """Everything is a plain number until it is scraped: the library's counters take a lock."""

    def __init__(self, log: "Logger") -> None:
        self._log = log
        self.flips = self.games_finished = 0
        self.refusals: Counter[str] = Counter()
        self.loop_lag, self.commit_time = Durations(), Durations()

    def refused(self, code: str) -> None:
        self.refusals[code] += 1

    def turned_away(self, refusal: Refused, address: str) -> None:
        self.refused(refusal.code)
        if limit := _LIMITS.get((refusal.code, refusal.reason)):
            self.limit_met(limit, address, refusal.code)

    def limit_met(self, limit: str, address: str, outcome: str, is_everyday: bool = False) -> None:
        """Scanners and sleeping phones meet some limits all day, which is no cause for alarm."""
        write = self._log.info if is_everyday else self._log.warning
        bound = {"lines_per_minute": _LINES_PER_LIMIT, "topic": limit}
        write("%s met the limit on %s: %s", address, limit, outcome, extra=bound)

    def room_opened(self, code: str, address: str, is_public: bool) -> None:
        access = "public" if is_public else "private"
        self._log.info("Room %s opened, %s, from %s", code, access, address, extra=RECORD)

    def room_closed(self, code: str, why: str) -> None:
        self._log.info("Room %s closed: %s", code, why, extra=RECORD)

    def room_rests(self, code: str) -> None:
        self._log.info("Room %s rests", code, extra=RECORD)

    def member_removed(self, code: str, player: str, by: str) -> None:
        self._log.info("Room %s: %s was removed by %s", code, player, by, extra=RECORD)

    def room_failed(self, code: str, error: Exception) -> None:
        self._log.error(
            "Room %s has a fault and is set aside; its saved state is kept", code, exc_info=error
        )
