"""What the registry relies on, of SQLite and of PostgreSQL alike."""

import time
from contextlib import asynccontextmanager, closing

import pytest
from msgspec.structs import replace

from tests.support.shared_storage import postgres_store
from war_protocol.past import GAMES_KEPT
from war_server.quotas import Quotas
from war_server.room.past.entries import Entry
from war_server.room.summary import Summary
from war_server.storage.interface import (
    SWEEP_EVERY_MS,
    Ban,
    Bots,
    CountBots,
    CountRooms,
    Delete,
    Failed,
    Keep,
    LiftBan,
    ListBans,
    Load,
    Loaded,
    Open,
    Opening,
    PutAway,
    PutBan,
    Read,
    ReadPast,
    Release,
    Row,
    Save,
    SaveResult,
    Slot,
    Sweep,
    as_batch,
)
from war_server.storage.sqlite.file import SqliteFile

DONE, MINUTE_MS = SaveResult.DONE, 60_000
LOBBY = Summary("10.0.0.1", 2, 0, 10 * MINUTE_MS, 2 * MINUTE_MS, [])
GAME = replace(LOBBY, lasts_ms=24 * 60 * MINUTE_MS, safe_ms=10 * MINUTE_MS)
FAMILY = replace(LOBBY, may_rest=True)
DAY_MS = 24 * 60 * MINUTE_MS


def row(code, snapshot=b"1", like=LOBBY, **changes):
    return Row(code, snapshot, replace(like, **changes))


class Store:
    def __init__(self, carry_out, execute):
        self._carry_out, self.execute = carry_out, execute

    async def all(self, *requests):
        return await self._carry_out(as_batch(list(requests)))

    async def ask(self, request):
        (answer,) = await self.all(request)
        return answer

    async def open(self, new, key_hash=None, seeks=None, **quotas):
        return await self.ask(Open(new, Quotas(**quotas), key_hash, seeks))

    async def keep(self, code, address="10.0.0.1", **quotas):
        await self.open(row(code, like=FAMILY, address=address))
        return await self.ask(Keep(code, Quotas(**quotas)))

    async def past(self, code):
        return await self.ask(ReadPast(code, range(1000)))

    async def age(self, duration_ms, resting_days=None):
        """Returns the rooms that expire meanwhile."""
        await self.execute(f"UPDATE war.meta SET clock_ms = clock_ms + {duration_ms}")
        return sorted(room.code for room in await self.ask(Sweep(0, resting_days)))


@pytest.fixture(params=["sqlite", "postgresql"])
def open_store(request, tmp_path):
    @asynccontextmanager
    async def sqlite():
        async def carry_out(batch):
            return file.carry_out(batch)

        async def execute(statement):
            file.store.db.execute(statement.replace("war.", ""))

        with closing(SqliteFile(tmp_path)) as file:
            yield Store(carry_out, execute)

    @asynccontextmanager
    async def postgresql():
        async with postgres_store(url) as (store, lease):
            await lease.beat(True, [])
            yield Store(store.carry_out, lease.db.execute)

    url = request.param == "postgresql" and request.getfixturevalue("database")
    return postgresql if url else sqlite


@pytest.fixture
async def store(open_store):
    async with open_store() as store:
        yield store


async def test_rooms_are_opened_saved_and_deleted_and_are_there_after_a_restart(open_store):
    codes = [f"R{number}" for number in range(250)]
    async with open_store() as store:
        assert await store.all(*(Open(row(code), Quotas(5, 5, 250, 250)) for code in codes)) == [
            Opening()
        ] * len(codes)
        assert await store.ask(Save([row(code, b"\0\xff") for code in codes])) == [DONE] * 250
        assert await store.ask(Delete("R0")) is DONE
    async with open_store() as store:
        missing, loaded, read, count = await store.all(
            Load("R0"), Load("R249"), Read("R1"), CountRooms()
        )
    assert (missing, loaded.snapshot, read.snapshot, count) == (None, b"\0\xff", b"\0\xff", 249)


async def test_the_latest_progress_comes_in_front_of_the_snapshot_until_the_next(open_store):
    def progress(code, data):
        return replace(row(code, data), summary_is_new=False, is_progress=True)

    async with open_store() as store:
        await store.all(*(Open(row(code, b"\0old"), Quotas()) for code in "ABC"))
        await store.ask(Save([progress(code, b"first") for code in "ABC"]))
        assert await store.ask(Save([progress("A", b"\xff\0"), row("B", b"new")])) == [DONE] * 2
        await store.ask(Delete("C"))
        assert await store.ask(Save([progress("C", b"late")])) == [SaveResult.LOST]
        await store.open(row("C", b"other"))
    async with open_store() as store:
        stored = await store.all(Load("A"), Read("A"), Read("B"), Read("C"))
    assert [room.snapshot for room in stored] == [b"\xff\0\0old"] * 2 + [b"new", b"other"]


async def test_a_save_brings_no_deleted_room_back(store):
    await store.open(row("A", key_hashes=["aa"]))
    await store.ask(Delete("A"))
    assert await store.ask(Save([row("A", key_hashes=["aa"])])) == [SaveResult.LOST]
    assert await store.ask(Read("A")) is None
    assert await store.open(row("B"), key_hash="aa") == Opening()


async def test_a_rooms_requests_in_one_batch_are_carried_out_in_order(store):
    await store.open(row("A"))
    big = bytes(300_000)
    answers = await store.all(Save([row("A", big)]), Release("A"), Load("A"))
    assert (answers[:2], answers[2].snapshot) == ([[DONE], DONE], big)


async def test_a_write_that_the_database_rejects_changes_nothing_and_the_next_works(store):
    await store.open(row("A"))
    await store.execute("ALTER TABLE war.rooms ADD small integer CHECK (length(snapshot) < 1000)")
    assert isinstance(await store.ask(Save([row("A", bytes(1000))])), Failed)
    assert (await store.ask(Read("A"))).snapshot == b"1"
    assert await store.ask(Save([row("A", b"2")])) == [DONE]


async def test_a_code_is_taken_once_and_a_key_finds_its_room(store):
    first, second = (Open(row(code, key_hashes=["aa"]), Quotas(), "aa") for code in "AB")
    assert await store.all(first, second) == [Opening(), Opening(found="A")]
    assert await store.open(row("A")) == Opening(obstacle="code")
    await store.ask(Save([row("A", key_hashes=["bb", "cc"])]))
    assert await store.open(row("B"), key_hash="cc") == Opening(found="A")
    assert await store.open(row("B"), key_hash="aa") == Opening()


async def test_a_seeker_is_sent_to_the_best_room_of_its_mode_that_is_loaded(store):
    for code, mode, rank in (("A", "speed", 0), ("B", "speed", 1), ("C", "classic", 5)):
        await store.open(row(code, seeks=mode, seek_rank=rank))
    assert (await store.open(row("D"), seeks="speed")).found == "B"
    assert (await store.ask(Open(row("D"), Quotas(), None, "speed", " X B"))).found == "A"
    await store.all(Release("A"), Release("B"))
    assert await store.open(row("D"), seeks="speed") == Opening()


@pytest.mark.parametrize(
    ("limit", "obstacle"), [("max_rooms", "server"), ("max_rooms_per_address", "address")]
)
async def test_rooms_that_open_together_stop_exactly_at_a_limit(store, limit, obstacle):
    requests = [Open(row(code), Quotas(**{limit: 3})) for code in "ABCD"]
    assert await store.all(*requests) == [Opening()] * 3 + [Opening(obstacle=obstacle)]


async def test_which_room_gives_way_and_when(store):
    rooms = [
        row("game", like=GAME), row("solo game", like=GAME, people=1), row("lobby"),
        row("deserted", people=0, safe_ms=0), row("in use"), row("another's", address="10.0.0.2"),
    ]  # fmt: skip
    for each in rooms:
        await store.open(replace(each, summary=replace(each.summary, lasts_ms=GAME.lasts_ms)))
    await store.ask(Save([row("in use", is_occupied=True)]))
    codes = iter("ABCDEFGH")

    async def gives_way(limit="max_rooms_per_address"):
        code = next(codes)
        opening = await store.open(row(code), **{limit: 5})
        await store.ask(Save([row(code, is_occupied=True)]))
        return opening.gave_way and opening.gave_way.code

    assert [await gives_way(), await gives_way()] == ["deserted", None]
    await store.age(2 * MINUTE_MS + SWEEP_EVERY_MS)
    assert [await gives_way(), await gives_way()] == ["lobby", None]
    assert await gives_way("max_rooms") == "another's"
    await store.age(8 * MINUTE_MS - 1)
    assert await gives_way() is None
    await store.age(1)
    assert [await gives_way(), await gives_way()] == ["solo game", "game"]


async def test_no_game_gives_way_and_no_room_expires_just_after_a_start(open_store):
    async with open_store() as store:
        await store.open(row("game", like=GAME))
        await store.open(row("lobby"))
        await store.age(10 * MINUTE_MS)
    async with open_store() as store:
        assert await store.age(2 * MINUTE_MS) == []
        assert await store.age(SWEEP_EVERY_MS) == ["lobby"]
        assert (await store.open(row("new"), max_rooms=1)).obstacle == "server"
        await store.age(8 * MINUTE_MS)
        assert (await store.open(row("new"), max_rooms=1)).gave_way == PutAway("game")


async def test_only_empty_rooms_age_and_those_left_in_use_begin_to_at_a_start(open_store):
    async with open_store() as store:
        for code in ("empty", "in use"):
            await store.open(row(code))
        await store.ask(Save([row("in use", is_occupied=True)]))
        await store.age(5 * MINUTE_MS)
        await store.ask(Save([row("empty", b"2")]))
        assert await store.ask(Load("empty")) == Loaded(b"2", 5 * MINUTE_MS - SWEEP_EVERY_MS)
        assert await store.age(60 * MINUTE_MS) == ["empty"]
    async with open_store() as store:
        assert await store.age(0) == await store.age(10 * MINUTE_MS) == []
        assert await store.age(SWEEP_EVERY_MS) == ["in use"]


async def test_bots_are_counted_in_every_room_and_an_abandoned_one_gives_way(store):
    for new in (row("A", like=GAME, bots=2), row("B"), row("C", address="10.0.0.2", bots=9)):
        await store.open(new)
    assert await store.ask(CountBots("10.0.0.1", 2)) == Bots({"A": 2}, None)
    await store.age(11 * MINUTE_MS)
    assert await store.ask(CountBots("10.0.0.1", 3)) == Bots({"A": 2}, None)
    assert await store.ask(CountBots("10.0.0.1", 2)) == Bots({}, PutAway("A"))


async def test_bans_are_put_replaced_lifted_and_expire(store):
    later = int(time.time()) + 3600
    bans = [Ban("a", None, "x"), Ban("a", later, "é"), Ban("b", None, ""), Ban("c", 1, "")]
    answers = await store.all(*map(PutBan, bans), ListBans(), LiftBan("b"), ListBans())
    assert (answers[-3], answers[-1]) == (bans[1:3], bans[1:2])


def with_games(code, *numbers, snapshot=b"1"):
    games = tuple(Entry(number, b"game %d" % number) for number in numbers)
    return Row(code, snapshot, FAMILY, summary_is_new=False, games=games)


@pytest.mark.limit("Past games")
async def test_the_past_is_the_last_games_of_its_own_room_and_goes_with_it(store):
    for code in "AB":
        await store.keep(code)
    await store.ask(Save([with_games("A", *range(1, GAMES_KEPT + 1)), with_games("B", 1)]))
    assert [game.number for game in await store.past("A")] == [*range(1, GAMES_KEPT + 1)]
    await store.ask(Save([with_games("A", 201, 202), with_games("B")]))
    assert [game.number for game in await store.past("A")] == [*range(3, GAMES_KEPT + 3)]
    assert await store.ask(ReadPast("A", range(7, 9))) == [(7, b"game 7"), (8, b"game 8")]
    await store.ask(Delete("A"))
    assert await store.ask(Save([with_games("A", 203)])) == [SaveResult.LOST]
    assert (await store.past("A"), await store.past("B")) == ([], [(1, b"game 1")])


@pytest.mark.parametrize("rejected", ["rooms", "past"])
async def test_a_result_and_its_place_in_the_past_are_saved_together_or_not_at_all(store, rejected):
    await store.keep("A")
    check = {"rooms": "length(snapshot) = 1", "past": "number <> 1"}[rejected]
    await store.execute(f"ALTER TABLE war.{rejected} ADD picky integer CHECK ({check})")
    assert isinstance(await store.ask(Save([with_games("A", 1, snapshot=b"over")])), Failed)
    assert ((await store.ask(Read("A"))).snapshot, await store.past("A")) == (b"1", [])


async def test_a_room_rests_only_if_it_may_and_has_a_slot_and_wakes_when_someone_is_in_it(store):
    for code in ("kept", "gone public"):
        assert await store.keep(code) == Slot(True)
    await store.ask(Save([row("gone public")]))
    await store.open(row("no slot", like=FAMILY))
    assert await store.age(11 * MINUTE_MS) == ["gone public", "kept", "no slot"]
    assert await store.all(CountRooms(), CountRooms(resting=True)) == [0, 1]
    assert await store.age(DAY_MS) == []
    loaded = await store.ask(Load("kept"))
    assert (loaded.has_slot, loaded.is_resting) == (True, True)
    await store.ask(Save([row("kept", like=FAMILY)]))
    assert await store.ask(Read("kept")) == loaded
    await store.ask(Save([row("kept", like=FAMILY, is_occupied=True)]))
    assert await store.ask(Read("kept")) == Loaded(b"1", 0, has_slot=True, is_resting=False)


@pytest.mark.limit("Days that a room rests")
async def test_a_resting_room_goes_so_many_days_after_its_last_visit(store):
    for code in ("visited", "looked at"):
        await store.keep(code)
        await store.ask(Save([with_games(code, 1)]))
    await store.age(50 * DAY_MS, 90)
    await store.all(Load("visited"), Load("looked at"))
    for is_occupied in (True, False):
        await store.ask(Save([row("visited", like=FAMILY, is_occupied=is_occupied)]))
    assert await store.age(40 * DAY_MS, 90) == ["visited"]  # It rests again.
    assert await store.age(SWEEP_EVERY_MS, 90) == ["looked at"]
    assert await store.past("looked at") == []
    assert await store.age(10_000 * DAY_MS, None) == []
    assert await store.age(0, 0) == ["visited"]
    assert await store.ask(CountRooms(resting=True)) == 0


async def test_a_kept_room_gives_way_by_resting_and_then_counts_against_no_limit(store):
    for code in "AB":
        await store.keep(code)
    await store.ask(Save([row(code, like=FAMILY, bots=2) for code in "AB"]))
    await store.age(3 * MINUTE_MS)
    assert await store.ask(CountBots("10.0.0.1", 4)) == Bots({"B": 2}, PutAway("A", rests=True))
    limits = {"max_rooms": 1, "max_rooms_per_address": 1}
    assert await store.open(row("C"), **limits) == Opening(gave_way=PutAway("B", rests=True))
    await store.ask(Delete("C"))
    assert await store.open(row("D"), **limits) == Opening()
    assert await store.open(row("A")) == Opening(obstacle="code")


@pytest.mark.limit("Rooms that are kept for one address")
async def test_an_address_gives_up_its_own_oldest_slot_but_none_from_this_week(store):
    limit = {"max_resting_rooms_per_address": 2}
    await store.keep("another's", "10.0.0.2")
    for code in ("oldest", "older"):
        assert await store.keep(code, **limit) == Slot(True)
        await store.age(DAY_MS)
    await store.age(5 * DAY_MS)
    assert await store.keep("new", **limit) == Slot(False)
    assert await store.ask(Keep("older", Quotas(**limit))) == Slot(True)
    await store.age(SWEEP_EVERY_MS)
    assert await store.ask(Keep("new", Quotas(**limit))) == Slot(True, "oldest")
    assert await store.ask(Read("oldest")) is None


@pytest.mark.limit("Rooms that are kept")
async def test_on_a_full_server_the_address_that_has_most_gives_way(store):
    limit = {"max_resting_rooms": 4}
    for code, address in (("a family's", "a"), ("b1", "b"), ("b2", "b")):
        await store.keep(code, address)
        await store.age(DAY_MS)
    await store.age(30 * DAY_MS)
    assert await store.keep("b3", "b", **limit) == Slot(True)
    assert await store.keep("c1", "c", **limit) == Slot(True, "b1")
    assert await store.keep("c2", "c", **limit) == Slot(True, "b2")
    assert await store.keep("c3", "c", **limit) == Slot(False)


async def test_of_many_addresses_that_have_as_many_the_oldest_room_gives_way(store):
    codes = [f"R{number:03}" for number in range(250)]
    await store.all(*(Open(row(code, like=FAMILY, address=code), Quotas()) for code in codes))
    await store.all(*(Keep(code, Quotas()) for code in codes))
    await store.execute("UPDATE war.rooms SET resting = true")
    await store.execute("UPDATE war.rooms SET empty_since_ms = -1 WHERE code = 'R125'")
    await store.age(8 * DAY_MS)
    assert await store.keep("new", max_resting_rooms=250) == Slot(True, "R125")


async def test_a_slot_is_free_again_however_its_room_goes(store):
    limits = {"max_resting_rooms": 3, "max_resting_rooms_per_address": 3}
    for _ in range(2):
        for code in ("deleted", "gone public", "too old"):
            assert await store.keep(code, **limits) == Slot(True)
        assert await store.ask(Keep("too old", Quotas(**limits))) == Slot(True)
        assert await store.keep("one too many", **limits) == Slot(False)
        await store.all(Delete("deleted"), Save([row("gone public")]))
        await store.age(DAY_MS)
        assert await store.ask(CountRooms(resting=True)) == 1
        await store.age(DAY_MS, 1)


async def test_slots_that_are_asked_for_together_stop_exactly_at_a_limit(store):
    for code in "ABC":
        await store.open(row(code, like=FAMILY))
    answers = await store.all(*(Keep(code, Quotas(max_resting_rooms=2)) for code in "ABC"))
    assert answers == [Slot(True), Slot(True), Slot(False)]
