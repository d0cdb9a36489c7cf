"""Plays numbered games on the engine. A game depends only on the seed and its number."""

from collections.abc import Generator
from functools import cache, partial

from msgspec import Struct

from war_protocol.cards import VALUE
from war_protocol.length import SECONDS_TO_PICK, seconds_to_flip
from war_protocol.rules import MAX_PLAYERS, Rules
from war_server.engine.deals import dice_of_game
from war_server.engine.game import GameState, Pickup
from war_server.simulate.cores import map_on_cores


class Outcome(Struct, frozen=True):
    rounds: int
    wars: int
    cards_laid: int
    winners: list[int]
    reason: str
    still_in: int
    seconds: float  # An estimate; see `pace`.


def play_games(
    rules: Rules,
    players: int,
    games: int,
    seed: int,
    piles: list[list[str]] | None = None,
    pickup: Pickup = "shuffled",
    cores: int = 1,
) -> Generator[Outcome, None, None]:
    play = partial(_deal_and_play, rules, players, seed, piles, pickup)
    return map_on_cores(play, range(games), cores)


@cache
def pace(rules: Rules) -> list[float]:
    """The seconds that a flip is assumed to take, by the number of people who flip."""
    picking_s = SECONDS_TO_PICK * rules.ask_higher
    seconds = [0.0, *(seconds_to_flip(n) + picking_s for n in range(1, MAX_PLAYERS + 1))]
    return [min(each, rules.flip_timeout_s or each) for each in seconds]


def _deal_and_play(
    rules: Rules,
    players: int,
    seed: int,
    piles: list[list[str]] | None,
    pickup: Pickup,
    number: int,
) -> Outcome:
    dice = dice_of_game(seed, number)
    if piles:
        return _play(GameState.from_piles(rules, piles, dice, pickup))
    return _play(GameState.deal(rules, players, dice, pickup))


def _play(game: GameState) -> Outcome:
    cards_laid, seconds = 0, 0.0
    flip_s, limit_s = pace(game.rules), game.limits.time_limit_s
    # With no shuffle and no limit, a position that comes back will come back for ever.
    can_loop = game.pickup == "seat_order" and not (game.limits.round_limit or limit_s)
    seen = {_position(game)}
    while not game.ended:
        seconds += flip_s[len(game.contenders)]
        if limit_s and seconds >= limit_s:
            game.time_is_up = True
        cards_laid += game.lay_unwatched()
        if can_loop and not game.depth and not game.ended:
            if (position := _position(game)) in seen:
                game.ended = "endless"
            seen.add(position)
    result = game.result()
    still_in = sum(count > 0 for count in result.counts)
    return Outcome(
        game.round, result.wars, cards_laid, result.winners, result.reason, still_in, seconds
    )


def _position(game: GameState) -> bytes:
    """The piles by value alone, since suits never matter."""
    return b"\0".join(bytes(map(VALUE.__getitem__, hand.pile)) for hand in game.hands)
