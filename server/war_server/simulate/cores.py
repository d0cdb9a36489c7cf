"""Spreads a long job over the cores, and keeps a short one in this process."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from itertools import islice
from time import perf_counter
from typing import TypeVar

Result = TypeVar("Result")

_TRIAL_S = 0.02  # Of work done here first, to learn how long the rest would take.
_WORTH_A_WORKER_S = 0.3  # One that is spawned has to import everything again.
_BATCH_S = 0.04
_MAX_WORKERS = 61  # The pool's limit on Windows.


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_on_cores(
    work: Callable[[int], Result], numbers: range, cores: int
) -> Generator[Result, None, None]:
    """Like `map`, in order and a few batches ahead at most. Close it to stop the workers."""
    done, spent_s = 0, 0.0
    while done < len(numbers) and spent_s < _TRIAL_S:
        started = perf_counter()
        result = work(numbers[done])
        done, spent_s = done + 1, spent_s + perf_counter() - started
        yield result
    rest = numbers[done:]
    rest_s = spent_s / done * len(rest) if rest else 0
    workers = min(cores, len(rest), int(rest_s / _WORTH_A_WORKER_S), _MAX_WORKERS)
    if workers < 2:
        yield from map(work, rest)
    else:
        yield from map_in_pool(work, rest, workers, max(1, int(_BATCH_S * done / spent_s)))


def map_in_pool(
    work: Callable[[int], Result], numbers: range, workers: int, batch_size: int
) -> Iterator[Result]:
    # Only now, as a short job would notice the import.
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(workers, initializer=_start_worker) as pool:
        # `pool.map` would submit every batch at once, and keep whatever a slow reader left.
        batches = (
            pool.submit(_do_batch, work, numbers[first : first + batch_size])
            for first in range(0, len(numbers), batch_size)
        )
        # The first batches start the workers. They inherit the hold, and lift it once ready.
        _hold_interrupts(True)
        try:
            ahead = deque(islice(batches, 3 * workers))
        finally:
            _hold_interrupts(False)
        while ahead:
            results = ahead.popleft().result()
            ahead.extend(islice(batches, 1))
            yield from results


def _do_batch(work: Callable[[int], Result], numbers: range) -> list[Result]:
    return [work(number) for number in numbers]


def _hold_interrupts(hold: bool) -> None:
    """A Ctrl+C that is held is not lost, but comes when the hold is lifted."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if hold else signal.SIG_UNBLOCK, [signal.SIGINT])


def _start_worker() -> None:
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # As it is for a script's `job &`.
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends it at once, with no traceback.
    _hold_interrupts(False)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """The pool's workers would wait for ever for a parent that was killed."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
