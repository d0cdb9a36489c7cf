"""The page's reducer and the Python one, on the same transcripts recorded from the real hub."""

import json
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

import msgpack
from msgspec import to_builtins

from tests.support.browser import required
from tests.support.world import World
from war_protocol.codec import MSGPACK
from war_protocol.events import EVENTS
from war_protocol.presets import PRESETS
from war_protocol.reducer import reduce


def record(seed, **rules):
    world = World(seed=seed)
    watcher = world.connect()
    ann, bo, _ = world.lobby(3, bots=1, round_limit=60, flip_timeout_s=2, **rules)
    watcher.do("join", room=ann.view.room, name="Watcher", watch=True)
    ann.do("lock", on=True)
    ann.do("start")
    for second in range(25):
        bo.do("chat", text=str(second))
        world.wait(2000)
    watcher.do("ping")
    watcher.attempt("flip")
    ann.attempt("pause", on=True)
    ann.attempt("pause", on=False)
    bo.do("leave")
    world.wait(600_000)
    ann.do("start")
    ann.do("leave")
    return watcher.messages


def test_both_reducers_agree_after_every_message():
    rules = [
        {"mode": mode, "short_war": rule}
        for mode in ("classic", "speed")
        for rule in ("lose", "last_card")
    ]
    transcripts = [record(seed, **options) for seed, options in enumerate(rules * 2)]
    plain = [[msgpack.unpackb(message) for message in messages] for messages in transcripts]
    kinds = {event["type"] for messages in plain for message in messages for event in message}
    assert kinds == EVENTS.keys() - {"rooms"}

    node = required(shutil.which("node"), "Node.js")
    script = Path(__file__).with_name("replay.js")
    page = json.loads(subprocess.check_output([node, script], input=json.dumps(plain).encode()))
    for messages, page_views in zip(transcripts, page["views"], strict=True):
        view = None
        for message, page_view in zip(messages, page_views, strict=True):
            for event in MSGPACK.decode_events(message):
                view = reduce(view, event)
            assert to_builtins(view) == page_view
    assert page["presets"] == to_builtins(PRESETS)


def test_the_page_is_under_100_kb_and_asks_for_nothing_from_outside():
    contents = [file.read_bytes() for file in files("war_web").iterdir() if file.is_file()]
    assert sum(map(len, contents)) < 100_000
    assert not any(b"://" in text.replace(b"http://www.w3.org/2000/svg", b"") for text in contents)
