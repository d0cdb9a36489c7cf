"""The port that a tunnel forwards to, beside the ordinary one."""

import socket

import pytest
import zxingcpp
from PIL import Image, ImageOps
from websockets.exceptions import InvalidStatus

from war_protocol.view import Online


def address_of(server, room, player):
    return server.router.rooms.get(room).connections[player].address


async def test_through_it_a_code_is_the_only_way_in(server):
    ann = await server.create(public=True)
    async with server.tunnel_port() as port:
        stranger = await server.wire(url=f"ws://127.0.0.1:{port}/ws")
        for command in ("create", "quick_match", "list_rooms"):
            assert (await stranger.ask(command, name="Eve"))["code"] == "invite_only"
        assert (await stranger.ask("join", room=ann.view.room, name="Eve"))["type"] == "joined"
        await stranger.send("leave")
        assert (await stranger.ask("create", name="Eve"))["code"] == "invite_only"
    with pytest.raises(ConnectionRefusedError):
        await server.wire(url=f"ws://127.0.0.1:{port}/ws")


async def test_only_there_is_a_forwarded_address_believed_and_only_the_relays_own(server):
    room = (await server.create()).view.room
    async with server.tunnel_port(forwards_addresses=True) as port, server.tunnel_port() as ssh:
        for name, at, forwarded, counts_as in (
            ("Al", ssh, "203.0.113.6", "0.0.0.0"),
            ("Ed", port, "nonsense", "0.0.0.0"),
            ("Bo", port, "10.0.0.1, 203.0.113.7", "203.0.113.7"),
            ("Cy", port, "203.0.113.8, 127.0.0.1", "127.0.0.1"),
            ("Di", server.port, "203.0.113.9", "127.0.0.1"),
        ):
            headers = {"X-Forwarded-For": forwarded}
            wire = await server.wire(url=f"ws://127.0.0.1:{at}/ws", additional_headers=headers)
            joined = await wire.ask("join", room=room, name=name)
            assert address_of(server, room, joined["player"]) == counts_as


async def test_the_invite_and_the_welcome_origin_follow_the_tunnels_name(server):
    ann = await server.create()
    path = f"{ann.view.room}#{ann.session.joined.room_pass}"
    for name in ("https://one.test", "https://two.test"):
        server.router.invites.public_url = name
        server.router.announce_invites()
        server.driver.end_turn()
        await ann.wait_until(lambda name=name: ann.invite == f"{name}/{path}")
    await server.wire(origin="https://two.test")
    with pytest.raises(InvalidStatus):
        await server.wire(origin="https://one.test")


async def test_only_the_host_of_the_computers_own_room_may_open_a_tunnel(server):
    asked, invites = [], server.router.invites
    home, other, guest = [await server.wire() for _ in range(3)]
    invites.home_room = (await home.ask("create", name="Ann"))["room"]
    invites.online, invites.set_online = Online(False, ""), asked.append
    assert "online" not in await other.ask("create", name="Eve")
    await guest.ask("join", room=invites.home_room, name="Bo")
    for wire in (other, guest):
        assert (await wire.ask("go_online", on=True))["code"] == "not_host"
    await home.send("go_online", on=True)
    await home.ask("ping")
    assert asked == [True]


async def test_a_new_invite_brings_its_qr_code(server):
    wire = await server.wire()
    joined = await wire.ask("create", name="Ann")
    server.router.invites.public_url = "https://far.test"
    server.router.announce_invites()
    server.driver.end_turn()
    rows = (await wire.expect("invite_changed"))["qr"]
    shades = bytes(0 if module == "1" else 255 for row in rows for module in row)
    image = ImageOps.expand(Image.frombytes("L", (len(rows), len(rows)), shades), 4, 255)
    (code,) = zxingcpp.read_barcodes(ImageOps.scale(image, 4, Image.Resampling.NEAREST))
    assert code.text == f"https://far.test/{joined['room']}#{joined['pass']}"


async def test_the_hosts_own_network_is_told_to_nobody_far_away(server):
    server.router.invites.lan_url = "http://192.168.1.20:8765"
    near = await (await server.wire()).ask("create", name="Ann")
    assert near["lan_invite"] == f"http://192.168.1.20:8765/{near['room']}#{near['pass']}"
    async with server.tunnel_port() as port:
        far = await server.wire(url=f"ws://127.0.0.1:{port}/ws")
        assert "lan_invite" not in await far.ask("join", room=near["room"], name="Bo")


@pytest.mark.parametrize(
    ("is_home", "public_url", "host", "header", "answer"),
    [
        (True, None, "127.0.0.1", "X-Forwarded-For", "invite_only"),
        (True, None, "127.0.0.1", "X-Real-IP", "invite_only"),
        (True, None, "127.0.0.1", "Forwarded", "invite_only"),
        (True, "https://far.test/war", "far.test:443", None, "invite_only"),
        (True, "https://far.test", "127.0.0.1", None, "joined"),
        (True, "https://far.test", "192.168.1.20:8765", None, "joined"),
        (True, "http://vpn.test:8765", "vpn.test:8765", None, "joined"),
        (False, "https://far.test", "far.test", "X-Forwarded-For", "joined"),
    ],
)
async def test_a_proxy_in_front_of_a_home_is_a_tunnel_too(
    start_server, is_home, public_url, host, header, answer
):
    server = await start_server(is_home=is_home, public_url=public_url)
    room = (await server.create()).view.room

    async def ask(command, **fields):
        wire = await server.wire(
            url=f"ws://{host}/ws",
            sock=socket.create_connection(("127.0.0.1", server.port)),
            additional_headers={header: "203.0.113.6"} if header else {},
        )
        event = await wire.ask(command, name="Eve", **fields)
        return event.get("code", event["type"])

    assert await ask("create") == answer
    assert await ask("join", room=room) == "joined"
