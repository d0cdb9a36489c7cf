"""Whatever comes in one turn of the event loop, only a few of it are dealt with in that turn."""

import asyncio
import ssl
import sys
from collections import Counter

import pytest
import trustme
from websockets.frames import Frame, Opcode

from tests.server.network.test_reading import UNLIMITED, sent
from tests.support.live import until
from war_server.network.http import connection, site
from war_server.network.websocket import sockets
from war_server.network.websocket.connection import WebSocket

CROWD = 120


@pytest.fixture
async def calls_by_turn(monkeypatch):
    loop, turn, calls = asyncio.get_running_loop(), 0, Counter()

    def tick():
        nonlocal turn, next_tick
        turn, next_tick = turn + 1, loop.call_soon(tick)

    def count(owner, name):
        usual = getattr(owner, name)

        def counted(*arguments):
            calls[turn] += 1
            return usual(*arguments)

        monkeypatch.setattr(owner, name, counted)
        return calls

    next_tick = loop.call_soon(tick)
    yield count
    next_tick.cancel()


@pytest.fixture
async def server(start_server):
    return await start_server(**UNLIMITED)


@pytest.fixture
async def crowd(server):
    wires = [await server.wire() for _ in range(CROWD)]
    assert len(wires) > sockets._BURST
    yield list(server.sockets._open)
    for wire in wires:
        wire.socket.transport.abort()


@pytest.mark.parametrize(
    ("path", "step", "most"),
    [("/qr.svg?link=http://x/BCDFG", (site, "_qr_code"), 2), ("/", (connection, "_request"), 20)],
)
async def test_requests_take_turns(server, calls_by_turn, path, step, most):
    streams = [await asyncio.open_connection("127.0.0.1", server.port) for _ in range(40)]
    calls = calls_by_turn(*step)
    for _, writer in streams:
        writer.write(f"GET {path} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
    for reader, writer in streams:
        assert b" 200 " in await reader.readline()
        writer.close()
    assert max(calls.values()) <= most


@pytest.mark.parametrize(
    "data", [sent("ping") * 20, Frame(Opcode.CLOSE, b"").serialize(mask=True)], ids=["long", "bye"]
)
async def test_long_reads_and_goodbyes_take_turns(crowd, calls_by_turn, data):
    calls = calls_by_turn(WebSocket, "act_on")
    for socket in crowd:
        socket.data_received(data)
    await until(lambda: calls.total() >= CROWD)
    assert max(calls.values()) < CROWD * 0.9


async def test_sockets_that_end_together_are_closed_in_turns(crowd):
    stay_open = [socket for socket in crowd if socket.eof_received()]
    assert CROWD / 2 < len(stay_open) < CROWD
    await until(lambda: all(socket._transport.is_closing() for socket in stay_open))


@pytest.mark.skipif(sys.platform == "win32", reason="There a turn counts from the connection.")
async def test_handshakes_take_turns_though_their_connections_came_one_by_one(
    start_server, tmp_path, calls_by_turn
):
    pem = trustme.CA().issue_cert("127.0.0.1").private_key_and_cert_chain_pem
    pem.write_to_path(tmp_path / "pem")
    server, hello = await start_server(cert=tmp_path / "pem"), ssl.MemoryBIO()
    client = ssl.create_default_context().wrap_bio(ssl.MemoryBIO(), hello, server_hostname="war")
    with pytest.raises(ssl.SSLWantReadError):
        client.do_handshake()
    streams = [await asyncio.open_connection("127.0.0.1", server.port) for _ in range(40)]
    calls, data = calls_by_turn(ssl.SSLObject, "do_handshake"), hello.read()
    for _, writer in streams:
        writer.write(data)
    for reader, _ in streams:
        assert await reader.read(1)
    assert max(calls.values()) <= 20
    for _, writer in streams:
        writer.close()
