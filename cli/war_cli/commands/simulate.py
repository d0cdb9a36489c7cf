"""`war simulate`: how long a set of house rules takes."""

import os
import secrets
import sys
from collections.abc import Generator, Iterable
from contextlib import closing
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from war_cli.commands.rule_flags import flag_name, rule_flags_hiding
from war_cli.options import WrongCall, with_flags
from war_protocol.rules import MAX_PLAYERS, OPTIONS, Rules

if TYPE_CHECKING:
    from war_server.simulate.games import Outcome

# Room options that could change nothing here, and why.
NOT_SIMULATED = {
    "catch_points": "it is for Speed War",
    "max_flip_rate": "it is for Speed War",
    "first_to": "only single games are played",
    "tournament": "only single games are played",
}
_REDRAW_S = 0.2


@with_flags(rules=rule_flags_hiding("speed", "mode", *NOT_SIMULATED))
def simulate(
    context: typer.Context,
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
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a row for each game.")] = False,
) -> None:
    """Play classic games offline, to see how long a set of house rules takes."""
    from war_cli.simulation_report import Setup, print_csv, print_json, print_report
    from war_server.simulate.cores import usable_cores
    from war_server.simulate.games import play_games

    if as_json and as_csv:
        raise WrongCall("Give --json or --csv, and not both.")
    if rules.mode != "classic":
        raise WrongCall("Only classic games can be simulated: Speed War depends on the players.")
    _refuse_idle_flags(context)
    piles = None if deal is None else _piles(deal)
    if piles and players not in (None, len(piles)):
        raise WrongCall(f"--deal has {len(piles)} piles, but --players is {players}.")
    players = len(piles) if piles else players or 2
    if players > rules.max_players:
        raise WrongCall(
            f"{players} players do not fit in the {rules.max_players} seats of --max-players."
        )
    games = games or (1 if piles else 1000)
    seed = secrets.randbits(32) if seed is None else seed
    setup = Setup(rules, players, seed, piles, _pickup(pickup))
    show = print_csv if as_csv else print_json if as_json else print_report
    playing = play_games(rules, players, games, seed, piles, setup.pickup, usable_cores())
    # Rows would tear a bar that shared their terminal, even by way of a pipe.
    to_a_file = sys.stdout.seekable() and not sys.stdout.isatty()
    has_bar = sys.stderr.isatty() and (to_a_file or not as_csv)
    with closing(playing), closing(_with_bar(playing, games)) as tracked:
        try:
            show(setup, tracked if has_bar else playing)
            sys.stdout.flush()
        except BrokenPipeError:  # As after `| head`. Python would flush again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _refuse_idle_flags(context: typer.Context) -> None:
    reasons = dict(NOT_SIMULATED)
    if context.params["deal"] is not None:
        reasons |= dict.fromkeys(("decks", "jokers"), "--deal gives the cards")
    for name, reason in reasons.items():
        if context.params[name] is not None:
            raise WrongCall(f"{flag_name(OPTIONS[name])} would change nothing here: {reason}.")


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


def _with_bar(outcomes: Iterable["Outcome"], games: int) -> Generator["Outcome", None, None]:
    from rich.console import Console
    from rich.progress import Progress

    # It is redrawn from here, as a process with a second thread is not safe to fork.
    with Progress(
        console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
    ) as bar:
        task, drawn_at = bar.add_task("Playing", total=games), monotonic()
        for played, outcome in enumerate(outcomes, start=1):
            if monotonic() > drawn_at + _REDRAW_S:
                bar.update(task, completed=played, refresh=True)
                drawn_at = monotonic()
            yield outcome
