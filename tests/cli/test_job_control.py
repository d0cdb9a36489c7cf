"""The command under signals, under a shell's job control, and on a terminal that goes away."""

import shlex
import signal
import sys
from contextlib import asynccontextmanager

import psutil
import pytest

import war_client
from tests.support.live import WAR, round_trip, until
from tests.support.processes import dedicated, running
from tests.support.pseudo_terminal import has_ended, pseudo_terminal
from war_cli.reach import lifeline
from war_protocol import commands
from war_protocol.language import ENGLISH
from war_protocol.rules import Rules

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX terminals and signals")

ADDRESS = r"http://127\.0\.0\.1:\d+"
INVITE = ADDRESS + "/[A-Z]{5}"
# Like make, it outlives a hangup and does not pass it on.
DEAF_PARENT = ("sh", "-c", 'trap : HUP; "$@"; :', "sh")
# As if the screen's writes had blocked: SIGUSR1 holds up the main thread for good.
WAR_THAT_CAN_HANG = (
    sys.executable,
    "-c",
    "import os, signal, threading, war_cli.main;"
    "hang = lambda *_: (os.write(1, b'hanging'), threading.Event().wait());"
    "signal.signal(signal.SIGUSR1, hang); war_cli.main.main()",
)


@pytest.mark.parametrize("command", ["host", "serve"])
@pytest.mark.parametrize("name", ["HUP", "INT"])
async def test_a_signal_that_was_ignored_stays_ignored(command, name):
    ignoring = ("sh", "-c", f'trap "" {name}; exec "$@"', "sh", *WAR)
    async with running(command, "--port", 0, program=ignoring) as war:
        address = (await war.read_until(ADDRESS))[0]
        war.process.send_signal(signal.Signals[f"SIG{name}"])
        async with await war_client.create(address, "Bo") as bo:
            await round_trip(bo)
        war.process.terminate()
        assert await war.finish() == 0


async def test_a_hangup_stops_a_dedicated_server_in_good_order():
    async with dedicated() as server:
        server.process.send_signal(signal.SIGHUP)
        assert await server.finish() == 0
    assert "Stopped" in server.output


@pytest.mark.parametrize(
    ("parent", "flags", "hangs"),
    [
        pytest.param(DEAF_PARENT, [], False, id="full screen"),
        pytest.param(DEAF_PARENT, [], True, id="full screen that hangs"),
        pytest.param((), [], True, id="full screen that hangs, with a hangup"),
        pytest.param(DEAF_PARENT, ["--plain"], False, id="plain"),
    ],
)
async def test_a_host_whose_terminal_goes_away_saves_and_exits(parent, flags, hangs):
    host = ("host", "--port", 0, "--name", "Ann", "--start-at", 2, *flags)
    with pseudo_terminal(*parent, *WAR_THAT_CAN_HANG, *host) as terminal:
        async with await war_client.join(await terminal.shows(INVITE), "Bo") as bo:
            war = terminal.child if parent else terminal.process
            await bo.wait_for_turn()
            bo.flip()  # Half a round, which only a server that stops in good order saves.
            await round_trip(bo)
            await terminal.shows("flip")
            if hangs:
                war.send_signal(signal.SIGUSR1)
                await terminal.shows("hanging")
            terminal.close()
            await until(lambda: has_ended(war), timeout_s=5)  # 2 s, and time for a busy machine.
            await bo.wait_until(lambda: bo.status == "reconnecting")
            assert ENGLISH.say(*bo.session.trouble) == "The host has stopped the game for now."
    async with (
        dedicated() as again,
        await war_client.resume(f"{again.url}/{bo.view.room}", bo.token) as back,
    ):
        assert back.view.game.waiting == [0]


async def test_a_quiet_guest_whose_terminal_goes_away_exits_and_keeps_the_seat(server):
    ann = await server.create()
    with pseudo_terminal(*DEAF_PARENT, *WAR, "join", ann.invite, "--plain") as terminal:
        await terminal.shows("Waiting for the host")
        war = terminal.child
        terminal.close()
        await until(lambda: has_ended(war), timeout_s=5)
    await ann.wait_until(lambda: any(member.away for member in ann.view.members))
    assert len(ann.view.members) == 2


def shell():
    """With no line editing, only War takes the terminal out of its usual mode."""
    return pseudo_terminal("bash", "--norc", "--noediting", "+o", "history", "-i")


@pytest.mark.parametrize(
    ("command", "then", "answer"),
    [
        ("host --name Ann --plain", "", "would freeze the game for everyone"),
        ("host --name Ann --plain < <(sleep 60)", "", "would freeze the game for everyone"),
        ("host --name Ann", "?", "How to play"),
        ("serve", "", "would freeze every game"),
    ],
)
async def test_ctrl_z_does_not_suspend_a_server(command, then, answer):
    with shell() as terminal:
        terminal.type(f"{shlex.join(WAR)} {command} --bind 127.0.0.1 --port 0\n")
        address = await terminal.shows(ADDRESS + r"(?=\D)")
        terminal.type(f"\x1a{then}")
        await terminal.shows(answer)
        async with await war_client.create(address, "Bo") as bo:
            await round_trip(bo)


async def test_ctrl_z_spares_a_hosts_parent_too_and_works_again_afterwards():
    host = shlex.join([*WAR, "host", "--plain", "--bind", "127.0.0.1", "--port", "0"])
    script = f"{host} --name Ann --mode speed --bots 1; echo over $?; cat"
    with shell() as terminal:
        terminal.type(shlex.join(["sh", "-c", script]) + "\n")
        await terminal.shows("Bot joined")
        terminal.type("half a line\x1a")
        await terminal.shows("would freeze")
        terminal.type("start\n")
        await until(lambda: terminal.takes_single_keys)
        terminal.type("\x1a")
        await terminal.shows("would freeze")
        terminal.child.children()[0].terminate()
        await terminal.shows("over 0")
        await suspend(terminal)


async def test_ctrl_z_does_not_suspend_a_tunnel():
    relay = "import signal; print('TSTP is', signal.getsignal(signal.SIGTSTP).name)"
    with pseudo_terminal(sys.executable, lifeline.__file__, sys.executable, "-c", relay) as tunnel:
        assert await tunnel.shows(r"TSTP is \w{7}") == "TSTP is SIG_IGN"


@asynccontextmanager
async def guest_in_a_shell(server):
    ann = await server.create(rules=Rules(mode="speed"))
    with shell() as terminal:
        terminal.type(shlex.join([*WAR, "join", ann.invite, "--plain", "--name", "Bo"]) + "\n")
        await terminal.shows("Waiting for the host")
        yield ann, terminal


async def start_the_race(ann, terminal):
    ann.send(commands.Start())
    await terminal.shows("Go!")


async def suspend(terminal):
    terminal.type("\x1a")
    await terminal.shows("Stopped")
    await until(lambda: not terminal.takes_single_keys)


@pytest.mark.parametrize("by_way_of_the_background", [False, True])
async def test_a_race_takes_single_keys_again_after_ctrl_z_and_fg(server, by_way_of_the_background):
    async with guest_in_a_shell(server) as (ann, terminal):
        await start_the_race(ann, terminal)
        await suspend(terminal)
        if by_way_of_the_background:
            terminal.type("bg\n")
            await until(lambda: terminal.child.status() != psutil.STATUS_STOPPED)
            ann.send(commands.Chat("still there?"))
            await terminal.shows("still there")
        terminal.type("fg\n")
        await until(lambda: terminal.takes_single_keys)
        terminal.type("f\x1b[A\x1b[C")  # The up arrow must not start a line.
        await ann.wait_until(lambda: len(ann.view.game.lanes[1]) == 2)
        war = terminal.child
        terminal.type("\x03")
        await until(lambda: has_ended(war))
        assert not terminal.takes_single_keys


async def test_a_suspended_race_can_be_killed(server):
    async with guest_in_a_shell(server) as (ann, terminal):
        await start_the_race(ann, terminal)
        war = terminal.child
        await suspend(terminal)
        terminal.type("kill %1\n")
        await until(lambda: has_ended(war))


async def test_a_half_typed_line_is_put_aside_for_a_race_and_shown_after_it(server):
    async with guest_in_a_shell(server) as (ann, terminal):
        terminal.type("say not y")
        await terminal.shows("say not y")
        await start_the_race(ann, terminal)
        terminal.type("et\nfj")
        await ann.wait_until(lambda: len(ann.view.game.lanes[1]) == 2)
        await ann.do(commands.EndGame())
        await terminal.shows("Not sent: say not y")
