"""What must hold at every moment of a simulation."""

from tests.support.world import without_clock
from war_protocol import events
from war_protocol.cards import new_deck
from war_server.room import state, views


class Checks:
    def __init__(self, sim):
        self._sim = sim
        self.told = set()  # Links that were sent something in this flush.
        self._tokens = set()
        self._rounds_told = {}  # For each game, by its seed.
        self._checked = None

    def message(self, link, sent, data):
        own = {event.token for event in sent if isinstance(event, events.Joined)}
        self._tokens |= own
        secrets = [token.encode() for token in self._tokens - own]
        for venue in self._sim.hub.rooms.venues.values():
            room = venue.room.state
            secrets += [member.token_hash for member in room.members if member.token_hash]
            secrets += [room.match.game.dice.seed, room.match.pace_dice.seed] if room.match else []
        assert not any(s in data or s.hex().encode() in data for s in secrets), "a secret was sent"
        if sent is not self._checked and link.peer.place:
            self._checked = sent
            self._is_on_disk(link.peer.place[0].room, sent)

    def _is_on_disk(self, room, sent):
        kinds = events.Joined | events.RoomChanged | events.Started | events.RoundOver
        if any(isinstance(event, kinds) for event in sent):
            row = self._sim.store.load(room.state.code)
            assert row, "told before saved"
            assert _promises(state.decode(row)) == _promises(room.state), "told before saved"
        for event in sent:
            if isinstance(event, events.RoundOver):
                game = room.state.match.game
                self._rounds_told[game.dice.seed] = game.round
            if isinstance(event, events.Flipped) and room.state.rules.mode == "classic":
                hidden = not room.table or not any(event.cards[:-1])
                assert hidden, "a secret was sent"

    def after_flush(self):
        for link in self.told:
            if link.peer.place:
                room = link.peer.place[0].room
                link.last_message["view"] = without_clock(
                    views.room_view(room, self._sim.time.now_ms)
                )
        self.told.clear()
        for venue in self._sim.hub.rooms.venues.values():
            if match := venue.room.state.match:
                game = match.game
                held = [card for seat in game.seats for card in seat.pile + seat.lane + seat.stake]
                deck = new_deck(game.limits.decks, game.rules.jokers)
                assert sorted(held) == sorted(deck), "a card was lost"
                assert game.round >= self._rounds_told.get(game.dice.seed, 0), "a round was undone"


def _promises(room):
    game = room.match and room.match.game
    return (
        [(member.id, member.token_hash) for member in room.members],
        room.rules,
        game and (game.dice.seed, game.round, game.ended),
    )
