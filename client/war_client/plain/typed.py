"""What can be typed in plain mode, and the command that each line stands for."""

import msgspec

from war_protocol import commands
from war_protocol.presets import PRESETS
from war_protocol.rules import ALLOWED
from war_protocol.text import name_key
from war_protocol.view import Member, View

HELP = (
    "Enter flips. You can also type: who, rules, invite, say and a message, auto, watch, play,"
    " quit to keep your seat, or leave to give it up.",
    "The host can type: start, bot with slow or medium or fast, kick and a name, host and a name,"
    " lock, unlock, public, private, pause, resume, finish, preset and its name, or set with an"
    " option and a value.",
)
_SIMPLE: dict[str, commands.Command] = {
    "start": commands.Start(),
    "deal": commands.Start(),
    "rematch": commands.Start(),
    "finish": commands.Finish(),
    "watch": commands.Watch(True),
    "play": commands.Watch(False),
    "lock": commands.Lock(True),
    "unlock": commands.Lock(False),
    "public": commands.Publish(True),
    "private": commands.Publish(False),
    "pause": commands.Pause(True),
    "resume": commands.Pause(False),
}
_VALUES = {"on": True, "yes": True, "off": False, "no": False, "none": None}


class NotUnderstood(Exception):
    pass


def command_for(verb: str, rest: str, view: View, me: Member) -> commands.Command:
    match verb, rest.lower():
        case "say", _:
            return commands.Chat(rest)
        case "auto", choice:
            return commands.AutoFlip(bool(_VALUES.get(choice, not me.auto)))
        case "bot", "" | "slow" | "medium" | "fast" as pace:
            return msgspec.convert({"pace": pace or "medium"}, commands.AddBot)
        case "kick", _:
            return commands.Kick(_player_named(rest, view))
        case "host", _:
            return commands.MakeHost(_player_named(rest, view))
        case "preset", choice:
            for name, rules in PRESETS.items():
                if choice and choice in name.lower():
                    return commands.SetRules(rules)
            raise NotUnderstood(f"The presets are: {', '.join(PRESETS)}.")
        case "set", choice:
            return _set_option(choice, view)
        case _, "" if verb in _SIMPLE:
            return _SIMPLE[verb]
    raise NotUnderstood("That is not a command. Type help for the list.")


def _player_named(name: str, view: View) -> str:
    for member in view.members:
        if name_key(member.name) == name_key(name):
            return member.id
    raise NotUnderstood("Nobody here has that name. Type who for the list.")


def _set_option(text: str, view: View) -> commands.SetRules:
    *name, value = text.replace("=", " ").replace("-", "_").split() or [""]
    option = next((o for o in ALLOWED if "_".join(name) in (o, o.removesuffix("_s"))), None)
    if option is None:
        raise NotUnderstood(f"The options are: {', '.join(ALLOWED)}.")
    fields = msgspec.structs.asdict(view.rules) | {option: _VALUES.get(value, value)}
    try:
        return msgspec.convert({"rules": fields}, commands.SetRules, strict=False)
    except msgspec.ValidationError:
        raise NotUnderstood(f"The option {option} must be {ALLOWED[option]}.") from None
