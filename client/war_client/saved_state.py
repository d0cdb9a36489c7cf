"""What the client remembers between runs: the player's name, and the seats that they hold.

Each seat has a file of its own, so that several terminals never write over each other. A file
that is damaged, or from a newer version, is reported and left as it is.
"""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import filelock
import msgspec
from msgspec import Struct
from platformdirs import user_state_path

from war_protocol.text import name_key

FORMAT = 1
MAX_SEATS = 50
MAX_ATTEMPTS = 20
SEAT_LASTS_S = 24 * 3600  # On another's server. A game hosted here waits for as long as it takes.


class Stored(Struct, frozen=True, kw_only=True):
    format: int = FORMAT


class Settings(Stored, frozen=True):
    name: str | None = None
    server: str | None = None


class Hosting(Struct, frozen=True):
    """How to start this computer's own server."""

    data: str
    bind: str | None
    port: int | None  # None for the usual one, or failing that any free one.


class SavedSeat(Stored, frozen=True):
    server: str
    room: str
    name: str
    token: str
    unfinished: bool  # Worth going back to: it has a game under way, or guests who expect it.
    saved_at: float
    hosting: Hosting | None = None
    muted: dict[str, str] = {}  # Names, by player id.


class Attempt(Stored, frozen=True):
    """An attempt to enter a room that has had no answer."""

    key: str


S = TypeVar("S", bound=Stored)


class SavedState:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or user_state_path("war", appauthor=False)
        self.warnings: list[str] = []
        self._unreadable: set[Path] = set()

    def settings(self) -> Settings:
        return self._read(self.folder / "settings.json", Settings) or Settings()

    def remember(self, **changes: str) -> None:
        self._write(
            self.folder / "settings.json", msgspec.structs.replace(self.settings(), **changes)
        )

    def seats(self) -> list[SavedSeat]:
        """The newest first."""
        seats = filter(
            None, (self._read(path, SavedSeat) for path in self.folder.glob("seat-*.json"))
        )
        return sorted(seats, key=lambda seat: -seat.saved_at)

    def unfinished(self) -> list[SavedSeat]:
        cutoff = time.time() - SEAT_LASTS_S
        waiting = (s for s in self.seats() if s.unfinished and (s.hosting or s.saved_at > cutoff))
        return [seat for seat in waiting if not self.in_use(seat)]

    def seat(self, server: str, room: str, name: str) -> SavedSeat | None:
        return self._read(self._path(server, room, name), SavedSeat)

    def keep(self, seat: SavedSeat) -> None:
        self._write(self._path(seat.server, seat.room, seat.name), seat)
        for old in sorted(self.seats(), key=lambda seat: not seat.unfinished)[MAX_SEATS:]:
            self.forget(old)

    def forget(self, seat: SavedSeat) -> None:
        # Another terminal may hold a newer seat under the same name.
        if (kept := self.seat(seat.server, seat.room, seat.name)) and kept.token == seat.token:
            _remove(self._path(seat.server, seat.room, seat.name))

    def occupy(self, seat: SavedSeat) -> ExitStack:
        """Mark the seat as in use until the result is closed, or this process dies."""
        held = ExitStack()
        with suppress(OSError):  # Being locked already is one.
            held.enter_context(self._lock(seat))
        return held

    def in_use(self, seat: SavedSeat) -> bool:
        try:
            with self._lock(seat):
                return False
        except OSError as error:
            return isinstance(error, filelock.Timeout)

    @contextmanager
    def attempt(self, what: str, new_key: str) -> Iterator[str]:
        """The key to enter with: that of the same attempt if it failed before, or the new one.

        It is kept until the block succeeds. A terminal that makes the same attempt at the same
        moment is someone else, and keeps to its own key.
        """
        path = self.folder / f"attempt-{sha256(what.encode()).hexdigest()[:16]}.json"
        with ExitStack() as held:
            try:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                held.enter_context(_lock_for(path))
            except OSError:
                kept = None
            else:
                kept = self._read(path, Attempt) or Attempt(new_key)
                self._write(path, kept)
                self._forget_old_attempts()
            yield kept.key if kept else new_key
        if kept:
            _remove(path)

    def _forget_old_attempts(self) -> None:
        with suppress(OSError):
            paths = sorted(self.folder.glob("attempt-*.json"), key=lambda p: -p.stat().st_mtime)
            for path in paths[MAX_ATTEMPTS:]:
                _remove(path)

    def _lock(self, seat: SavedSeat) -> filelock.BaseFileLock:
        return _lock_for(self._path(seat.server, seat.room, seat.name))

    def _path(self, server: str, room: str, name: str) -> Path:
        digest = sha256(f"{server} {room} {name_key(name)}".encode()).hexdigest()
        return self.folder / f"seat-{digest[:16]}.json"

    def _read(self, path: Path, kind: type[S]) -> S | None:
        try:
            data = path.read_bytes()
            if msgspec.json.decode(data, type=Stored).format <= FORMAT:
                return msgspec.json.decode(data, type=kind)
            problem = "is from a newer version of War"
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValueError, RecursionError):
            problem = "cannot be read"
        if path not in self._unreadable:
            self._unreadable.add(path)
            self.warnings.append(f"{path} {problem}, so it is ignored and left as it is.")
        return None

    def _write(self, path: Path, value: Stored) -> None:
        self._read(path, type(value))
        if path in self._unreadable:
            return
        draft = None
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            handle, draft = tempfile.mkstemp(dir=self.folder)  # Only this user can read it.
            with os.fdopen(handle, "wb") as file:
                file.write(msgspec.json.encode(value))
            Path(draft).replace(path)
        except OSError as error:
            if draft:
                Path(draft).unlink(missing_ok=True)
            self._unreadable.add(path)
            self.warnings.append(
                f"Cannot write to {self.folder} ({error.strerror}), so this terminal's seat"
                " will be forgotten when it closes."
            )


def _lock_for(path: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(path.with_suffix(".lock"), blocking=False, mode=0o600)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
        path.with_suffix(".lock").unlink()
