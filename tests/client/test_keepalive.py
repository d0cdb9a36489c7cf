"""The session and the page's link ping, give up and retry alike. Time is simulated in both."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.browser import required
from tests.support.world import World
from war_client.session import Session
from war_protocol import commands, events
from war_protocol.codec import MSGPACK

SCRIPT = {
    "until_ms": 40_000, "answers_until_ms": 10**6, "chatter_ms": 0, "closes_after_ms": -1,
    "lets_in": True, "asleep": [-1, 0], "chance": 1,
}  # fmt: skip
JOINED = World().lobby(1)[0].events[0]


def on_the_page(script):
    rig = Path(__file__).parent / "web" / "link_rig.js"
    node = required(shutil.which("node"), "Node.js")
    ran = subprocess.run([node, rig], input=json.dumps(script), capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def in_a_terminal(script):
    """The twin of `link_rig.js`."""
    session = Session(commands.Join("X", "Ann"), lambda: script["chance"])
    session.joined = JOINED
    log = {"pings": [], "lost": [], "dials": []}
    now, dial_at, is_open = 0, 0, False

    def tell(event):
        list(session.receive(MSGPACK.encode([event]), now))

    while now < script["until_ms"]:
        if not is_open and now >= dial_at:
            is_open = True
            log["dials"].append(now)
            session.opened(now)
            if script["lets_in"]:
                tell(JOINED)
        if is_open and now % 250 == 0:
            session.tick(now)
        pings = [command for command in session.outgoing if isinstance(command, commands.Ping)]
        session.outgoing.clear()
        log["pings"] += [now] * len(pings)
        if now < script["answers_until_ms"]:
            for ping in pings:
                tell(events.Pong({}, ping.id))
            if script["chatter_ms"] and now % script["chatter_ms"] == 0:
                tell(events.Said("p1", "Ann", "hi"))
        closes = now - log["dials"][-1] == script["closes_after_ms"]
        if is_open and (closes or not session.wants_link):
            log["lost"].append(now)
            is_open, dial_at = False, now + session.closed(1013, "Away.", now)
        now += script["asleep"][1] if now == script["asleep"][0] else 25
    return log


@pytest.fixture(params=[in_a_terminal, on_the_page])
def run(request):
    return lambda **changes: request.param(SCRIPT | changes)


def waits(log):
    return [dial - lost for lost, dial in zip(log["lost"], log["dials"][1:], strict=False)]


def test_a_client_that_hears_the_server_hardly_pings(run):
    assert run(chatter_ms=1000)["pings"] == [0, 2000, 17_000, 32_000]


def test_a_quiet_link_is_asked_every_two_seconds_and_given_up_after_five(run):
    log = run(answers_until_ms=5000, until_ms=9025)
    assert (log["pings"], log["lost"]) == ([0, 2000, 4000, 6000], [9000])


def test_a_client_that_slept_asks_again_before_it_gives_up(run):
    log = run(answers_until_ms=1000, asleep=[2500, 60_000], until_ms=67_000)
    assert 62_500 <= log["pings"][2] <= 62_750
    assert 3000 <= log["lost"][0] - log["pings"][2] <= 3250


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ({"lets_in": False, "closes_after_ms": 0}, [50, 200, 500, 1000, 1000]),
        ({"lets_in": False, "closes_after_ms": 0, "chance": 0}, [25, 100, 250, 500, 500]),
        ({"closes_after_ms": 0}, [50, 200, 500, 1000, 1000]),
        ({"closes_after_ms": 1000}, [50] * 5),
    ],
    ids=["turned away", "jitter", "let in and closed at once", "let in for a while"],
)
def test_retries_back_off_until_a_stay_has_held(run, script, expected):
    assert waits(run(until_ms=6000, **script))[:5] == expected
