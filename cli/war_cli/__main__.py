"""The start of the `war` process."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def run() -> None:
    """Imports make little garbage, so the collector is spared searching them for it."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from war_cli.main import main

    try:
        main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
