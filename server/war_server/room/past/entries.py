"""What is stored of a finished game. A new field goes at the end, and needs a default."""

from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from war_protocol.events import GameOver
from war_protocol.past import PastGame, PastPlayer
from war_protocol.rules import Rules
from war_protocol.view import BiggestWar
from war_server.engine.stored_rules import StoredRules, read_rules, store_rules
from war_server.room.snapshot import MatchState, MemberState


class Entry(NamedTuple):
    """A row of the store's table of the past."""

    number: int
    data: bytes


class StoredPlayer(Struct, array_like=True):
    player: str
    name: str
    bot: bool
    place: int
    score: int
    won: bool
    taps_per_minute: int | None = None
    catches: int | None = None
    tap_percent: int | None = None


class StoredGame(Struct, array_like=True):
    ended_at_s: int
    rules: StoredRules  # Those that differ from the protocol's defaults.
    reason: str
    rounds: int
    wars: int
    biggest_war: tuple[int, int, int, list[int]] | None  # Its round, depth, pot and winners.
    players: list[StoredPlayer]
    tournament: int | None = None
    tournament_round: int | None = None


_DEFAULTS = store_rules(Rules())
encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(StoredGame).decode


def of_result(
    result: GameOver, match: MatchState, members: list[MemberState], now_s: int
) -> StoredGame:
    players = []
    for seat, member in enumerate(members):
        outcome = result.places[seat], result.scores[seat], seat in result.winners
        player = StoredPlayer(member.id, match.names[seat], not member.is_person, *outcome)
        if match.racers:
            player.taps_per_minute = result.taps_per_minute[seat]
            player.catches, player.tap_percent = result.catches[seat], result.tap_percents[seat]
        players.append(player)
    rules = {name: v for name, v in store_rules(result.rules).items() if v != _DEFAULTS[name]}
    war = astuple(result.biggest_war) if result.biggest_war else None
    return StoredGame(now_s, rules, result.reason, match.game.round, result.wars, war, players)


def read(entries: list[Entry]) -> list[PastGame]:
    """One that is damaged is left out, and does not hide the others."""
    games = []
    for number, data in entries:
        try:
            game = _decode(data)
        except ValueError:
            continue
        war = BiggestWar(*game.biggest_war) if game.biggest_war else None
        figures = game.reason, game.rounds, game.wars, war
        players = [PastPlayer(*astuple(player)) for player in game.players]
        rules, marks = read_rules(game.rules), (game.tournament, game.tournament_round)
        games.append(PastGame(number, game.ended_at_s, rules, *figures, players, *marks))
    return games
