"""A game in time: timeouts, pauses, and flips made for others."""

from war_protocol import refusals
from war_protocol.events import ClockChanged, Event, Replaced, RoundOver, War
from war_server.room.members.roster import Roster
from war_server.room.play.classic import Classic
from war_server.room.play.clock import GameClock
from war_server.room.play.race import Race
from war_server.room.snapshot import MatchState, MemberState

AWAY_BEFORE_FLIPPING_MS = 5000  # A reload or a blip takes less.
PAUSE_BEFORE_BOTS_FINISH_MS = 3000  # Time to see the round that put the last person out.
TIMEOUTS_UNTIL_IDLE = 2
HURRY_TICK_MS = 50
# A hurried game starts at a pace that can be followed, and gathers speed.
_HURRY_GROWTH = 1.1
_VARIATION_PERCENT = 25
_VARIANTS = {"classic": Classic, "speed": Race}


class Table:
    """Each method that changes the game returns the events that tell of it."""

    __slots__ = (
        "_after_war", "_clock", "_due_ms", "_hurry_at_ms", "_hurry_flips", "_roster", "_unattended",
        "_variant", "followers", "game", "match", "members", "pause_reason", "review_at_ms",
    )  # fmt: skip

    def __init__(self, match: MatchState, roster: Roster, clock: GameClock) -> None:
        self.match = match
        self.game = match.game
        self.members = [roster.get(player) for player in match.players]  # By seat.
        self.followers: frozenset[str] | None = None  # None is everyone.
        self.pause_reason: str | None = None
        self._roster = roster
        self._clock = clock
        self._variant = _VARIANTS[match.game.rules.mode](match, self.members, self._clock)
        self._unattended: list[int] = []  # The seats that the table flips for.
        self._due_ms: dict[int, int] = {}  # When it next does so, on the game's clock.
        self.review_at_ms: int | None = None  # When it begins to flip for someone who is away.
        self._after_war = False
        self._hurry_at_ms = 0
        self._hurry_flips = 1.0

    def flip(self, seat: int, now_ms: int) -> tuple[list[Event], int | None]:
        """A person's own. If a handicap keeps it from turning a card, also how far it fills one."""
        if self.match.paused:
            raise refusals.FLIP_PAUSED()
        member, events, fill = self.members[seat], [], self._variant.tap(seat, now_ms)
        if member.idle:
            events = self._roster.update(member, idle=False) + self.review_seats(now_ms)
        if fill is None:
            events += self._follow_up(self._variant.turn_card(seat, False, now_ms), now_ms)
        return events, fill

    def stop(self, now_ms: int) -> list[Event]:
        return self._follow_up([self.game.stop()], now_ms)

    def hand_over(self, player: str, bot: MemberState) -> Event:
        seat = self.match.players.index(player)
        self.members[seat] = bot
        self.match.players[seat], self.match.names[seat] = bot.id, bot.name
        return Replaced(seat, bot.id, bot.name)

    def set_pause(self, reason: str | None, now_ms: int) -> list[Event]:
        """Stop the clock for a reason, or with None let it run."""
        if reason is not None:
            self._clock.stop(now_ms)
        elif not self._clock.running:
            self._variant.start_clock(now_ms)
        if reason == self.pause_reason:
            return []
        self.pause_reason = reason
        return [self.clock(now_ms)]

    def hurry(self, now_ms: int) -> list[Event]:
        """Play out the rest in seconds, as if at a bot's pace on a clock that races."""
        if self.match.hurried:
            return []
        self.match.hurried = True
        return [self.clock(now_ms), *self.review_seats(now_ms)]

    def review_seats(self, now_ms: int) -> list[Event]:
        """Call after any change to the members."""
        away = self._roster.away_since_ms
        gone_at_ms = {
            m.id: away[m.id] + AWAY_BEFORE_FLIPPING_MS for m in self.members if m.id in away
        }
        self.review_at_ms = min((ms for ms in gone_at_ms.values() if ms > now_ms), default=None)
        gone = {player for player, at_ms in gone_at_ms.items() if at_ms <= now_ms}
        hurried, takes_turns = self.match.hurried, self._variant.takes_turns
        gone.update(self._roster.silent if takes_turns else ())
        self._unattended = [
            seat
            for seat, m in enumerate(self.members)
            if hurried or m.bot or m.idle or m.id in gone or (m.auto and takes_turns)
        ]
        dead = away.keys() | self._roster.silent
        dead_links = [seat for seat, m in enumerate(self.members) if m.id in dead]
        self._variant.note_absences(dead_links, self._unattended)
        self._plan_flips(now_ms)
        return self._hurry_if_only_bots_are_left(now_ms)

    def due_to_flip(self) -> list[str]:
        """The players whose links matter just now."""
        if self.match.hurried or self.pause_reason not in (None, "silent"):
            return []
        players = self.match.players
        return [players[s] for s in self.game.waiting] if self._variant.takes_turns else players

    def clock(self, now_ms: int) -> ClockChanged:
        limit_s = self.game.limits.time_limit_s
        left_ms = max(0, limit_s * 1000 - self._clock.read(now_ms)) if limit_s else None
        left_ms = left_ms and self._clock.real_ms(left_ms)
        starts_in_ms = self._clock.starts_in_ms(now_ms)
        return ClockChanged(self.pause_reason, self.match.hurried, starts_in_ms, left_ms)

    def bank_time(self, now_ms: int) -> None:
        self.match.elapsed_ms = self._clock.read(now_ms)

    def next_move_ms(self) -> int | None:
        if not self._clock.running:
            return None
        if self.match.hurried:
            return self._hurry_at_ms
        reading_ms = self._next_reading()
        return None if reading_ms is None else self._clock.when(reading_ms)

    def advance(self, now_ms: int, hurry_allowance: int) -> list[Event]:
        events = []
        if self._is_due(now_ms) and self.match.hurried:
            events += self._play_ahead(now_ms, hurry_allowance)
        while self._is_due(now_ms) and not self.match.hurried:
            events += self._act(now_ms)
        return events

    def _is_due(self, now_ms: int) -> bool:
        deadline_ms = self.next_move_ms()
        return not self.game.ended and deadline_ms is not None and deadline_ms <= now_ms

    def _play_ahead(self, now_ms: int, allowance: int) -> list[Event]:
        events: list[Event] = []
        self._hurry_at_ms = now_ms + self._clock.real_ms(HURRY_TICK_MS)
        if not allowance:
            return events
        self._hurry_flips = min(self._hurry_flips * _HURRY_GROWTH, allowance)
        for _ in range(int(self._hurry_flips)):
            if (reading_ms := self._next_reading()) is None or self.game.ended:
                break
            self._clock.skip(max(0, reading_ms - self._clock.read(now_ms)))
            events += self._act(now_ms)
        return events

    def _next_reading(self) -> int | None:
        readings = list(self._due_ms.values())
        if limit_ms := self._variant.step_limit_ms():
            readings.append(self.match.step_began_ms + limit_ms)
        if (limit_s := self.game.limits.time_limit_s) and not self.game.time_is_up:
            readings.append(limit_s * 1000)
        return min(readings, default=None)

    def _act(self, now_ms: int) -> list[Event]:
        """Do the one most pressing of the things that are due."""
        reading_ms = self._clock.read(now_ms)
        limit_s = self.game.limits.time_limit_s
        if limit_s and reading_ms >= limit_s * 1000 and not self.game.time_is_up:
            called = self._follow_up(self.game.call_time(), now_ms)
            # A level game goes on, and only the clock says that it is past its limit.
            return called if self.game.ended else [self.clock(now_ms), *called]
        seat = min(self._due_ms, key=self._due_ms.__getitem__, default=None)
        if seat is None or self._due_ms[seat] > reading_ms:
            return self._time_out(now_ms)
        del self._due_ms[seat]
        member, events = self.members[seat], []
        if member.id in self._roster.away_since_ms or member.id in self._roster.silent:
            events += self._roster.update(member, idle=True)
        return events + self._follow_up(self._variant.turn_card(seat, True, now_ms), now_ms)

    def _time_out(self, now_ms: int) -> list[Event]:
        events = []
        for seat in self.game.waiting:
            if seat not in self._unattended:
                member = self.members[seat]
                member.timeouts += 1
                events += self._roster.update(member, idle=member.timeouts >= TIMEOUTS_UNTIL_IDLE)
        events += self._follow_up(self.game.lay_missing(), now_ms)
        return events + self.review_seats(now_ms)

    def _follow_up(self, events: list[Event], now_ms: int) -> list[Event]:
        """Time the next step after what the engine did. Returns its events, and any of its own."""
        self._variant.note(events, now_ms)
        step = None
        for event in events:
            if isinstance(event, (War, RoundOver)):
                step = event
        if step:
            self.match.step_began_ms = self._clock.read(now_ms)
            self._after_war = isinstance(step, RoundOver) and step.depth > 0
            if self._variant.takes_turns:
                self._due_ms.clear()
            events += self._hurry_if_only_bots_are_left(now_ms)
        if self._unattended:
            self._plan_flips(now_ms)
        return events

    def _plan_flips(self, now_ms: int) -> None:
        reading_ms = self._clock.read(now_ms)
        self._due_ms = {
            seat: self._due_ms.get(seat) or reading_ms + self._delay_ms(seat)
            for seat in self._unattended
            if self.game.can_flip(seat)
        }

    def _delay_ms(self, seat: int) -> int:
        variation = self.match.pace_dice.below(2 * _VARIATION_PERCENT + 1) - _VARIATION_PERCENT
        return self._variant.delay_ms(self.members[seat], self._after_war, 100 + variation)

    def _hurry_if_only_bots_are_left(self, now_ms: int) -> list[Event]:
        for member, hand in zip(self.members, self.game.hands, strict=True):
            if not member.bot and hand.out_in_round is None:
                return []
        if self.game.ended or self.match.hurried:
            return []
        self._hurry_at_ms = now_ms + self._clock.real_ms(PAUSE_BEFORE_BOTS_FINISH_MS)
        return self.hurry(now_ms)
