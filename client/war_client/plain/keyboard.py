"""Standard input, read on a thread because no event loop can watch it on every platform."""

import asyncio
import codecs
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_ARROWS = {"\x1b[D": "f", "\x1bOD": "f", "\xe0K": "f", "\x1b[C": "j", "\x1bOC": "j", "\xe0M": "j"}


def is_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


class Keyboard:
    def __init__(self) -> None:
        self._usual_mode: Any = None
        self._racing = False

    def listen(self, on_text: Callable[[str], None]) -> None:
        """`on_text` runs on the event loop, and gets "" when the input closes."""
        loop = asyncio.get_running_loop()
        handled = threading.Semaphore(0)

        def deliver(text: str) -> None:
            try:
                on_text(text)
            finally:
                handled.release()

        def read_forever() -> None:
            decoder = codecs.getincrementaldecoder("utf-8")("replace")
            with suppress(RuntimeError):  # The loop has closed.
                while chunk := self._read():
                    text = decoder.decode(chunk)
                    for sequence, key in _ARROWS.items() if self._racing else ():
                        text = text.replace(sequence, key)
                    if text:
                        loop.call_soon_threadsafe(deliver, text)
                        handled.acquire()
                loop.call_soon_threadsafe(deliver, "")

        threading.Thread(target=read_forever, daemon=True).start()

    def set_racing(self, racing: bool) -> None:
        """In a race, each key counts at once, with no Enter and no echo."""
        if racing == self._racing:
            return
        self._racing = racing
        if sys.platform != "win32" and is_terminal():
            import termios
            import tty

            with suppress(termios.error):
                if racing:
                    self._usual_mode = termios.tcgetattr(0)
                    tty.setcbreak(0)
                else:
                    termios.tcsetattr(0, termios.TCSAFLUSH, self._usual_mode)

    def _read(self) -> bytes:
        if sys.platform == "win32" and is_terminal():
            import msvcrt

            key = msvcrt.getwch()
            key += msvcrt.getwch() if key == "\xe0" else ""
            if not self._racing:
                print(key.replace("\r", "\n"), end="", flush=True)
            return b"" if key in ("\x03", "\x1a") else key.encode(errors="replace")
        try:
            return os.read(0, 1024)
        except OSError:
            return b""
