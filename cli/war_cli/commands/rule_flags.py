"""A flag for each room option, made from their table."""

from collections.abc import Callable
from copy import copy
from functools import partial
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, Literal, get_args

import typer

from war_cli.options import WrongCall
from war_protocol.errors import Refused
from war_protocol.language import ENGLISH
from war_protocol.option import SECONDS, Option
from war_protocol.rules import OPTIONS, PRESETS, Rules


def rule_flags(preset: str | None = None, speed: bool = False, **typed: str | bool | None) -> Rules:
    changes: dict[str, Any] = {}
    for name, text in typed.items():
        if text is not None:
            option = OPTIONS[name]
            try:
                changes[name] = option.read(str(text))
            except Refused:
                raise WrongCall(f"{flag_name(option)} must be {option.allowed}.") from None
    if speed:
        changes["mode"] = "speed"
    return Rules.preset(preset or "classic", **changes)


def flag_name(option: Option) -> str:
    return "--" + option.name.removesuffix("_s").replace("_", "-")


def _parameter(name: str, kind: Any, flag: Any, default: object = None) -> Parameter:
    return Parameter(
        name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, flag]
    )


def _parameter_for(option: Option) -> Parameter:
    default = f"Default: {ENGLISH.say(option.describe(option.default))}."
    if option.type is bool:
        flag = typer.Option(
            help=option.help or f"{ENGLISH.say(option.describe(True)).capitalize()}. {default}"
        )
        return _parameter(option.name, bool | None, flag)
    names = dict.fromkeys([flag_name(option), "--" + option.name.replace("_", "-")])
    values = f"{option.allowed}, or none" if None in option.words else option.allowed
    metavar = "SECONDS" if option.unit == SECONDS else "N" if option.numbers else "WORD"
    flag = typer.Option(*names, help=f"{option.label.id}: {values}. {default}", metavar=metavar)
    return _parameter(option.name, str | None, flag)


_PRESET_NAMES: Any = tuple(name.lower().replace(" ", "-") for name in PRESETS)
# Typer finds a function's flags in its signature.
rule_flags.__signature__ = Signature(  # type: ignore[attr-defined]
    [
        _parameter(
            "preset",
            Literal[_PRESET_NAMES] | None,
            typer.Option(case_sensitive=False, help="Start from these rules."),
        ),
        _parameter("speed", bool, typer.Option("--speed", help="Short for --mode speed."), False),
        *map(_parameter_for, OPTIONS.values()),
    ]
)


def rule_flags_hiding(*names: str) -> Callable[..., Rules]:
    """For a command that refuses these flags with a reason, and so leaves them out of its help."""
    parameters = dict(signature(rule_flags).parameters)
    for name in names:
        kind, flag = get_args(parameters[name].annotation)
        flag = copy(flag)
        flag.hidden = True
        parameters[name] = _parameter(name, kind, flag, parameters[name].default)
    group = partial(rule_flags)
    group.__signature__ = Signature([*parameters.values()])  # type: ignore[attr-defined]
    return group
