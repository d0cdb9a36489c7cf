"""The log names every limit that refuses, and a proxy that is not believed."""

import asyncio
import logging
import re
from ipaddress import ip_address, ip_network

import pytest

from tests.support.live import until
from war_protocol import refusals
from war_protocol.errors import ErrorCode
from war_server.config import Config
from war_server.logs import Throttle, log
from war_server.monitor import Monitor
from war_server.network.addresses import ProxyNotices
from war_server.quotas import Quotas


@pytest.fixture
def limits(caplog):
    caplog.set_level(logging.INFO, "war")
    return lambda: re.findall(r"127\.0\.0\.1 met the limit on (.*?):", caplog.text)


def test_every_refusal_by_a_limit_is_named(limits):
    codes = ErrorCode.SERVER_FULL, ErrorCode.TOO_FAST, ErrorCode.TOO_MANY_GUESSES
    no_limits = refusals.DRAINING, refusals.FLIPS_TOO_FAST, refusals.SEAT_IS_ASKED_FOR
    rows = [row for row in vars(refusals).values() if isinstance(row, refusals.Refusal)]
    for row in rows:
        if row.code in codes:
            before = len(limits())
            Monitor(log).turned_away(row(most=1), "127.0.0.1")
            assert len(limits()) - before == (row not in no_limits), row
    assert len(set(limits())) == len(limits()) > 10


def test_a_limit_that_is_met_all_the_time_hides_no_other(limits, caplog, monkeypatch):
    monkeypatch.setattr(caplog.handler, "filters", [Throttle()])
    monitor = Monitor(log)
    for refusal in [refusals.CHAT_TOO_FAST()] * 50 + [refusals.SERVER_ROOMS()]:
        monitor.turned_away(refusal, "127.0.0.1")
    assert limits() == ["chat", "chat", "--max-rooms"]
    assert monitor.refusals == {"too_fast": 50, "server_full": 1}


@pytest.mark.parametrize(
    "quota",
    ["max_connections", "max_connections_per_address", "max_rooms", "max_rooms_per_address"],
)
async def test_a_full_server_names_the_flag_to_raise(start_server, limits, quota):
    server = await start_server(quotas=Quotas(**{quota: 1}))
    await server.create()
    second = await server.wire()
    refused = second.expect("error") if "connections" in quota else second.ask("create", name="Bo")
    assert (await refused)["code"] == "server_full"
    assert limits() == [f"--{quota.replace('_', '-')}"]


async def test_a_room_that_cannot_be_kept_names_its_limits(start_server, limits):
    server = await start_server(quotas=Quotas(max_resting_rooms=1))
    await server.family()
    second = asyncio.create_task(server.family())  # It waits in vain to be kept.
    await until(limits)
    second.cancel()
    assert limits() == ["--max-resting-rooms or --max-resting-rooms-per-address"]


async def test_drops_are_named_too(start_server, limits):
    server = await start_server(join_timeout_s=1)
    await server.http(b"GET / HTTP/1.1\r\nX: " + b"x" * 66_000)
    wordy = await server.wire()
    await wordy.socket.send(bytes(5000))
    await wordy.socket.wait_closed()
    await server.wire()
    server.skip(2000)
    server.patrol()
    assert limits() == ["a request's size", "a command's size", "--join-timeout"]


async def test_a_request_that_never_comes_names_the_timeout(start_server, limits):
    server = await start_server(handshake_timeout_s=0)
    _, writer = await asyncio.open_connection("127.0.0.1", server.port)
    await until(limits)
    writer.close()
    assert limits() == ["--handshake-timeout"]


@pytest.mark.parametrize(
    ("trusted", "header", "advice"),
    [
        ("127.0.0.2", "X-Forwarded-For", ["--trusted-proxy"]),
        ("127.0.0.1", "X-Real-IP", ["X-Forwarded-For"]),
        ("127.0.0.1", "X-Forwarded-For", []),
        ("127.0.0.2", "X-Other", []),
    ],
)
async def test_ignored_headers_are_logged_once(start_server, caplog, trusted, header, advice):
    server = await start_server(trusted_proxies=(ip_network(trusted),))
    for number in range(3):
        await server.wire(additional_headers={header: f"203.0.113.{number}"})
    assert re.findall(r"from 127\.0\.0\.1 are ignored.* (\S+)", caplog.text) == advice


def test_a_stranger_does_not_use_up_the_notice_about_a_nearby_proxy(tmp_path, caplog):
    notices = ProxyNotices(Config(data=tmp_path))
    for peer in ("1.2.3.4", "1.2.3.5", "172.17.0.1"):
        notices.check(ip_address(peer), {"x-forwarded-for": "203.0.113.1"})
    assert re.findall(r"headers from (\S+)", caplog.text) == ["1.2.3.4", "172.17.0.1"]
