"""One websocket's input: from bytes to frames to commands, within its budgets."""

from functools import lru_cache
from typing import TypeAlias

from websockets.frames import Close, CloseCode, Frame, Opcode
from websockets.protocol import OPEN, Protocol

from war_protocol import refusals
from war_protocol.codec import BadCommand, Codec
from war_protocol.commands import Command, Flip, Ping
from war_server.bucket import Bucket
from war_server.network.websocket.framing import Framers

COMMAND_COST = 5  # In messages. Flips and pings cost one, like any frame.
SLICE_BYTES = 512  # For each socket in a turn, so that a flood holds up nobody else's answers.
_LEAST_HEADER_BYTES, _LONGER_HEADER_FROM = 6, 126  # Of a masked frame; then it has 2 more.
_SHORT_MESSAGE_BYTES = 38  # The page's flip, in JSON with its id and ack, is the longest.
# Nearly every message is one of a few spellings of a flip, and commands are immutable.
_decode_short = lru_cache(64)(Codec.decode_command)

# A `Close` is a reason to close the connection, and a `Frame` is a pong.
Arrival: TypeAlias = Command | BadCommand | Close | Frame


class FrameReader:
    """Its websocket closes with the same `framer`, and ends each `wait_ms`."""

    __slots__ = (
        "_address_budget", "_budget", "_codec", "_fragments", "_framers", "_in_framer", "_opcode",
        "framer", "is_ignored", "unparsed", "wait_ms",
    )  # fmt: skip

    def __init__(
        self, framers: Framers, codec: Codec, budget: Bucket, address_budget: Bucket
    ) -> None:
        self.unparsed = b""
        self.wait_ms = 0.0  # Until both budgets are out of debt.
        self.is_ignored = False  # Once it is closing, frames are charged for but not decoded.
        self.framer: Protocol | None = None  # Only while it needs one.
        self._in_framer = 0  # No fewer than the bytes that are not yet part of a whole message.
        self._framers, self._codec = framers, codec
        self._budget, self._address_budget = budget, address_budget
        self._opcode = Opcode.BINARY if codec.binary else Opcode.TEXT
        self._fragments = b""

    def borrow(self) -> Protocol:
        self.framer = self.framer or self._framers.lend()
        return self.framer

    def parse_slice(self) -> None:
        data, self.unparsed = self.unparsed[:SLICE_BYTES], self.unparsed[SLICE_BYTES:]
        self._in_framer += len(data)
        framer = self.framer = self.framer or self._framers.lend()
        framer.receive_data(data)

    def replies(self) -> list[bytes]:
        """The library's own pongs and closes. Call it last: the framer may then be given back."""
        framer = self.framer
        assert framer
        frames = framer.data_to_send()
        if not self._in_framer and framer.state is OPEN:
            self.framer = None
            self._framers.take_back(framer)
        return frames

    def decode(self, now_ms: int) -> list[Arrival]:
        """Charges for each frame that is parsed by now, and refuses commands over the budget."""
        arrivals = []
        assert self.framer
        for frame in self.framer.events_received():
            assert isinstance(frame, Frame)
            if frame.fin:  # One that sends fragments keeps its framer.
                size = len(frame.data)
                self._in_framer -= size + _LEAST_HEADER_BYTES + 2 * (size >= _LONGER_HEADER_FROM)
            cost = 1
            if not self.is_ignored and (arrival := self._read(frame)) is not None:
                # A flip over the budget is slowed but not refused: classic mode has no flip rate.
                if type(arrival) is not Flip and isinstance(arrival, Command):
                    if self.wait_ms:
                        arrival = BadCommand(refusals.MESSAGES_TOO_FAST(), arrival.id)
                    elif not isinstance(arrival, Ping):
                        cost = COMMAND_COST
                arrivals.append(arrival)
            own_ms = self._budget.spend(cost, now_ms)
            shared_ms = self._address_budget.spend(cost, now_ms)
            self.wait_ms = own_ms if own_ms > shared_ms else shared_ms
        return arrivals

    def _read(self, frame: Frame) -> Arrival | None:
        if frame.opcode is not self._opcode and frame.opcode is not Opcode.CONT:
            return self._read_other(frame)
        data = self._fragments + frame.data
        if not frame.fin:
            self._fragments = data
            return None
        self._fragments = b""
        try:
            decode = _decode_short if len(data) <= _SHORT_MESSAGE_BYTES else Codec.decode_command
            return decode(self._codec, data)
        except BadCommand as refusal:
            if not self._codec.binary and data.decode(errors="ignore").encode() != data:
                return Close(CloseCode.INVALID_DATA, "A text frame must be UTF-8.")
            # A new one, as its traceback leads back to the list that would hold it.
            return BadCommand(refusal, refusal.command_id)

    def _read_other(self, frame: Frame) -> Arrival | None:
        if frame.opcode in (Opcode.BINARY, Opcode.TEXT):
            reason = f"{self._codec.subprotocol} uses {self._opcode.name.lower()} frames."
            return Close(CloseCode.UNSUPPORTED_DATA, reason)
        return frame if frame.opcode is Opcode.PONG else None  # The library answers the rest.
