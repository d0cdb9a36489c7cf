"""Ends a client in good order when it is told to, or when its terminal goes away."""

import asyncio
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

_STDIN, _STDOUT = 0, 1
_LOOK_EVERY_S = 0.1
_GRACE_S = 0.3


def on_signal(stop: Callable[[], object]) -> None:
    """Ctrl+C, a hangup or a `kill` calls `stop` on the event loop.

    Left to `asyncio.run`, Ctrl+C can cancel a future in the middle of the callback that completes
    it, which prints a traceback.
    """
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, lambda *_: _call_on(loop, stop))
    else:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if not _is_ignored(number):
                loop.add_signal_handler(number, stop)


def refuse_to_suspend(explain: Callable[[], object]) -> None:
    """Ctrl+Z calls `explain` instead, for as long as the event loop runs."""
    if sys.platform != "win32" and not _is_ignored(signal.SIGTSTP):
        asyncio.get_running_loop().add_signal_handler(signal.SIGTSTP, explain)


def on_lost_terminal(stop: Callable[[], object], save: Callable[[], None]) -> None:
    """Call `stop` on the event loop and `save` on another thread, then exit whatever they did.

    A hangup goes only to the terminal's first process, which need not pass it on. And the loop
    may never run again, as Textual waits for ever to write to a terminal that is gone.
    """
    if sys.platform != "win32":  # Windows ends every process of a console that closes.
        # Some versions of `nohup` leave the input on the terminal.
        needed = [_STDOUT] if _is_ignored(signal.SIGHUP) else [_STDIN, _STDOUT]
        if terminals := [descriptor for descriptor in needed if os.isatty(descriptor)]:
            arguments = (terminals, asyncio.get_running_loop(), stop, save)
            threading.Thread(target=_watch, args=arguments, daemon=True).start()


def _watch(
    terminals: list[int],
    loop: asyncio.AbstractEventLoop,
    stop: Callable[[], object],
    save: Callable[[], None],
) -> None:
    while all(map(os.isatty, terminals)):
        time.sleep(_LOOK_EVERY_S)
    try:
        _call_on(loop, stop)
        save()
        time.sleep(_GRACE_S)
    finally:
        os._exit(1)


def _is_ignored(number: signal.Signals) -> bool:
    """As it is under `nohup`, or in a script's background job."""
    return signal.getsignal(number) == signal.SIG_IGN


def _call_on(loop: asyncio.AbstractEventLoop, callback: Callable[[], object]) -> None:
    with suppress(RuntimeError):  # The loop has closed.
        loop.call_soon_threadsafe(callback)


def cancel_on_termination() -> Callable[[], None]:
    """Returns what a signal will call. Only the first call counts, so that the task can tidy up."""
    task = asyncio.current_task()
    assert task

    def cancel() -> None:
        if not task.cancelling():
            task.cancel()

    on_signal(cancel)
    return cancel
