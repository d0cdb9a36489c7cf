"""Bounds the CPU that goes on flips which the tables make by themselves."""

from war_protocol.events import Flipped
from war_server.bucket import buckets
from war_server.engine.dice import Entropy
from war_server.registry.live_room import LiveRoom
from war_server.room.outcome import Outcome, unaddressed
from war_server.room.play.table import HURRY_TICK_MS

HURRIED_FLIPS_PER_TICK = 200  # For all hurried games together.
_FEWEST_AT_ONCE = 4  # Each go costs a save, so among many a game has fewer goes, not smaller ones.
# Seats that were left or dropped are flipped for too, so the limit on bots alone is not enough.
FLIPS_PER_ADDRESS = 2000


class TableFlips:
    def __init__(self, entropy: Entropy, speed_percent: int) -> None:
        self._entropy = entropy
        a_second = FLIPS_PER_ADDRESS * speed_percent / 100
        self._budgets = buckets(a_second, 10 * a_second)
        self._ms_a_flip = HURRY_TICK_MS / HURRIED_FLIPS_PER_TICK * 100 / speed_percent
        self._hurrying: dict[str, int] = {}  # With when each room may have its next share.

    def note(self, code: str, is_hurrying: bool) -> None:
        if is_hurrying:
            self._hurrying.setdefault(code, 0)
        else:
            self._hurrying.pop(code, None)

    def next_share_ms(self, live: LiveRoom) -> int:
        """Until then the room need not be woken, if all its games are playing themselves out."""
        at_ms = self._hurrying.get(live.code, 0)
        return at_ms if at_ms and all(t.match.hurried for t in live.room.games.tables) else 0

    def advance(self, live: LiveRoom, now_ms: int) -> Outcome | None:
        """Let the room's time pass, unless its address's rooms have had their share for now."""
        budget = self._budgets(live.address)
        if budget.available(now_ms) < 0:
            return None
        sharers, allowance = max(1, len(self._hurrying)), 0
        if self._hurrying.get(live.code, 0) <= now_ms:
            allowance = max(_FEWEST_AT_ONCE, HURRIED_FLIPS_PER_TICK // sharers)
        outcome = live.room.advance(self._entropy, now_ms, allowance)
        events = unaddressed(outcome.events) if live.room.games.board else outcome.events
        flips = sum(isinstance(event, Flipped) for event in events)
        budget.spend(flips, now_ms)
        if allowance and live.code in self._hurrying:
            self._hurrying[live.code] = now_ms + int(flips * sharers * self._ms_a_flip)
        return outcome
