"""Answers a connection's requests, until it closes or becomes a websocket."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from http import HTTPStatus
from urllib.parse import unquote, urlsplit

from war_protocol.codec import Codec
from war_protocol.errors import Refused
from war_server.config import Config
from war_server.connections.router import Router
from war_server.logs import log
from war_server.monitor import Monitor
from war_server.network import addresses
from war_server.network.http.connection import BadRequest, HttpConnection, Request, Response, text
from war_server.network.http.site import Site
from war_server.network.pacing import Kind, Pacing
from war_server.network.turnstile import Turnstile
from war_server.network.websocket.upgrade import answer_upgrade
from war_server.registry.work_queue import QR_CODE_WORK

# Given the transport, its codec, the client's address and whether it came by a tunnel.
OpenWebSocket = Callable[[asyncio.Transport, Codec, str, bool], asyncio.Protocol]

_REQUEST_WORK = 30
# A proxy may ask whether the node is ready before each websocket.
_KINDS = {
    "/ws": Kind.WEBSOCKET,
    "/healthz": Kind.HEALTH_CHECK,
    "/readyz": Kind.READINESS,
    "/qr.svg": Kind.QR_CODE,
}
_TOO_LARGE = {
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    HTTPStatus.REQUEST_URI_TOO_LONG,
    HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE,
}


class Routes:
    def __init__(
        self,
        config: Config,
        router: Callable[[], Router],
        pacing: Pacing,
        monitor: Monitor,
        open_websocket: OpenWebSocket,
    ) -> None:
        self.config, self.pacing, self.monitor = config, pacing, monitor
        self._router, self._open_websocket = router, open_websocket
        self._prefix = unquote(urlsplit(config.public_url or "").path)
        self._requests, self._qr_codes = Turnstile(_REQUEST_WORK), Turnstile(QR_CODE_WORK)
        self._site = Site(config.public_url)
        self._proxy_notices = addresses.ProxyNotices(config)

    async def serve(self, http: HttpConnection, peer: addresses.Address) -> bool:
        """Returns whether it became a websocket. Raises `TimeoutError` if the client dawdles."""
        while True:
            try:
                async with asyncio.timeout(self.config.handshake_timeout_s):
                    await http.wait_for_input()
                    await self._requests.wait()
                    request = await http.next_request()
            except BadRequest as bad:
                if bad.status in _TOO_LARGE:
                    limit, address = "a request's size", addresses.quota_key(peer)
                    self.monitor.limit_met(limit, address, bad.status.phrase, is_everyday=True)
                sentence = f"That is not a request for this server: {bad.status.phrase}."
                await self._respond(http, text(bad.status, sentence), keep_alive=False)
                return False
            if request is None:
                return False
            self._proxy_notices.check(peer, request.headers)
            client = addresses.client_address(peer, request.headers, self.config)
            address = addresses.quota_key(client)
            try:
                response, codec = await self._answer(request, peer, address)
            except Refused as refusal:
                await self.refuse(http, refusal, address)
                return False
            if codec and not http.transport.is_closing():
                early_frames = http.switch_protocols(response)
                by_tunnel = addresses.is_by_tunnel(request.headers, self.config)
                websocket = self._open_websocket(http.transport, codec, address, by_tunnel)
                websocket.data_received(early_frames)
                return True
            if codec or not await self._respond(http, response):
                return False

    async def refuse(self, http: HttpConnection, refusal: Refused, address: str) -> None:
        self.monitor.turned_away(refusal, address)
        sentence = f"{refusal.message} Try again in a few seconds."
        response = text(HTTPStatus.TOO_MANY_REQUESTS, sentence, {"Retry-After": "5"})
        await self._respond(http, response, keep_alive=False)

    async def _respond(
        self, http: HttpConnection, response: Response, keep_alive: bool = True
    ) -> bool:
        async with asyncio.timeout(self.config.handshake_timeout_s):
            return await http.respond(response, keep_alive)

    async def _answer(
        self, request: Request, peer: addresses.Address, address: str
    ) -> tuple[Response, Codec | None]:
        # A proxy may pass the public URL's prefix on, or strip it.
        if self._prefix and request.path.startswith(f"{self._prefix}/"):
            request = replace(request, path=request.path.removeprefix(self._prefix))
        elif request.path == self._prefix:
            # The page finds its files by relative links, which need the slash.
            return text(HTTPStatus.FOUND, "", {"Location": f"{self.config.public_url}/"}), None
        await self.pacing.wait_for_turn(address, _KINDS.get(request.path, Kind.FILE))
        if request.path == "/qr.svg":
            await self._qr_codes.wait()
        if request.path == "/readyz" and request.method in ("GET", "HEAD", "OPTIONS"):
            why_not = self._router().why_not_ready()
            return text(
                HTTPStatus.SERVICE_UNAVAILABLE if why_not else HTTPStatus.OK, why_not or "ok"
            ), None
        if request.path != "/ws" or request.method == "OPTIONS":
            return await self._site.respond(request), None
        public_url = self._router().invites.public_url
        if origin := addresses.foreign_origin(peer, request.headers, self.config, public_url):
            self.monitor.refused("foreign_origin")
            log.warning("Refused a page from %r; if it is yours, set --allow-origin", origin[:100])
            return text(HTTPStatus.FORBIDDEN, "Pages from that origin may not connect."), None
        return answer_upgrade(request)
