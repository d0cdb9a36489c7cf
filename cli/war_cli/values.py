"""Paths and addresses from flags and variables. Each is used as it was meant, or refused."""

import os
import re
import sys
import unicodedata
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from pathlib import Path
from urllib.parse import urlsplit

from typer import BadParameter

_DATABASE_SCHEMES = ("postgresql://", "postgres://")
_NAMES = {"\r": "carriage return", "\n": "line feed", "\t": "tab", "\ufeff": "byte order mark"}
_QUOTES = "\"'`“”„‘’«»"
# A real path may have one of these, but a new one that does is more likely a slip.
_SLIPS = {
    r"\$[\w{(]|%\w+%": "a variable that was not expanded",
    r"\s#": "a comment",
    r"^~": "the home of an unknown user",
    f"[{_QUOTES}]$": "a quotation mark",
}
if sys.platform != "win32":
    _SLIPS[r"^[A-Za-z]:[\\/]"] = "a drive of Windows"
# The last label is no number, or the system would read 8765 or 010.0.0.1 as some other address.
_HOST_NAME = re.compile(r"([\w-]+\.)*(?!\d+\.?$)[\w-]+\.?")
_URL_PATH = re.compile(r"[\w/.~%+=:;,!&()-]*")


def _stray(character: str, where: str) -> BadParameter:
    name = _NAMES.get(character) or unicodedata.name(character, "control character").lower()
    return BadParameter(f"it {where} a stray {name}, {character!a}; take that out.")


def _is_unseen(character: str) -> bool:
    return character.isspace() or unicodedata.category(character) in ("Cc", "Cf")


def word(given: str) -> str:
    """Anything with no quote or space in it."""
    for character in given.strip():
        if _is_unseen(character) or character in _QUOTES:
            raise _stray(character, "has")
    return given.strip()


def path(given: str | Path) -> Path:
    if not (text := str(given)):  # Usually a variable that was not set. `Path` would make it ".".
        raise BadParameter("it is empty; write . for the current folder.")
    if re.search(r"\w\w://", text):  # Not repeated, as it may hold a password.
        raise BadParameter("it needs a path, not a URL; name a database with --database.")
    if _is_unseen(text[0]) or text[0] in _QUOTES:
        raise _stray(text[0], "begins with")
    if _is_unseen(text[-1]):
        raise _stray(text[-1], "ends with")
    if found := re.search(r'["\x00-\x1f\x7f]', text):
        raise _stray(found[0], "has")
    text = os.path.expanduser(text)  # noqa: PTH111 - `Path` raises for an unknown user.
    for pattern, slip in _SLIPS.items():
        having_it = [p for p in (Path(text), *Path(text).parents) if re.search(pattern, str(p))]
        if re.search(pattern, text) and not any(map(Path.exists, having_it)):
            raise BadParameter(f"{text!r} seems to have {slip}; if it is right, make it first.")
    return Path(text)


def existing_file(given: str) -> Path:
    if not (file := path(given)).exists() or file.is_dir():
        raise BadParameter(f"there is no file {str(file)!r}.")
    return file


def database(given: str) -> str:
    if not given.strip().startswith(_DATABASE_SCHEMES):  # It may hold a password.
        raise BadParameter("it must be a URL like postgresql://USER:PASSWORD@HOST:PORT/NAME.")
    return given.strip()


def host(given: str) -> str:
    """An address in its usual spelling, or a name. Empty stands for the default."""
    text = word(given).removeprefix("[").removesuffix("]")
    with suppress(ValueError):
        return str(ip_address(text))
    if text and not _HOST_NAME.fullmatch(text):
        raise BadParameter(f"{given!r} is not an address or a host's name, with no port after it.")
    return text


def network(given: str) -> IPv4Network | IPv6Network:
    """In IPv4 if it is that under IPv6's spelling, as the server sees its peers."""
    try:
        parsed = ip_network(re.sub(r"[\[\]]", "", word(given)), strict=False)
    except ValueError:
        raise BadParameter(f"{given!r} is not an address or a network, like 10.0.0.0/8.") from None
    first = parsed.network_address
    if isinstance(first, IPv6Address) and first.ipv4_mapped:
        return ip_network((first.ipv4_mapped, parsed.prefixlen - 96))
    return parsed


def web_address(given: str) -> str:
    """With its host's name as a browser sends it."""
    if "@" in given:  # It would be in every invite, so it is not repeated here either.
        raise BadParameter("it must be a web address with no name or password in it.")
    with suppress(ValueError):
        parts = urlsplit(word(given))
        name = parts.hostname or ""
        is_whole = parts.scheme in ("http", "https") and parts.port != 0 and _is_host(name)
        if is_whole and _URL_PATH.fullmatch(parts.path) and not (parts.query or parts.fragment):
            netloc = parts.netloc if name.isascii() else _in_ascii(name, parts.port)
            return f"{parts.scheme}://{netloc}{parts.path}".rstrip("/")
    raise BadParameter(f"{given!r} is not one web address, like https://example.com.")


def _is_host(name: str) -> bool:
    return ":" in name or re.fullmatch(r"[\w.-]+", name) is not None


def _in_ascii(name: str, port: int | None) -> str:
    encoded = name.encode("idna")
    if encoded.decode("idna") != name:  # Python's rules are older than browsers': ß becomes ss.
        raise BadParameter(f"write {name!r} in the form that begins with xn--.")
    return encoded.decode() + (f":{port}" if port else "")
