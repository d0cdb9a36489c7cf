"""A new connection's first request: an upgrade to a websocket, or one plain HTTP exchange."""

import asyncio
from collections.abc import Sequence
from http import HTTPStatus
from urllib.parse import urlsplit

from websockets.http11 import Request, Response
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from war_protocol.codec import CODECS, MSGPACK
from war_protocol.errors import Refused
from war_server.gateway import addresses
from war_server.gateway.pump import Pump
from war_server.gateway.site import Site, reply
from war_server.gateway.websocket import WebSocket
from war_server.logs import log

MAX_REQUEST_BYTES = 16 * 1024
_QR_COST = 200  # In messages.
_TLS_HELLO = b"\x16\x03"  # Someone typed https; an answer now saves them a long wait.
_END_OF_HEAD = b"\r\n\r\n"


class Handshake(asyncio.Protocol):
    """`done` is set once the connection is a websocket or is closed."""

    transport: asyncio.Transport | None = None

    def __init__(self, pump: Pump, site: Site, peer: addresses.Address) -> None:
        self._pump, self._site, self._peer = pump, site, peer
        self._received = b""
        self.done = asyncio.Event()

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self.transport = transport

    def connection_lost(self, exc: Exception | None) -> None:
        self.done.set()

    def data_received(self, data: bytes) -> None:
        assert self.transport
        if self.transport.is_closing():
            return
        self._received += data
        head, ended, early_frames = self._received.partition(_END_OF_HEAD)
        if len(head) > MAX_REQUEST_BYTES:
            self._finish(reply(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "That is too long."))
        elif ended or data.startswith(_TLS_HELLO):
            upgrade = ServerProtocol(select_subprotocol=_first_known)
            upgrade.receive_data(head + ended)
            match upgrade.events_received():
                case [Request() as request]:
                    self._answer(self.transport, upgrade, request, early_frames)
                case _:
                    self._finish(
                        reply(HTTPStatus.BAD_REQUEST, "That is not a request for this server.")
                    )
            upgrade.parser.close()  # It refers to its owner, which would keep both alive.

    def _answer(
        self, transport: asyncio.Transport, upgrade: ServerProtocol, request: Request, early: bytes
    ) -> None:
        pump, config = self._pump, self._pump.config
        address = addresses.quota_key(addresses.client_address(self._peer, request.headers, config))
        path, _, query = request.path.partition("?")
        # A proxy may pass the public URL's prefix on, or strip it.
        if path.startswith((prefix := urlsplit(config.public_url or "").path) + "/"):
            path = path.removeprefix(prefix)
        try:
            # Anyone else paid when their connection was accepted.
            if addresses.is_proxy(self._peer, config):
                pump.pay_for_request(address)
            if path == "/qr.svg":
                pump.pay_for_request(address, _QR_COST)
        except Refused as refusal:
            pump.monitor.refused(refusal.code)
            response = reply(HTTPStatus.TOO_MANY_REQUESTS, refusal.message)
        else:
            response = (
                self._upgrade(upgrade, request)
                if path == "/ws"
                else self._site.respond(request, path, query)
            )
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            self._finish(response, with_body=request.method != "HEAD")
            return
        transport.write(response.serialize())
        socket = WebSocket(pump, transport, CODECS.get(upgrade.subprotocol or "", MSGPACK), address)
        self.done.set()
        socket.data_received(early)

    def _upgrade(self, upgrade: ServerProtocol, request: Request) -> Response:
        if (origin := addresses.foreign_origin(request.headers, self._pump.config)) is not None:
            self._pump.monitor.refused("foreign_origin")
            log.warning("Refused a page from %r; if it is yours, set --allow-origin", origin[:100])
            return reply(HTTPStatus.FORBIDDEN, "Pages from that origin may not connect.")
        response = upgrade.accept(request)
        if (
            "Sec-WebSocket-Protocol" in request.headers
            and response.status_code == 101
            and not upgrade.subprotocol
        ):
            return reply(HTTPStatus.UPGRADE_REQUIRED, f"This server speaks {' and '.join(CODECS)}.")
        return response

    def _finish(self, response: Response, with_body: bool = True) -> None:
        assert self.transport
        if not with_body:
            response.body = b""
        self.transport.write(response.serialize())
        self.transport.close()


def _first_known(_: ServerProtocol, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    return next((name for name in offered if name in CODECS), None)
