"""Writes the protocol's structs as JSON Schema.

python -m tools.schema
"""

import json
from pathlib import Path
from typing import Any

import msgspec

from war_protocol.commands import COMMANDS
from war_protocol.events import EVENTS

TARGET = Path(__file__).parents[1] / "protocol/schema.json"
# msgspec tells two structs of one name apart by their modules.
_RENAMED = {
    "war_protocol.commands.History": "History",
    "war_protocol.events.History": "HistoryEvent",
}


def schema() -> str:
    references, structs = msgspec.json.schema_components([*COMMANDS.values(), *EVENTS.values()])
    for struct in structs.values():
        del struct["title"]  # Its key says the same.
        struct.pop("description", None)  # A docstring is about Python.
    # The struct has a plain map here, to know which options were named.
    structs["ChangeRules"]["properties"]["rules"] = _reference("Rules")
    whole = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": "Generated from the structs of war_protocol by `make generate`.",
        "title": "The War protocol, version 1",
        "anyOf": [_reference(name) for name in ("Command", "ServerMessage", "Event")],
        "$defs": {
            "Command": {"anyOf": references[: len(COMMANDS)]},
            "ServerMessage": {"type": "array", "items": _reference("Event")},
            "Event": {"anyOf": references[len(COMMANDS) :]},
            **structs,
        },
    }
    text = json.dumps(json.loads(json.dumps(whole), object_hook=_null_last), indent=2) + "\n"
    for qualified, name in _RENAMED.items():
        text = text.replace(qualified, name)
    return text


def _null_last(node: dict[str, Any]) -> dict[str, Any]:
    """Versions of msgspec differ in that, and the file must not."""
    node.get("anyOf", []).sort(key=lambda choice: choice == {"type": "null"})
    return node


def _reference(name: str) -> dict[str, Any]:
    return {"$ref": f"#/$defs/{name}"}


if __name__ == "__main__":
    TARGET.write_text(schema(), encoding="utf-8", newline="\n")
