"""A room that quick match opened: who is sent to it, and when it deals by itself."""

from war_protocol.events import DealChanged, Event
from war_server.room.members.roster import Roster
from war_server.room.play.dealer import Dealer
from war_server.room.snapshot import RoomState

QUICK_DEAL_MS = 10_000


class QuickMatch:
    """Only the first game deals itself. By the next, there is a result to read."""

    __slots__ = ("_left_ms", "_roster", "_state", "_wait_ms", "deal_at_ms")

    def __init__(self, state: RoomState, roster: Roster, dealer: Dealer) -> None:
        self._state, self._roster = state, roster
        self.deal_at_ms: int | None = None  # While it counts down.
        self._left_ms = self._wait_ms = dealer.real_ms(QUICK_DEAL_MS)

    def takes_seekers(self) -> bool:
        state = self._state
        if not self._is_gathering() or not state.public or state.locked or state.shuns_seekers:
            return False
        could_play = state.free_seats + len(self.connected_players())
        return bool(state.host and state.free_seats and could_play >= 2)

    def connected_players(self) -> list[str]:
        return [member.id for member in self._roster.present() if not member.watching]

    def note_removal(self) -> None:
        """A room whose host removes strangers gets no more of them."""
        if self._is_gathering():
            self._state.shuns_seekers, self._state.public = True, False

    def review(self, may_deal: bool, now_ms: int) -> list[Event]:
        if not self._state.quick_match:
            return []
        is_ready = may_deal and self._is_gathering() and self._is_ready()
        if self.deal_at_ms is not None:
            self._left_ms = max(0, self.deal_at_ms - now_ms)
        # For a guest who waits the countdown only pauses, or a host could restart it for ever.
        if not is_ready and not self._guest_waits():
            self._left_ms = self._wait_ms
        if is_ready == (self.deal_at_ms is not None):
            return []
        self.deal_at_ms = now_ms + self._left_ms if is_ready else None
        return [DealChanged(self._left_ms if is_ready else None)]

    def _guest_waits(self) -> bool:
        return any(player != self._state.host for player in self.connected_players())

    def _is_gathering(self) -> bool:
        return self._state.quick_match and self._state.phase == "lobby"

    def _is_ready(self) -> bool:
        """Two can play, or a guest would otherwise wait for someone who will never be sent."""
        is_stranded = self._guest_waits() and not self.takes_seekers()
        return is_stranded or len(self.connected_players()) >= 2
