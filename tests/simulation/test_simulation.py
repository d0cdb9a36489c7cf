import pytest

from tests.simulation.sim import run_seeds
from war_protocol import events, reducer
from war_server.engine.seat import Seat
from war_server.hub.hub import Hub
from war_server.hub.rooms import Rooms
from war_server.room import views
from war_server.room.table import Table
from war_server.store import SqliteStore


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_games_survive_faults(first):
    faults = run_seeds(range(first, first + 50))
    assert len(faults) == 7, "some kind of fault never happened"


def send_before_saving(patch):
    def flush(hub, now_ms):
        hub._outbox.deliver()
        hub.rooms.save(now_ms)
        hub._outbox.deliver()

    patch.setattr(Hub, "flush", flush)


def drop_a_card_from_big_pots(patch):
    take = Seat.take
    patch.setattr(Seat, "take", lambda seat, cards: take(seat, cards[:9]))


def ignore_stand_ins_in_the_client(patch):
    reduce_game = reducer._reduce_game
    patch.setattr(
        reducer,
        "_reduce_game",
        lambda g, e: g if isinstance(e, events.Replaced) else reduce_game(g, e),
    )


def leak_the_seed(patch):
    started = views.started

    def leaky(match, clock):
        match.names[0] = match.game.dice.seed.hex()
        return started(match, clock)

    patch.setattr(views, "started", leaky)


def never_flip_for_anyone(patch):
    patch.setattr(Table, "_plan_flips", lambda *_: None)


def restore_an_older_snapshot(patch):
    restore, first_seen = Rooms._restore, {}

    def stale(rooms, code, snapshot, now_ms):
        SqliteStore.commit(rooms._store, {code: first_seen.setdefault(code, snapshot)})
        restore(rooms, code, first_seen[code], now_ms)

    patch.setattr(Rooms, "_restore", stale)


@pytest.mark.parametrize(
    ("plant", "finding"),
    [
        (send_before_saving, "told before saved"),
        (drop_a_card_from_big_pots, "a card was lost"),
        (ignore_stand_ins_in_the_client, "views differ"),
        (leak_the_seed, "a secret was sent"),
        (never_flip_for_anyone, "a game never finished"),
        (restore_an_older_snapshot, "a round was undone"),
    ],
)
def test_a_planted_bug_is_caught_with_its_seed(monkeypatch, plant, finding):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=rf"seed \d+: .*{finding}"):
        run_seeds(range(200))
