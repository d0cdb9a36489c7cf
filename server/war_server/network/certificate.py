"""The files of `--cert` and `--key`, which are read again when they are renewed."""

import ssl
from contextlib import suppress
from pathlib import Path

from war_server.config import StartError
from war_server.logs import log

_NEEDED = "--cert and --key must be a matching pair of PEM files, with no password"


class Certificate:
    def __init__(self, cert: Path, key: Path | None) -> None:
        """Raises `StartError`."""
        self._cert, self._key = cert, key
        # A pipe can be read only once, and a second try would wait for ever.
        self._can_renew = all(path.is_file() for path in (cert, key) if path)
        self._seen, self._has_warned = self._stamps(), False
        try:
            self._context = self._load()
        except OSError as error:
            raise StartError(f"{_NEEDED}: {error}.") from None

    def context(self) -> ssl.SSLContext:
        """For a new connection: the latest pair that could be used."""
        if not self._can_renew or (stamps := self._stamps()) == self._seen:
            return self._context
        try:
            self._context = self._load()
        except OSError as error:
            if isinstance(error, ssl.SSLError):  # Others can pass with no change to the files.
                self._seen = stamps
            if not self._has_warned:
                log.warning("Going on with the old certificate, as %s: %s", _NEEDED, error)
            self._has_warned = True
        else:
            self._seen, self._has_warned = stamps, False
            log.info("Using the renewed certificate in %s", self._cert)
        return self._context

    def _load(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self._cert, self._key, password="")
        return context

    def _stamps(self) -> list[tuple[int, ...]]:
        stamps: list[tuple[int, ...]] = []
        for path in filter(None, (self._cert, self._key)):
            with suppress(OSError):
                file = path.stat()
                stamps.append((file.st_ino, file.st_size, file.st_mtime_ns, file.st_ctime_ns))
        return stamps
