"""Reads an invite or a server's address, however it was typed, pasted or wrapped."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv6Address, ip_address
from urllib.parse import urlsplit

from war_client.failure import Failure
from war_client.logins import NO_LOGINS, Logins, origin, typed_login, without_login
from war_client.slips import check_text
from war_protocol.messages import Message, msg
from war_protocol.text import CODE_LENGTH, CODE_LETTERS, PASS_LENGTH, PASS_LETTERS, is_room_code

DEFAULT_PORT = 8765
_MAX_LENGTH = 2000
_EXAMPLE = f"http://192.168.1.20:{DEFAULT_PORT}"
_INVITE = f"{_EXAMPLE}/KQTZB"
_FILLERS = ("war", "join", "code", "room")
_LOCAL_SUFFIXES = (".local", ".localhost", ".lan", ".home.arpa", ".internal")
# Cyrillic and Greek capitals that look like a code's letters.
_LOOK_ALIKES = str.maketrans("ВСНКМРТХΒΗΚΜΝΡΤΧΖ", "BCHKMPTXBHKMNPTXZ")
_LABEL = r"[a-z0-9](?:[a-z0-9_-]{0,61}[a-z0-9])?"
_UP_TO_CODE = re.compile(f".*/[{CODE_LETTERS}]{{{CODE_LENGTH}}}(?![a-z0-9])", re.IGNORECASE)
# A line that wraps may have left a space anywhere in it, and some apps escape the #.
_PASS = re.compile(
    f" ?(?:#|%23)((?: ?[{PASS_LETTERS}]){{{PASS_LENGTH}}})", re.IGNORECASE | re.ASCII
)
_LINK = re.compile(
    rf"""(?:(?P<scheme>https?|wss?):/{{1,3}})?
    (?: \[(?P<bracketed>[0-9a-f.]*:[0-9a-f.]*:[0-9a-f:.]*(?:%\w+)?)\]
      | (?P<bare>[0-9a-f]*:[0-9a-f]*:[0-9a-f:]*[0-9a-f])(?![\w.])
      | (?P<name>{_LABEL}(?:\.{_LABEL})*)\.? )
    (?::(?P<port>[0-9]+))?
    (?P<path>/[\w./~%-]*)?
    (?:[?#][^\s)>|]*)?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Invite:
    servers: tuple[str, ...]  # Base URLs. With the scheme or port left out, there are several.
    room: str
    room_pass: str | None = None


def link_to(server: str, room: str, room_pass: str | None = None) -> str:
    """A browser sends nothing that follows the #, so no log has the pass."""
    return f"{server}/{room}#{room_pass}" if room_pass else f"{server}/{room}"


def screen_link(invite: str) -> str:
    """For a TV that everyone watches."""
    address, mark, room_pass = invite.partition("#")
    return f"{address}?screen{mark}{room_pass}"


def parse_invite(text: str) -> Invite:
    check_text(text, "The invite", "client.invite")
    links = _links_in(text)
    if not links:
        raise _bad(msg("That is not an invite; paste the whole link, like {link}.", link=_INVITE))
    link = max(links, key=_likeness)
    prefix, _, last = _path(link).rpartition("/")
    loose_codes = [word[0].rstrip(".") for word in links if is_room_code(word[0].rstrip("."))]
    if is_room_code(link[0].rstrip(".")):
        whole = f"{_EXAMPLE}/{link[0][:5].upper()}"
        raise _bad(msg("A code needs the host's address too, like {link}.", link=whole))
    if is_room_code(last):
        return Invite(_servers(link, prefix), last.upper(), pass_in(text))
    if loose_codes:
        return Invite(_servers(link, _path(link)), loose_codes[0].upper(), pass_in(text))
    raise _bad(
        msg(
            "That invite has no room code; it should end in five letters with no vowels,"
            " like {link}.",
            link=_INVITE,
        )
    )


def pass_in(text: str) -> str | None:
    found = _PASS.search(_tidied(text))
    return found[1].replace(" ", "").upper() if found else None


def bare_code(text: str) -> str | None:
    """The room code, if there is one and no address."""
    words = [link[0].rstrip(".") for link in _links_in(text)]
    codes = [word.upper() for word in words if is_room_code(word)]
    others = {word.lower() for word in words if not is_room_code(word)}
    return codes[0] if codes and others <= set(_FILLERS) else None


def parse_server(text: str) -> tuple[str, ...]:
    check_text(text, "The server", "server.url")
    if not (links := _links_in(text)):
        raise _bad(msg("That is not a server's address; it looks like {link}.", link=_EXAMPLE))
    link = max(links, key=_likeness)
    prefix, _, last = _path(link).rpartition("/")
    return _servers(link, prefix if is_room_code(last) else _path(link))


def logins_in(text: str) -> Logins:
    """For each reading of the address, unless that is a guess which would send it in the clear."""
    if typed := typed_login(text[:_MAX_LENGTH]):
        address, login = typed
        asks_for_plain = address.lower().startswith(("http:", "ws:"))
        with suppress(Failure):
            return {
                origin(server): login
                for server in parse_server(address)
                if asks_for_plain or server.startswith("https:") or is_local(host_of(server))
            }
    return NO_LOGINS


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def is_loopback(url: str) -> bool:
    """Whether it leads to whichever computer opens it."""
    host = host_of(url)
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def is_local(host: str) -> bool:
    """On this computer, its network or a VPN, and so never to be reached through a proxy."""
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_SUFFIXES)


def _bad(message: Message) -> Failure:
    return Failure("bad_invite", message)


def _tidied(text: str) -> str:
    text = unicodedata.normalize("NFKC", without_login(text[:_MAX_LENGTH]))
    text = "".join(char for char in text if unicodedata.category(char) != "Cf")
    return " ".join(text.replace("\\", "/").split())


def _links_in(text: str) -> list[re.Match[str]]:
    text = re.sub(r"\s*/\s*", "/", _PASS.sub(" ", _tidied(text)))
    text = re.sub(r"(?<=[0-9]) ?\. ?(?=[0-9])", ".", text)
    text = re.sub(r" ?: ?(?=[0-9]{2,5}\b(?![.:]\w)|//)", ":", text)
    text = re.sub(r"\b\w{5}\b", _with_latin_letters, text)
    # A code read aloud is often typed letter by letter.
    text = re.sub(r"\b(?:[A-Za-z][ -]){4}[A-Za-z]\b", lambda code: code[0][::2], text)
    return list(_LINK.finditer(text))


def _with_latin_letters(word: re.Match[str]) -> str:
    latin = word[0].upper().translate(_LOOK_ALIKES)
    return latin if is_room_code(latin) else word[0]


def _path(link: re.Match[str]) -> str:
    """Up to its room code if it has one, since words that follow a link may stick to it."""
    path = link["path"] or ""
    if up_to_code := _UP_TO_CODE.match(path):
        return up_to_code[0]
    return re.sub(r"(%[0-9A-Fa-f]{2}|[./_~-])+$", "", path)


def _likeness(link: re.Match[str]) -> tuple[bool, ...]:
    """Which of the words in a message is most like the address."""
    name = link["name"]
    return (
        is_room_code(_path(link).rpartition("/")[2]),
        bool(link["scheme"]),
        bool(link["port"]),
        name is None or "." in name or name.lower() == "localhost",
        link[0].lower() not in _FILLERS,
        not is_room_code(link[0].rstrip(".")),
    )


def _servers(link: re.Match[str], prefix: str) -> tuple[str, ...]:
    host = (link["name"] or link["bracketed"] or link["bare"]).lower()
    port = int(link["port"][:6]) if link["port"] else None
    if port is not None and not 0 < port < 65536:
        raise _bad(
            msg("The port in that address is out of range; check the digits after the colon.")
        )
    local = is_local(host)
    if not link["name"]:
        try:
            host = f"[{IPv6Address(host)}]"
        except ValueError:
            raise _bad(
                msg("That is not a whole IPv6 address; paste the link as it was shown.")
            ) from None
    scheme = (link["scheme"] or "").lower().replace("ws", "http")
    choices: list[tuple[str, int | None]]
    if scheme and (port or scheme == "https"):
        choices = [(scheme, port)]
    elif port:
        choices = [("https", port)] if port == 443 else [("http", port), ("https", port)]
    elif local:
        choices = [("http", DEFAULT_PORT), (scheme or "https", None)]
    else:
        choices = [(scheme or "https", None), ("http", DEFAULT_PORT)]
    prefix = prefix.removesuffix("/ws")
    return tuple(f"{s}://{host}{f':{p}' if p else ''}{prefix}" for s, p in choices)
