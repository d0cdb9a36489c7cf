"""Speed War's win rates, from the real server logic and client sessions in simulated time.

python -m bench.fairness [GAMES] [WORDS OF A CASE]
"""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from statistics import fmean, median, stdev

from tests.support.race import Evening, Line, Person
from war_protocol import commands
from war_protocol.rules import Rules

SPEED, LITTLE_KIDS, SPEED_PARTY = map(Rules.preset, ("speed", "little kids", "speed party"))
ADULT, QUICK, CHILD = Person(5), Person(7), Person(1, is_child=True)
LOSSY = Line(round_trip_ms=400, jitter_ms=40, loss=0.02)
STALLING = Line(round_trip_ms=300, jitter_ms=40, stall_ms=1000, stall_every_ms=7000)

Figures = dict[str, float]


def _outcome(evening: Evening) -> Figures:
    seconds = evening.race()
    assert evening.view.result
    winners = evening.view.result.winners
    return {"% wins": 100 / len(winners) if 0 in winners else 0, "seconds": seconds}


def race(rules: Rules, people: Sequence[Person], seed: int) -> Figures:
    """The figures are the first person's."""
    return _outcome(Evening(seed, rules, people))


def evened_out(child: Person, adult: Person, efforts: tuple[float, float], seed: int) -> Figures:
    """One race, then Even it out, and then the race that counts."""
    evening = Evening(seed, LITTLE_KIDS, [child, adult])
    evening.race()
    evening.ask(commands.EvenOut())
    for seat, effort in zip(evening.seats, efforts, strict=True):
        seat.person = replace(seat.person, taps_per_second=seat.person.taps_per_second * effort)
    return _outcome(evening) | {"% for the adult's tap": evening.view.members[1].tap_percent}


def crowd(first: Person, players: int, others_taps_per_second: float, seed: int) -> Figures:
    others = [Person(others_taps_per_second, is_extra=True)] * (players - 1)
    return race(SPEED_PARTY, [first, *others], seed)


# Each has the share of the games asked for that it plays.
CASES: dict[str, tuple[Callable[[int], Figures], float]] = {
    "equal, clean links": (partial(race, SPEED, [QUICK, QUICK]), 1),
    "400 ms, 2% resent": (partial(race, SPEED, [Person(7, LOSSY), QUICK]), 1),
    "300 ms, stalls": (partial(race, SPEED, [Person(7, STALLING), QUICK]), 1),
    "25% faster": (partial(race, SPEED, [Person(6.25), ADULT]), 0.4),
    "child, no handicap": (partial(race, LITTLE_KIDS, [CHILD, ADULT]), 0.2),
    "child, evened out": (partial(evened_out, CHILD, ADULT, (1, 1)), 0.4),
    "child tries harder": (partial(evened_out, CHILD, ADULT, (1.25, 1)), 0.2),
    "crowd of 8, 25% faster": (partial(crowd, Person(5), 8, 4), 0.05),
    "crowd of 8, stalls": (partial(crowd, Person(5, STALLING), 8, 5), 0.2),
}


def _summary(name: str, values: Sequence[float]) -> str:
    if name == "seconds":
        return f"median {median(values):.0f} s"
    return f"{fmean(values):.1f} ± {stdev(values) / len(values) ** 0.5:.1f} {name}"


def main() -> None:
    games, wanted = int(sys.argv[1]) if sys.argv[1:] else 2000, " ".join(sys.argv[2:])
    with ProcessPoolExecutor() as pool:
        for case, (play, share) in CASES.items():
            if wanted in case:
                played = list(pool.map(play, range(max(2, round(games * share)))))
                figures = (_summary(name, [game[name] for game in played]) for name in played[0])
                print(f"{case:28}{len(played):6} games: {'; '.join(figures)}", flush=True)
