"""One game of War. Classic mode is speed mode in which nobody may run ahead."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal, Self, TypeAlias

from msgspec import Struct

from war_protocol.cards import highest_first, new_deck
from war_protocol.events import Caught, Comeback, Event, Flipped, GameOver, RoundOver, War
from war_protocol.rules import CATCH_LEAD, COMEBACK_CARDS, MAX_ROUNDS, Rules
from war_server.engine.comparison import best_seats
from war_server.engine.dice import Dice
from war_server.engine.hand import Hand, last_face_up
from war_server.engine.record import Record
from war_server.engine.stored_rules import StoredRules, read_rules, store_rules

Pickup: TypeAlias = Literal["shuffled", "seat_order"]
Reason: TypeAlias = Literal["all_cards", "round_limit", "time_limit", "endless", "stopped"]
# Asked with the catcher's seat and the caught one's, for each catch that could take a card.
MayTake: TypeAlias = Callable[[int, int], bool]
# Where catches score, one may instead cancel a catch that the caught seat scored, or do neither.
Credit: TypeAlias = Literal["score", "cancel", "none"]
CreditFor: TypeAlias = Callable[[int, int], Credit]


class StoredLimits(Struct, frozen=True):
    decks: int
    round_limit: int | None
    time_limit_s: int | None


class GameState(Struct, dict=True):
    """Lists that events carry (`waiting`, `contenders`, `shown`) are replaced, never changed.

    What runs in every round has loops for comprehensions, which cost Python 3.11 a call each.
    """

    stored_rules: StoredRules
    limits: StoredLimits
    dice: Dice
    hands: list[Hand]  # By seat.
    record: Record
    contenders: list[int]  # The seats in the current round or war.
    waiting: list[int]  # Those of them that have yet to flip enough.
    pickup: Pickup = "shuffled"
    round: int = 0  # Rounds settled.
    depth: int = 0  # Wars in the current round.
    tied: list[int] = []  # Those who tied for the current war, even if they then forfeited.
    time_is_up: bool = False
    ended: Reason | None = None
    is_decider: bool = False  # This is the war between those who were level at the limit.

    @classmethod
    def deal(cls, rules: Rules, players: int, dice: Dice, pickup: Pickup = "shuffled") -> Self:
        deck = new_deck(rules.limits(players).decks, rules.jokers)
        dice.shuffle(deck)
        first = dice.below(players)
        piles = [deck[(seat - first) % players :: players] for seat in range(players)]
        return cls.from_piles(rules, piles, dice, pickup)

    @classmethod
    def from_piles(cls, rules: Rules, piles: list[list[str]], dice: Dice, pickup: Pickup) -> Self:
        hands = [Hand(list(pile)) for pile in piles]
        record = Record([bytes(map(len, piles))])
        everyone = list(range(len(piles)))
        limits = rules.limits(len(piles))
        stored = StoredLimits(limits.decks, limits.round_limit, limits.time_limit_s)
        return cls(store_rules(rules), stored, dice, hands, record, everyone, everyone, pickup)

    @cached_property
    def rules(self) -> Rules:
        return read_rules(self.stored_rules)

    @cached_property
    def may_run_ahead(self) -> bool:
        return self.rules.mode == "speed"

    @cached_property
    def only_cards_score(self) -> bool:
        return self.rules.scoring == "cards" and not self.rules.points_a_catch

    def counts(self) -> list[int]:
        counts = []
        for hand in self.hands:
            counts.append(len(hand.pile) + len(hand.lane))
        return counts

    def scores(self) -> list[int]:
        """The figures that decide the game."""
        by_points = self.rules.scoring == "points"
        scores = [hand.points for hand in self.hands] if by_points else self.counts()
        if worth := self.rules.points_a_catch:
            return [n + worth * hand.catches for n, hand in zip(scores, self.hands, strict=True)]
        return scores

    def can_flip(self, seat: int) -> bool:
        if not self.may_run_ahead:
            return seat in self.waiting
        return seat in self.contenders and bool(self.hands[seat].pile)

    def faces(self, lane: list[str]) -> list[str | None]:
        """How flipped cards look to everyone. Speed mode hides none."""
        return last_face_up(lane) if len(lane) > 1 and not self.may_run_ahead else [*lane]

    def flip(
        self,
        seat: int,
        by_table: bool = False,
        may_take: MayTake = lambda _by, _seat: True,
        credit_for: CreditFor = lambda _by, _seat: "score",
    ) -> list[Event]:
        """Flip for a seat that `can_flip`, and settle all that this allows."""
        if not self.may_run_ahead:
            events = [self._lay(seat, self._cards_needed(), by_table)]
        else:
            events = [self._lay(seat, 1, by_table)]
            events += self._catch_laggards(seat, may_take, credit_for)
        return events if self.waiting else events + self._settle()

    def lay_missing(self) -> list[Event]:
        """Lay just what the round or war needs for those it waits on. This catches nobody."""
        needed = self._cards_needed()
        events = [self._lay(s, needed - len(self.hands[s].lane), True) for s in self.waiting]
        return events + self._settle()

    def lay_unwatched(self) -> int:
        """`lay_missing`, for a classic game with nobody to tell. Returns how many were laid."""
        needed, laid = self._cards_needed(), 0
        for seat in self.waiting:
            laid += len(self.hands[seat].flip(needed))
        self.waiting = []
        self._settle()
        return laid

    def call_time(self) -> list[Event]:
        """Finish the round in progress for everyone, and with it the game, unless it goes on."""
        self.time_is_up, settled = True, self.round
        events: list[Event] = []
        while not self.ended and (self.round == settled or self.is_decider):
            events += self.lay_missing()
        return events

    def stop(self) -> GameOver:
        """End it where it stands. Any pot stays on the table."""
        self.ended = "stopped"
        return self.result()

    def winners(self) -> list[int]:
        return [] if self.ended in ("endless", "stopped") else self._leaders()

    def result(self) -> GameOver:
        assert self.ended
        counts, scores = self.counts(), self.scores()
        # Among those with nothing, whoever lasted longer did better.
        merits = [
            (score, 0 if score else hand.out_in_round or 0)
            for score, hand in zip(scores, self.hands, strict=True)
        ]
        war = self.record.biggest_war
        return GameOver(
            winners=self.winners(),
            reason=self.ended,
            counts=counts,
            scores=scores,
            places=[1 + sum(other > merit for other in merits) for merit in merits],
            wars=self.record.wars + self.depth,  # One may have been under way.
            biggest_war=war.public() if war else None,
            history=self.record.history(self.round, counts),
            rules=self.rules,
        )

    def _cards_needed(self) -> int:
        return self.rules.face_down + 1 if self.depth else 1

    def _update_waiting(self) -> None:
        needed, self.waiting = self._cards_needed(), []
        for seat in self.contenders:
            hand = self.hands[seat]
            if hand.pile and len(hand.lane) < needed:
                self.waiting.append(seat)

    def _lay(self, seat: int, how_many: int, by_table: bool) -> Event:
        hand = self.hands[seat]
        cards = hand.flip(how_many)
        if seat in self.waiting and (len(hand.lane) >= self._cards_needed() or not hand.pile):
            self.waiting = self.waiting.copy()
            self.waiting.remove(seat)
        return Flipped(
            seat, self.faces(cards) if how_many > 1 else [*cards], self.waiting, by_table
        )

    def _catch_laggards(self, by: int, may_take: MayTake, credit_for: CreditFor) -> list[Event]:
        events: list[Event] = []
        leader = self.hands[by]
        for seat in self.contenders:
            laggard = self.hands[seat]
            lead = len(leader.lane) - len(laggard.lane)
            if lead >= CATCH_LEAD and laggard.pile:
                events.append(self._lay(seat, lead, by_table=True))
                if took := bool(laggard.pile) and may_take(by, seat):
                    leader.pile.append(laggard.pile.pop(0))
                credit = credit_for(by, seat) if self.rules.points_a_catch else "none"
                if scored := credit == "score":
                    leader.catches += 1
                elif credit == "cancel":
                    laggard.catches -= 1
                self._update_waiting()
                counts, scores = self.counts(), self.scores()
                events.append(Caught(seat, by, counts, scores, self.waiting, took, scored))
        return events

    def _settle(self) -> list[Event]:
        events: list[Event] = []
        while not self.waiting and not self.ended:
            needed, face_up = self._cards_needed(), {}
            for seat in self.contenders:
                face_up[seat] = self.hands[seat].play(needed)
            leaders = best_seats(face_up, self.rules)
            if len(leaders) > 1 and self._any_has_cards(leaders):
                events.append(self._declare_war(leaders))
                if len(self.contenders) > 1:
                    continue
                leaders = self.contenders
            events += self._award_pot(leaders)
            if self.ended:
                events.append(self.result())
            elif self.is_decider:
                events.append(self._declare_war(self.contenders))
        return events

    def _any_has_cards(self, seats: list[int]) -> bool:
        return any(self.hands[seat].count for seat in seats)

    def _declare_war(self, tied: list[int]) -> War:
        self.depth += 1
        self.tied = self.contenders = tied
        if self.rules.short_war == "lose":
            enough = min(self._cards_needed(), max(self.hands[seat].count for seat in tied))
            self.contenders = [seat for seat in tied if self.hands[seat].count >= enough]
            for seat in tied:
                if seat not in self.contenders:
                    self.hands[seat].forfeit()
        if len(self.contenders) > 1:
            self._update_waiting()
        table = [hand.shown for hand in self.hands]
        return War(tied, self.depth, table, self.counts(), self.scores(), self.waiting)

    def _award_pot(self, winners: list[int]) -> list[Event]:
        depth = self.depth
        face_down = [hand.face_down() for hand in self.hands] if depth else []
        table, pot = [], []
        for hand in self.hands:
            table.append(hand.shown)
            if hand.stake:
                pot += hand.stake
                hand.stake.clear()
                hand.shown = []
        if self.pickup == "shuffled":
            self.dice.shuffle(pot)
        if len(winners) == 1:
            self.hands[winners[0]].take(pot)
        else:
            for turn, winner in enumerate(winners):
                self.hands[winner].take(pot[turn :: len(winners)])
        self.round += 1
        comebacks = self._bring_back() if self.rules.comeback and not self._limit_reached() else []
        self._next_round()
        counts = self.counts()
        settled = RoundOver(
            round=self.round,
            winners=winners,
            pot=highest_first(pot),
            table=table,
            face_down=face_down,
            depth=depth,
            counts=counts,
            scores=counts if self.only_cards_score else self.scores(),
            waiting=self.waiting,
        )
        self.record.note(settled)
        return [settled, *comebacks]

    def _bring_back(self) -> list[Comeback]:
        comebacks = []
        for seat, hand in enumerate(self.hands):
            if not hand.pile and not hand.lane:
                piles = [len(other.pile) for other in self.hands]
                giver = piles.index(max(piles))
                pile = self.hands[giver].pile
                # In a race, nearly every card may be in a lane. Then they wait for a later round.
                if given := min(COMEBACK_CARDS, len(pile) // 2):
                    hand.pile = pile[:given]
                    del pile[:given]
                    comebacks.append(Comeback(seat, giver, given))
        return comebacks

    def _next_round(self) -> None:
        self.depth = 0
        self.tied, self.contenders = [], []
        for seat, hand in enumerate(self.hands):
            if hand.pile or hand.lane:
                self.contenders.append(seat)
            elif hand.out_in_round is None and not self.rules.comeback:
                hand.out_in_round = self.round
        self.ended = "all_cards" if len(self.contenders) == 1 else self._limit_reached()
        if self.ended:
            self.contenders = self._level_leaders()
            if self.contenders:
                self.ended, self.is_decider = None, True
        if self.may_run_ahead:
            self._update_waiting()
        else:
            self.waiting = self.contenders

    def _leaders(self) -> list[int]:
        best = max(scores := self.scores())
        return [seat for seat, score in enumerate(scores) if score == best]

    def _level_leaders(self) -> list[int]:
        """Those who fight for the win. They share it if one is too short of cards for a war."""
        if not self.rules.points_a_catch or self.is_decider or self.ended == "endless":
            return []
        leaders = self._leaders()
        can_fight = all(self.hands[seat].count > self.rules.face_down for seat in leaders)
        return leaders if can_fight and len(leaders) > 1 else []

    def _limit_reached(self) -> Reason | None:
        is_last_round = self.limits.round_limit and self.round >= self.limits.round_limit
        # In a tournament, a level game goes on until someone leads.
        if (is_last_round or self.time_is_up) and not (
            self.rules.tournament and self._leaders()[1:]
        ):
            return "round_limit" if is_last_round else "time_limit"
        return "endless" if self.round >= MAX_ROUNDS else None
