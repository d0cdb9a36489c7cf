"""A room's games, one after another: the rules, the deal, the pauses and the end."""

from collections.abc import Callable
from math import ceil

from war_protocol.events import (
    ClockChanged,
    Event,
    FollowingChanged,
    RecordsBroken,
    TournamentChanged,
)
from war_protocol.rules import Limits, Rules
from war_server.engine.dice import Entropy
from war_server.engine.stored_rules import read_rules, store_rules
from war_server.room.members.roster import AWAY_GRACE_MS, Roster
from war_server.room.past import entries, records
from war_server.room.play import following, views
from war_server.room.play.competition import Competition, Series
from war_server.room.play.dealer import Dealer
from war_server.room.play.following import tell
from war_server.room.play.table import Table
from war_server.room.snapshot import MatchState, MemberState, RoomState
from war_server.room.tournament.board import Board
from war_server.room.tournament.competition import Tournament

RESTART_GRACE_MS = 15_000


class Games:
    __slots__ = (
        "_dealer", "_roster", "_state", "_unix_s", "awaited_until_ms", "board", "rules", "tables",
        "unsaved",
    )  # fmt: skip

    def __init__(
        self,
        state: RoomState,
        roster: Roster,
        dealer: Dealer,
        unix_s: Callable[[], int],
        empty_since_ms: int,
        now_ms: int,
    ) -> None:
        self._state, self._roster, self._dealer, self._unix_s = state, roster, dealer, unix_s
        self.unsaved: tuple[entries.Entry, ...] = ()  # To be stored with the next snapshot.
        self.rules = read_rules(state.rules)
        # Only those at which a game is being played.
        self.tables = [self._table(match) for match in state.matches if not match.game.ended]
        self.awaited_until_ms: int | None = None
        if self.tables and now_ms - empty_since_ms < AWAY_GRACE_MS:  # Likely on their way back.
            self.awaited_until_ms = now_ms + RESTART_GRACE_MS
        self.board: Board | None = None
        if state.tournament:
            self.board = Board(state, roster, dealer, now_ms + RESTART_GRACE_MS)

    @property
    def competition(self) -> Competition:
        kind = (
            Tournament if self.rules.tournament else Series if self.rules.first_to else Competition
        )
        return kind(self._state, self._roster)

    def set_rules(self, rules: Rules) -> list[Event]:
        old_goal = self.rules.first_to
        self.rules, self._state.rules = rules, store_rules(rules)
        return [] if rules.first_to == old_goal else self.competition.note_new_goal(old_goal)

    def can_deal(self) -> bool:
        return self._dealer.can_seat(self._seats_at_a_table())

    def deal(self, entropy: Entropy, now_ms: int) -> list[Event]:
        state, roster, dealer = self._state, self._roster, self._dealer
        dealer.check_seats(self._seats_at_a_table())
        seatings, events = self.competition.seat(dealer.chance(entropy), now_ms)
        if not seatings:
            return events
        state.matches = [dealer.deal(self.rules, players, entropy) for players in seatings]
        self.tables = [self._table(match) for match in state.matches]
        following.seat_followers(state)
        self._review_followers()
        events += roster.update_all(wants_rematch=False)
        if state.tournament:
            self.board = self.board or Board(state, roster, dealer)
            events += self.board.review(False, now_ms)
            # After the tables, so that a client can tell it from a bot that the host adds.
            events += [roster.joined(m) for players in seatings for m in players if m.stand_in]
        elif self.board:
            self.board = None
            events.append(TournamentChanged(state.stage, None))
        for index, table in enumerate(self.tables):
            table.set_pause(None, now_ms)
            events += tell(
                table.followers, [views.started(table.match, table.clock(now_ms), index)]
            )
        return events

    def follow(self, member: MemberState, wish: int | None, now_ms: int) -> list[Event]:
        member.following = following.chosen_table(self._state, member.following, wish)
        match = self._state.matches[member.following]
        game = views.game_view(match, self.clock(match, now_ms))
        shown = FollowingChanged(
            member.following, views.phase(match), game, views.result_view(match)
        )
        return tell(frozenset({member.id}), [shown])

    def remove_player(self, member: MemberState, reason: str) -> list[Event]:
        """A bot takes any seat that they have, with its look and its handicap."""
        events = []
        if table := next((t for t in self.tables if member.id in t.match.players), None):
            bot = self._roster.add_stand_in(member.tap_percent)
            bot.colour, bot.symbol = member.colour, member.symbol
            events.append(self._roster.joined(bot))
            events += tell(table.followers, [table.hand_over(member.id, bot)])
        events.append(self._roster.remove(member, reason))
        if reason != "left" and member not in self._state.lapsed:  # A former token may have it now.
            self.competition.note_removal(member.id)
        return events

    def advance(self, entropy: Entropy, now_ms: int, hurry_allowance: int) -> list[Event]:
        if self.board and self.board.is_time_to_deal(now_ms):
            return self.deal(entropy, now_ms)
        share = ceil(hurry_allowance / max(1, sum(table.match.hurried for table in self.tables)))
        return self._at_each_table(lambda table: table.advance(now_ms, share))

    def pause(self, on: bool) -> None:
        if self._state.tournament:
            self._state.tournament.paused = on
        for table in self.tables:
            table.match.paused = on

    def hurry(self, now_ms: int) -> list[Event]:
        return self._at_each_table(lambda table: table.hurry(now_ms))

    def stop(self, now_ms: int) -> list[Event]:
        return self._at_each_table(lambda table: table.stop(now_ms)) + self.competition.note_stop()

    def review(self, may_deal: bool, now_ms: int) -> list[Event]:
        self._review_followers()
        events = []
        for table in self.tables:
            if table.game.ended:
                events += self._clear_table(table, now_ms)
            else:
                paused = table.set_pause(self._pause_reason(table, now_ms), now_ms)
                events += tell(table.followers, paused + table.review_seats(now_ms))
        until_ms = self.awaited_until_ms
        if until_ms is not None and not any(self._awaits(table, now_ms) for table in self.tables):
            self.awaited_until_ms = None
        if self.board:
            if self._state.stage == "between":
                events += Tournament(self._state, self._roster).finish_if_decided()
            events += self.board.review(may_deal, now_ms)
        return events

    def seated(self) -> list[str]:
        return [player for table in self.tables for player in table.match.players]

    def clock(self, match: MatchState, now_ms: int) -> ClockChanged:
        return next((t.clock(now_ms) for t in self.tables if t.match is match), views.NO_CLOCK)

    def is_hurrying(self) -> bool:
        for table in self.tables:  # noqa: SIM110 - a generator would slow every round.
            if table.match.hurried and not table.pause_reason:
                return True
        return False

    def limits(self) -> Limits:
        if self.tables:
            dealt = self.tables[0].game.limits
            return Limits(dealt.decks, dealt.round_limit, dealt.time_limit_s)
        return self.rules.limits(len(self._state.players))

    def _seats_at_a_table(self) -> int:
        return self.rules.at_a_table(max(2, len(self._state.players)))

    def _table(self, match: MatchState) -> Table:
        return Table(match, self._roster, self._dealer.clock(match.elapsed_ms))

    def _at_each_table(self, act: Callable[[Table], list[Event]]) -> list[Event]:
        return [event for table in self.tables for event in tell(table.followers, act(table))]

    def _review_followers(self) -> None:
        if self._state.tournament:
            for table in self.tables:
                table.followers = following.audience(self._state, table.match)

    def _awaits(self, table: Table, now_ms: int) -> bool:
        """Whether it waits for someone to come back after a restart."""
        if self.awaited_until_ms is None or now_ms >= self.awaited_until_ms:
            return False
        return any(m.id in self._roster.away_since_ms and not m.idle for m in table.members)

    def _pause_reason(self, table: Table, now_ms: int) -> str | None:
        if table.match.paused:
            return "host"
        if self._awaits(table, now_ms):
            return "restart"
        if self._roster.occupied_since_ms is None:
            return "empty"
        connected = set(table.match.players) & {member.id for member in self._roster.present()}
        is_unheard = connected and connected.issubset(self._roster.silent)
        return "silent" if is_unheard and not table.match.hurried else None

    def _clear_table(self, table: Table, now_ms: int) -> list[Event]:
        self.tables = [other for other in self.tables if other is not table]
        competition, winners = self.competition, [table.members[s] for s in table.game.winners()]
        events = tell(table.followers, self._add_to_past(table))
        events += competition.note_result(table.members, winners)
        for member in table.members:
            self._roster.reprieve(member, now_ms)
            events += self._roster.update(member, idle=False, timeouts=0)
            if member.stand_in and (self.board or len(self._state.players) >= 2):
                events.append(self._roster.remove(member, "game_over"))
            member.stand_in = False  # One stays if a rematch would otherwise lack an opponent.
        return events + competition.review()

    def _add_to_past(self, table: Table) -> list[Event]:
        state, match = self._state, table.match
        state.games_played, state.played_at_s = state.games_played + 1, self._unix_s()
        was_played = match.game.round > 0 or match.game.ended != "stopped"
        state.played_together |= was_played and sum(m.is_person for m in table.members) > 1
        game = entries.of_result(views.game_over(match), match, table.members, state.played_at_s)
        if state.tournament:
            game.tournament, game.tournament_round = state.tournament.number, state.tournament.round
        self.unsaved += (entries.Entry(state.games_played, entries.encode(game)),)
        match.broken_records = records.note_game(state, game, table.members, match.racers)
        return [RecordsBroken(records.public(match.broken_records))] if match.broken_records else []
