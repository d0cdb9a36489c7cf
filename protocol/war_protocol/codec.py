"""Bytes to messages and back, in both encodings. Neither side trusts the other's bytes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import msgpack
import msgspec

from war_protocol.commands import COMMANDS, Command, CommandId
from war_protocol.errors import ErrorCode, Refused
from war_protocol.events import EVENTS, Event
from war_protocol.rules import ALLOWED
from war_protocol.text import printable

MAX_COMMAND_BYTES = 4096
_MAX_COMMAND_ITEMS = 128
_MAX_EVENT_ITEMS = 16_384
_MAX_DEPTH = 12
_MAX_EVENT_TEXT = 1000


class BadCommand(Refused):
    def __init__(self, code: ErrorCode, message: str, command_id: CommandId | None = None) -> None:
        super().__init__(code, message)
        self.command_id = command_id


class BadEvents(Exception):
    """The server sent something that is not this protocol."""


@dataclass(frozen=True, eq=False)
class Codec:
    subprotocol: str
    binary: bool
    encode: Callable[[Command | Sequence[Event]], bytes]
    _parse: Callable[[bytes, int], object]

    def decode_command(self, data: bytes) -> Command:
        """Raises `BadCommand` and nothing else. Its message never quotes the input."""
        try:
            fields = self._parse(data, _MAX_COMMAND_ITEMS)
            # So short a message, a flip for one, has no room for deep nesting.
            if len(data) > _MAX_DEPTH:
                _check_depth(fields, _MAX_DEPTH)
        except (ValueError, RecursionError):
            message = f"That is not a well-formed {self.subprotocol} message."
            raise BadCommand(ErrorCode.BAD_MESSAGE, message) from None
        if not isinstance(fields, dict):
            raise BadCommand(ErrorCode.BAD_MESSAGE, "A command must be a map.")
        tag = fields.get("type")
        kind = COMMANDS.get(tag) if isinstance(tag, str) else None
        if kind is None:
            message = "The command's type is missing or unknown to this server."
            raise BadCommand(ErrorCode.BAD_MESSAGE, message, _id_of(fields))
        try:
            return msgspec.convert(fields, kind)
        except msgspec.ValidationError as error:
            raise BadCommand(*_explain(error), _id_of(fields)) from None

    def decode_events(self, data: bytes) -> list[Event]:
        """Raises `BadEvents` and nothing else. Skips unknown events; makes all text printable."""
        try:
            message = _made_printable(self._parse(data, _MAX_EVENT_ITEMS), _MAX_DEPTH)
            return [
                msgspec.convert(fields, kind)
                for fields in msgspec.convert(message, list[dict[str, Any]])
                if (kind := EVENTS.get(str(fields.get("type"))))
            ]
        except (ValueError, RecursionError) as error:
            raise BadEvents from error


def _parse_msgpack(data: bytes, max_items: int) -> object:
    # Without these bounds, a few nested headers make the parser allocate megabytes.
    return msgpack.unpackb(data, max_array_len=max_items, max_map_len=max_items, max_ext_len=0)


def _parse_json(data: bytes, _max_items: int) -> object:
    return msgspec.json.decode(data)


def _check_depth(value: object, depth: int) -> None:
    if isinstance(value, dict | list):
        if depth == 0:
            raise ValueError("nested too deeply")
        for item in value.values() if isinstance(value, dict) else value:
            _check_depth(item, depth - 1)


def _made_printable(value: object, depth: int) -> object:
    if depth == 0:
        raise ValueError("nested too deeply")
    if isinstance(value, str):
        return printable(value[:_MAX_EVENT_TEXT])
    if isinstance(value, list):
        return [_made_printable(item, depth - 1) for item in value]
    if isinstance(value, dict):
        return {key: _made_printable(item, depth - 1) for key, item in value.items()}
    return value


def _id_of(fields: dict[str, object]) -> CommandId | None:
    try:
        return msgspec.convert({"id": fields.get("id")}, Command).id
    except msgspec.ValidationError:
        return None


def _explain(error: msgspec.ValidationError) -> tuple[ErrorCode, str]:
    _, has_path, path = str(error).rpartition(" - at `$.")
    field, _, option = path.removesuffix("`").partition(".")
    if not has_path:
        return ErrorCode.BAD_MESSAGE, "A field that this command needs is missing or malformed."
    if option in ALLOWED:
        return ErrorCode.BAD_RULES, f"The option {option} must be {ALLOWED[option]}."
    if field == "rules":
        return ErrorCode.BAD_RULES, "The rules must be a map of room options."
    if field == "name":
        return ErrorCode.BAD_NAME, "A name must be text."
    return ErrorCode.BAD_MESSAGE, f"The field {field} has a value that it cannot take."


MSGPACK = Codec("war.v1.msgpack", True, msgspec.msgpack.Encoder().encode, _parse_msgpack)
JSON = Codec("war.v1.json", False, msgspec.json.Encoder().encode, _parse_json)
CODECS = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}
