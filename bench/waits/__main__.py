"""Times what people wait for, at a usual size and at ten times it, on inputs drawn afresh."""

import argparse
import secrets
import sys
from random import Random

from bench.waits import (
    admin,
    history,
    keys,
    neighbours,
    page,
    serve,
    simulate,
    starting,
    tournament,
)
from bench.waits.wait import Group, Wait

GROUPS: dict[str, Group] = {
    "host": starting.hosting,
    "join": starting.joining,
    "keys": keys.keys,
    "page": page.waits,
    "tournament": tournament.tournament,
    "history": history.history,
    "admin": admin.admin,
    "serve": serve.serve,
    "simulate": simulate.simulate,
    "neighbours": neighbours.neighbours,
    "neighbours-on-nodes": neighbours.through_nodes,
}
SCALE = 10
_NOISE = 1.5
_LEAST_MS = 5  # A shorter wait is mostly chance.


def faults(usual: Wait, large: Wait) -> list[str]:
    found = [
        f"over {wait.most_ms:g} ms with {wait.size}"
        for wait in (usual, large)
        if wait.most_ms is not None and wait.ms > wait.most_ms
    ]
    if large.ms > max(usual.ms, _LEAST_MS) * SCALE * _NOISE:
        found.append("grows faster than its job")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.waits", description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; by default all")
    parser.add_argument("--seed", type=int, default=secrets.randbits(32))
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"there is no group {', '.join(sorted(unknown))}")
    print(f"seed {options.seed}")
    dice, failed = Random(options.seed), False
    for name in options.groups or GROUPS:
        usual_waits, large_waits = list(GROUPS[name](1, dice)), list(GROUPS[name](SCALE, dice))
        for usual, large in zip(usual_waits, large_waits, strict=True):
            found = faults(usual, large)
            failed = failed or bool(found)
            cells = "".join(f"{wait.ms:8.0f} ms  {wait.size:28}" for wait in (usual, large))
            print(f"{usual.name:44}{cells}{'; '.join(found)}".rstrip(), flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
