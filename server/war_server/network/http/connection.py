"""One HTTP/1.1 connection, for as long as it is kept alive. h11 reads and writes it."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from email.parser import BytesHeaderParser
from email.utils import formatdate
from http import HTTPStatus
from urllib.parse import unquote, urlsplit

import h11

MAX_HEAD_BYTES = 64 * 1024  # A site that shares its host with War may have large cookies.
_MAX_BODY_BYTES = 64 * 1024
_LINGER_S = 2
_EMPTY_LINES = re.compile(rb"(\r?\n)+")
_HOST = re.compile(r"[\w.~%!$&'()*+,;=:\[\]-]*", re.ASCII)


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: str
    version: str
    headers: dict[str, str]  # By lower-case name. Repeated ones are joined with commas.


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)


def text(status: HTTPStatus, sentence: str, headers: dict[str, str] | None = None) -> Response:
    plain = {"Content-Type": "text/plain; charset=utf-8", "Cache-Control": "no-store"}
    return Response(status, f"{sentence}\n".encode(), plain | (headers or {}))


class BadRequest(Exception):
    def __init__(self, status: int) -> None:
        self.status = HTTPStatus(status)


class HttpConnection(asyncio.Protocol):
    """It reads only while a request is awaited, and waits while the client does not read."""

    transport: asyncio.Transport

    def __init__(self, note_held: Callable[[int], None]) -> None:
        """`note_held` hears how many bytes have come that are not answered yet."""
        self._note_held, self._held_bytes = note_held, 0
        self._h11 = _new_parser()
        self._has_input, self._can_write, self._ended = (asyncio.Event() for _ in range(3))
        self._can_write.set()
        self._is_head = self._was_answered = self._lingering = False

    @property
    def is_between_requests(self) -> bool:
        """It has had an answer, and is not halfway through another request."""
        if self._lingering:
            return True
        return (
            self._was_answered
            and self._h11.their_state is h11.IDLE
            and not self._h11.trailing_data[0]
        )

    async def next_request(self) -> Request | None:
        """None when the client has finished. Raises `BadRequest`."""
        try:
            await self.wait_for_input()
            head = await self._next_head()
            if not isinstance(head, h11.Request):
                return None
            self._is_head = head.method == b"HEAD"
            # h11 bounds only a head that is still unfinished.
            if self._held_bytes - len(self._h11.trailing_data[0]) > MAX_HEAD_BYTES:
                raise _too_long(head.target)
            request = _request(head)
            if not self._h11.they_are_waiting_for_100_continue:
                await self._skip_body()
            return request
        except h11.RemoteProtocolError as error:
            if error.error_status_hint == HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE:
                raise _too_long(self._h11.trailing_data[0].partition(b"\n")[0]) from None
            raise BadRequest(error.error_status_hint) from None
        except ValueError:
            raise BadRequest(HTTPStatus.BAD_REQUEST) from None

    async def respond(self, response: Response, keep_alive: bool = True) -> bool:
        """Returns whether another request may follow."""
        headers = {"Date": formatdate(usegmt=True), "X-Content-Type-Options": "nosniff"}
        if response.status != HTTPStatus.NOT_MODIFIED:
            headers["Content-Length"] = str(len(response.body))
        if not keep_alive or self._h11.their_state is h11.SEND_BODY:
            headers["Connection"] = "close"
        head = h11.Response(
            status_code=response.status,
            reason=HTTPStatus(response.status).phrase,
            headers=list((headers | response.headers).items()),
        )
        body = [] if self._is_head else [h11.Data(response.body)]
        self._write(head, *body, h11.EndOfMessage())
        await self._can_write.wait()
        if self._h11.states != {h11.CLIENT: h11.DONE, h11.SERVER: h11.DONE}:
            return False
        self._h11.start_next_cycle()
        self._is_head, self._was_answered = False, True
        self._hold(len(self._h11.trailing_data[0]))
        return not self.transport.is_closing()

    def switch_protocols(self, response: Response) -> bytes:
        """The transport is then the caller's. Returns what came after the request."""
        headers = list(response.headers.items())
        self._write(
            h11.InformationalResponse(
                status_code=101, reason="Switching Protocols", headers=headers
            )
        )
        self.transport.resume_reading()
        return self._h11.trailing_data[0]

    async def close(self) -> None:
        """Closing with input unread would reset the connection, and lose the last response."""
        self._lingering = True
        if self.transport.is_closing():
            return
        self.transport.resume_reading()
        if self.transport.can_write_eof():
            self.transport.write_eof()
            if self._h11.trailing_data[1]:
                self.transport.close()
        else:
            self.transport.close()  # TLS has a goodbye of its own.
        async with asyncio.timeout(_LINGER_S):
            await self._ended.wait()

    # From the transport.

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self.transport = transport

    def data_received(self, data: bytes) -> None:
        if not self._lingering:
            self._h11.receive_data(data)
            if self._has_input.is_set():
                self.transport.pause_reading()
            self._has_input.set()
            self._hold(self._held_bytes + len(data))

    def eof_received(self) -> bool:
        self._h11.receive_data(b"")
        self._has_input.set()
        return self.transport.can_write_eof() and not self._lingering  # It may still await answers.

    def connection_lost(self, exc: Exception | None) -> None:
        self._h11.receive_data(b"")
        for event in (self._has_input, self._can_write, self._ended):
            event.set()

    def pause_writing(self) -> None:
        self._can_write.clear()

    def resume_writing(self) -> None:
        self._can_write.set()

    def _hold(self, held_bytes: int) -> None:
        self._held_bytes = held_bytes
        self._note_held(held_bytes)

    async def _more_input(self) -> None:
        self._has_input.clear()
        self.transport.resume_reading()
        await self._has_input.wait()

    async def _next_head(self) -> object:
        while True:
            unread = self._h11.trailing_data[0]  # h11 keeps nothing of a head that it refuses.
            try:
                if (event := self._h11.next_event()) is not h11.NEED_DATA:
                    return event
            except h11.RemoteProtocolError as error:
                is_coding = error.error_status_hint == HTTPStatus.NOT_IMPLEMENTED
                if is_coding and _last_coding(unread) != "chunked":  # RFC 9112, 6.3.
                    raise BadRequest(HTTPStatus.BAD_REQUEST) from None
                raise
            del unread  # The bound on held bytes counts only h11's copy.
            await self._more_input()

    async def _next_event(self) -> object:
        while (event := self._h11.next_event()) is h11.NEED_DATA:
            await self._more_input()
        return event

    async def wait_for_input(self) -> None:
        """Until a request begins, or the client ends. Raises `BadRequest`.

        It skips the empty lines that RFC 9112, 2.2 allows before a request, and h11 does not.
        """
        while True:
            unread, has_ended = self._h11.trailing_data
            if empty := _EMPTY_LINES.match(unread):
                if self._held_bytes - len(unread) + empty.end() > MAX_HEAD_BYTES:
                    raise BadRequest(HTTPStatus.BAD_REQUEST)
                self._h11 = _new_parser()  # Between requests, it has no state but its input.
                if rest := unread[empty.end() :]:
                    self._h11.receive_data(rest)
                if has_ended:
                    self._h11.receive_data(b"")
            elif has_ended or unread not in (b"", b"\r"):
                return
            else:
                await self._more_input()

    async def _skip_body(self) -> None:
        size = 0
        while isinstance(event := await self._next_event(), h11.Data):
            if (size := size + len(event.data)) > _MAX_BODY_BYTES:
                raise BadRequest(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)

    def _write(self, *events: h11.Event) -> None:
        data = b"".join(self._h11.send(event) or b"" for event in events)
        if not self.transport.is_closing():
            self.transport.write(data)


def _new_parser() -> h11.Connection:
    return h11.Connection(h11.SERVER, max_incomplete_event_size=MAX_HEAD_BYTES)


def _last_coding(request: bytes) -> str:
    headers = BytesHeaderParser().parsebytes(request.partition(b"\n")[2])
    codings = ",".join(map(str, headers.get_all("transfer-encoding", [])))
    return codings.rstrip(", \t").rpartition(",")[2].strip().lower()


def _too_long(first_line: bytes) -> BadRequest:
    if len(first_line) > MAX_HEAD_BYTES:
        return BadRequest(HTTPStatus.REQUEST_URI_TOO_LONG)
    return BadRequest(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE)


def _request(head: h11.Request) -> Request:
    headers: dict[str, str] = {}
    for raw_name, raw_value in head.headers:
        name, value = raw_name.decode(), raw_value.decode("latin-1")
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    # RFC 9112, 6.1: a proxy may take such a body to end elsewhere, and so smuggle a request in.
    is_ambiguous = "content-length" in headers or head.http_version < b"1.1"
    if "transfer-encoding" in headers and is_ambiguous:
        raise BadRequest(HTTPStatus.BAD_REQUEST)
    if not _HOST.fullmatch(headers.get("host", "")):  # RFC 9112, 3.2.
        raise BadRequest(HTTPStatus.BAD_REQUEST)
    target = head.target.decode("latin-1")
    if target.startswith("/"):  # A proxy that strips a prefix may leave two slashes.
        target = "/" + target.lstrip("/")
    url = urlsplit(target)
    if url.netloc:
        headers["host"] = url.netloc
    version = f"HTTP/{head.http_version.decode()}"
    return Request(head.method.decode(), unquote(url.path) or "/", url.query, version, headers)
