"""The answer to a request for a websocket. The websockets library checks the handshake."""

from collections.abc import Sequence
from http import HTTPStatus

from websockets import http11
from websockets.datastructures import Headers
from websockets.exceptions import InvalidHeader
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from war_protocol.codec import CODECS, MSGPACK, Codec
from war_server.network.http.connection import Request, Response, text
from war_server.network.websocket.framing import let_go_of

_HANDSHAKE = (
    "connection", "upgrade", "sec-websocket-key", "sec-websocket-version", "sec-websocket-protocol"
)  # fmt: skip
_VERSION = "13"


def answer_upgrade(request: Request) -> tuple[Response, Codec | None]:
    """There is a codec only if the connection becomes a websocket."""
    if request.headers.get("sec-websocket-version", _VERSION) != _VERSION:
        return _upgrade_required(f"This server speaks version {_VERSION} of WebSocket."), None
    try:
        headers = Headers(
            {name: request.headers[name] for name in _HANDSHAKE if name in request.headers}
        )
    except InvalidHeader:
        return text(HTTPStatus.BAD_REQUEST, "That is not a websocket handshake."), None
    protocol = ServerProtocol(select_subprotocol=_first_known)
    answer = protocol.accept(http11.Request("/ws", headers, request.method, request.version))
    let_go_of(protocol)
    response = Response(answer.status_code, bytes(answer.body), dict(answer.headers.raw_items()))
    if response.status == HTTPStatus.UPGRADE_REQUIRED:
        return _upgrade_required("This address is for a websocket."), None
    if response.status != HTTPStatus.SWITCHING_PROTOCOLS:
        return response, None
    if "sec-websocket-protocol" not in headers:
        return response, MSGPACK
    if chosen := answer.headers.get("Sec-WebSocket-Protocol"):
        return response, CODECS[chosen]
    return _upgrade_required(f"This server speaks {' and '.join(CODECS)}."), None


def _upgrade_required(sentence: str) -> Response:
    """With the headers of RFC 6455, 4.2.2 and RFC 9110, 7.8."""
    wanted = {"Upgrade": "websocket", "Sec-WebSocket-Version": _VERSION}
    return text(HTTPStatus.UPGRADE_REQUIRED, sentence, wanted | {"Connection": "Upgrade, close"})


def _first_known(_: ServerProtocol, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    return next((name for name in offered if name in CODECS), None)
