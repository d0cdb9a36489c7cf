"""Input waits for the end of its turn. That loses nothing, and keeps each socket's order."""

import msgpack
import pytest
from websockets.frames import Frame, Opcode

from tests.support.live import until
from war_protocol.rules import Rules
from war_server.network.websocket.connection import WebSocket
from war_server.network.websocket.reader import SLICE_BYTES, FrameReader

UNLIMITED = {"max_message_rate": 10**6, "max_message_rate_per_address": 10**6}


def sent(kind, **fields):
    return Frame(Opcode.BINARY, msgpack.packb({"type": kind, **fields})).serialize(mask=True)


def sockets_of(server, room):
    return [each.link for each in server.router.rooms.get(room).connections.values()]


@pytest.mark.parametrize("bad", [Frame(Opcode.TEXT, b"{}"), Frame(Opcode.CONT, b"")])
async def test_what_comes_before_a_bad_frame_is_answered_and_what_follows_is_not(server, bad):
    wire = await server.wire()
    around = sent("ping", id=1), bad.serialize(mask=True), sent("create", name="Ann")
    wire.socket.transport.write(b"".join(around))
    assert (await wire.expect("pong"))["id"] == 1
    assert await wire.close_code() in (1002, 1003)
    assert not server.router.rooms.in_memory()


@pytest.mark.parametrize("pings", [0, 100])
async def test_what_a_socket_said_just_before_it_was_lost_counts(server, pings):
    ann, _ = await server.table(2)
    _, bos = sockets_of(server, ann.view.room)
    bos._transport.abort()
    bos.data_received(sent("ping") * pings + sent("flip"))
    await ann.wait_until(lambda: ann.view.members[1].away)
    assert ann.view.game.waiting == [0]


@pytest.mark.parametrize("step", [(FrameReader, "decode"), (WebSocket, "act_on")])
async def test_a_fault_in_reading_one_socket_drops_only_that_one(server, monkeypatch, caplog, step):
    ann, bo = await server.wire(), await server.wire()
    room = (await ann.ask("create", name="Ann"))["room"]
    await bo.ask("join", room=room, name="Bo")
    anns, bos = sockets_of(server, room)
    usual = getattr(*step)

    def faulty(self, *arguments):
        if self in (anns, anns._reader):
            raise KeyError("planted")
        return usual(self, *arguments)

    monkeypatch.setattr(*step, faulty)
    anns.data_received(sent("ping"))
    bos.data_received(sent("ping"))
    await bo.expect("pong")
    assert (await bo.expect("member_changed"))["member"]["away"]
    assert "planted" in caplog.text


async def test_a_flip_that_has_arrived_beats_its_timeout(server):
    ann, _ = await server.table(2, Rules(flip_timeout_s=5))
    server.clock.skip(5000)
    for socket in sockets_of(server, ann.view.room):
        socket.data_received(sent("flip"))
    server.driver._advance()
    game = server.room(ann.view.room).games.tables[0].game
    assert game.round + game.depth == 1  # A timeout would have played one step, and they another.


async def test_a_long_read_takes_turns_with_others_and_no_more_is_read_meanwhile(start_server):
    server = await start_server(**UNLIMITED)
    wire, other = await server.wire(), await server.wire()
    room = (await wire.ask("create", name="Ann"))["room"]
    await other.ask("join", room=room, name="Bo")
    anns, bos = sockets_of(server, room)
    anns.data_received(sent("ping") * SLICE_BYTES + sent("chat", text="last"))
    bos.data_received(sent("chat", text="first"))
    assert not anns._transport.is_reading()
    await until(anns._transport.is_reading)
    assert [line.text for line in server.room(room).chat.lines] == ["first", "last"]


@pytest.mark.parametrize("cut", [1, 2, 6, 7, -1])
async def test_half_a_frame_stays_with_its_socket_though_framers_are_shared(server, cut):
    ann, bo = await server.wire(), await server.wire()
    room = (await ann.ask("create", name="Ann"))["room"]
    await bo.ask("join", room=room, name="Bo")
    anns, bos = sockets_of(server, room)
    long_line = sent("chat", text="a" * 150)
    first, rest = (
        Frame(opcode, part, fin).serialize(mask=True)
        for opcode, part, fin in (
            (Opcode.BINARY, b"", False),
            (Opcode.CONT, msgpack.packb({"type": "chat", "text": "b"}), True),
        )
    )
    for part in (sent("ping") + long_line[:cut], long_line[cut:], first, rest):
        anns.data_received(part)
        await bo.ask("ping")
        await bo.ask("ping")
        assert bos._reader.framer is None
        assert (anns._reader.framer is None) == (part == long_line[cut:])
    assert [line.text for line in server.room(room).chat.lines] == ["a" * 150, "b"]
