"""A round saves only its game's progress, and loses nothing by that."""

import random

import pytest

from tests.support.tournament import dealt
from war_protocol.rules import PRESETS
from war_server.room import progress
from war_server.room.snapshot import decode


def stored_parts(world):
    (snapshot,) = world.storage.db.execute("SELECT snapshot FROM rooms").fetchone()
    return snapshot, [data for (data,) in world.storage.db.execute("SELECT data FROM progress")]


def flip_at_random(world, guests):
    """Whenever a flip is saved, what is stored must be the room. Returns how often in part."""
    rng, room, in_part = random.Random(0), guests[0].room, 0
    for _ in range(600):
        world.wait(rng.choice([0, 40, 90, 90, 90]))
        before = world.storage.rows
        rng.choices(guests, range(len(guests) + 1, 1, -1))[0].attempt("flip")
        if world.storage.rows != before:
            assert decode(world.storage.rows[room.state.code]) == room.state
            in_part += len(stored_parts(world)[1])
    return in_part


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("bots", [0, 1])
def test_a_snapshot_with_its_progress_is_the_whole_room(world, preset, bots):
    saved_in_part = flip_at_random(world, world.game(2, bots, **PRESETS[preset]))
    assert saved_in_part or bots  # The table's own flips save it all.


def test_that_holds_in_a_tournament_whose_tables_end_one_by_one(world):
    guests = dealt(world, 6, 2)
    assert flip_at_random(world, guests)
    assert guests[0].room.state.games_played


def test_a_round_rewrites_neither_the_members_nor_the_rules(world):
    guests = world.game()
    snapshot, _ = stored_parts(world)
    world.play_round(guests)
    kept, (since,) = stored_parts(world)
    assert kept == snapshot
    assert len(since) < len(snapshot) / 3
    guests[0].do("lock", on=True)
    assert stored_parts(world)[1] == []


def test_a_flip_that_makes_up_for_a_timeout_is_stored_with_its_round(world):
    ann, bo = world.game(flip_timeout_s=5)
    world.wait(5000)
    assert ann.room.state.members[0].timeouts == 1
    world.play_round([ann, bo])
    assert decode(world.storage.rows[ann.view.room]).members[0].timeouts == 0


def test_a_snapshot_that_was_refused_is_not_replaced_by_progress(world):
    ann, bo = world.game()
    world.storage.refusing.add(ann.view.room)
    ann.attempt("lock", on=True)
    world.storage.refusing.clear()
    world.wait(1000)
    world.play_round([ann, bo])
    assert decode(world.storage.rows[ann.view.room]).locked


def test_progress_that_was_saved_before_a_field_was_added_still_opens(world, monkeypatch):
    ann, _ = guests = world.game()
    world.play_round(guests)
    monkeypatch.setattr(progress, "FIELDS", (*progress.FIELDS, "was_trial"))
    assert decode(world.storage.rows[ann.view.room]) == ann.room.state
