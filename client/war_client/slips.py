"""The slips that a beginner makes with the library, each answered with what to write instead."""

from collections.abc import Callable, Coroutine, Generator
from contextlib import AbstractAsyncContextManager
from functools import wraps
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar, get_args

from msgspec.structs import fields

from war_protocol import Rules
from war_protocol.codec import MSGPACK
from war_protocol.commands import COMMANDS, ChangeRules, Command
from war_protocol.events import Event

_P = ParamSpec("_P")
_T = TypeVar("_T")
_Closing = TypeVar("_Closing", bound=AbstractAsyncContextManager[Any])


def check_command(given: object) -> None:
    """Raises `TypeError` for what cannot be sent. Whether a value is allowed, the server says."""
    if not isinstance(given, Command):
        raise TypeError(_not_a_command(given))
    if isinstance(given, ChangeRules) and not isinstance(given.rules, dict):
        raise TypeError('Write commands.ChangeRules({"jokers": True}), or SetRules(Rules(...)).')
    try:
        MSGPACK.encode(given)
    except (TypeError, OverflowError, UnicodeError) as error:
        raise TypeError(f"{_call_of(type(given))} takes only plain values: {error}.") from None


def advise_on_field(command: Command, name: object) -> str | None:
    """For a field whose value the server has refused."""
    if name == "player":
        return "A player is an id: write client.player, or the id of one of client.view.members."
    kind = next((field.type for field in fields(command) if field.name == name), None)
    if (words := get_args(kind)) and all(isinstance(word, str) for word in words):
        return f"Write one of {', '.join(map(repr, words))}."
    return "Write True or False." if kind is bool else None


def check_text(given: object, what: str, example: str) -> None:
    if not isinstance(given, str):
        raise TypeError(f"{what} must be a string, such as {example}, not {_kind_of(given)}.")


def check_rules(given: object) -> None:
    if not isinstance(given, Rules | dict | None):
        raise TypeError(
            f'Write Rules(mode="speed") or Rules.preset("party"), not {_kind_of(given)},'
            " with `from war_protocol import Rules`."
        )


def _not_a_command(given: object) -> str:
    if isinstance(given, type) and issubclass(given, Command):
        return f"A command needs its brackets: write {_call_of(given)}."
    kind = given if isinstance(given, type) else type(given)
    if issubclass(kind, Event):
        return (
            f"events.{kind.__name__} is something that the server sends. Send one of"
            " war_protocol.commands, such as commands.Flip()."
        )
    name = given.get("type") if isinstance(given, dict) else given
    by_letters = {tag.replace("_", ""): command for tag, command in COMMANDS.items()}
    meant = by_letters.get(name.lower().replace("_", "")) if isinstance(name, str) else None
    call = _call_of(meant) if meant else "a command such as commands.Start()"
    return f"Write {call}, not {_kind_of(given)}, with `from war_protocol import commands`."


def _call_of(kind: type[Command]) -> str:
    needed = ", ".join(f"{field.name}=..." for field in fields(kind) if field.required)
    return f"commands.{kind.__name__}({needed})"


def _kind_of(given: object) -> str:
    """Never its value, which may be a token or a pass."""
    if isinstance(given, type):
        return f"the class {given.__name__}"
    return "None" if given is None else f"an object of type {type(given).__name__}"


class Pending(Coroutine[Any, Any, _T], Generic[_T]):
    """A coroutine that says so if it is taken for its result."""

    def __init__(self, coroutine: Coroutine[Any, Any, _T], advice: str) -> None:
        self._coroutine, self._advice = coroutine, advice

    def __await__(self) -> Generator[Any, None, _T]:
        return self._coroutine.__await__()

    def send(self, value: Any) -> Any:
        return self._coroutine.send(value)

    def throw(self, *error: Any) -> Any:
        return self._coroutine.throw(*error)

    def close(self) -> None:
        self._coroutine.close()

    if not TYPE_CHECKING:  # A type checker is to refuse these by itself.

        def __getattr__(self, name):
            if name.startswith(("cr_", "__")):  # For asyncio's and debuggers' descriptions.
                return getattr(self._coroutine, name)
            raise AttributeError(self._advice)

        def _misuse(self, *_):
            self.close()
            raise TypeError(self._advice)

        __enter__ = __exit__ = __aiter__ = _misuse


class Question(Pending[bool]):
    def __bool__(self) -> bool:
        """A plain coroutine is true, so `while` would spin for ever without a word."""
        self.close()
        raise TypeError(self._advice)


class Opening(Pending[_Closing]):
    """It may be awaited, or go straight into `async with`."""

    async def __aenter__(self) -> _Closing:
        self._opened = await self
        return self._opened

    async def __aexit__(self, *error: Any) -> None:
        await self._opened.__aexit__(*error)


def opening(
    function: Callable[_P, Coroutine[Any, Any, _Closing]],
) -> Callable[_P, Opening[_Closing]]:
    advice = f"Write `async with war_client.{function.__name__}(...) as client:`, or await it."

    @wraps(function)
    def call(*arguments: _P.args, **options: _P.kwargs) -> Opening[_Closing]:
        return Opening(function(*arguments, **options), advice)

    return call
