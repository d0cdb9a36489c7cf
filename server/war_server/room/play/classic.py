"""Classic mode at the table. `Race` is the other variant, and overrides what differs."""

from war_protocol import refusals
from war_protocol.events import Event
from war_server.room.play.clock import GameClock
from war_server.room.snapshot import MatchState, MemberState

_BOT_MS = 900
_AUTO_FLIP_MS = 1500  # Whoever asks for auto-flip is there to watch.
_AFTER_WAR_MS = 1500  # Time to see what a war cost.
_LEAST_TO_FLIP_MS = 1000  # In real time: a fast clock makes no client quicker.


class Classic:
    __slots__ = ("_step_limit_ms", "clock", "game", "match", "members")

    takes_turns = True  # Each flips once a step: so auto-flip works, and a slow link costs nothing.

    def __init__(self, match: MatchState, members: list[MemberState], clock: GameClock) -> None:
        self.match, self.game, self.members, self.clock = match, match.game, members, clock
        timeout_s = self.game.rules.flip_timeout_s
        self._step_limit_ms = timeout_s and max(timeout_s * 1000, clock.game_ms(_LEAST_TO_FLIP_MS))

    def start_clock(self, now_ms: int) -> None:
        self.clock.start(now_ms)

    def tap(self, seat: int, now_ms: int) -> int | None:
        """Raises `Refused`. Returns None if it turns a card, or else how far it has filled one."""
        game = self.game
        if game.can_flip(seat):
            return None
        if game.hands[seat].out_in_round is not None:
            raise refusals.FLIP_OUT()
        raise refusals.FLIP_NOTHING() if seat in game.contenders else refusals.FLIP_NOT_AT_WAR()

    def turn_card(self, seat: int, by_table: bool, now_ms: int) -> list[Event]:
        return self.game.flip(seat, by_table)

    def note(self, events: list[Event], now_ms: int) -> None:
        """Called with all that the engine does."""

    def note_absences(self, dead_links: list[int], unattended: list[int]) -> None:
        """Called with seats, after any change to the members."""

    def step_limit_ms(self) -> int | None:
        """How long the table waits in this round or war, before it lays what is missing."""
        return self._step_limit_ms

    def delay_ms(self, member: MemberState, after_war: bool, percent_of_usual: int) -> int:
        """Until the table flips for a bot, or for a person who does not flip."""
        usual_ms = _AUTO_FLIP_MS if member.auto else _BOT_MS
        return usual_ms * percent_of_usual // 100 + (_AFTER_WAR_MS if after_war else 0)
