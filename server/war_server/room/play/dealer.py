"""Where a room's cards and its pace come from. Only `war_server.serve` makes any but `FAIR`."""

from dataclasses import dataclass
from hashlib import shake_256

from war_protocol import refusals
from war_protocol.rules import Rules
from war_server.engine.deals import dice_of_game
from war_server.engine.dice import SEED_BYTES, Dice, Entropy
from war_server.engine.game import GameState
from war_server.room.play.clock import GameClock, ScaledClock
from war_server.room.snapshot import MatchState, MemberState


@dataclass
class Dealer:
    """One serves all of a server's rooms. Codes, passes and tokens never come from its seed."""

    seed: int | None = None
    piles: list[list[str]] | None = None
    speed_percent: int = 100
    _seeded_deals: int = 0

    def can_seat(self, players: int) -> bool:
        return self.piles is None or len(self.piles) == players

    def check_seats(self, players: int) -> None:
        if self.piles and not self.can_seat(players):
            raise refusals.DEAL_DOES_NOT_FIT(piles=len(self.piles), players=players)

    def chance(self, entropy: Entropy) -> Entropy:
        """For what goes with the next deal: a tournament's pairs, and the bots' timing."""
        if self.seed is None:
            return entropy
        return shake_256(f"{self.seed}/{self._seeded_deals}".encode()).digest

    def deal(self, rules: Rules, players: list[MemberState], entropy: Entropy) -> MatchState:
        seeds = self.chance(entropy)(2 * SEED_BYTES)
        dice = Dice(seeds[:SEED_BYTES])
        if self.seed is not None:
            dice = dice_of_game(self.seed, self._seeded_deals)
            self._seeded_deals += 1
        if self.piles:
            game = GameState.from_piles(rules, self.piles, dice, "shuffled")
        else:
            game = GameState.deal(rules, len(players), dice)
        ids, names = [member.id for member in players], [member.name for member in players]
        return MatchState(game, ids, names, Dice(seeds[SEED_BYTES:]))

    def clock(self, elapsed_ms: int = 0) -> GameClock:
        if self.speed_percent == 100:
            return GameClock(elapsed_ms)
        return ScaledClock(elapsed_ms, self.speed_percent)

    def real_ms(self, game_ms: int) -> int:
        return self.clock().real_ms(game_ms)


FAIR = Dealer()
