"""How a client learns what a server has beyond the first release, and what it has off."""

from war_protocol.commands import COMMANDS
from war_protocol.rules import OPTIONS

# Every server has these commands and room options. The list never changes.
BASELINE = frozenset({
    "create", "join", "resume", "quick_match", "list_rooms", "ping", "flip", "leave", "chat",
    "auto_flip", "watch", "start", "set_rules", "add_bot", "kick", "make_host", "lock", "publish",
    "pause", "finish",
    "mode", "face_down", "short_war", "jokers", "decks", "scoring", "round_limit", "time_limit_s",
    "max_players", "flip_timeout_s", "max_flip_rate",
})  # fmt: skip

FEATURES = [name for name in (*COMMANDS, *OPTIONS) if name not in BASELINE]

# What an operator can switch off, as `joined.switched_off` names it.
PUBLIC_CHAT = "public_chat"
PUBLIC_ROOMS = "public_rooms"
