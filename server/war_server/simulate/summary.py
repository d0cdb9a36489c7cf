"""Figures for any number of games, kept as tallies so that memory does not grow with them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import accumulate
from math import ceil
from typing import NamedTuple, TypeVar

from war_server.simulate.games import Outcome

Number = TypeVar("Number", int, float)

_BARS = 12


class Bar(NamedTuple):
    min_rounds: int
    max_rounds: int
    games: int


class Summary:
    """An endless game has no length, so it counts only in `games` and `reasons`."""

    def __init__(self, outcomes: Iterable[Outcome], players: int) -> None:
        self.reasons = Counter[str]()
        self.rounds = Counter[int]()
        self.seconds = Counter[float]()
        self.still_in = Counter[int]()
        self.wins = [0] * players
        self.shared = self.wars = self.cards_laid = 0
        for outcome in outcomes:
            self.reasons[outcome.reason] += 1
            if outcome.reason != "endless":
                self._add(outcome)
        self.games, self.ended = self.reasons.total(), self.rounds.total()

    def _add(self, outcome: Outcome) -> None:
        self.rounds[outcome.rounds] += 1
        self.seconds[float(f"{outcome.seconds:.4g}")] += 1  # Rounded, to bound the tally.
        self.still_in[outcome.still_in] += 1
        self.wars += outcome.wars
        self.cards_laid += outcome.cards_laid
        if len(outcome.winners) == 1:
            self.wins[outcome.winners[0]] += 1
        else:
            self.shared += 1

    def histogram(self) -> list[Bar]:
        """Bars of equal width, but for a last one that takes in the longest few games."""
        if not self.ended:
            return []
        shortest, longest = min(self.rounds), max(self.rounds)
        spread = percentile(self.rounds, 99) - shortest
        widths = (width * 10**power for power in range(6) for width in (1, 2, 5))
        width = next(width for width in widths if width * _BARS > spread)
        first = (shortest - 1) // width
        overflow = first + _BARS
        games = Counter[int]()
        for rounds, count in self.rounds.items():
            games[min((rounds - 1) // width, overflow)] += count
        return [
            Bar(bar * width + 1, longest if bar == overflow else (bar + 1) * width, games[bar])
            for bar in range(first, max(games) + 1)
        ]


def mean(tally: Mapping[Number, int]) -> float:
    return sum(value * count for value, count in tally.items()) / sum(tally.values())


def median(tally: Mapping[Number, int]) -> float:
    total = sum(tally.values())
    low, high = _ranked(tally, (total + 1) // 2), _ranked(tally, total // 2 + 1)
    return low if low == high else (low + high) / 2


def percentile(tally: Mapping[Number, int], percent: int) -> Number:
    return _ranked(tally, ceil(sum(tally.values()) * percent / 100))


def _ranked(tally: Mapping[Number, int], rank: int) -> Number:
    """The value in this place, counting from 1 for the lowest."""
    values = sorted(tally)
    return values[bisect_left(list(accumulate(tally[value] for value in values)), rank)]
