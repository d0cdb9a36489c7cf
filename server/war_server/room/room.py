"""A room: people come and go, and deadlines pass. `handlers` carries out their commands."""

from collections.abc import Callable

from msgspec.structs import asdict

from war_protocol import refusals
from war_protocol.events import DrainChanged, Event, LapsedChanged, RoomChanged
from war_protocol.text import clean_chat
from war_protocol.view import OPERATOR, OPERATOR_NAME, View
from war_server.engine.dice import Entropy
from war_server.room import progress
from war_server.room.chat import ChatLog
from war_server.room.chat_limit import ChatLimit
from war_server.room.keeping import Keeping
from war_server.room.members import regaining, tokens
from war_server.room.members.departures import member_left
from war_server.room.members.entrance import Entrance, Hello
from war_server.room.members.roster import Roster
from war_server.room.members.seat_requests import SeatRequests
from war_server.room.outcome import Outcome, outcome_of
from war_server.room.play import following, views
from war_server.room.play.dealer import FAIR, Dealer
from war_server.room.play.games import Games
from war_server.room.quick_match import QuickMatch
from war_server.room.snapshot import MemberState, RoomState, encode
from war_server.room.summary import Summary, listing_of, summarize


class Room:
    """Each method that changes the room returns an `Outcome`, or raises `Refused` unchanged.

    Its parts may be read freely, but `review` must follow any change to one.
    Timers are derived from state: call `advance` when `next_deadline` comes.
    """

    __slots__ = (
        "_announced", "_is_draining", "_kept", "_lapsed", "_summary", "chat", "chat_limit",
        "entrance", "games", "keeping", "needs_snapshot", "quick_match", "requests", "roster",
        "state", "unix_s",
    )  # fmt: skip

    def __init__(
        self,
        state: RoomState,
        max_watchers: int,
        empty_since_ms: int,
        now_ms: int,
        keeping: Keeping | None = None,
        unix_s: Callable[[], int] = lambda: 0,
        dealer: Dealer = FAIR,
    ) -> None:
        """The room takes the state for its own. Nobody is connected yet.

        One that is only to be looked at needs no `keeping`, and no time of day.
        """
        self.state, self.keeping, self.unix_s = state, keeping or Keeping(state), unix_s
        self.roster = Roster(state, empty_since_ms)
        self.entrance = Entrance(state, self.roster, max_watchers)
        self.requests = SeatRequests(state, self.roster)
        self.chat, self.chat_limit = ChatLog(), ChatLimit(self.roster)
        self.games = Games(state, self.roster, dealer, unix_s, empty_since_ms, now_ms)
        self.quick_match = QuickMatch(state, self.roster, dealer)
        self.needs_snapshot = True  # More than its games' progress has changed since the last.
        self._is_draining = False
        self._summary: Summary | None = None
        self._announced, self._lapsed = self._settings(), self.roster.lapsed()
        self._kept = self.keeping.review()
        self.review(now_ms)

    # Changes.

    def join(self, command: Hello, entropy: Entropy, now_ms: int) -> tuple[str, str, Outcome]:
        """Returns the new player's id and token."""
        member, token = self.entrance.admit(command, entropy)
        return member.id, token, outcome_of([self.roster.joined(member), *self.review(now_ms)])

    def ask_for_seat(self, member: MemberState, key: str, now_ms: int) -> tuple[int, Outcome]:
        """For an `absentee`. If the host agrees, `token_from` then has a token."""
        token_hash = tokens.hashed(tokens.make_token(key, self.state.code, member.id))
        return self.requests.ask(member, token_hash, now_ms), outcome_of(self.review(now_ms))

    def withdraw_request(self, member: MemberState, key: str, now_ms: int) -> Outcome:
        self.requests.withdraw(tokens.hashed(tokens.make_token(key, self.state.code, member.id)))
        return outcome_of(self.review(now_ms))

    def resume(self, token: str, now_ms: int) -> tuple[str, Outcome]:
        """Returns the player's id. It needs no free seat and no open lock."""
        member, events = self.entrance.let_back_in(token)
        return member.id, outcome_of(events + self.review(now_ms))

    def hand_on(self, player: str) -> None:
        """Make the room theirs, beyond the reach of any token that their place once had."""
        self.state.opener, self.roster.get(player).former_tokens = player, ()

    def note_address(self, player: str, address: str, now_ms: int) -> None:
        """Call after each `join` and `resume`."""
        self.roster.addresses[player] = address
        self.chat_limit.note_arrival(self.roster.get(player), now_ms)

    def disconnect(self, player: str, now_ms: int) -> Outcome:
        events = self.roster.mark_away(self.roster.get(player), now_ms)
        return outcome_of(events + self.review(now_ms))

    def note_link(self, player: str, answers: bool, now_ms: int) -> Outcome:
        """For a link that is still open."""
        self.roster.note_link(player, answers)
        back = self.roster.update(self.roster.get(player), idle=False) if answers else []
        return Outcome(back + self.review(now_ms), must_save=bool(back))

    def note_drain(self, is_draining: bool, now_ms: int) -> Outcome:
        """Call when the server's drain begins or ends, and before each `join` and `resume`."""
        if is_draining == self._is_draining:
            return outcome_of([])
        self._is_draining = is_draining
        return Outcome([DrainChanged(is_draining), *self.review(now_ms)], must_save=False)

    def flip(self, player: str, now_ms: int) -> Outcome:
        for table in self.games.tables:
            if player in table.match.players:
                break
        else:
            raise refusals.FLIP_WATCHING() if self.games.tables else refusals.FLIP_NO_GAME()
        seat = table.match.players.index(player)
        if (member := table.members[seat]).timeouts or member.idle:
            self.needs_snapshot, member.timeouts = True, 0
        events, fill = table.flip(seat, now_ms)
        if table.followers is not None:
            events = following.tell(table.followers, events)
        if table.game.ended:
            events += self.review(now_ms)
        return outcome_of(events, fill)

    def announce(self, text: str) -> Outcome:
        """A line of chat from the server's operator."""
        return outcome_of([self.chat.add(OPERATOR, OPERATOR_NAME, clean_chat(text))])

    def remove(self, player: str, now_ms: int, reason: str = "by_operator") -> Outcome:
        """For a kick or a ban. It may be of someone who has gone, and left only their lines."""
        lines, events = self.chat.erase(player), []
        if any(member.id == player for member in self.state.everyone):
            events = self.games.remove_player(self.roster.get(player), reason)
        elif lines:
            events = [member_left(player, lines[-1].name, reason)]
        return outcome_of(events + self.review(now_ms))

    def advance(self, entropy: Entropy, now_ms: int, hurry_allowance: int) -> Outcome:
        roster, events = self.roster, self.games.advance(entropy, now_ms, hurry_allowance)
        if (deal_at_ms := self.quick_match.deal_at_ms) is not None and deal_at_ms <= now_ms:
            if len(self.state.players) < 2:
                events.append(roster.joined(roster.add_bot("medium")))
            events += self.games.deal(entropy, now_ms)
        for player, lapses_at_ms in roster.lapse_deadlines(self.games.seated()).items():
            if lapses_at_ms <= now_ms:
                events.append(roster.remove(roster.get(player), "timed_out"))
        if (passes_at_ms := roster.host_deadline()) is not None and passes_at_ms <= now_ms:
            roster.pass_host_among(roster.present())
        return outcome_of(events + self.review(now_ms))

    def review(self, now_ms: int) -> list[Event]:
        """Bring all that is derived from the state up to date, and tell what changed."""
        self._summary, self.needs_snapshot = None, True
        regaining.expire(self.state, self.unix_s())
        self.roster.review_presence(now_ms)
        events = self.games.review(not self._is_draining, now_ms)
        if (settings := self._settings()) != self._announced:
            events += [settings, *self.chat.review_audience(self._announced, settings)]
            self._announced = settings
        if (lapsed := self.roster.lapsed()) != self._lapsed:
            self._lapsed = lapsed
            events.append(LapsedChanged(lapsed))
        if (kept := self.keeping.review()) != self._kept:
            self._kept = kept
            events.append(kept)
        events += self.quick_match.review(not self._is_draining and self.games.can_deal(), now_ms)
        return events + self.requests.review(now_ms)

    # Questions.

    def next_deadline(self) -> int | None:
        board = self.games.board
        own_ms = board.review_at_ms if board else self.quick_match.deal_at_ms
        for table in self.games.tables:
            if (move_ms := table.next_move_ms()) is not None and (
                own_ms is None or move_ms < own_ms
            ):
                own_ms = move_ms
        if not self.roster.away_since_ms and not self.state.lapsed:
            return own_ms
        deadlines = [
            own_ms,
            *(table.review_at_ms for table in self.games.tables),
            self.roster.host_deadline(),
            self.games.awaited_until_ms,
            self.requests.next_deadline(),
            *self.roster.lapse_deadlines(self.games.seated()).values(),
        ]
        return min((ms for ms in deadlines if ms is not None), default=None)

    def view(self, now_ms: int, player: str | None = None) -> View:
        """With the table that this member follows, or else the first."""
        state, board = self.state, self.games.board
        deal_at_ms = board.deal_at_ms if board else self.quick_match.deal_at_ms
        followed = next((member.following for member in state.members if member.id == player), 0)
        match = state.matches[followed] if state.matches else None
        return View(
            room=state.code,
            phase=views.phase(match),
            **asdict(self._settings()),
            members=[self.roster.public(member) for member in state.members],
            game=views.game_view(match, self.games.clock(match, now_ms)) if match else None,
            result=views.result_view(match) if match else None,
            chat=list(self.chat.lines),
            quick_match=state.quick_match,
            deals_in_ms=deal_at_ms and max(0, deal_at_ms - now_ms),
            champion=state.champion,
            seat_requests=self.requests.shown,
            lapsed=self._lapsed,
            draining=self._is_draining,
            **asdict(self._kept),
            stage=state.stage,
            following=followed,
            tournament=board.shown if board else None,
        )

    def summary(self) -> Summary:
        """It is kept until the next review, as no round of a game changes it."""
        if self._summary:
            return self._summary
        summary = self._summary = summarize(self.state, is_kept=self._kept.not_kept is None)
        if self.is_occupied():
            summary.is_occupied, summary.listing = True, listing_of(self.state)
        if self.quick_match.takes_seekers():
            summary.seeks = self.games.rules.mode
            summary.seek_rank = len(self.quick_match.connected_players())
        return summary

    def snapshot(self, now_ms: int) -> bytes:
        for table in self.games.tables:
            table.bank_time(now_ms)
        return encode(self.state)

    def progress(self, now_ms: int) -> bytes:
        """It may be saved in place of a snapshot, unless the room `needs_snapshot`."""
        matches = []
        for table in self.games.tables:
            table.bank_time(now_ms)
            matches.append(table.match)
        return progress.encode(matches)

    def is_occupied(self) -> bool:
        """A screen alone does not make it so."""
        return self.roster.occupied_since_ms is not None

    def addresses(self) -> dict[str, str]:
        """By player id: of each who may return or has a line in the chat, since it was loaded."""
        return self.chat.addresses | self.roster.addresses

    def _settings(self) -> RoomChanged:
        state, games = self.state, self.games
        return RoomChanged(state.host, state.public, state.locked, games.rules, games.limits())
