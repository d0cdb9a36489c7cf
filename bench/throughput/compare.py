"""Our server against its peers: players on a core, and then ratios at equal loads. Linux only."""

import argparse
import json
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from statistics import median
from time import perf_counter

import psutil
import uvloop

from bench.harness.load import brief
from bench.harness.servers import Server, War, pin_load_generator
from bench.throughput.capacity import P99_LIMIT_MS, most_players
from bench.throughput.peer_servers import Colyseus, ColyseusOnBun, DurableObject
from bench.throughput.workloads import Playing, Report, Resting, Workload


@dataclass(frozen=True)
class Trial:
    peer: type[Server]
    workload: Workload
    # Sharing a core cancels the machine's drift from CPU time, but adds each to the other's waits.
    together: bool = True
    most_runs: int | None = None


# Each ratio's trial, its figure, and the most that it should be.
RATIOS = {
    "paced_cpu": ("paced", "cpu_us_per_flip", 0.9),
    "saturated_cpu": ("saturated", "cpu_us_per_flip", 0.8),
    "p99": ("apart", "p99_ms", 0.5),
    "idle_memory": ("idle", "kib_per_connection", 0.3),
    "workerd_cpu": ("workerd", "cpu_us_per_flip", 0.5),
    "bun_cpu": ("bun", "cpu_us_per_flip", 1.4),
    "p50": ("apart", "p50_ms", None),
}
_QUICK_S = 410  # No trial begins after this, so that a slow machine too is done in eight minutes.
# By trial and then by server, a report for each run.
Runs = dict[str, dict[str, list[Report]]]


def trials(quick: bool) -> dict[str, Trial]:
    """The peers' compilers need the warm-up. The figures that vary most get the most time."""

    def playing(rooms: int, flips_per_s: float | None, warm_up_s: int, window_s: int) -> Playing:
        times_s = (warm_up_s, window_s) if quick else (20, 30)
        return Playing(rooms, flips_per_s, *times_s)

    return {
        "paced": Trial(Colyseus, playing(500, 1, 10, 9)),
        "apart": Trial(Colyseus, playing(500, 1, 6, 12), together=False),
        "saturated": Trial(Colyseus, playing(100, None, 6, 27)),
        "idle": Trial(Colyseus, Resting(1250, 3 if quick else 19), most_runs=1),
        "workerd": Trial(DurableObject, playing(200, 1, 5, 6), most_runs=2),
        "bun": Trial(ColyseusOnBun, playing(500, 1, 10, 9), most_runs=2),
    }


async def run_trial(trial: Trial, ours_first: bool) -> dict[str, Report]:
    kinds: list[type[Server]] = [War, trial.peer] if ours_first else [trial.peer, War]
    reports = {}
    for group in [kinds] if trial.together else [[kind] for kind in kinds]:
        with ExitStack() as stack:
            servers = [stack.enter_context(kind()) for kind in group]
            for server, report in zip(servers, await trial.workload(servers), strict=True):
                reports[server.name] = {name: round(value, 3) for name, value in report.items()}
    return reports


def summarize(runs: Runs) -> dict[str, float]:
    """Each ratio is taken within a run, where the drift is least, and the median is kept."""
    ratios = {}
    print(f"\n{'':36}{'War':>8}{'peer':>8}{'ratio':>7}{'range':>15}{'goal':>6}")
    for name, (trial, figure, goal) in RATIOS.items():
        (peer,) = runs[trial].keys() - {War.name}
        ours, theirs = ([run[figure] for run in runs[trial][who]] for who in (War.name, peer))
        each = [our / their for our, their in zip(ours, theirs, strict=True)]
        ratios[name] = round(median(each), 3)
        print(
            f"{name:17}{figure:19}{median(ours):8.2f}{median(theirs):8.2f}{ratios[name]:7.2f}"
            f"{f'{min(each):.2f} to {max(each):.2f}':>15}{goal or '':>6}"
        )
    return ratios


async def players_on_a_core() -> dict[str, Report]:
    kinds = War, DurableObject, Colyseus, ColyseusOnBun
    return {kind.name: await most_players(kind) for kind in kinds}


def show_players(held: dict[str, Report]) -> None:
    print(f"\nPlayers on one core, flipping once a second, with a p99 under {P99_LIMIT_MS} ms")
    for name, report in held.items():
        ratio = f"War holds {held[War.name]['players'] / max(1, report['players']):.2f} times that"
        print(f"{name:17}{report['players']:8}   {'' if name == War.name else ratio}".rstrip())


async def main(quick: bool, as_json: bool, repeats: int) -> None:
    runs: Runs = defaultdict(lambda: defaultdict(list))
    psutil.cpu_times_percent()
    held = {} if quick else await players_on_a_core()
    # Run by run, so that a bad minute spoils one run of a trial and not all of them.
    began_s = perf_counter()
    for run in range(repeats):
        for name, trial in trials(quick).items():
            if trial.most_runs and run >= trial.most_runs:
                continue
            if quick and run and perf_counter() - began_s > _QUICK_S:
                print(f"run {run + 1} {name} is left out: this machine is slow just now")
                continue
            for server, report in (await run_trial(trial, ours_first=run % 2 == 0)).items():
                print(f"run {run + 1} {name} {server}: {brief(report)}", flush=True)
                runs[name][server].append(report)
    if held:
        show_players(held)
    ratios = summarize(runs) if runs else {}
    steal = psutil.cpu_times_percent().steal
    print(f"The machine's host took {steal}% of its time. More than a few spoil the waits.")
    if as_json:
        print(json.dumps({"ratios": ratios, "steal": steal, "runs": runs, "players": held}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only the ratios, in shorter windows")
    parser.add_argument("--json", action="store_true", help="end with one line of JSON")
    parser.add_argument("--runs", type=int, default=3, help="of the ratios; 0 leaves them out")
    options = parser.parse_args()
    pin_load_generator()
    uvloop.run(main(options.quick, options.json, options.runs))
