"""The plain HTTP side of the port: the page, its files, its QR code and the health check."""

import gzip
import re
from base64 import b64encode
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from http import HTTPStatus
from io import BytesIO
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import segno
from werkzeug.http import parse_accept_header, parse_etags

import war_web
from war_protocol.text import CODE_LENGTH, CODE_LETTERS
from war_server.network.http.connection import Request, Response, text
from war_server.network.http.page import CHOSEN_BY, Pages

_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_DOCUMENTS = (".html", ".svg")  # Scripts and styles run under the page's policy.
_POLICY = (
    "default-src 'none'; img-src 'self' blob:;"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; connect-src 'self'"
)
_HOST = re.compile(r"[\w.-]+(:\d+)?", re.ASCII)
_ALLOW = {"Allow": "GET, HEAD, OPTIONS"}
_ASK_EACH_TIME, _FOR_EVER = "no-cache", "max-age=31536000, immutable"
_CODE = f"[{CODE_LETTERS}]{{{CODE_LENGTH}}}"
# A chat app may take the punctuation after a link for a part of it.
_ROOM_PATH = re.compile(rf"/({_CODE})(/?)[^A-Z0-9/]*", re.IGNORECASE | re.ASCII)
_FILE_PATH = re.compile(r"/static/(?:([0-9a-f]+)/)?(.+)")
_INVITE = re.compile(rf"https?://[!-~]{{1,200}}/{_CODE}(#[A-Za-z0-9]{{1,32}})?")


@dataclass(frozen=True)
class _File:
    content: bytes
    suffix: str

    @cached_property
    def compressed(self) -> bytes:
        return gzip.compress(self.content, mtime=0)

    @cached_property
    def tag(self) -> str:
        return sha256(self.content).hexdigest()[:16]


class Site:
    """Files are read once, at the start, so no request ever names a path on the disk.

    The page asks for its files under a folder that is named for their content. So a browser can
    keep them for ever, and never mixes two versions.
    """

    def __init__(self, public_url: str | None) -> None:
        self._public_host = urlsplit(public_url or "").netloc
        folder = Path(war_web.__file__).parent
        self._files = {
            file.relative_to(folder).as_posix(): _File(file.read_bytes(), file.suffix)
            for file in sorted(folder.rglob("*"))
            if file.suffix in _TYPES
        }
        tags = " ".join(file.tag for file in self._files.values())
        self._version = sha256(tags.encode()).hexdigest()[:12]
        index, script, style = (
            self._files.pop(name).content.decode()
            for name in ("index.html", "bundle/head_start.js", "bundle/page.css")
        )
        static = f"static/{self._version}/"
        style = style.replace("url(../", f"url({static}")
        self._pages = Pages(index.replace('"static/', f'"{static}'), script, style)
        self._policy = (
            f"script-src 'self' {_by_hash(script)}; style-src 'self' {_by_hash(style)}; {_POLICY}"
        )
        self._finished: dict[str, _File] = {}  # By language.

    async def respond(self, request: Request) -> Response:
        path = request.path
        if request.method == "OPTIONS":
            return Response(HTTPStatus.OK, headers=_ALLOW)
        if request.method not in ("GET", "HEAD"):
            return text(HTTPStatus.METHOD_NOT_ALLOWED, "Only GET, HEAD and OPTIONS.", _ALLOW)
        if path == "/healthz":
            return text(HTTPStatus.OK, "ok")
        if path == "/qr.svg":
            return _qr_code(request)
        room = _ROOM_PATH.fullmatch(path)
        if room and room[2]:
            # The page finds its files by relative links, which a trailing slash would break.
            query = request.query and f"?{request.query}"
            return text(HTTPStatus.FOUND, "", {"Location": f"../{room[1]}{query}"})
        if room or path == "/":
            return await self._send_page(request, HTTPStatus.OK)
        if (asked := _FILE_PATH.fullmatch(path)) and asked[2] in self._files:
            caching = _FOR_EVER if asked[1] == self._version else _ASK_EACH_TIME
            return _send(self._files[asked[2]], request, caching)
        if path.count("/") == 1:  # Perhaps a mistyped code, which the page explains.
            return await self._send_page(request, HTTPStatus.NOT_FOUND)
        return text(HTTPStatus.NOT_FOUND, "There is nothing here.")

    async def _send_page(self, request: Request, status: int) -> Response:
        tag = self._pages.tag_for(request)
        if tag not in self._finished:
            self._finished[tag] = _File(await self._pages.finished(tag), ".html")
        # Safari before 16 does not count the page's own websocket as 'self'.
        hosts = filter(_HOST.fullmatch, {request.headers.get("host", ""), self._public_host})
        sockets = "".join(f" ws://{host} wss://{host}" for host in sorted(hosts))
        policy = self._policy + sockets
        response = _send(self._finished[tag], request, _ASK_EACH_TIME, status, policy)
        response.headers["Vary"] += f", {CHOSEN_BY}"
        return response


def _by_hash(inline: str) -> str:
    """A policy's source that allows this very text, and no other."""
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"


def _send(
    file: _File, request: Request, caching: str, status: int = HTTPStatus.OK, policy: str = _POLICY
) -> Response:
    compress = parse_accept_header(request.headers.get("accept-encoding"))["gzip"] > 0
    tag = f"{file.tag}-gzip" if compress else file.tag
    headers = {"ETag": f'"{tag}"', "Cache-Control": caching, "Vary": "Accept-Encoding"}
    known = parse_etags(request.headers.get("if-none-match"))
    if status == HTTPStatus.OK and known.contains_weak(tag):
        return Response(HTTPStatus.NOT_MODIFIED, headers=headers)
    headers["Content-Type"] = _TYPES[file.suffix]
    if file.suffix in _DOCUMENTS:
        headers |= {"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer"}
    if compress:
        return Response(status, file.compressed, headers | {"Content-Encoding": "gzip"})
    return Response(status, file.content, headers)


def _qr_code(request: Request) -> Response:
    link = parse_qs(request.query).get("link", [""])[0]
    if room_pass := request.headers.get("war-pass"):  # A proxy's log would keep it from a query.
        link = f"{link}#{room_pass}"
    if not _INVITE.fullmatch(link):
        return text(HTTPStatus.BAD_REQUEST, "That is not an invite link.")
    image = BytesIO()
    # Choosing the best mask takes most of the time, and any mask scans.
    segno.make_qr(link, mask=2).save(image, kind="svg", light="white", omitsize=True)
    response = _send(
        _File(image.getvalue(), ".svg"), request, "no-store" if "#" in link else _FOR_EVER
    )
    response.headers["Vary"] += ", War-Pass"
    return response
