"""What the gateway does to save work, and that it changes nothing for a client."""

from types import SimpleNamespace

import pytest
from websockets.frames import Frame, Opcode

from tests.support.live import round_trip
from war_protocol.codec import JSON, MSGPACK
from war_protocol.commands import Flip
from war_server.app import single
from war_server.network.websocket import framing, reader


@pytest.mark.parametrize("opcode", [Opcode.BINARY, Opcode.TEXT])
@pytest.mark.parametrize("size", [1, 125, 126, 256, 65_535, 65_536])
def test_a_remembered_header_makes_the_frame_that_the_library_would(opcode, size):
    payload = b"x" * size
    whole = Frame(opcode, payload).serialize(mask=False)
    assert framing.header(opcode is Opcode.BINARY, size) + payload == whole


@pytest.mark.parametrize("codec", [MSGPACK, JSON])
def test_a_flip_as_our_clients_send_it_is_short_enough_to_be_remembered(codec):
    assert len(codec.encode(Flip(id="flip", ack=True))) <= reader._SHORT_MESSAGE_BYTES


async def test_only_a_crowd_is_held_to_a_tick_and_only_after_its_answers_are_out(
    server, monkeypatch
):
    waits = []

    def wait(seconds):
        waits.append((seconds, any(socket._output for socket in server.sockets._open)))

    monkeypatch.setattr(single, "time", SimpleNamespace(perf_counter=lambda: 0.0, sleep=wait))
    monkeypatch.setattr(single, "CROWD", 3)
    ann, bo = await server.table(2)
    await round_trip(ann, bo)
    assert not waits
    await server.join(ann.view.room, "Cy")
    assert set(waits) == {(0.003, False)}
