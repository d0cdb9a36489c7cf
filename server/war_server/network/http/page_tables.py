"""The protocol's tables as the JSON that the page reads in `tables.js`."""

from collections.abc import Sequence
from typing import get_args

import msgspec

from war_protocol import handicap, looks, refusals, rules
from war_protocol.actions import ACTIONS, NamesAMember
from war_protocol.commands import COMMANDS
from war_protocol.features import FEATURES
from war_protocol.menu import ENTRIES, Entry, Step
from war_protocol.rules import HOW_TO_PLAY, OPTIONS, PRESETS
from war_protocol.version import VERSION


def page_tables(languages: Sequence[str] = ("en",)) -> str:
    options = {
        name: {
            "label": option.label,
            "default": option.default,
            "choices": option.choices,
            "words": list(option.words.items()),
            "unit": option.unit,
            "sentences": option.sentences,
        }
        for name, option in OPTIONS.items()
    }
    tables = {
        "languages": languages,
        "options": options,
        "version": VERSION,
        "features": FEATURES,
        "presets": PRESETS,
        "preset_names": rules.PRESET_NAMES,
        "how_to_play": HOW_TO_PLAY,
        "actions": {
            name: ACTIONS[kind].needs + ACTIONS[kind].offered_if
            for name, kind in COMMANDS.items()
            if kind in ACTIONS
        },
        "names_a_member": [kind.__struct_config__.tag for kind in get_args(NamesAMember)],
        "menu": [for_the_page(entry) for entry in ENTRIES],
        "tournament_from_players": rules.TOURNAMENT_FROM_PLAYERS,
        "party_from_players": rules.PARTY_FROM_PLAYERS,
        "party_instead_of": rules.PARTY_INSTEAD_OF,
        "crowd_from_players": rules.CROWD_FROM_PLAYERS,
        "catch_lead": rules.CATCH_LEAD,
        "one_key_up_to_rate": rules.ONE_KEY_UP_TO_RATE,
        "colours": looks.COLOURS,
        "symbols": looks.SYMBOLS,
        "colour_names": looks.COLOUR_NAMES,
        "symbol_names": looks.SYMBOL_NAMES,
        "handicaps_offered": handicap.OFFERED,
        "refusals": {
            f"{code} {reason or ''}": {"said": row.said, "count": row.count}
            for (code, reason), row in refusals.FOR_PEOPLE.items()
        },
    }
    return as_json(tables)


def for_the_page(entry: Entry) -> dict[str, object]:
    """The page has no use for keys or typed words."""
    fields = {
        "effect": entry.effect.name.lower() if isinstance(entry.effect, Step) else entry.effect,
        "sends": entry.sends and entry.sends.__struct_config__.tag,
        "label": entry.label,
        "confirmation": entry.confirmation,
        "when": entry.when,
        "unless": entry.unless,
        "is_listed": entry.is_listed,
    }
    return {name: value for name, value in fields.items() if value}


def as_json(value: object) -> str:
    """It stands inside a script element, which a "<" could end."""
    return msgspec.json.encode(value, enc_hook=vars).decode().replace("<", "\\u003c")
