"""Groups of flags that several commands share."""

import functools
import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from platformdirs import user_data_path

from war_cli import values

Command = Callable[..., None]
Value = TypeVar("Value")


def with_flags(**groups: Callable[..., object]) -> Callable[[Command], Command]:
    """Give a command each group's parameters as flags, and pass it what the group returns."""

    def decorate(command: Command) -> Command:
        flags = {name: inspect.signature(group).parameters for name, group in groups.items()}

        @functools.wraps(command)
        def run(**given: object) -> None:
            built = {
                name: groups[name](**{f: given.pop(f) for f in flags[name]}) for name in groups
            }
            command(**given, **built)

        parameters = [
            p for p in inspect.signature(command).parameters.values() if p.name not in groups
        ]
        parameters += [flag for group in flags.values() for flag in group.values()]
        keyword_only = [p.replace(kind=p.KEYWORD_ONLY) for p in parameters]
        run.__signature__ = inspect.Signature(keyword_only)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        return run

    return decorate


class WrongCall(Exception):
    """Exit status 2."""


def server_option(name: str, help_text: str, **settings: Any) -> Any:
    """Every server option is both a flag and a variable."""
    settings.setdefault("envvar", f"WAR_{name.upper().replace('-', '_')}")
    return typer.Option(f"--{name}", help=help_text, **settings)


def host_option(name: str, help_text: str, metavar: str = "ADDRESS") -> Any:
    return server_option(name, help_text, metavar=metavar, parser=values.host)


def data_folder(given: Path | None) -> Path:
    return (given or user_data_path("war", appauthor=False)).absolute()


def check_locales() -> None:
    """No flag stands for this variable, and a slip in it would only leave a language out."""
    if given := os.environ.get("WAR_LOCALES"):
        folder = _parsed("WAR_LOCALES", values.path, given)
        if not folder.is_dir():
            raise WrongCall(f"WAR_LOCALES must be a folder, and {str(folder)!r} is none.")
        os.environ["WAR_LOCALES"] = str(folder)


def is_typed(context: typer.Context, name: str) -> bool:
    """After the command, or before it and handed down."""
    source = context.get_parameter_source(name)
    return source is not None and source.name in ("COMMANDLINE", "DEFAULT_MAP")


Data = Annotated[
    Path | None,
    server_option("data", "The folder for saved games.", metavar="DIR", parser=values.path),
]


Database = Annotated[
    str | None,
    server_option(
        "database",
        "A PostgreSQL database, in place of --data.",
        metavar="URL",
        parser=values.database,
    ),
]


def proxy_flags(
    public_url: Annotated[
        str | None,
        server_option(
            "public-url", "The address in invites, behind a tunnel or proxy.", metavar="URL"
        ),
    ] = None,
    trusted_proxy: Annotated[
        list[str] | None,
        server_option(
            "trusted-proxy", "Believe X-Forwarded-For from this address or network.", metavar="CIDR"
        ),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        server_option("allow-origin", "Let pages from this origin connect.", metavar="URL"),
    ] = None,
) -> dict[str, Any]:
    """Fields of the server's `Config`."""
    return {
        "public_url": _parsed("--public-url", values.web_address, public_url)
        if public_url
        else None,
        "trusted_proxies": tuple(
            _parsed("--trusted-proxy", values.network, each) for each in _split(trusted_proxy)
        ),
        "allowed_origins": tuple(
            each if each == "*" else _parsed("--allow-origin", values.web_address, each)
            for each in _split(allow_origin)
        ),
    }


def _split(lists: list[str] | None) -> list[str]:
    return " ".join(lists or ()).replace(",", " ").split()


def _parsed(source: str, parse: Callable[[str], Value], text: str) -> Value:
    try:
        return parse(text)
    except typer.BadParameter as error:
        raise WrongCall(f"Invalid value for {source}: {error.message}") from None


def wrong_call_unless(parse: Callable[[str], object], text: str) -> None:
    # Only now, as the client is slow to import.
    from war_client.failure import Failure
    from war_client.language import say

    try:
        parse(text)
    except Failure as failure:
        raise WrongCall(say(*failure.said)) from None
