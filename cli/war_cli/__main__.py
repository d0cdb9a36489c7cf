"""The start of the `war` process."""

import gc
import os
import signal
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def run() -> None:
    """Imports make little garbage, so the collector is spared searching them for it."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if os.getpid() == 1:  # A container's first process gets no signal for which it has no handler.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    from war_cli.main import main

    try:
        main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
