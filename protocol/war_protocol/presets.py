"""Ready-made sets of house rules."""

from war_protocol.rules import Rules

PARTY_FROM_PLAYERS = 5

PRESETS = {
    "Classic": Rules(),
    "Speed": Rules(mode="speed"),
    "Little kids": Rules(mode="speed", max_flip_rate=2, face_down=1, time_limit_s=180),
    # Tuned for eight players; `docs/rules.md` has the figures.
    "Party": Rules(decks=4, face_down=1, round_limit=50),
}


def preset_name(rules: Rules) -> str | None:
    return next((name for name, preset in PRESETS.items() if preset == rules), None)
