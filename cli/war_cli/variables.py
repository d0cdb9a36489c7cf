"""Which environment variables a command reads, and what was meant by them."""

import os
import re
from difflib import get_close_matches
from typing import Any

from typer.core import TyperGroup

# A quote or a space can be part of a path, so `values.path` refuses these in place of a guess.
_PATHS = ("WAR_DATA", "WAR_CERT", "WAR_KEY", "WAR_LOCALES", "WAR_URL_FILE")
_PADDING = " \t\r\n\N{NO-BREAK SPACE}\N{BYTE ORDER MARK}"
# Kubernetes sets WAR_PORT to this for a Service named war, and WAR_METRICS_PORT for war-metrics.
_SERVICE_LINK = re.compile(r"(tcp|udp|sctp)://.*")
_SERVICE_DETAIL = re.compile(r"_SERVICE_(HOST|PORT)|_PORT_\d")


def tidy_variables() -> None:
    """Env files, Windows and Docker hand over quotes, spaces and line ends as they were typed."""
    for given_name, value in list(os.environ.items()):
        name = given_name.strip(_PADDING)
        if not name.startswith("WAR_") and name != "PORT":
            continue
        if name not in _PATHS:
            value = re.sub(r"""^(["'])(.*)\1$""", r"\2", value.strip(_PADDING)).strip(_PADDING)
        if name.endswith("_PORT") and _SERVICE_LINK.fullmatch(value):
            value = ""  # Which counts as not set.
        os.environ[name] = value


def misspelt_variables(context: Any) -> list[str]:
    """A sentence for each that is nearly one of this command's, and so was meant to be read."""
    own = [option.opts[0][2:].upper().replace("-", "_") for option in context.command.params]
    sentences = []
    for name in os.environ:
        ending = name.removeprefix("WAR_")
        if ending != name and ending not in own and not _SERVICE_DETAIL.search(name):
            for meant in get_close_matches(ending, own, n=1):
                sentences.append(f"{name!r} is not read. Did you mean WAR_{meant}?")
    return sentences


class WarCommand(TyperGroup):
    """`war` itself, whose own flags and variables are those of the home screen."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        tidy_variables()
        typed, subcommand, _ = self.make_parser(ctx).parse_args(list(args))
        if subcommand or "version" in typed:
            for option in self.params:
                if option.name in typed and isinstance(option.envvar, str):
                    os.environ.pop(option.envvar, None)  # It would outrank a flag handed down.
                option.envvar = None  # The subcommand reads those that it needs.
            if "port" in typed:
                os.environ.pop("PORT", None)
        return super().parse_args(ctx, args)
