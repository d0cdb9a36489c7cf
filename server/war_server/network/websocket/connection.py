"""One open websocket. The websockets library does the framing; this adds the guards around it.

Nothing here ever waits: a socket that is too slow is dropped, and one that is too fast is read
more slowly.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from websockets.exceptions import PayloadTooBig
from websockets.frames import Close
from websockets.protocol import OPEN, SEND_EOF

from war_protocol import closings
from war_protocol.codec import BadCommand, Codec
from war_protocol.commands import Command, ListRooms
from war_protocol.errors import CloseCode
from war_server.bucket import Bucket, Buckets
from war_server.config import Config
from war_server.connections.router import Router
from war_server.monitor import Monitor
from war_server.network.pacing import BURST_SECONDS
from war_server.network.websocket.framing import PING, header, let_go_of
from war_server.network.websocket.reader import Arrival, FrameReader
from war_server.network.websocket.sockets import Sockets
from war_server.registry.link import Message

PING_AFTER_MS = 8000
DROP_AFTER_MS = 17_000
CLOSE_TIMEOUT_MS = 2000
_MAX_REASON_BYTES = 123
_SHORT_READ_BYTES = 128  # A few flips. Longer input takes turns with other sockets'.


def _framed(message: Message, codec: Codec) -> bytes:
    payload = codec.encode(message.events)
    frame = message.encoded[codec] = header(codec.binary, len(payload)) + payload
    return frame


@dataclass(frozen=True, slots=True)
class SocketContext:
    """What all of a server's websockets have in common."""

    config: Config
    router: Router
    sockets: Sockets
    monitor: Monitor
    budgets: Buckets  # Of messages, by address.
    now_ms: Callable[[], int]
    end_turn_soon: Callable[[], None]


class WebSocket(asyncio.Protocol):
    __slots__ = (
        "_close_by_ms",
        "_codec",
        "_connection",
        "_context",
        "_ends_output",
        "_heard_at_ms",
        "_is_reading",
        "_output",
        "_pinged",
        "_reader",
        "_transport",
        "_unseated_since_ms",
    )  # fmt: skip

    def __init__(
        self,
        context: SocketContext,
        transport: asyncio.Transport,
        codec: Codec,
        address: str,
        by_tunnel: bool,
    ) -> None:
        now_ms, rate = context.now_ms(), context.config.max_message_rate
        self._context, self._transport, self._codec = context, transport, codec
        budget = Bucket(rate, rate * BURST_SECONDS, now_ms)
        self._reader = FrameReader(context.sockets.framers, codec, budget, context.budgets(address))
        self._is_reading = True
        self._output = b""
        self._ends_output = False
        self._heard_at_ms = self._unseated_since_ms = now_ms
        self._pinged = False
        self._close_by_ms: int | None = None
        self._connection = context.router.connect(self, address, by_tunnel)
        transport.set_protocol(self)
        transport.set_write_buffer_limits(context.config.max_queued_bytes)
        context.sockets.add(self)

    # From the transport.

    def data_received(self, data: bytes) -> None:
        reader = self._reader
        reader.unparsed += data
        if len(reader.unparsed) > _SHORT_READ_BYTES:
            self._pause_reading()
            self._context.sockets.long_reads.call(self.read_slice)
        elif not reader.wait_ms:  # Otherwise `_read_again` is due.
            self._context.sockets.unread[self] = reader
            self._context.end_turn_soon()

    def eof_received(self) -> bool:
        """Returns whether the transport is to stay open, which one with TLS cannot."""
        closings = self._context.sockets.closings
        if closings.admits() or not self._transport.can_write_eof():
            return False
        closings.call(self._transport.close)
        return True

    def pause_writing(self) -> None:
        self._note_drop("slow_reader", "--max-queued-bytes")
        self.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        context, reader = self._context, self._reader
        while reader.unparsed and not reader.wait_ms and self._close_by_ms is None:
            context.sockets.read({self: reader})  # Its last words still count.
        self._close_by_ms = 0
        if reader.framer:
            let_go_of(reader.framer)
        context.sockets.remove(self)
        if not context.sockets.closing_down:  # By then the rooms are saved, with nobody to tell.
            self._connection.endpoint.disconnect(self._connection, context.now_ms())
            context.end_turn_soon()
        del self._connection

    # From the router.

    def send(self, message: Message) -> None:
        if self._close_by_ms is None:
            if not self._output:
                self._context.sockets.unwritten.append(self)
            self._output += message.encoded.get(self._codec) or _framed(message, self._codec)

    def probe(self) -> None:
        if self._close_by_ms is None:
            self._queue_control([PING])

    def close(self, code: int, reason: str) -> None:
        if not self._transport.is_closing() and (framer := self._reader.borrow()).state is OPEN:
            framer.send_close(code, reason.encode()[:_MAX_REASON_BYTES].decode(errors="ignore"))
            self._queue_control(framer.data_to_send())

    # From `Sockets`.

    def read_slice(self) -> None:
        if not self._reader.wait_ms and not self._transport.is_closing():
            self._context.sockets.unread[self] = self._reader
            self._context.end_turn_soon()

    def act_on(self, arrivals: list[Arrival], now_ms: int) -> None:
        self._heard_at_ms, self._pinged = now_ms, False
        connection = self._connection
        for arrival in arrivals:
            if self._close_by_ms is not None:
                break
            if isinstance(arrival, Command):
                connection.endpoint.receive(connection, arrival, now_ms)
                if type(arrival) is ListRooms:
                    self._unseated_since_ms = now_ms
            elif isinstance(arrival, BadCommand):
                self._context.router.refuse(connection, arrival, arrival.command_id)
            elif isinstance(arrival, Close):
                self.close(arrival.code, arrival.reason)
            else:
                connection.endpoint.hear(connection, now_ms)
        if frames := self._reader.replies():
            if (framer := self._reader.framer) and isinstance(framer.parser_exc, PayloadTooBig):
                self._note_drop("too_big", "a command's size")
            self._queue_control(frames)
        if self._reader.wait_ms or self._reader.unparsed:
            self._pause_reading()
            # With no debt, this takes the next slice in the next turn.
            asyncio.get_running_loop().call_later(self._reader.wait_ms / 1000, self._read_again)
        elif not self._is_reading and not self._transport.is_closing():
            self._is_reading = True
            self._transport.resume_reading()

    def write_out(self) -> None:
        output, self._output = self._output, b""
        if self._transport.is_closing():
            return
        self._transport.write(output)
        if self._ends_output:
            # Closing with input unread would reset the connection, and lose the close frame.
            try:
                self._transport.write_eof()
            except (OSError, RuntimeError):  # The peer has gone, or TLS has no half-close.
                self._transport.close()

    def discard_output(self) -> None:
        if self._close_by_ms is None:
            self._output = b""

    def check_timeouts(self, now_ms: int) -> None:
        silent_ms = now_ms - self._heard_at_ms
        if self._connection.live or self._connection.endpoint is not self._context.router:
            self._unseated_since_ms = now_ms
        if self._close_by_ms is not None:
            if now_ms >= self._close_by_ms:
                self.abort()
        elif silent_ms >= DROP_AFTER_MS:
            self._note_drop("silent", "silence")
            self.abort()
        elif now_ms - self._unseated_since_ms >= self._context.config.join_timeout_s * 1000:
            self._note_drop("never_joined", "--join-timeout")
            self.close(CloseCode.NEVER_JOINED, closings.NEVER_JOINED.id)
        elif silent_ms >= PING_AFTER_MS and not self._pinged:
            self._pinged = True
            self.probe()

    def abort(self) -> None:
        self._reader.unparsed = b""
        self._transport.abort()

    def _note_drop(self, code: str, limit: str) -> None:
        self._context.monitor.refused(code)
        self._context.monitor.limit_met(limit, self._connection.address, code, is_everyday=True)

    def _pause_reading(self) -> None:
        if not self._transport.is_closing():
            self._is_reading = False
            self._transport.pause_reading()

    def _read_again(self) -> None:
        if not self._transport.is_closing():
            self._reader.wait_ms = 0
            self.data_received(b"")

    def _queue_control(self, frames: list[bytes]) -> None:
        """Pings, pongs and closes, which the library writes itself."""
        if not self._output:
            self._context.sockets.unwritten.append(self)
        self._output += b"".join(frames)
        self._ends_output |= SEND_EOF in frames
        framer = self._reader.framer
        if framer and framer.state is not OPEN and self._close_by_ms is None:
            self._close_by_ms = self._context.now_ms() + CLOSE_TIMEOUT_MS
            self._reader.is_ignored = True
        self._context.end_turn_soon()
