"""Plays classic games offline, to show how long a set of house rules takes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from statistics import fmean, median

from war_protocol.cards import VALUE
from war_protocol.events import Flipped, RoundOver
from war_protocol.length import seconds_to_flip
from war_protocol.rules import Rules
from war_server.engine.deals import dice_of_game
from war_server.engine.game import GameState, Pickup


@dataclass(frozen=True, slots=True)
class Outcome:
    rounds: int
    wars: int
    cards_laid: int
    winners: list[int]
    reason: str
    still_in: int
    seconds: float  # An estimate; see `seconds_to_flip`.


def play_games(
    rules: Rules,
    players: int,
    games: int,
    seed: int,
    piles: list[list[str]] | None = None,
    pickup: Pickup = "shuffled",
) -> Iterator[Outcome]:
    for number in range(games):
        dice = dice_of_game(seed, number)
        if piles:
            yield _play(GameState.from_piles(rules, piles, dice, pickup))
        else:
            yield _play(GameState.deal(rules, players, dice, pickup))


def _play(game: GameState) -> Outcome:
    cards_laid, seconds = 0, 0.0
    # With no shuffle, a position that comes back will come back for ever.
    can_loop = game.pickup == "seat_order" and not (game.limits.round_limit or game.rules.comeback)
    seen = {_position(game)}
    # With comebacks, only a limit ends a game.
    limit_s = game.limits.time_limit_s if game.rules.comeback else None
    while not game.ended:
        seconds += seconds_to_flip(len(game.contenders))
        game.time_is_up = limit_s is not None and seconds >= limit_s
        for event in game.lay_missing():
            if isinstance(event, Flipped):
                cards_laid += len(event.cards)
            elif can_loop and isinstance(event, RoundOver) and not game.ended:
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


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[ceil(len(values) * share) - 1]


def summarize(outcomes: Sequence[Outcome], players: int) -> dict[str, object]:
    rounds = [outcome.rounds for outcome in outcomes]
    wins = Counter(outcome.winners[0] for outcome in outcomes if len(outcome.winners) == 1)
    return {
        "games": len(outcomes),
        "rounds": {
            "mean": fmean(rounds),
            "median": median(rounds),
            "p99": percentile(rounds, 0.99),
            "max": max(rounds),
        },
        "wars_mean": fmean(outcome.wars for outcome in outcomes),
        "cards_laid_mean": fmean(outcome.cards_laid for outcome in outcomes),
        "wins": [wins[seat] for seat in range(players)],
        "shared": sum(len(outcome.winners) > 1 for outcome in outcomes),
        "reasons": dict(Counter(outcome.reason for outcome in outcomes)),
    }
