import socket
import sys
from pathlib import Path

import pytest

from tests.support.processes import dedicated, running, war
from war_cli.browser_ports import port_warning
from war_cli.commands.rule_flags import rule_flags
from war_cli.local_server import ThreadedServer
from war_client.language import say
from war_client.saved_state import Hosting
from war_protocol.rules import Rules
from war_protocol.version import VERSION

EXAMPLE_BOT = (sys.executable, Path(__file__).parents[2] / "examples" / "bot.py")


@pytest.mark.parametrize(
    "arguments",
    [
        "simulate --face-down 4",
        "simulate --players 1",
        "simulate --deal AS",
        "simulate --deal AS/XX",
        "simulate --speed",
        "simulate --players 8 --max-players 2",
        "simulate --deal AS/KS/QS --max-players 2",
        "host --data=",
        "serve --data=",
        "--data= host",
        "simulate --pickup sideways",
        "host --bots 3 --max-players 3",
        "host --name=",
        "join KQTZB",
        "join",
        "serve --port 70000",
        "serve --public-url example.com",
        "serve --trusted-proxy nginx",
        "serve --cert /no/such/file",
        "serve --max-rooms 0",
        "dance",
        "",
    ],
)
def test_a_wrong_call_exits_with_2_and_one_line(call, arguments):
    status, _, err = call(*arguments.split())
    assert (status, len(err.splitlines())) == (2, 1)


@pytest.mark.parametrize("command", ["serve", "host"])
def test_a_port_that_was_asked_for_and_is_busy_gets_one_helpful_line(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = war(command, "--port", str(port))
    assert (result.returncode, result.stderr) == (
        1,
        f"Port {port} is in use; choose another with --port.\n",
    )


def test_only_the_port_that_browsers_see_is_warned_of():
    assert "6666" in say(port_warning(6666, None))
    assert "--public-url" in say(port_warning(8765, "https://example.com:10080/war"))
    assert port_warning(8765, None) is port_warning(6666, "https://example.com") is None


async def test_a_host_is_told_of_a_port_that_browsers_refuse(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "war_cli.reach.outreach.port_warning", lambda _, url: port_warning(6666, url)
    )
    server = await ThreadedServer(Hosting(str(tmp_path), "127.0.0.1", 0), {}).start()
    await server.stop()
    assert "Only this computer can join" in server.notice
    assert "Browsers refuse port 6666" in server.notice


async def test_a_dedicated_server_logs_a_port_that_browsers_refuse_and_goes_on():
    async with dedicated("--public-url", "http://lan.test:6666") as server:
        assert "WARNING Browsers refuse port 6666" in server.output


async def test_the_example_bot_says_how_to_call_it():
    async with running(program=EXAMPLE_BOT) as bot:
        assert await bot.finish() == 2
    assert bot.output.startswith("usage:")


async def test_two_example_bots_can_share_a_room(server):
    ann = await server.create()
    async with running(ann.invite, program=EXAMPLE_BOT), running(ann.invite, program=EXAMPLE_BOT):
        await ann.wait_until(lambda: len(ann.view.members) == 3)
        assert [member.name for member in ann.view.members] == ["Ann", "Robot", "Robot 2"]


def test_server_options_are_variables_too(call, monkeypatch):
    _, out, _ = call("serve", "--help")
    flags = [line.split()[0] for line in out.splitlines() if line.startswith("  --")]
    assert len(flags) > 20
    assert all(f"WAR_{flag[2:].upper().replace('-', '_')}" in out for flag in flags)
    monkeypatch.setenv("WAR_MAX_ROOMS", "many")
    assert "WAR_MAX_ROOMS" in call("serve")[2]


def test_rule_flags_take_what_people_type():
    assert rule_flags(
        short_war="Last-Card", round_limit="1,000", flip_timeout_s="none", speed=True
    ) == Rules(mode="speed", round_limit=1000, flip_timeout_s=None)
    assert rule_flags(preset="little-kids") == Rules.preset("Little kids")
    assert rule_flags(preset="party", jokers=True).jokers


def test_version_and_completion(call, monkeypatch):
    assert call("--version")[1] == f"war {VERSION}\n"
    for name, value in {
        "_WAR_COMPLETE": "complete_bash",
        "COMP_WORDS": "war ho",
        "COMP_CWORD": "1",
    }.items():
        monkeypatch.setenv(name, value)
    assert call()[1] == "host\n"
