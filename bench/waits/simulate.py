"""`war simulate` as a process, beside a bare script that plays the same game on one core."""

import json
import subprocess
import sys
from collections.abc import Iterator
from math import sqrt
from pathlib import Path
from random import Random
from time import perf_counter

from bench.waits.wait import Wait

_WAR_SIMULATE = ("-m", "war_cli", "simulate")
_BARE_SCRIPT = Path(__file__).with_name("bare_war.py")
_MOST_TIMES_BARE = 5
_USUAL_GAMES = 1000
_OTHER_JOBS = {
    "--csv --round-limit 1": 5000,
    "--players 8": 200,
    "--players 32": 100,
    "--players 32 --preset party": 100,
    "--pickup seat_order --jokers": 50,
}


def simulate(scale: int, dice: Random) -> Iterator[Wait]:
    games, seed = _USUAL_GAMES * scale, dice.getrandbits(32)
    bare_ms, printed = _run(_BARE_SCRIPT, games, seed)
    bare_mean, deviation = map(float, printed.split())
    war_ms, printed = _run(*_WAR_SIMULATE, "--games", games, "--seed", seed, "--json")
    war_mean = json.loads(printed)["rounds"]["mean"]
    if abs(war_mean - bare_mean) > 4 * deviation * sqrt(2 / games):
        sys.exit(f"The two play different games: {war_mean} rounds against {bare_mean}.")
    yield Wait("a bare script", f"{games:,} games", bare_ms)
    size = f"{war_ms / bare_ms:.1f} times as long"
    yield Wait("war simulate", size, war_ms, round(bare_ms * _MOST_TIMES_BARE))
    for flags, usual_games in _OTHER_JOBS.items():
        games = usual_games * scale
        ms, _ = _run(*_WAR_SIMULATE, "--games", games, "--seed", seed, *flags.split())
        yield Wait(f"war simulate {flags}", f"{games:,} games", ms)


def _run(*arguments: object) -> tuple[float, str]:
    started = perf_counter()
    printed = subprocess.check_output([sys.executable, *map(str, arguments)], encoding="utf-8")
    return (perf_counter() - started) * 1000, printed
