"""What a room is told of its tournament, and when the next games are dealt. None of it is saved."""

from msgspec.structs import replace

from war_protocol import view
from war_protocol.events import DealChanged, Event, ScoresChanged, TournamentChanged
from war_server.room.members.roster import Roster
from war_server.room.outcome import addressed
from war_server.room.play.dealer import Dealer
from war_server.room.play.table import AWAY_BEFORE_FLIPPING_MS
from war_server.room.snapshot import MatchState, RoomState
from war_server.room.tournament import standings
from war_server.room.tournament.competition import Tournament

SCORES_EVERY_MS = 500


class Board:
    def __init__(
        self, state: RoomState, roster: Roster, dealer: Dealer, first_deal_ms: int = 0
    ) -> None:
        """Nothing is dealt before `first_deal_ms`, so that people can come back after a restart."""
        self._state, self._roster, self._first_deal_ms = state, roster, first_deal_ms
        self._competition, self._dealer = Tournament(state, roster), dealer
        self.shown: view.Tournament | None = None
        self._announced: tuple[str, view.Tournament] | None = None  # With no scores.
        self._break_ms: int | None = None
        self.deal_at_ms: int | None = None
        self._scores_at_ms = 0  # They are told no sooner.
        self.review_at_ms: int | None = None

    def is_time_to_deal(self, now_ms: int) -> bool:
        is_due = self.deal_at_ms is not None and self.deal_at_ms <= now_ms
        return is_due and self._competition.break_ms(now_ms) == self._break_ms

    def review(self, may_deal: bool, now_ms: int) -> list[Event]:
        stage, self.review_at_ms = self._state.stage, None
        fresh = self._describe(stage, now_ms)
        news = stage, replace(fresh, tables=[replace(table, scores=[]) for table in fresh.tables])
        events: list[Event] = []
        if news != self._announced:
            self._announced, self.shown = news, fresh
            events.append(TournamentChanged(stage, fresh))
        if stage == "playing":
            events += self._review_scores(fresh, now_ms)
        events += self._review_countdown(may_deal and stage == "between", now_ms)
        if stage == "between":  # The pairs change once someone has been away for long enough.
            gone_ms = (ms + AWAY_BEFORE_FLIPPING_MS for ms in self._roster.away_since_ms.values())
            deadlines = (self.deal_at_ms, *(ms for ms in gone_ms if ms > now_ms))
            self.review_at_ms = min(filter(None, deadlines), default=None)
        return events

    def _review_scores(self, fresh: view.Tournament, now_ms: int) -> list[Event]:
        """They are polled, so that a flip costs nothing here. Those who play are spared them."""
        busy = {p for table in fresh.tables if table.winners is None for p in table.players}
        busy.update(self._roster.away_since_ms)
        onlookers = frozenset(m.id for m in self._state.members if not m.bot) - busy
        if not onlookers or (fresh.paused and fresh == self.shown):
            return []
        events = []
        if self._scores_at_ms <= now_ms:
            self._scores_at_ms = now_ms + SCORES_EVERY_MS
            if fresh != self.shown:
                self.shown = fresh
                events = [addressed(onlookers, [ScoresChanged([t.scores for t in fresh.tables])])]
        self.review_at_ms = self._scores_at_ms
        return events

    def _review_countdown(self, may_deal: bool, now_ms: int) -> list[Event]:
        is_watched = self._roster.occupied_since_ms is not None
        break_ms = self._competition.break_ms(now_ms) if may_deal and is_watched else None
        if break_ms == self._break_ms:
            return []
        self._break_ms = break_ms
        real_ms = break_ms and self._dealer.real_ms(break_ms)
        self.deal_at_ms = real_ms and max(now_ms + real_ms, self._first_deal_ms)
        return [DealChanged(self.deal_at_ms and self.deal_at_ms - now_ms)]

    def _describe(self, stage: str, now_ms: int) -> view.Tournament:
        state, own = self._state, self._state.tournament
        assert own
        rows = state.finished_tournaments[-1].standings if own.is_over else standings.ranked(state)
        pairs = self._competition.next_pairs(now_ms) if stage == "between" else []
        return view.Tournament(
            number=own.number,
            games=own.games,
            round=own.round,
            paused=own.paused,
            tables=[_table(match) for match in state.matches],
            standings=standings.public(rows),
            next=[list(pair) for pair in pairs],
        )


def _table(match: MatchState) -> view.TableScore:
    game = match.game
    winners = game.winners() if game.ended else None
    return view.TableScore(list(match.players), list(match.names), game.scores(), winners)
