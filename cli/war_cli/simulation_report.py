"""What `war simulate` prints: a report for people, JSON or CSV."""

import csv
import json
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil
from textwrap import fill

from msgspec import to_builtins

from war_protocol.rules import Rules
from war_server.engine.game import Pickup
from war_server.simulate.games import Outcome, pace
from war_server.simulate.summary import Bar, Summary, mean, median, percentile

_BAR_WIDTH = 44
_COLUMNS = (
    "game",
    "rounds",
    "wars",
    "cards_laid",
    "seconds",
    "reason",
    "winners",
    "still_in",
    "seed",
)


@dataclass(frozen=True)
class Setup:
    """All that it takes to play the same games again."""

    rules: Rules
    players: int
    seed: int
    deal: list[list[str]] | None
    pickup: Pickup


def print_csv(setup: Setup, outcomes: Iterable[Outcome]) -> None:
    rows = csv.writer(sys.stdout, lineterminator="\n")
    rows.writerow(_COLUMNS)
    for number, game in enumerate(outcomes, start=1):
        length = game.rounds, game.wars, game.cards_laid, f"{game.seconds:.1f}"
        winners = " ".join(str(seat + 1) for seat in game.winners)
        rows.writerow((number, *length, game.reason, winners, game.still_in, setup.seed))


def print_json(setup: Setup, outcomes: Iterable[Outcome]) -> None:
    summary = Summary(outcomes, setup.players)
    rounds, ended = summary.rounds, summary.ended
    figures = {
        "games": summary.games,
        "rounds": {
            "mean": mean(rounds) if ended else None,
            "median": median(rounds) if ended else None,
            "p99": percentile(rounds, 99) if ended else None,
            "max": max(rounds, default=None),
        },
        "wars_mean": summary.wars / ended if ended else None,
        "cards_laid_mean": summary.cards_laid / ended if ended else None,
        "wins": summary.wins,
        "shared": summary.shared,
        "reasons": summary.reasons,
        "histogram": [bar._asdict() for bar in summary.histogram()],
        **to_builtins(setup),
        "limits": to_builtins(setup.rules.limits(setup.players)),
    }
    if setup.deal:
        figures["limits"]["decks"] = None
    print(json.dumps(figures))


def print_report(setup: Setup, outcomes: Iterable[Outcome]) -> None:
    summary = Summary(outcomes, setup.players)
    games, ended = summary.games, summary.ended
    print(f"{games:,} game{'s' if games > 1 else ''} of {setup.players} players, seed {setup.seed}")
    if not ended:
        print("None of them ever ends." if games > 1 else "It never ends.")
        return
    if ended < games:
        print(f"{games - ended:,} would never end. The figures are for the other {ended:,}.")
    print("", *_histogram(summary.histogram()), "", *_figures(setup, summary), sep="\n")


def _histogram(bars: list[Bar]) -> list[str]:
    block = "█" if sys.stdout.encoding.lower().startswith("utf") else "#"
    tallest = max(bar.games for bar in bars)
    lines = [f"{'rounds':>15}  games"]
    for low, high, games in bars:
        label = f"{low:,}-{high:,}" if high > low else f"{low:,}"
        lines.append(f"{label:>15}  {block * ceil(games * _BAR_WIDTH / tallest)} {games:,}")
    return lines


def _figures(setup: Setup, summary: Summary) -> list[str]:
    rounds, seconds = summary.rounds, summary.seconds
    limit_s = setup.rules.limits(setup.players).time_limit_s
    endings = [
        f"time limit of {limit_s:,} s ({games:,})"
        if reason == "time_limit"
        else f"{reason.replace('_', ' ')} ({games:,})"
        for reason, games in summary.reasons.most_common()
        if reason != "endless"
    ]
    wins = f"{' / '.join(f'{wins:,}' for wins in summary.wins)} by seat"
    nine_in_ten = "nine games in ten" if summary.ended == summary.games else "nine in ten of these"
    return [
        f"Rounds    {_figure(median(rounds))} typically, {_figure(mean(rounds))} on average,"
        f" {max(rounds):,} at most",
        f"Wars      {_figure(summary.wars / summary.ended)} a game",
        fill(
            f"{wins}, and {summary.shared:,} shared" if summary.shared else wins,
            initial_indent="Wins      ",
            subsequent_indent=" " * 10,
        ),
        f"Still in  {median(summary.still_in):g} of {setup.players} at the end, typically",
        f"Ended by  {', '.join(endings)}",
        f"Minutes   about {_figure(median(seconds) / 60)};"
        f" {nine_in_ten} end within {_figure(percentile(seconds, 90) / 60)}",
        f"          (if the table takes {pace(setup.rules)[setup.players]:.1f} s to flip"
        f"{', and less as it thins out' if setup.players > 2 else ''})",
    ]


def _figure(value: float) -> str:
    if value >= 100:
        return f"{value:,.0f}"
    return f"{round(value, 1):g}" if value >= 1 else f"{value:.2g}"
