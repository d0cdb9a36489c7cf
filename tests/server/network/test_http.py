import asyncio
import gzip
import logging
import re
import socket
import ssl
from ipaddress import ip_address, ip_network
from unittest import mock

import h11
import pytest
import trustme
from websockets.exceptions import InvalidStatus

import war_client
from war_protocol import locales
from war_server.app.process import fit_to_open_files
from war_server.config import Config
from war_server.network import listener
from war_server.network.addresses import client_address, parse_address, quota_key
from war_server.quotas import Quotas


class Browser:
    """One connection that is kept alive."""

    def __init__(self, reader, writer):
        self._reader, self.writer, self._h11 = reader, writer, h11.Connection(h11.CLIENT)

    async def ask(self, target, method="GET", body=b"", **headers):
        fields = {"Host": "x", "Content-Length": str(len(body))}
        fields |= {name.replace("_", "-"): value for name, value in headers.items()}
        request = h11.Request(method=method, target=target, headers=list(fields.items()))
        for event in (request, h11.Data(body), h11.EndOfMessage()):
            self.writer.write(self._h11.send(event))
        content = b""
        while not isinstance(event := self._h11.next_event(), h11.EndOfMessage):
            if event is h11.NEED_DATA:
                self._h11.receive_data(await self._reader.read(65536))
            elif isinstance(event, h11.Response):
                status, head = event.status_code, {k.decode(): v.decode() for k, v in event.headers}
            else:
                content += event.data
        if self._h11.their_state is h11.DONE:
            self._h11.start_next_cycle()
        return status, head, content


@pytest.fixture
async def browse():
    browsers = []

    async def browse(server):
        browsers.append(Browser(*await asyncio.open_connection("127.0.0.1", server.port)))
        return browsers[-1]

    yield browse
    for browser in browsers:
        browser.writer.close()


async def files_of_the_page(browser):
    _, _, page = await browser.ask("/KQTZB")
    return sorted({f"/{path}" for path in re.findall(r'"(static/[^"]+)"', page.decode())})


async def test_probes_get_an_answer_and_leave_no_traceback(server, caplog):
    _, bare = await asyncio.open_connection("127.0.0.1", server.port)
    bare.close()
    assert (await server.http("GET /healthz"))[::2] == (200, b"ok\n")
    assert (await server.http("HEAD /healthz"))[::2] == (200, b"")
    assert (await server.http(b"GET /healthz HTTP/1.0\r\n\r\n"))[0] == 200
    assert (await server.http("GET /ws"))[0] == 426
    assert (await server.http("POST /"))[0] == 405
    assert (await server.http(b"\x16\x03\x01 nonsense\r\n\r\n"))[0] == 400
    assert (await server.http(b"GET / HTTP/1.1\r\nX: " + b"x" * 66_000))[0] == 431
    assert [record for record in caplog.records if record.levelno > logging.INFO] == []


@pytest.mark.parametrize(
    "path", ["/", "/KQTZB", "/kqtzb?utm=1", "/KQTZB).", "/static/images/icon.svg"]
)
async def test_the_page_is_served_with_a_strict_policy(server, path):
    status, head, _ = await server.http(f"GET {path}")
    assert status == 200
    assert "default-src 'none'" in head
    assert "unsafe" not in head


@pytest.mark.parametrize(
    "path", ["/metrics", "/static/../__init__.py", "/static/__init__.py", "//x"]
)
async def test_nothing_else_is_served(server, path):
    assert (await server.http(f"GET {path}"))[0] == 404


async def test_only_an_invite_is_made_into_a_qr_code(server):
    assert (await server.http("GET /qr.svg?link=http://h:1/KQTZB"))[2].count(b"<svg") == 1
    assert (await server.http("GET /qr.svg?link=anything"))[0] == 400


async def test_a_qr_code_takes_the_pass_from_a_header_and_is_then_never_cached(server):
    path = "/qr.svg?link=http://h:1/KQTZB"
    request = f"GET {path} HTTP/1.1\r\nHost: x\r\nConnection: close\r\nWar-Pass: B2\r\n\r\n"
    _, head, image = await server.http(request.encode())
    _, bare_head, bare = await server.http(f"GET {path}")
    assert bare != image == (await server.http(f"GET {path}%23B2"))[2]
    assert ("no-store" in head, "War-Pass" in bare_head) == (True, True)
    assert (await server.http(request.replace("B2", "<é>").encode()))[0] == 400


async def test_the_whole_page_comes_compressed_over_one_connection_in_under_150_kb(server, browse):
    browser, weight = await browse(server), 0
    paths = await files_of_the_page(browser)
    folder = "/".join(paths[0].split("/")[:3])
    figures = [f"{folder}/images/{name}.svg" for name in ("jack", "queen", "king", "joker")]
    for path in ["/KQTZB", *paths, f"{folder}/bundle/in_room.js", *figures]:
        status, head, packed = await browser.ask(path, Accept_Encoding="gzip, deflate, br")
        assert (status, head["content-encoding"]) == (200, "gzip")
        by_language = ", Accept-Language, Cookie" if path == "/KQTZB" else ""
        assert head["vary"] == f"Accept-Encoding{by_language}"
        assert ("immutable" in head["cache-control"]) == path.startswith("/static/")
        assert gzip.decompress(packed) == (await browser.ask(path, Accept_Encoding="gzip;q=0"))[2]
        weight += len(packed)
    assert 20_000 < weight < 150_000
    sizes = {}
    for tag in ("en", *locales.files()):
        sizes[tag] = len((await browser.ask(f"/?lang={tag}", Accept_Encoding="gzip"))[2])
    assert weight - sizes["en"] + max(sizes.values()) < 150_000


async def test_a_file_that_the_browser_has_is_not_sent_again(server, browse):
    browser = await browse(server)
    _, head, _ = await browser.ask("/static/main.js", "HEAD")
    assert head["cache-control"] == "no-cache"
    for known in (head["etag"], f"W/{head['etag']}", f'"other", W/{head["etag"]}', "*"):
        assert (await browser.ask("/static/main.js", If_None_Match=known))[::2] == (304, b"")
    assert (await browser.ask("/static/main.js", If_None_Match='"other"'))[0] == 200
    assert (await browser.ask("/static/0123/main.js"))[1]["cache-control"] == "no-cache"


async def test_what_proxies_and_browsers_really_send_works(start_server, browse):
    server = await start_server(public_url="https://war.example/play")
    browser = await browse(server)
    for target in ("/healthz", "/", "/ws", "*"):
        status, head, _ = await browser.ask(target, "OPTIONS")
        assert (status, head["allow"]) == (200, "GET, HEAD, OPTIONS")
    for target in ("http://x/healthz", "//healthz", "/play/healthz", "/%68ealthz", "/healthz?a=1"):
        assert (await browser.ask(target))[2] == b"ok\n"
    assert (await browser.ask("/play"))[1]["location"] == "https://war.example/play/"
    assert (await browser.ask("/", "POST", body=b"x" * 30_000))[0] == 405
    assert (await browser.ask("/", Upgrade="h2c", Connection="Upgrade"))[0] == 200
    cookie = {"Cookie": "a=" + "b" * 30_000}
    assert (await browser.ask("/", **cookie))[0] == 200
    assert (await (await server.wire(additional_headers=cookie)).ask("ping"))["type"] == "pong"
    assert (await browser.ask("/", "POST", body=b"x" * 100_000))[0] == 413


async def test_requests_in_a_row_are_answered_in_order_even_after_a_half_close(server):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\nGET /a/b HTTP/1.1\r\nHost: x\r\n\r\n")
    writer.write_eof()
    assert re.findall(rb"HTTP/1.1 (\d+)", await reader.read()) == [b"200", b"404"]
    writer.close()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "example.com:443"}, 101),
        ({"Host": "EXAMPLE.com"}, 101),
        ({"Host": "127.0.0.1:8765", "X-Forwarded-Host": "example.com"}, 101),
        ({"Host": "example.com:8443"}, 403),
    ],
)
async def test_the_servers_own_page_is_known_behind_a_proxy(start_server, headers, status):
    server = await start_server(trusted_proxies=(ip_network("127.0.0.1"),))
    headers = headers | {
        "Origin": "https://example.com", "Upgrade": "websocket", "Connection": "Upgrade",
        "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "==",
    }  # fmt: skip
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    writer.write(f"GET /ws HTTP/1.1\r\n{lines}\r\n".encode())
    assert int((await reader.readline()).split()[1]) == status
    writer.close()


@pytest.mark.parametrize(
    ("forwarded", "client"),
    [
        ("198.51.100.9:41000", "198.51.100.9"),
        ("[2001:db8::5]:443", "2001:db8::5"),
        ("[2001:db8::5]", "2001:db8::5"),
        ("192.0.2.1,2001:db8::5, 127.0.0.1:80", "2001:db8::5"),
        ("192.0.2.1, unknown", "127.0.0.1"),
        ("[", "127.0.0.1"),
    ],
)
def test_a_forwarded_address_may_have_a_port(tmp_path, forwarded, client):
    config = Config(data=tmp_path, trusted_proxies=(ip_network("127.0.0.1"),))
    found = client_address(ip_address("127.0.0.1"), {"x-forwarded-for": forwarded}, config)
    assert found == ip_address(client)


async def test_a_school_opens_the_link_at_once_and_every_page_loads(server, clock, browse):
    clock.freeze()
    fit_to_open_files(server.config)
    paths = await files_of_the_page(await browse(server))

    async def pupil():
        six = [await browse(server) for _ in range(6)]
        statuses = [(await six[0].ask("/KQTZB"))[0]]
        for number, path in enumerate(paths):
            statuses.append((await six[number % 6].ask(path, Accept_Encoding="gzip"))[0])
        statuses.append((await six[0].ask("/qr.svg?link=http://h:1/KQTZB"))[0])
        return set(statuses), (await (await server.wire()).ask("ping"))["type"]

    assert await asyncio.gather(*(pupil() for _ in range(200))) == [({200}, "pong")] * 200


async def test_a_neighbour_who_polls_too_fast_is_refused_readably_and_alone(
    start_server, clock, browse, monkeypatch
):
    clock.freeze()
    monkeypatch.setattr("war_server.network.pacing.MAX_WAIT_MS", 0)
    server = await start_server(max_message_rate_per_address=100)
    statuses = [(await server.http("GET /healthz"))[0] for _ in range(60)]
    assert statuses == [200] * 51 + [429] * 9
    status, head, body = await (await browse(server)).ask("/healthz")
    assert (status, head["retry-after"]) == (429, "5")
    assert b"Too many requests from your address" in body
    assert (await server.http("GET /KQTZB"))[0] == 200
    await server.create()


async def test_origins(start_server, caplog):
    server = await start_server(
        allowed_origins=("https://Friend.example:443",), public_url="https://war.example/play"
    )
    for origin in (None, server.url, "https://friend.example", "https://war.example"):
        await server.wire(origin=origin)
    for origin in ("https://evil.example", "null", "http://127.0.0.1:1"):
        with pytest.raises(InvalidStatus, match="403"):
            await server.wire(origin=origin)
    assert "'https://evil.example'; if it is yours, set --allow-origin" in caplog.text


async def test_a_client_of_another_version_is_told_so(server):
    with pytest.raises(InvalidStatus, match="426"):
        await server.wire(subprotocols=["war.v0.msgpack"])


@pytest.mark.parametrize(("proxies", "second_gets"), [((), "error"), (("127.0.0.1",), "pong")])
async def test_forwarded_addresses_count_only_from_a_trusted_proxy(
    start_server, proxies, second_gets
):
    server = await start_server(
        quotas=Quotas(max_connections_per_address=1),
        trusted_proxies=tuple(map(ip_network, proxies)),
    )

    async def first_answer(forwarded):
        wire = await server.wire(additional_headers={"X-Forwarded-For": forwarded})
        if server.router.connections.total == 1 or (proxies and forwarded == "192.0.2.2"):
            await wire.send("ping")
        return (await wire.expect("error", "pong"))["type"]

    assert await first_answer("192.0.2.1") == "pong"
    assert await first_answer("192.0.2.2") == second_gets
    # What the client wrote itself, on the left, is not believed.
    assert await first_answer("192.0.2.9, 192.0.2.1") == "error"


def test_an_ipv6_network_is_one_address_and_a_mapped_ipv4_is_itself():
    assert quota_key(ip_address("2001:db8::1")) == quota_key(ip_address("2001:db8::ffff:2"))
    assert quota_key(ip_address("2001:db8::1")) != quota_key(ip_address("2001:db8:0:1::1"))
    assert quota_key(parse_address("::ffff:192.0.2.1")) == "192.0.2.1"


async def test_the_public_url_is_in_invites_and_its_prefix_may_be_passed_on(start_server):
    server = await start_server(public_url="https://war.example/play")
    async with await war_client.create(f"{server.url}/play", "Ann") as host:
        room_pass = host.session.joined.room_pass
        assert host.invite == f"https://war.example/play/{host.view.room}#{room_pass}"


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")
async def test_ipv6(start_server):
    server = await start_server(bind="::1")
    async with await war_client.create(f"[::1]:{server.port}", "Ann") as host:
        assert host.invite.startswith("http://[::1]:")


async def test_tls(start_server, tmp_path, monkeypatch):
    authority = trustme.CA()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "pem")
    server = await start_server(cert=tmp_path / "pem")
    with pytest.raises(war_client.Failure, match="certificate"):
        await war_client.create(f"https://127.0.0.1:{server.port}", "Ann")
    authority.cert_pem.write_to_path(tmp_path / "authority")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority"))
    async with await war_client.create(f"127.0.0.1:{server.port}", "Ann") as host:
        assert host.invite.startswith("https://")
    wire = await server.wire(
        url=f"wss://127.0.0.1:{server.port}/ws", ssl=ssl.create_default_context()
    )
    await wire.socket.send(b"x" * 5000)
    assert await wire.close_code() == 1009


def test_every_interface_is_ipv4_alone_where_there_is_no_ipv6(tmp_path, monkeypatch):
    monkeypatch.setattr(socket, "has_dualstack_ipv6", lambda: False)
    monkeypatch.setattr(listener, "bind", bind := mock.Mock())
    listener.listen(Config(data=tmp_path, bind="::"))
    assert bind.call_args.args[0] == "0.0.0.0"
