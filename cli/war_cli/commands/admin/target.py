"""Which server is meant, and what people type to name things on it."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from ipaddress import IPv6Address, ip_interface, ip_network
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import typer

from war_cli.options import Data, Database, WrongCall, data_folder, is_typed
from war_protocol.text import is_room_code

if TYPE_CHECKING:
    from war_cli.commands.admin.client import AdminClient

Result = TypeVar("Result")
_UNITS_S = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_AS_GOOD_AS_EVER_S = 100 * 365 * 86_400
_WIDEST_GUESS = 16  # With a shorter prefix, an address that is not its first is likely a slip.
_DURATION = re.compile(
    r"(\d{1,6}) ?(s|m|h|d|w)(?:ec(?:ond)?s?|in(?:ute)?s?|(?:ou)?rs?|ays?|eeks?)?", re.ASCII
)


@dataclass
class Target:
    folder: Path
    database: str | None

    def run(self, work: "Callable[[AdminClient], Awaitable[Result]]") -> Result:
        from war_cli.commands.admin import client

        return client.run(self.folder, self.database, work)


def target_flags(context: typer.Context, data: Data = None, database: Database = None) -> Target:
    """A folder that is typed wins over a database that is only in the environment."""
    typed = {name for name in ("data", "database") if is_typed(context, name)}
    if len(typed) == 2:
        raise WrongCall("Give either --data or --database, not both.")
    return Target(data_folder(data), None if "data" in typed else database)


def as_code(text: str) -> str | None:
    """From a code or a whole invite."""
    code = re.split("[?#]", text.strip())[0].rstrip("/").rpartition("/")[2]
    return code.upper() if is_room_code(code) else None


def room_code(text: str) -> str:
    if code := as_code(text):
        return code
    raise WrongCall(f"{text!r} is not a room code; `war admin rooms` lists them.")


def network(text: str) -> str:
    """An IPv6 address stands for its /64, as it does in the limits."""
    try:
        parsed = ip_network(text.strip("[] "), strict=False)
    except ValueError:
        raise WrongCall(
            f"{text!r} is not an address or a network, like 203.0.113.7 or 203.0.113.0/24."
        ) from None
    if parsed.prefixlen < _WIDEST_GUESS and ip_interface(text.strip("[] ")).ip != parsed[0]:
        raise WrongCall(f"{text!r} would be all of {parsed}; write that, if you mean it.")
    first = parsed.network_address
    if isinstance(first, IPv6Address) and first.ipv4_mapped:
        return str(ip_network((first.ipv4_mapped, parsed.prefixlen - 96)))
    return str(parsed.supernet(new_prefix=64) if parsed.prefixlen > 64 else parsed)


def duration_s(text: str, flag: str = "--for") -> int | None:
    """None is for ever."""
    spelt = " ".join(text.lower().split())
    if spelt in ("ever", "forever", "for ever"):
        return None
    if (found := _DURATION.fullmatch(spelt)) and int(found[1]):
        lasts_s = int(found[1]) * _UNITS_S[found[2]]
        return lasts_s if lasts_s < _AS_GOOD_AS_EVER_S else None
    raise WrongCall(f"{flag} takes a time like 30m, 12h or 7d, or the word ever, not {text!r}.")
