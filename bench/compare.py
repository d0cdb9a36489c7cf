"""Our server against Colyseus, and then ours alone. Linux only: it pins processes to cores."""

import argparse
import asyncio
import json
import resource
from collections import defaultdict
from itertools import product
from statistics import median

import uvloop

from bench import alone
from bench.load import Crowd
from bench.servers import Colyseus, Server, War, pin_load_generator

TARGETS = {"paced_cpu": 0.85, "p99": 0.5, "saturated_cpu": 0.8, "idle_memory": 0.5}
UNITS = {"paced_cpu": "µs", "p99": "ms", "saturated_cpu": "µs", "idle_memory": "KiB"}


async def paced(server: Server, quick: bool) -> alone.Report:
    await (crowd := Crowd(server)).seat(500)
    figures = await crowd.play(1, *((3, 9) if quick else (10, 20)))
    crowd.leave()
    return {
        "paced_cpu": figures.cpu_us_per_flip,
        "p99": figures.p99_ms,
        "paced_p50_ms": figures.p50_ms,
        "paced_flips_per_s": figures.flips_per_s,
    }


async def saturated(server: Server, quick: bool) -> alone.Report:
    await (crowd := Crowd(server)).seat(100)
    figures = await crowd.play(None, *((2, 4) if quick else (5, 10)))
    crowd.leave()
    return {
        "saturated_cpu": figures.cpu_us_per_flip,
        "saturated_flips_per_s": figures.flips_per_s,
        "saturated_cpu_share": figures.cpu_share,
    }


async def idle(server: Server, quick: bool) -> alone.Report:
    await (crowd := Crowd(server)).seat(1)
    before = server.memory_bytes()
    await crowd.seat(1250)
    await asyncio.sleep(3 if quick else 19)  # The longer rest holds two rounds of our pings.
    grown = server.memory_bytes() - before
    crowd.check_connected()
    crowd.leave()
    return {"idle_memory": grown / 5000 / 1024}


async def main(quick: bool, as_json: bool, runs: int) -> None:
    samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    # A shared machine's speed drifts, so the two take each workload one right after the other.
    for workload, run in product((paced, saturated, idle), range(runs)):
        for kind in (War, Colyseus) if run % 2 == 0 else (Colyseus, War):
            with kind() as server:
                figures = await workload(server, quick)
            print(f"run {run + 1} {kind.name}: {alone.brief(figures)}", flush=True)
            for name, value in figures.items():
                samples[name][kind.name].append(round(value, 3))
    ratios = {}
    print(f"\n{'':19}{'War':>26}{'Colyseus':>26}  ratio  target")
    for name, target in TARGETS.items():
        ours, theirs = samples[name]["war"], samples[name]["colyseus"]
        ratios[name] = round(median(ours) / median(theirs), 3)
        cells = "".join(
            f"{f'{median(v):.2f} ({min(v):.2f} to {max(v):.2f})':>26}" for v in (ours, theirs)
        )
        print(f"{name:15}{UNITS[name]:4}{cells}{ratios[name]:7.2f}{target:8.2f}")
    ours_alone = {} if quick else await alone.measure()
    if as_json:
        print(json.dumps({"ratios": ratios, "runs": samples, "alone": ours_alone}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="shorter windows, comparison only")
    parser.add_argument("--json", action="store_true", help="end with one line of JSON")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    pin_load_generator()
    uvloop.run(main(options.quick, options.json, options.runs))
