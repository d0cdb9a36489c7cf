"""Room options as they are saved: a plain map, so that no change to the wire can spoil a game."""

from copy import copy
from functools import lru_cache
from typing import Any, TypeAlias

from msgspec.structs import asdict, force_setattr

from war_protocol.rules import OPTIONS, Rules

StoredRules: TypeAlias = dict[str, Any]
_DEFAULTS = Rules()


@lru_cache(64)
def store_rules(rules: Rules) -> StoredRules:
    """Rooms with the same rules share the map, so it is never changed."""
    return asdict(rules)


def read_rules(stored: StoredRules) -> Rules:
    """An option that is newer than the map takes its default. Ranges are not checked again."""
    rules = copy(_DEFAULTS)  # Making one anew would check every default.
    for name in OPTIONS.keys() & stored.keys():
        force_setattr(rules, name, stored[name])
    return _shared(rules)


@lru_cache(64)
def _shared(rules: Rules) -> Rules:
    return rules
