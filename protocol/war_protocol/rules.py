"""The table of room options, the presets, and the limits that follow from the options.

Validation, flags, forms and summaries in every client are all made from this file.
"""

from math import ceil
from typing import Annotated, Any, Literal, Self, TypeAlias

from msgspec import Meta, Struct

from war_protocol.errors import Refused
from war_protocol.messages import msg, nmsg, pmsg
from war_protocol.option import SECONDS, Option, Sentence, Value, options_of

Mode: TypeAlias = Literal["classic", "speed"]
Pace: TypeAlias = Literal["slow", "medium", "fast"]

MAX_PLAYERS = 32
MAX_ROUNDS = 100_000
CATCH_LEAD = 4
COMEBACK_CARDS = 5
PARTY_FROM_PLAYERS = 5
TOURNAMENT_FROM_PLAYERS = 8
CROWD_FROM_PLAYERS = 7  # A race of so many is shown by its standings, and not by its lanes.
PARTY_INSTEAD_OF = {"Classic": "Party", "Speed": "Speed party"}  # By preset.
ONE_KEY_UP_TO_RATE = 2  # A race this slow is for small children, who may use one key or pad.

_PLAYERS_PER_DECK = 8
_POINTS_ROUNDS = 26
_COMEBACK_ROUNDS = 50
_TOURNAMENT_ROUNDS, _TOURNAMENT_TIME_S = 26, 60
_SEVERAL_DECKS_TIME_S = 600
_ASK_HIGHER = msg("Each round, you pick the highest card before the winner is shown.")
_TWOS_BEAT_ACES = msg("If an ace is highest, a 2 beats it and wins.")
_CATCHES_SCORE: dict[str, Any] = {"count": "catch_points", "mode": "speed"}
_AUTOMATIC = pmsg("a limit", "automatic")

NO_LIMIT = msg("no limit")
# What a race in which catches score is for, by `scoring`.
RACED_FOR = {
    "cards": msg("Most points wins: a card is 1, a catch is {count}.", count=0),
    "points": msg("Most points wins: a card is its value, a catch is {count}.", count=0),
}


class Limits(Struct, frozen=True):
    """The options whose defaults depend on the others and on the number of players."""

    decks: int
    round_limit: int | None
    time_limit_s: int | None


class Rules(Struct, frozen=True, kw_only=True):
    """A room's options, in the order of forms and summaries. `docs/rules.md` explains each.

    A value that its option cannot take raises `ValueError`.
    """

    mode: Annotated[
        Mode,
        Option(
            label=pmsg("kind of game", "Game"),
            words={"classic": msg("Classic War"), "speed": msg("Speed War")},
            sentences=[
                Sentence(
                    nmsg(
                        "Speed War, at up to {count} flip a second.",
                        "Speed War, at up to {count} flips a second.",
                        0,
                    ),
                    count="max_flip_rate",
                    mode="speed",
                ),
                Sentence(msg("Classic War: all flip, the highest card wins.")),
            ],
        ),
    ] = "classic"

    scoring: Annotated[
        Literal["cards", "points"],
        Option(
            # Translators: a label in a form. Its choices are "cards" and "points".
            label=msg("The winner has the most"),
            words={
                "cards": pmsg("the winner has the most", "cards"),
                "points": pmsg("the winner has the most", "points"),
            },
            sentences=[
                *(Sentence(RACED_FOR[way], scoring=way, **_CATCHES_SCORE) for way in RACED_FOR),
                Sentence(msg("Take every card to win."), round_limit=None, time_limit_s=None),
                Sentence(
                    nmsg(
                        "Most cards after {count} round wins.",
                        "Most cards after {count} rounds wins.",
                        0,
                    ),
                    count="round_limit",
                    scoring="cards",
                    time_limit_s=None,
                ),
                Sentence(
                    msg("Most cards wins. Time limit: {time_limit_s}."),
                    scoring="cards",
                    round_limit=None,
                ),
                Sentence(
                    msg("Most cards wins. Limit: {round_limit} or {time_limit_s}."), scoring="cards"
                ),
                Sentence(
                    nmsg(
                        "Most points after {count} round wins.",
                        "Most points after {count} rounds wins.",
                        0,
                    ),
                    count="round_limit",
                    scoring="points",
                    time_limit_s=None,
                ),
                Sentence(
                    msg("Most points wins. Time limit: {time_limit_s}."),
                    scoring="points",
                    round_limit=None,
                ),
                Sentence(
                    msg("Most points wins. Limit: {round_limit} or {time_limit_s}."),
                    scoring="points",
                ),
            ],
        ),
    ] = "cards"

    catch_points: Annotated[
        Annotated[int, Meta(ge=1, le=20)] | None,
        Option(
            # Translators: a label in a form. Its choices are "nothing", "2 points" and the like.
            label=msg("A catch scores"),
            words={None: pmsg("a catch scores", "nothing")},
            unit=nmsg("{count} point", "{count} points", 0),
            offered=(1, 2, 3, 5, 10, 20),
            # The sentence of `scoring` then has no room for the limits.
            sentences=[
                Sentence(
                    msg("It ends when one player holds every card."),
                    round_limit=None,
                    time_limit_s=None,
                    **_CATCHES_SCORE,
                ),
                Sentence(msg("Time limit: {time_limit_s}."), round_limit=None, **_CATCHES_SCORE),
                Sentence(msg("Limit: {round_limit}."), time_limit_s=None, **_CATCHES_SCORE),
                Sentence(msg("Limit: {round_limit} or {time_limit_s}."), **_CATCHES_SCORE),
            ],
        ),
    ] = None

    round_limit: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] | None,
        Option(
            label=msg("Round limit"),
            words={None: _AUTOMATIC},
            unit=nmsg("{count} round", "{count} rounds", 0),
            offered=(10, 26, 50, 100, 200, 500, 1000),
        ),
    ] = None

    time_limit_s: Annotated[
        Annotated[int, Meta(ge=10, le=86_400)] | None,
        Option(
            label=msg("Time limit"),
            words={None: _AUTOMATIC},
            unit=SECONDS,
            offered=(60, 120, 180, 300, 600, 1200, 1800, 3600),
        ),
    ] = None

    comeback: Annotated[
        bool,
        Option(
            # Translators: a label in a form. Its choices are "you are out" and "you come back".
            label=msg("With no cards left"),
            words={False: msg("you are out"), True: msg("you come back")},
            help="Nobody is out: with no cards left, come back with some of the leader's.",
            sentences=[
                Sentence(
                    msg(
                        "Nobody is out: come back with {cards} of the leader's cards.",
                        cards=COMEBACK_CARDS,
                    ),
                    comeback=True,
                )
            ],
        ),
    ] = False

    decks: Annotated[
        Annotated[int, Meta(ge=1, le=4)] | None,
        Option(
            label=msg("Decks"),
            words={None: nmsg("1 per {count} player", "1 per {count} players", _PLAYERS_PER_DECK)},
            unit=nmsg("{count} deck", "{count} decks", 0),
            sentences=[
                Sentence(
                    nmsg("{count} deck, with jokers.", "{count} decks, with jokers.", 0),
                    count="decks",
                    jokers=True,
                ),
                Sentence(
                    nmsg("{count} deck, no jokers.", "{count} decks, no jokers.", 0), count="decks"
                ),
            ],
        ),
    ] = None

    jokers: Annotated[
        bool, Option(label=msg("Jokers"), words={False: msg("no jokers"), True: msg("with jokers")})
    ] = False

    twos_beat_aces: Annotated[
        bool,
        Option(
            label=msg("Twos beat aces"),
            words={False: pmsg("a rule", "no"), True: pmsg("a rule", "yes")},
            help=_TWOS_BEAT_ACES.id,
            sentences=[Sentence(_TWOS_BEAT_ACES, twos_beat_aces=True)],
        ),
    ] = False

    ask_higher: Annotated[
        bool,
        Option(
            label=msg("Ask which card is higher"),
            words={False: pmsg("a rule", "no"), True: pmsg("a rule", "yes")},
            help=_ASK_HIGHER.id,
            sentences=[Sentence(_ASK_HIGHER, ask_higher=True, mode="classic")],
        ),
    ] = False

    face_down: Annotated[
        Annotated[int, Meta(ge=0, le=3)],
        Option(
            label=msg("Face down in a war"),
            unit=nmsg("{count} card", "{count} cards", 0),
            sentences=[
                Sentence(
                    nmsg(
                        "In a war: {count} card face down, then one face up.",
                        "In a war: {count} cards face down, then one face up.",
                        0,
                    ),
                    count="face_down",
                )
            ],
        ),
    ] = 3

    short_war: Annotated[
        Literal["last_card", "lose"],
        Option(
            label=msg("Short of cards in a war"),
            words={"last_card": msg("last card fights"), "lose": pmsg("a war", "you lose it")},
            sentences=[
                Sentence(
                    msg("Short of cards in a war: you lose it."), short_war="lose", comeback=True
                ),
                Sentence(msg("Short of cards in a war: you are out."), short_war="lose"),
                Sentence(msg("Short of cards in a war: your last card fights.")),
            ],
        ),
    ] = "last_card"

    max_flip_rate: Annotated[
        Annotated[int, Meta(ge=2, le=12)],
        Option(
            label=msg("Top speed in Speed War"),
            unit=nmsg("{count} flip a second", "{count} flips a second", 0),
        ),
    ] = 12

    flip_timeout_s: Annotated[
        Annotated[int, Meta(ge=1, le=300)] | None,
        Option(
            label=msg("Time to flip"),
            words={None: NO_LIMIT},
            unit=SECONDS,
            offered=(3, 5, 10, 15, 30, 60, 120, 300),
            sentences=[
                Sentence(msg("Take as long as you like to flip."), flip_timeout_s=None),
                Sentence(msg("Time to flip: {flip_timeout_s}. Then the table flips for you.")),
            ],
            in_presets=False,
        ),
    ] = 15

    first_to: Annotated[
        Annotated[int, Meta(ge=1, le=9)] | None,
        Option(
            # Translators: a label in a form. Its choices are "no series", "3 wins" and the like.
            label=msg("A series, first to"),
            words={None: msg("no series")},
            unit=nmsg("{count} win", "{count} wins", 0),
            sentences=[
                Sentence(
                    nmsg(
                        "The first to {count} win takes the series.",
                        "The first to {count} wins takes the series.",
                        0,
                    ),
                    count="first_to",
                    tournament=None,
                ),
            ],
            in_presets=False,
        ),
    ] = None

    tournament: Annotated[
        Annotated[int, Meta(ge=1, le=9)] | None,
        Option(
            # Translators: a label in a form. Its choices are "no tournament", "3 games each"...
            label=msg("Tournament"),
            words={None: msg("no tournament")},
            unit=nmsg("{count} game each", "{count} games each", 0),
            sentences=[
                Sentence(
                    nmsg(
                        "A tournament: {count} game each, at tables of two.",
                        "A tournament: {count} games each, at tables of two.",
                        0,
                    ),
                    count="tournament",
                ),
            ],
            in_presets=False,
        ),
    ] = None

    max_players: Annotated[
        Annotated[int, Meta(ge=2, le=MAX_PLAYERS)], Option(label=msg("Seats"), in_presets=False)
    ] = MAX_PLAYERS

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            try:
                option.check(getattr(self, name))
            except Refused as refusal:
                raise ValueError(refusal.message) from None

    @classmethod
    def preset(cls, name: str, **changes: Any) -> Self:
        """A preset's rules, with any changes. Raises `ValueError` if none has that name."""
        for known, options in PRESETS.items():
            if known.lower().split() == name.lower().replace("-", " ").replace("_", " ").split():
                return cls(**options | changes)
        raise ValueError(f"There is no preset {name!r}; the presets are {', '.join(PRESETS)}.")

    @property
    def points_a_catch(self) -> int:
        """0 where catches score nothing, as in any classic game."""
        return (self.catch_points or 0) if self.mode == "speed" else 0

    def at_a_table(self, players: int) -> int:
        """Of so many in the room."""
        return 2 if self.tournament else players

    def limits(self, players: int) -> Limits:
        decks = self.decks or max(1, ceil(self.at_a_table(players) / _PLAYERS_PER_DECK))
        if self.round_limit is None and self.time_limit_s is None:
            if self.tournament and self.mode == "speed":
                return Limits(decks, None, _TOURNAMENT_TIME_S)
            if self.tournament:
                return Limits(decks, _TOURNAMENT_ROUNDS, None)
            if self.comeback:
                return Limits(decks, _COMEBACK_ROUNDS, None)
            if self.scoring == "points":
                return Limits(decks, _POINTS_ROUNDS, None)
            if decks > 1:
                return Limits(decks, None, _SEVERAL_DECKS_TIME_S)
        return Limits(decks, self.round_limit, self.time_limit_s)


OPTIONS = options_of(Rules)

# One paragraph from each list: the first sentence that applies, if any does.
HOW_TO_PLAY = [
    [Sentence(msg("Each round, everyone's top card is compared and the highest takes them all."))],
    [
        Sentence(msg("Aces are high, a joker beats an ace, and suits never matter."), jokers=True),
        Sentence(msg("Aces are high, and suits never matter.")),
    ],
    [Sentence(_TWOS_BEAT_ACES, twos_beat_aces=True)],
    [Sentence(msg("When the highest cards tie, only those players go to war, for the whole pot."))],
    [
        Sentence(
            nmsg(
                "Nobody waits: your flips queue up in your lane. Get {count} card ahead of"
                " someone to catch them and steal a card.",
                "Nobody waits: your flips queue up in your lane. Get {count} cards ahead of"
                " someone to catch them and steal a card.",
                CATCH_LEAD,
            ),
            mode="speed",
        )
    ],
    [Sentence(RACED_FOR[way], scoring=way, **_CATCHES_SCORE) for way in RACED_FOR],
    [
        Sentence(
            msg("Each card you win scores its value: jack 11 up to ace 14, and joker 15."),
            scoring="points",
        )
    ],
]


def _preset(**changes: Value) -> dict[str, Any]:
    return {name: option.default for name, option in OPTIONS.items() if option.in_presets} | changes


PRESETS = {
    "Classic": _preset(),
    "Speed": _preset(mode="speed"),
    "First game": _preset(round_limit=26, face_down=1, flip_timeout_s=None, ask_higher=True),
    "Little kids": _preset(mode="speed", max_flip_rate=2, face_down=1, time_limit_s=180),
    # `docs/simulate.md` has the figures that these two were tuned by.
    "Party": _preset(decks=4, face_down=1, round_limit=50, comeback=True),
    "Speed party": _preset(
        mode="speed", decks=4, face_down=0, time_limit_s=90, comeback=True, catch_points=2
    ),
}

# A preset's English name is its key, in flags and typed words too.
PRESET_NAMES = {
    name.id: name
    for name in (
        pmsg("ready-made rules", "Classic"),
        pmsg("ready-made rules", "Speed"),
        pmsg("ready-made rules", "First game"),
        pmsg("ready-made rules", "Little kids"),
        pmsg("ready-made rules", "Party"),
        pmsg("ready-made rules", "Speed party"),
    )
}
