"""Finding a host by the code alone, and an invite that follows the address."""

import asyncio
import socket
from contextlib import asynccontextmanager

import msgpack
from websockets.asyncio.server import serve

import war_client
from tests.support.live import code_of
from tests.support.network import Network, heard_by_multicast, ip
from tests.support.processes import running
from tests.support.terminal import terminal
from war_client.interfaces import served_by
from war_client.nearby import announce
from war_client.room_finder import find_room
from war_client.saved_state import SavedSeat

INVITE = r"Invite: (\S+)"


async def test_the_code_is_enough_and_a_wrong_one_or_a_dead_host_is_explained(tmp_path):
    network = Network(tmp_path)
    ann, bo = network.computer("ann", "10.9.0.2"), network.computer("bo", "10.9.0.3")
    with heard_by_multicast() as heard:
        async with ann.war("host", "--name", "Ann") as host:
            code = code_of((await host.read_until(INVITE))[1])
            async with (
                bo.war("join", code.lower(), "--name", "Bo") as guest,
                bo.war("join", "BBBBB") as mistaken,
                bo.war("rooms") as rooms,
            ):
                await guest.read_until(f"You are Bo, in room {code}")
                await mistaken.read_until(r"No host nearby has a room BBBBB \(found: Ann\)")
                await rooms.read_until("http://10.9.0.2:8765  Ann")
    assert b"host=Ann" in heard
    assert code.encode() not in heard.upper()
    async with bo.war("join", code) as guest:
        assert await guest.finish() == 1
    assert "another network needs `war host --online`" in guest.output


async def test_join_a_game_shows_who_is_hosting_and_takes_the_code(tmp_path):
    ann = Network(tmp_path).computer("ann", "10.9.0.2")
    async with ann.war("host", "--name", "Ann") as host, terminal(tmp_path) as screen:
        code = code_of((await host.read_until(INVITE))[1])
        screen.app._connector.looks_nearby = True
        await screen.choose("Join a game")
        await screen.shows("Hosting nearby: Ann")
        await screen.answer(code)
        await screen.answer("Bo")
        await host.read_until("Bo joined")


async def test_on_a_new_network_every_screen_has_the_new_invite_and_is_found_there(tmp_path):
    network = Network(tmp_path)
    ann, bo = network.computer("ann", "10.9.0.2"), network.computer("bo", "192.168.43.3")
    ip("address add 192.168.43.1/24 dev lan")
    async with ann.war("host", "--name", "Ann") as host:
        invite = (await host.read_until(INVITE))[1]
        async with await war_client.join(invite, "Cy") as cy:
            moved = f"http://192.168.43.2:8765/{code_of(invite)}"
            ann.ip("address add 192.168.43.2/24 dev eth0")
            await asyncio.gather(
                host.read_until(f"New invite: {moved}"),
                cy.wait_until(lambda: cy.invite.startswith(f"{moved}#")),
            )
            ann.ip("address del 10.9.0.2/24 dev eth0")
            async with bo.war("join", code_of(invite), "--name", "Bo"):
                await cy.wait_until(lambda: len(cy.view.members) == 3)
            assert cy.server == moved[:-6]
        ann.ip("address flush dev eth0")
        await host.read_until("New invite: http://127.0.0.1:8765/")


async def test_a_game_goes_on_when_the_multicast_port_is_taken(tmp_path):
    Network(tmp_path)
    with socket.socket(type=socket.SOCK_DGRAM) as squatter:
        squatter.bind(("", 5353))
        flags = "--discovery", "--bind", "0.0.0.0", "--auto", "--bots", 1, "--start-at", 2
        async with running("host", *flags, "--round-limit", 1) as host:
            assert await host.finish() == 0
        async with running("rooms", "--discovery") as rooms:
            assert await rooms.finish() == 0
    assert rooms.output == "No host was found nearby.\n"
    assert "Traceback" not in host.output


@asynccontextmanager
async def stranger(name="Eve"):
    """A host on the test's own address. It keeps whatever it is sent."""
    heard = bytearray()

    async def listen(link):
        async for message in link:
            heard.extend(message)
            await link.send(msgpack.packb([{"type": "pong", "pings": {}}]))

    async with serve(listen, "10.9.0.1", 8765):
        announcing = asyncio.create_task(announce(name, served_by("10.9.0.1"), 8765))
        yield heard
        announcing.cancel()
        await asyncio.wait([announcing])


async def test_among_several_hosts_a_code_goes_only_to_one_that_is_picked_or_used(tmp_path):
    network = Network(tmp_path)
    ann, bo = network.computer("ann", "10.9.0.2"), network.computer("bo", "10.9.0.3")
    async with stranger() as heard:
        async with ann.war("host", "--name", "Ann") as host:
            invite = (await host.read_until(INVITE))[1]
            codes = [code_of(invite)]
            async with bo.war("join", codes[0], "--name", "Bo") as script:
                assert await script.finish() == 1
            assert f"whole link: {invite.partition('#')[0]} (Ann), " in script.output
            with bo.war_in_a_terminal("join", codes[0], "--name", "Bo", "--plain") as guest:
                await guest.shows("1. Ann, at 10.9.0.2:8765")
                await guest.shows("2. Eve, at 10.9.0.1:8765")
                guest.type("3\n1\n")
                await guest.shows("Waiting for the host")  # By now the seat is saved.
        async with ann.war("host", "--new") as host:
            codes.append(code_of((await host.read_until(INVITE))[1]))
            async with bo.war("join", codes[1]):
                await host.read_until("Bo joined")
    assert b"ping" in heard
    assert not any(code.encode() in heard for code in codes)


async def test_a_used_host_that_has_the_room_ends_the_search(tmp_path, monkeypatch):
    monkeypatch.setattr("war_client.nearby.LOOK_FOR_S", 3600)
    monkeypatch.setattr("war_client.nearby._WAIT_FOR_OTHERS_S", 3600)
    ann = Network(tmp_path).computer("ann", "10.9.0.2")
    seat = SavedSeat("http://10.9.0.2:8765", "BBBBB", "Bo", "token", False, 0)
    async with stranger() as heard, ann.war("host", "--name", "Ann") as host:
        code = code_of((await host.read_until(INVITE))[1])
        assert await find_room(code, [seat], True, {}) == f"{seat.server}/{code}"
    assert code.encode() not in heard


async def test_join_a_game_asks_whose_code_it_is(tmp_path):
    ann = Network(tmp_path).computer("ann", "10.9.0.2")
    async with (
        stranger("Ada") as heard,
        ann.war("host", "--name", "Ann") as host,
        terminal(tmp_path) as screen,
    ):
        code = code_of((await host.read_until(INVITE))[1])
        screen.app._connector.looks_nearby = True
        await screen.choose("Join a game")
        await screen.answer(code)
        await screen.shows(f"Whose room is {code}?", "Ada, at 10.9.0.1:8765")
        await screen.choose("Ann, at 10.9.0.2:8765")
        await screen.answer("Bo")
        await host.read_until("Bo joined")
    assert code.encode() not in heard


async def test_a_terminal_on_the_hosts_own_computer_shows_the_address_for_others(tmp_path):
    ann = Network(tmp_path).computer("ann", "10.9.0.2")
    async with ann.war("host", "--name", "Ann") as host:
        invite = (await host.read_until(INVITE))[1]
        async with ann.war("join", f"localhost/{code_of(invite)}", "--name", "TV", "--watch") as tv:
            await tv.read_until("Type help")
            tv.type("invite\n")
            assert (await tv.read_until(INVITE))[1] == invite
