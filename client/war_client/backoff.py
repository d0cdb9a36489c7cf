"""How long to wait before connecting again. The page's twin is in `link.js`."""

from collections.abc import Callable

RETRY_DELAYS_MS = (50, 200, 500, 1000)
BRIEF_STAY_MS = 1000


class Backoff:
    def __init__(self, chance: Callable[[], float]) -> None:
        self._chance = chance
        self._failures = 0
        self._joined_at_ms: int | None = None
        self._last_stay_was_brief = False

    def note_joined(self, now_ms: int) -> None:
        self._joined_at_ms = now_ms

    def next_delay_ms(self, now_ms: int) -> int:
        """Call once for each link that has ended."""
        if self._joined_at_ms is not None:
            is_brief = now_ms - self._joined_at_ms < BRIEF_STAY_MS
            # A server that lets us in and closes, again and again, must not make a hot loop.
            if not (is_brief and self._last_stay_was_brief):
                self._failures = 0
            self._joined_at_ms, self._last_stay_was_brief = None, is_brief
        longest_ms = RETRY_DELAYS_MS[min(self._failures, len(RETRY_DELAYS_MS) - 1)]
        self._failures += 1
        return round(longest_ms * (1 + self._chance()) / 2)
