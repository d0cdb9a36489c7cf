import json
import re
from pathlib import Path

import msgpack
import pytest
from jsonschema import Draft202012Validator

from tests.support.world import World
from tools import schema
from war_protocol.codec import JSON, BadCommand
from war_protocol.commands import COMMANDS
from war_protocol.events import EVENTS

SCHEMA = json.loads(schema.TARGET.read_text(encoding="utf-8"))
DOCUMENT = (Path(__file__).parents[2] / "protocol.md").read_text(encoding="utf-8")
ANYTHING = Draft202012Validator(SCHEMA)
COMMAND, MESSAGE = (
    Draft202012Validator({"$defs": SCHEMA["$defs"], "$ref": f"#/$defs/{name}"})
    for name in ("Command", "ServerMessage")
)
FLIPPED = {"type": "flipped", "seat": 0, "cards": ["KH", None], "waiting": [1], "by_table": False}


def test_the_schema_is_that_of_todays_structs():
    is_current = schema.TARGET.read_text(encoding="utf-8") == schema.schema()
    assert is_current, "Run `make generate`."


def test_it_is_a_valid_schema_of_every_command_and_event():
    Draft202012Validator.check_schema(SCHEMA)
    parts = SCHEMA["$defs"]
    assert set(re.findall(r'"#/\$defs/(.*?)"', json.dumps(SCHEMA))) == parts.keys()
    for union, kinds in (("Command", COMMANDS), ("Event", EVENTS)):
        members = [parts[each["$ref"].rpartition("/")[2]] for each in parts[union]["anyOf"]]
        assert [member["properties"]["type"]["enum"] for member in members] == [[k] for k in kinds]


def test_every_message_in_the_document_fits():
    transcripts = "".join(re.findall(r"```transcript\n(.*?)```", DOCUMENT, re.S))
    lines = re.findall(r"^([<>]) (.*(?:\n .*)*)", transcripts, re.M)
    assert {direction for direction, _ in lines} == {"<", ">"}
    for direction, text in lines:
        (COMMAND if direction == ">" else MESSAGE).validate(json.loads(text))
    others = re.findall(r'`(\[?\{"type".*?)`', DOCUMENT)
    for text in [*others, *(text for _, text in lines)]:
        ANYTHING.validate(json.loads(text))


def test_the_documents_way_to_use_it_works(monkeypatch):
    (example,) = re.findall(r"```python\n(.*?)```", DOCUMENT, re.S)
    monkeypatch.chdir(schema.TARGET.parents[1])
    exec(example, names := {})
    assert not names["commands"].is_valid({"type": "join"})


@pytest.mark.parametrize(
    ("rules", "seen"),
    [
        ({"round_limit": 3, "first_to": 1}, {"war", "series_changed"}),
        ({"mode": "speed", "round_limit": 8, "catch_points": 2}, {"caught"}),
        ({"tournament": 1, "round_limit": 3}, {"tournament_changed", "scores_changed"}),
    ],
)
def test_all_that_a_real_game_tells_fits(rules, seen):
    world = World()
    ann, bo = world.lobby(bots=1, flip_timeout_s=1, **rules)
    watcher, outsider = world.join(ann, "Cy", watch=True), world.connect()
    ann.do("publish", on=True, id=1, ack=True)
    outsider.do("list_rooms")
    outsider.do("peek", room=ann.view.room, **{"pass": ann.room_pass})
    ann.do("start")
    for hand in ann.hands:
        hand.pile[0] = "KS"
    bo.do("chat", text="Hello")
    bo.attempt("start", id="mine")
    ann.do("ping")
    late = world.join(ann, "Di", watch=True)
    bo.do("leave")
    for _ in range(120):
        world.wait(500)
    ann.do("history")

    guests = ann, watcher, outsider, late, ann.come_back()
    told = {message for guest in (bo, *guests) for message in guest.messages}
    kinds = set()
    for message in map(msgpack.unpackb, told):
        MESSAGE.validate(message)
        kinds |= {event["type"] for event in message}
    assert kinds >= seen | {"joined", "game_over", "history", "rooms", "error", "replaced"}


def test_new_fields_fit_at_any_depth():
    COMMAND.validate({"type": "create", "name": "Ann", "rules": {"new": 1}, "new": []})
    MESSAGE.validate([FLIPPED | {"new": {}}, {"type": "error", "code": "new", "message": ""}])
    assert '"additionalProperties": false' not in json.dumps(SCHEMA)


@pytest.mark.parametrize(
    "wrong",
    [
        {},
        "flip",
        {"type": "flop"},
        {"type": "join", "room": "KQTZB"},
        {"type": "join", "room": "KQTZB", "name": "Ann", "key": "short"},
        {"type": "flip", "id": 2**53 + 1},
        {"type": "lock", "on": 1},
        {"type": "add_bot", "pace": "quick"},
        {"type": "set_handicap", "player": "p1", "tap_percent": 5},
        {"type": "create", "name": "Ann", "rules": {"decks": 9}},
        {"type": "change_rules", "rules": {"mode": "fast"}},
        [{"type": "flip"}],
    ],
    ids=str,
)
def test_a_command_that_the_server_refuses_does_not_fit(wrong):
    with pytest.raises(BadCommand):
        JSON.decode_command(json.dumps(wrong).encode())
    assert not ANYTHING.is_valid(wrong)


@pytest.mark.parametrize(
    "change", [{"cards": ["1H"]}, {"seat": 32}, {"waiting": None}, {"type": "war"}], ids=str
)
def test_a_wrong_event_does_not_fit(change):
    assert ANYTHING.is_valid([FLIPPED])
    assert not ANYTHING.is_valid([FLIPPED, FLIPPED | change])
