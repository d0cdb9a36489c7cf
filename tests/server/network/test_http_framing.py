"""What RFC 9112 and RFC 6455 ask of a server, where h11 and websockets leave it to their user."""

import asyncio
import re

import pytest

from tests.support.live import round_trip

HEALTH = "GET /healthz HTTP/1.1\r\nHost: x\r\n"
LAST = f"{HEALTH}Connection: close\r\n\r\n"
CHUNKED = "Transfer-Encoding: chunked\r\n\r\n0\r\n\r\n"
UPGRADE = (
    "GET /ws HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    f"Sec-WebSocket-Key: {'A' * 22}==\r\n"
)


async def statuses(server, *pieces):
    """All that are answered until the server closes. It reads each piece by itself."""
    bystander = await server.create()
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    for piece in pieces:
        writer.write(piece.encode())
        await round_trip(bystander)
    writer.write_eof()
    answers = await reader.read()
    writer.close()
    return [int(status) for status in re.findall(rb"HTTP/1.1 (\d+)", answers)]


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        ([f"\r\n{LAST}"], [200]),
        ([f"\n\r\n{LAST}"], [200]),
        (["\r", "\n", "\r\nG", LAST[1:]], [200]),
        ([f"{HEALTH}Content-Length: 1\r\n\r\nx\r\n{LAST}"], [200, 200]),
        ([f"{HEALTH}\r\n\r\n"], [200]),
        ([f"\r{LAST}"], [400]),
        (["\r\n" * 40_000], [400]),
    ],
)
async def test_empty_lines_before_a_request_are_skipped(server, pieces, expected):
    assert await statuses(server, *pieces) == expected


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        (f"{HEALTH}{CHUNKED}", [200, 200]),
        (f"{HEALTH}Content-Length: 5\r\n{CHUNKED}", [400]),
        (f"GET /healthz HTTP/1.0\r\nConnection: keep-alive\r\n{CHUNKED}", [400]),
        (f"{HEALTH}Content-Length: 1\r\nContent-Length: 2\r\n\r\nab", [400]),
        ("GET /healthz HTTP/1.1\r\nHost: a b/c\r\n\r\n", [400]),
        ("GET /healthz HTTP/1.1\r\nHost: [::1]:80\r\n\r\n", [200, 200]),
        (f"GET /{'a' * 66_000} HTTP/1.1\r\nHost: x\r\n\r\n", [414]),
        (f"GET /{'a' * 200_000}", [414]),
    ],
    ids=lambda value: str(value)[-40:],
)
async def test_nothing_is_read_after_a_request_in_doubt(server, first, expected):
    assert await statuses(server, first + LAST) == expected


@pytest.mark.parametrize(
    "request_",
    [
        f"{UPGRADE}Sec-WebSocket-Version: 8\r\n\r\n",
        f"{UPGRADE}Sec-WebSocket-Version: 25\r\n\r\n",
        f"{UPGRADE}Sec-WebSocket-Version: 13\r\nSec-WebSocket-Protocol: chat\r\n\r\n",
        "GET /ws HTTP/1.1\r\nHost: x\r\n\r\n",
    ],
)
async def test_a_handshake_that_cannot_be_met_is_told_what_can(server, request_):
    status, head, _ = await server.http(request_.encode())
    assert status == 426
    for line in ("Sec-WebSocket-Version: 13", "Upgrade: websocket", "Connection: Upgrade"):
        assert line in head


@pytest.mark.parametrize(
    ("codings", "expected"),
    [
        ("gzip", 400),
        ("", 400),
        ("\xe9", 400),
        ("chunked, gzip", 400),
        ("chunked\r\nTransfer-Encoding: gzip", 400),
        ("gzip, Chunked", 501),
        ("gzip\r\nTransfer-Encoding: chunked", 501),
    ],
)
async def test_a_body_with_no_known_end_is_a_bad_request(server, codings, expected):
    pieces = f"{HEALTH}Transfer-", f"Encoding: {codings}\r\n\r\n0\r\n\r\n{LAST}"
    assert await statuses(server, *pieces) == [expected]
