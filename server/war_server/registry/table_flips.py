"""Bounds the CPU that goes on flips which the tables make by themselves."""

from war_protocol.events import Flipped
from war_server.bucket import buckets
from war_server.engine.dice import Entropy
from war_server.registry.live_room import LiveRoom
from war_server.room.outcome import Outcome, unaddressed

HURRIED_FLIPS_PER_TICK = 200  # For all hurried games together.
# Seats that were left or dropped are flipped for too, so the limit on bots alone is not enough.
FLIPS_PER_ADDRESS = 2000


class TableFlips:
    def __init__(self, entropy: Entropy, speed_percent: int) -> None:
        self._entropy = entropy
        a_second = FLIPS_PER_ADDRESS * speed_percent / 100
        self._budgets = buckets(a_second, 10 * a_second)
        self._hurrying: set[str] = set()

    def note(self, code: str, is_hurrying: bool) -> None:
        if is_hurrying:
            self._hurrying.add(code)
        else:
            self._hurrying.discard(code)

    def advance(self, live: LiveRoom, now_ms: int) -> Outcome | None:
        """Let the room's time pass, unless its address's rooms have had their share for now."""
        budget = self._budgets(live.address)
        if budget.available(now_ms) < 0:
            return None
        allowance = max(1, HURRIED_FLIPS_PER_TICK // max(1, len(self._hurrying)))
        outcome = live.room.advance(self._entropy, now_ms, allowance)
        events = unaddressed(outcome.events) if live.room.games.board else outcome.events
        budget.spend(sum(isinstance(event, Flipped) for event in events), now_ms)
        return outcome
