"""How long a game is likely to take. The page's twin is in `advice.js`.

The numbers of rounds are fitted to simulated games, and tested against them. The pace of people
is an assumption.
"""

from math import inf, log2, sqrt

from war_protocol.rules import Rules

_TAPS_PER_SECOND = 5
SECONDS_TO_PICK = 5  # Under `ask_higher`: a child looks at the cards, and picks one.


def seconds_to_flip(players: float) -> float:
    """In a classic game. A table waits for its slowest, so a big one takes longer."""
    return 1.0 + 0.7 * log2(players)


def likely_seconds(rules: Rules, players: int, least_tap_percent: int = 100) -> float:
    limits, players = rules.limits(players), rules.at_a_table(players)
    # Taking every card is a random walk, whatever the number of players. Wars are its long steps.
    rounds = inf if rules.comeback else (460 - 78 * rules.face_down) * limits.decks**2
    rounds = min(rounds, limits.round_limit or inf)
    still_in = players if rules.comeback else min(players, 1 + 18 * limits.decks / sqrt(rounds))
    still_in = max(2, still_in)
    wars = sqrt(still_in) / 17  # In a round.
    if rules.mode == "classic":
        round_s = (1 + wars) * (seconds_to_flip(still_in) + SECONDS_TO_PICK * rules.ask_higher)
    else:
        cards_per_second = min(_TAPS_PER_SECOND * least_tap_percent / 100, rules.max_flip_rate)
        round_s = (1 + wars * (rules.face_down + 1)) / cards_per_second
    return min(rounds * round_s, limits.time_limit_s or inf)
