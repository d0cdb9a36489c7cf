"""A relay on loopback that behaves as TCP does over a slow link that loses nothing.

Chromium's own throttling delays each request once, and leaves out handshakes and slow start.
"""

import asyncio
from contextlib import suppress
from typing import Self

_SEGMENT_BYTES, _HEADER_BYTES = 1448, 52
# As on Linux: the segments that may be unacknowledged at first, and again after an idle spell.
_INITIAL_WINDOW = 10
_LEAST_TIMEOUT_S = 0.2


class _Wire:
    """One direction. All connections queue for it."""

    def __init__(self, bits_per_second: float, delay_s: float) -> None:
        self._bits_per_second, self.delay_s = bits_per_second, delay_s
        self._free_at = 0.0

    def send(self, size: int) -> float:
        """Returns when the packet arrives."""
        begins = max(self._free_at, asyncio.get_running_loop().time())
        self._free_at = begins + (size + _HEADER_BYTES) * 8 / self._bits_per_second
        return self._free_at + self.delay_s


async def _carry(reader: asyncio.StreamReader, wire: _Wire, writer: asyncio.StreamWriter) -> None:
    loop = asyncio.get_running_loop()
    window, sent_at = asyncio.Semaphore(_INITIAL_WINDOW), loop.time()

    def arrive(segment: bytes, window: asyncio.Semaphore) -> None:
        if not writer.is_closing():
            writer.write(segment)
        for _ in range(2):  # Slow start: each acknowledgement makes room for two more.
            loop.call_later(wire.delay_s, window.release)

    with suppress(OSError):
        while segment := await reader.read(_SEGMENT_BYTES):
            if loop.time() - sent_at > _LEAST_TIMEOUT_S + 2 * wire.delay_s:
                window = asyncio.Semaphore(_INITIAL_WINDOW)
            await window.acquire()
            sent_at = loop.time()
            loop.call_at(wire.send(len(segment)), arrive, segment, window)
    loop.call_at(wire.send(0), writer.close)


class SlowLink:
    port: int  # The browser's end.

    def __init__(self, server_port: int, bits_per_second: float, round_trip_s: float) -> None:
        self._server_port = server_port
        self._up, self._down = (_Wire(bits_per_second, round_trip_s / 2) for _ in range(2))
        self._writers: list[asyncio.StreamWriter] = []

    async def __aenter__(self) -> Self:
        self._listener = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_: object) -> None:
        self._listener.close()
        self.cut()

    def cut(self) -> None:
        """So that what comes next finds no connection kept alive."""
        for writer in self._writers:
            writer.close()

    async def _connect(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._writers.append(writer)
        for wire in (self._up, self._down):  # SYN, and SYN-ACK.
            await asyncio.sleep(wire.send(0) - asyncio.get_running_loop().time())
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._server_port)
        self._writers.append(to_server)
        await asyncio.gather(
            _carry(reader, self._up, to_server), _carry(from_server, self._down, writer)
        )
