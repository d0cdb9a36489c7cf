"""`war simulate`: how long a set of house rules takes."""

import json
import secrets
from collections import Counter
from statistics import fmean, median
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from war_cli.commands.rule_flags import rule_flags
from war_cli.options import WrongCall, with_flags
from war_protocol.length import seconds_to_flip
from war_protocol.rules import MAX_PLAYERS, Rules

if TYPE_CHECKING:
    from war_server.simulate.games import Outcome

_BARS = 12
_BAR_WIDTH = 44


@with_flags(rules=rule_flags)
def simulate(
    rules: Rules,
    players: Annotated[
        int | None, typer.Option(min=2, max=MAX_PLAYERS, metavar="N", help="2 by default.")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(min=1, max=1_000_000, metavar="N", help="1,000 by default, or 1 with --deal."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same seed plays the same games.")
    ] = None,
    deal: Annotated[
        str | None,
        typer.Option(metavar="PILES", help='Each seat\'s pile, top first: "AD KC QC / KH QS JC".'),
    ] = None,
    pickup: Annotated[
        str,
        typer.Option(
            metavar="ORDER", help="How a pot goes under the pile: shuffled or seat_order."
        ),
    ] = "shuffled",
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Play classic games offline, to see how long a set of house rules takes."""
    from war_server.simulate.games import play_games, summarize

    piles = None if deal is None else _piles(deal)
    if piles and players not in (None, len(piles)):
        raise WrongCall(f"--deal has {len(piles)} piles, but --players is {players}.")
    if rules.mode != "classic":
        raise WrongCall("Only classic games can be simulated: Speed War depends on the players.")
    players = len(piles) if piles else players or 2
    if players > rules.max_players:
        raise WrongCall(
            f"{players} players do not fit in the {rules.max_players} seats of --max-players."
        )
    games = games or (1 if piles else 1000)
    seed = secrets.randbits(256) if seed is None else seed
    playing = play_games(rules, players, games, seed, piles, _pickup(pickup))
    if as_json:
        print(json.dumps(summarize(list(playing), players)))
        return
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    outcomes = list(
        track(
            playing,
            "Playing",
            games,
            console=console,
            transient=True,
            disable=not console.is_terminal,
        )
    )
    print(
        "\n".join(_report(outcomes, rules, players, "#" if Console().options.ascii_only else "█"))
    )


def _piles(text: str) -> list[list[str]]:
    from war_server.engine.deals import parse_piles

    try:
        return parse_piles(text, "--deal")
    except ValueError as error:
        raise WrongCall(str(error)) from None


def _pickup(text: str) -> Literal["shuffled", "seat_order"]:
    match text.lower().replace("-", "_"):
        case "shuffled" | "shuffle" | "random":
            return "shuffled"
        case "seat_order":
            return "seat_order"
    raise WrongCall("--pickup must be shuffled or seat_order.")


def _report(outcomes: list["Outcome"], rules: Rules, players: int, block: str) -> list[str]:
    from war_server.simulate.games import percentile

    rounds = [outcome.rounds for outcome in outcomes]
    minutes = [outcome.seconds / 60 for outcome in outcomes]
    reasons = Counter(outcome.reason.replace("_", " ") for outcome in outcomes)
    still_in = median(outcome.still_in for outcome in outcomes)
    lines = [
        f"{len(outcomes):,} game{'s' if len(outcomes) > 1 else ''} of {players} players",
        "",
        *_histogram(rounds, int(percentile(rounds, 0.99)), block),
        "",
        f"Rounds    {median(rounds):,.0f} typically, {fmean(rounds):,.0f} on average,"
        f" {max(rounds):,} at most",
        f"Wars      {fmean(outcome.wars for outcome in outcomes):.1f} a game",
        f"Still in  {still_in:.0f} of {players} at the end, typically",
        f"Ended by  {', '.join(f'{why} ({games:,})' for why, games in reasons.most_common())}",
        f"Minutes   about {median(minutes):.1f};"
        f" nine games in ten end within {percentile(minutes, 0.9):.1f}",
        f"          (if the table takes {seconds_to_flip(players):.1f} s to flip,"
        " and less as it thins out)",
    ]
    if (limit_s := rules.limits(players).time_limit_s) and not rules.comeback:
        lines.append(f"          A real room would stop at its time limit of {limit_s:,} s.")
    return lines


def _histogram(rounds: list[int], nearly_all: int, block: str) -> list[str]:
    steps = (step * 10**power for power in range(6) for step in (1, 2, 5))
    step = next(step for step in steps if step * _BARS >= nearly_all)
    games = Counter(min((length - 1) // step, _BARS) for length in rounds)
    lines = [f"{'rounds':>15}  games"]
    for bar in range(min(games), max(games) + 1):
        first, last = bar * step + 1, (bar + 1) * step
        label = f"{first:,}+" if bar == _BARS else f"{first:,}-{last:,}" if step > 1 else str(first)
        width = -(-games[bar] * _BAR_WIDTH // max(games.values()))
        lines.append(f"{label:>15}  {block * width} {games[bar]:,}")
    return lines
