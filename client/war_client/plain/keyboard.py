"""Standard input, read on a thread because no event loop can watch it on every platform."""

import asyncio
import codecs
import errno
import os
import re
import signal
import struct
import sys
import threading
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, TextIO

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes
else:
    import termios
    import tty

# What a terminal sends for a key that is no character, such as an arrow, Home or F5.
_SPECIAL_KEY = re.compile(r"\x1b(?:\[[0-9;]*|O)([A-Za-z~])")
_ARROWS = {"D": "f", "C": "j"}
_LOOK_FOR_FOREGROUND_S = 0.1

# Windows' INPUT_RECORD for a key: the kind of event, whether it went down, its code, its text.
_INPUT_RECORD = struct.Struct("<H2xi2xH2x2s4x")
_KEY_EVENT, _ALT_KEY = 1, 0x12
_CONSOLE_ARROWS = {0x25: "\x1b[D", 0x27: "\x1b[C"}
_CTRL_Z = "\x1a"


def is_terminal(stream: TextIO | None = None) -> bool:
    """Of standard input, unless another stream is given."""
    stream = stream or sys.stdin
    if stream is None or not stream.isatty():
        return False
    if sys.platform == "win32":  # There `isatty` holds for any device, even NUL.
        mode = ctypes.byref(wintypes.DWORD())
        return bool(ctypes.windll.kernel32.GetConsoleMode(_handle(stream), mode))
    return True


class Keyboard:
    def __init__(self, on_ctrl_z: Callable[[], None] | None = None) -> None:
        """With `on_ctrl_z`, that key calls it and suspends nothing, until `release`."""
        self._on_ctrl_z = on_ctrl_z
        self._usual_mode: Any = None
        self._racing = False
        self._echoed = ""

    def listen(self, on_text: Callable[[str], None]) -> None:
        """`on_text` runs on the event loop, and gets "" when the input closes."""
        loop = asyncio.get_running_loop()
        handled = threading.Semaphore(0)
        at_terminal = is_terminal()

        def deliver(text: str) -> None:
            try:
                on_text(text)
            finally:
                handled.release()

        def read_forever() -> None:
            with suppress(RuntimeError):  # The loop has closed.
                for typed in self._read_terminal(loop) if at_terminal else _decode(_read_input):
                    if text := _SPECIAL_KEY.sub(self._meaning, typed):
                        loop.call_soon_threadsafe(deliver, text)
                        handled.acquire()
                # A lost terminal is not the end of a script, after which the seat is given up.
                if is_terminal() == at_terminal:
                    loop.call_soon_threadsafe(deliver, "")

        if sys.platform != "win32":
            # After Ctrl+Z, the shell has put the terminal back in its usual mode.
            loop.add_signal_handler(signal.SIGCONT, self._set_mode)
            self._set_mode()
        threading.Thread(target=read_forever, daemon=True).start()

    def set_racing(self, racing: bool) -> None:
        """In a race, each key counts at once, with no Enter and no echo."""
        if racing != self._racing:
            self._racing = racing
            self._set_mode()

    def release(self) -> None:
        self._on_ctrl_z = None
        self._set_mode()

    def _meaning(self, special_key: re.Match[str]) -> str:
        return _ARROWS.get(special_key[1], "") if self._racing else ""

    def _set_mode(self) -> None:
        """TCSANOW, as a flush would discard a half-typed line."""
        if sys.platform != "win32" and is_terminal() and not _is_in_background():
            with suppress(termios.error, OSError):
                if self._usual_mode and not self._racing:
                    termios.tcsetattr(0, termios.TCSANOW, self._usual_mode)
                    self._usual_mode = None
                if self._racing or self._on_ctrl_z:
                    self._usual_mode = self._usual_mode or termios.tcgetattr(0)
                if self._racing:
                    tty.setcbreak(0, termios.TCSANOW)
                if self._on_ctrl_z:
                    _make_ctrl_z_end_a_line()

    def _read_terminal(self, loop: asyncio.AbstractEventLoop) -> Iterator[str]:
        if sys.platform == "win32":
            for key in console_keys(iter(_read_console_record, b"")):
                self._echo(key)
                yield key
        else:
            # A read from the background then fails, where it would stop the game for everyone.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTIN])
            for typed in _decode(lambda: _read_in_foreground(loop, self._set_mode)):
                if (on_ctrl_z := self._on_ctrl_z) and _CTRL_Z in typed:
                    loop.call_soon_threadsafe(on_ctrl_z)
                    typed = typed.rpartition(_CTRL_Z)[2]  # As ever, it drops a half-typed line.
                yield typed

    def _echo(self, key: str) -> None:
        """Windows echoes only whole lines, and a race could not interrupt the wait for one."""
        shown, self._echoed = echo(key, self._echoed)
        if not self._racing:
            print(shown, end="", flush=True)


def console_keys(records: Iterable[bytes]) -> Iterator[str]:
    """The keys in a Windows console's input, as a terminal would send them, up to Ctrl+Z."""
    decoder = codecs.getincrementaldecoder("utf-16-le")("replace")
    for record in records:
        event, is_down, code, unit = _INPUT_RECORD.unpack(record)
        # A character that is typed by its number arrives as Alt is let go.
        if event != _KEY_EVENT or not (is_down or code == _ALT_KEY):
            continue
        key = decoder.decode(unit) if any(unit) else _CONSOLE_ARROWS.get(code, "")
        if key == _CTRL_Z:
            return
        if key:
            yield key


def echo(key: str, line: str) -> tuple[str, str]:
    """What to print for a key that is typed after `line`, and the line as it then stands."""
    if key in ("\r", "\n"):
        return "\n", ""
    if key == "\b" and line:
        cells = 2 if unicodedata.east_asian_width(line[-1]) in "WF" else 1
        return "\b \b" * cells, line[:-1]
    return (key, line + key) if key.isprintable() else ("", line)


def _decode(read: Callable[[], bytes]) -> Iterator[str]:
    return codecs.iterdecode(iter(read, b""), "utf-8", "replace")


def _read_input() -> bytes:
    try:
        return os.read(0, 1024)
    except OSError:
        return b""


if sys.platform == "win32":

    def _handle(stream: TextIO) -> wintypes.HANDLE:
        return wintypes.HANDLE(msvcrt.get_osfhandle(stream.fileno()))

    def _read_console_record() -> bytes:
        """`msvcrt.getwch` would swallow Ctrl+C, and cannot tell an arrow from an "à"."""
        record = ctypes.create_string_buffer(_INPUT_RECORD.size)
        count = ctypes.byref(wintypes.DWORD())
        worked = ctypes.windll.kernel32.ReadConsoleInputW(_handle(sys.stdin), record, 1, count)
        return record.raw if worked else b""

else:

    def _read_in_foreground(
        loop: asyncio.AbstractEventLoop, on_return: Callable[[], None]
    ) -> bytes:
        while True:
            try:
                return os.read(0, 1024)
            except OSError as error:
                if error.errno != errno.EIO or not is_terminal():
                    return b""
            time.sleep(_LOOK_FOR_FOREGROUND_S)
            loop.call_soon_threadsafe(on_return)  # `fg` sends a running job no signal.

    def _make_ctrl_z_end_a_line() -> None:
        """Catching its signal is not enough: that would still stop a parent, such as `make`."""
        mode = termios.tcgetattr(0)
        mode[tty.CC][termios.VSUSP] = os.fpathconf(0, "PC_VDISABLE")
        mode[tty.CC][termios.VEOL] = ord(_CTRL_Z)
        termios.tcsetattr(0, termios.TCSANOW, mode)

    def _is_in_background() -> bool:
        try:
            return os.tcgetpgrp(0) != os.getpgrp()
        except OSError:  # The terminal is gone, or does not control this process.
            return False
