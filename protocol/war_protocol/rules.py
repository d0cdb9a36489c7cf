"""The room options, and the limits that follow from them."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

Mode: TypeAlias = Literal["classic", "speed"]
Pace: TypeAlias = Literal["slow", "medium", "fast"]

MAX_PLAYERS = 32
MAX_ROUNDS = 100_000
CATCH_LEAD = 4

_PLAYERS_PER_DECK = 8
_POINTS_ROUNDS = 26
_SEVERAL_DECKS_TIME_S = 600


class Limits(Struct, frozen=True):
    """The options whose defaults depend on the others and on the number of players."""

    decks: int
    round_limit: int | None
    time_limit_s: int | None


class Rules(Struct, frozen=True, kw_only=True):
    """A room's options. `docs/rules.md` explains each."""

    mode: Mode = "classic"
    face_down: Annotated[int, Meta(ge=0, le=3)] = 3
    short_war: Literal["last_card", "lose"] = "last_card"
    jokers: bool = False
    decks: Annotated[int, Meta(ge=1, le=4)] | None = None
    scoring: Literal["cards", "points"] = "cards"
    round_limit: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] | None = None
    time_limit_s: Annotated[int, Meta(ge=10, le=86_400)] | None = None
    max_players: Annotated[int, Meta(ge=2, le=MAX_PLAYERS)] = MAX_PLAYERS
    flip_timeout_s: Annotated[int, Meta(ge=1, le=300)] | None = 15
    max_flip_rate: Annotated[int, Meta(ge=2, le=12)] = 12

    def limits(self, players: int) -> Limits:
        decks = self.decks or max(1, -(-players // _PLAYERS_PER_DECK))
        if self.round_limit is None and self.time_limit_s is None:
            if self.scoring == "points":
                return Limits(decks, _POINTS_ROUNDS, None)
            if decks > 1:
                return Limits(decks, None, _SEVERAL_DECKS_TIME_S)
        return Limits(decks, self.round_limit, self.time_limit_s)


# How to finish the sentence "<option> must be ...".
ALLOWED = {
    "mode": "classic or speed",
    "face_down": "a whole number from 0 to 3",
    "short_war": "last_card or lose",
    "jokers": "true or false",
    "decks": "a whole number from 1 to 4",
    "scoring": "cards or points",
    "round_limit": "a whole number from 1 to 100,000",
    "time_limit_s": "a whole number of seconds from 10 to 86,400",
    "max_players": "a whole number from 2 to 32",
    "flip_timeout_s": "a whole number of seconds from 1 to 300",
    "max_flip_rate": "a whole number from 2 to 12",
}
