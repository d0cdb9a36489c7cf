"""The real hub with no sockets and a clock that tests turn by hand."""

import random
from collections import Counter

import msgpack
from msgspec.structs import replace

from war_protocol import events
from war_protocol.codec import MSGPACK, BadCommand
from war_protocol.reducer import reduce
from war_server.hub.hub import Hub
from war_server.hub.ports import StoreError
from war_server.hub.quotas import Quotas
from war_server.room import views


def pile(text):
    """Ranks, top card first. Suits never matter, so they may be left out."""
    return [card if card[-1] in "CDHSR" else card + "S" for card in text.split()]


def without_clock(view):
    """A client's copy of the clock is as of its last event, and the server's as of now."""
    game = view.game and replace(view.game, starts_in_ms=0, time_left_ms=None)
    return replace(view, game=game)


class MemoryStore:
    def __init__(self):
        self.rows = {}
        self.full = False

    def load_all(self):
        return dict(self.rows)

    def load(self, code):
        return self.rows.get(code)

    def commit(self, snapshots):
        if self.full:
            raise StoreError("The disk is full.")
        self.rows = {code: row for code, row in (self.rows | snapshots).items() if row}


class StrictMonitor:
    """A room that raises fails the test, unless `failures` is a list to collect them in."""

    def __init__(self):
        self.failures = None
        self.refusals = Counter()

    def flipped(self):
        pass

    def refused(self, code):
        self.refusals[code] += 1

    def room_failed(self, code, error):
        if self.failures is None:
            raise error
        self.failures.append(code)

    def save_failed(self, error):
        pass


class Guest:
    def __init__(self, world, address):
        self.world = world
        self.events, self.messages = [], []
        self.view = self.player = self.token = self.close_code = None
        self.peer = world.hub.connect(self, address)
        world.flush()

    def send(self, message):
        self.messages.append(MSGPACK.encode(message.events))
        for event in message.events:
            self.events.append(event)
            if isinstance(event, events.Joined):
                self.view, self.player, self.token = event.view, event.player, event.token
            elif self.view:
                self.view = reduce(self.view, event)

    def close(self, code, reason):
        self.close_code = code

    def send_bytes(self, data, codec=MSGPACK):
        """Returns the events that it brought."""
        seen, hub = len(self.events), self.world.hub
        try:
            hub.receive(self.peer, codec.decode_command(data), self.world.now_ms)
        except BadCommand as refusal:
            hub.refuse(self.peer, refusal, refusal.command_id)
        self.world.flush()
        return self.events[seen:]

    def attempt(self, kind, **fields):
        return self.send_bytes(msgpack.packb({"type": kind, **fields}))

    def do(self, kind, **fields):
        answer = self.attempt(kind, **fields)
        assert not [event for event in answer if isinstance(event, events.Error)]
        return answer

    def refused(self, kind, **fields):
        """Returns the error's code, having checked that nothing else came of the command."""
        before = self.world.fingerprint()
        (error,) = self.attempt(kind, **fields)
        assert self.world.fingerprint() == before
        return error.code

    def drop(self):
        self.world.hub.disconnect(self.peer, self.world.now_ms)
        self.world.flush()

    def come_back(self):
        guest = self.world.connect()
        guest.do("resume", room=self.view.room, token=self.token)
        return guest

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def me(self):
        return self.view.member(self.player)

    @property
    def seat(self):
        return self.view.game.players.index(self.player)

    @property
    def room(self):
        return self.world.hub.rooms.venues[self.view.room].room

    def sees_what_the_server_does(self):
        return without_clock(self.view) == without_clock(
            views.room_view(self.room, self.world.now_ms)
        )


class World:
    def __init__(self, store=None, seed=0, **quotas):
        self.now_ms = 1_000_000
        self.store = store or MemoryStore()
        self.monitor = StrictMonitor()
        self._quotas = Quotas(**quotas)
        self._entropy = random.Random(seed).randbytes
        self.restart()

    def restart(self):
        """As after `kill -9`: only the store is left."""
        self.hub = Hub(self._quotas, self.store, self.monitor, self._entropy, self.now_ms)

    def connect(self, address="10.0.0.1"):
        return Guest(self, address)

    def join(self, host, name, **fields):
        guest = self.connect()
        guest.do("join", room=host.view.room, name=name, **fields)
        return guest

    def lobby(self, people=2, bots=0, **rules):
        host = self.connect()
        host.do("create", name="Ann", rules=rules)
        names = ["Bo", "Cy", "Di", "Eve", *(f"Guest {n}" for n in range(6, 33))]
        guests = [host, *(self.join(host, name) for name in names[: people - 1])]
        for _ in range(bots):
            host.do("add_bot")
        return guests

    def game(self, people=2, bots=0, piles=(), **rules):
        """A game that has begun, with the countdown over."""
        guests = self.lobby(people, bots, **rules)
        guests[0].do("start")
        for seat, text in zip(guests[0].room.table.game.seats, piles, strict=False):
            seat.pile = pile(text)
        for guest in guests:
            guest.view = views.room_view(guest.room, self.now_ms)
        self.wait(guests[0].view.game.starts_in_ms)
        return guests

    def play_round(self, guests):
        settled = guests[0].view.game.round
        while guests[0].view.game.round == settled:
            next(g for g in guests if g.seat in g.view.game.waiting).do("flip")

    def wait(self, duration_ms):
        until_ms = self.now_ms + duration_ms
        while (due_ms := self.hub.next_deadline()) is not None and due_ms <= until_ms:
            self.now_ms = max(self.now_ms, due_ms)
            self.hub.advance(self.now_ms)
            self.flush()
        self.now_ms = until_ms

    def flush(self):
        self.hub.flush(self.now_ms)

    def fingerprint(self):
        venues = self.hub.rooms.venues
        return {code: (v.room.snapshot(self.now_ms), set(v.peers)) for code, v in venues.items()}
