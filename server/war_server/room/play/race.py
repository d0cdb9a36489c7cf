"""Speed mode at the table, and what keeps it fair: handicaps, late taps, grace and dead links.

All times are readings of the game's clock. Only the records are saved, as the rest starts afresh
with the countdown that follows a restart.
"""

from collections import Counter, deque
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from war_protocol import handicap, refusals
from war_protocol.events import Caught, Event, RoundOver, War
from war_protocol.rules import Pace, Rules
from war_server.bucket import Bucket
from war_server.engine.game import Credit
from war_server.room.play import views
from war_server.room.play.classic import Classic
from war_server.room.play.clock import GameClock
from war_server.room.snapshot import MatchState, MemberState, RacerRecord

COUNTDOWN_MS = 3000
# With comebacks, a fighter often has too few cards to catch a rival who does not tap.
PARTY_WAR_MS = 3000
LATE_TAPS_S = 2
OPENING_ALLOWANCE = 2  # Too few to catch anyone.
GRACE_MS = 1000
SPARED_SECONDS_A_MINUTE = 10
# No finger gets from being caught to catching within this time, so such taps were held up.
_LATE_BURST_MS = 250
_TOGETHER_MS = 80  # Less than a tap takes at the top speed.
_QUIET_MS = 500
_TAPS_TO_EVEN_OUT_BY = 5
# A bot's taps a second, and the most of `max_flip_rate` that this may be, so that bots stay
# beatable where the rate is lowered for children.
_PACES: dict[Pace, tuple[float, float]] = {"slow": (3, 0.55), "medium": (5, 0.75), "fast": (7, 0.9)}


@dataclass(slots=True)
class _Racer:
    record: RacerRecord
    allowance: Bucket = field(init=False)  # Of cards.
    fill: int = 0  # How much of the next card is tapped for, in percent.
    grace_until_ms: int = 0
    # When each of the last seconds began in which a dead link was spared.
    spared_ms: deque[int] = field(default_factory=lambda: deque(maxlen=SPARED_SECONDS_A_MINUTE))
    lost: int | None = None  # Cards lost to catches since the last tap; None if not caught since.
    late_until_ms: int = 0
    to_win_back: int = 0
    # Who has scored how often by catching them since their last card; None if not caught since.
    scored_by: Counter[int] | None = None
    unscored_until_ms: int = 0
    heard_at_ms: int = 0  # Their last tap, even one with no card to turn.
    turned_at_ms: deque[int] = field(default_factory=lambda: deque(maxlen=3))  # The last cards.
    to_cancel: Counter[int] = field(default_factory=Counter)
    tapped_at_ms: int | None = None  # None after a wait that says nothing of their pace.
    refused_taps: int = 0
    timed_from_ms: int = 0

    def time_tap(self, at_ms: int, is_refused: bool) -> None:
        if self.tapped_at_ms is None:
            # Taps that come together with this one were made during the wait, which is not timed.
            self.timed_from_ms = at_ms + _TOGETHER_MS
        elif at_ms >= self.timed_from_ms:
            if is_refused:
                self.refused_taps += 1
                return
            self.record.taps += 1 + self.refused_taps
            self.record.tapping_ms += at_ms - self.tapped_at_ms
        self.tapped_at_ms, self.refused_taps = at_ms, 0


class Race(Classic):
    __slots__ = ("_dead_links", "_fighters", "_racers")

    takes_turns = False

    def __init__(self, match: MatchState, members: list[MemberState], clock: GameClock) -> None:
        super().__init__(match, members, clock)
        match.racers = match.racers or [RacerRecord(tap_percent=m.tap_percent) for m in members]
        self._racers = [_Racer(record) for record in match.racers]
        self._dead_links: list[int] = []
        self._fighters = match.game.tied

    def start_clock(self, now_ms: int) -> None:
        """It counts down after every pause, so that nobody is caught unready."""
        self.clock.start(
            now_ms if self.match.hurried else now_ms + self.clock.real_ms(COUNTDOWN_MS)
        )
        at_ms, rate = self.clock.read(now_ms), self.game.rules.max_flip_rate
        # A fast clock moves in long steps, and the first is owed from the start.
        opening = OPENING_ALLOWANCE + rate * self.clock.game_ms(1) // 1000
        for racer in self._racers:
            racer.allowance = Bucket(rate, LATE_TAPS_S * rate, at_ms)
            racer.allowance.spend(LATE_TAPS_S * rate - opening, at_ms)
            racer.grace_until_ms, racer.tapped_at_ms = at_ms + GRACE_MS, None

    def tap(self, seat: int, now_ms: int) -> int | None:
        if not self.clock.running:
            raise refusals.FLIP_PAUSED()
        if self.clock.starts_in_ms(now_ms):
            raise refusals.FLIP_COUNTDOWN()
        self._racers[seat].heard_at_ms = self.clock.read(now_ms)
        super().tap(seat, now_ms)
        racer, percent = self._racers[seat], self.members[seat].tap_percent
        turns_a_card, at_ms = racer.fill + percent >= 100, self.clock.read(now_ms)
        is_refused = turns_a_card and not racer.allowance.take(at_ms)
        racer.time_tap(at_ms, is_refused)
        if is_refused:
            raise refusals.FLIPS_TOO_FAST(most=self.game.rules.max_flip_rate)
        racer.fill = (racer.fill + percent) % 100
        if racer.lost is not None:
            racer.late_until_ms, racer.to_win_back = at_ms + _LATE_BURST_MS, racer.lost
            racer.lost = None
        return None if turns_a_card else racer.fill

    def turn_card(self, seat: int, by_table: bool, now_ms: int) -> list[Event]:
        racer, at_ms = self._racers[seat], self.clock.read(now_ms)
        racer.turned_at_ms.append(at_ms)
        if racer.scored_by is not None:
            racer.unscored_until_ms = at_ms + _LATE_BURST_MS
            racer.to_cancel, racer.scored_by = racer.scored_by, None
        may_take, credit_for = partial(self._may_take, now_ms), partial(self._credit_for, now_ms)
        events = self.game.flip(seat, by_table, may_take, credit_for)
        if not self.game.hands[seat].pile:
            racer.tapped_at_ms = None
        return events

    def note_absences(self, dead_links: list[int], unattended: list[int]) -> None:
        self._dead_links = dead_links
        for seat in dead_links + unattended:
            self._racers[seat].tapped_at_ms = None

    def step_limit_ms(self) -> int | None:
        limit_ms = super().step_limit_ms()
        is_party_war = self.game.depth and self.game.rules.comeback
        return min(limit_ms or PARTY_WAR_MS, PARTY_WAR_MS) if is_party_war else limit_ms

    def delay_ms(self, member: MemberState, after_war: bool, percent_of_usual: int) -> int:
        taps_per_second = _taps_per_second(member.bot or "slow", self.game.rules)
        return round(10 * percent_of_usual / (taps_per_second * member.tap_percent / 100))

    def _may_take(self, now_ms: int, by: int, seat: int) -> bool:
        """Whether this catch takes a card. Ask once for each, as the answer is paid for."""
        catcher, caught, at_ms = self._racers[by], self._racers[seat], self.clock.read(now_ms)
        if at_ms < caught.grace_until_ms or (seat in self._dead_links and _spare(caught, at_ms)):
            return False
        if at_ms < catcher.late_until_ms:
            # Else a stall would pay: it costs one card a catch, and its taps catch everyone.
            catcher.to_win_back -= 1
            return catcher.to_win_back >= 0
        return True

    def _credit_for(self, now_ms: int, by: int, seat: int) -> Credit:
        """Grace is no bar to scoring, since in a crowd it is nearly always on."""
        catcher, caught, at_ms = self._racers[by], self._racers[seat], self.clock.read(now_ms)
        caught.scored_by = caught.scored_by or Counter()
        is_burst = at_ms - catcher.turned_at_ms[0] < _TOGETHER_MS  # Of three, so not of two thumbs.
        both_stalled = is_burst and at_ms - caught.heard_at_ms > _QUIET_MS
        if both_stalled or at_ms < catcher.unscored_until_ms:
            # This lead is not earned: it is late taps, or cards that the table laid for them.
            if not catcher.to_cancel[seat]:
                return "none"
            catcher.to_cancel[seat] -= 1
            return "cancel"
        if seat in self._dead_links and _spare(caught, at_ms):
            return "none"
        caught.scored_by[by] += 1
        return "score"

    def note(self, events: list[Event], now_ms: int) -> None:
        for event in events:
            if isinstance(event, Caught):
                caught = self._racers[event.seat]
                caught.lost = (caught.lost or 0) + event.took
                self._racers[event.by].record.catches += 1
            elif isinstance(event, War):
                self._fighters = event.seats
            elif isinstance(event, RoundOver) and event.depth:
                at_ms = self.clock.read(now_ms)
                for seat, racer in enumerate(self._racers):
                    if seat not in self._fighters:
                        racer.grace_until_ms, racer.tapped_at_ms = at_ms + GRACE_MS, None
        if self.game.ended:
            for member, record in zip(self.members, self.match.racers, strict=True):
                if member.bot:  # Its pace is known without timing it.
                    record.taps = round(60 * _taps_per_second(member.bot, self.game.rules))
                    record.tapping_ms = 60_000
            events[-1] = views.game_over(self.match)


def even_handicaps(
    players: list[MemberState], last: list[MatchState], rules: Rules
) -> list[tuple[MemberState, int]]:
    """Brings each down to the slowest. A person who hardly tapped in that race is left out."""
    seats = chain.from_iterable(
        zip(race.players, race.racers, views.game_over(race).taps_per_minute, strict=True)
        for race in last
    )
    timed = {player: pace for player, racer, pace in seats if racer.taps >= _TAPS_TO_EVEN_OUT_BY}
    paces = [60 * _taps_per_second(m.bot, rules) if m.bot else timed.get(m.id) for m in players]
    slowest = min(filter(None, paces), default=0)
    return [
        (member, max(handicap.HEAVIEST, round(handicap.NONE * slowest / pace)))
        for member, pace in zip(players, paces, strict=True)
        if pace
    ]


def _taps_per_second(bot: Pace, rules: Rules) -> float:
    rate, share_of_cap = _PACES[bot]
    return min(rate, share_of_cap * rules.max_flip_rate)


def _spare(racer: _Racer, at_ms: int) -> bool:
    seconds = racer.spared_ms
    if seconds and at_ms < seconds[-1] + 1000:
        return True
    if len(seconds) == SPARED_SECONDS_A_MINUTE and at_ms < seconds[0] + 60_000:
        return False
    seconds.append(at_ms)
    return True
