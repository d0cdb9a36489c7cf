"""However many are concerned, one turn tells only a few, and in the end all are told."""

from unittest.mock import Mock

import pytest

from tests.support.past import invented
from tests.support.world import World
from war_protocol import commands, events
from war_server.cluster.outbound import OutboundPeer
from war_server.registry.work_queue import ROOM_WORK, WORK_A_TURN
from war_server.storage.interface import Ban

ROOMS = 120
ROOMS_A_TURN = WORK_A_TURN // ROOM_WORK


@pytest.fixture
def world():
    return World(max_rooms_per_address=1000, max_connections_per_address=2000)


@pytest.fixture
def pairs(world):
    return [world.lobby() for _ in range(ROOMS)]


def turns(world, guests, act):
    """How many of the guests heard something in each turn, from the act until all is quiet."""
    rooms, counts = world.router.rooms, []

    def heard():
        return [(len(guest.events), guest.close_code) for guest in guests]

    before, until_ms = heard(), world.now_ms + 600
    act()
    while True:
        world.router.flush(world.now_ms)
        after = heard()
        counts.append(sum(old != new for old, new in zip(before, after, strict=True)))
        if rooms.next_deadline() > until_ms:
            return counts
        before, world.now_ms = after, max(world.now_ms, rooms.next_deadline())
        rooms.advance(world.now_ms)


def send(guest, command):
    guest.world.router.receive(guest.connection, command, guest.world.now_ms)


def lose(guest):
    guest.world.router.disconnect(guest.connection, guest.world.now_ms)


@pytest.mark.limit("Work of one kind")
def test_an_announcement_reaches_a_few_rooms_in_each_turn_and_then_counts_all(world, pairs):
    hosts, reached, began_ms = [ann for ann, _ in pairs], [], world.now_ms
    announce = world.router.rooms.announce
    counts = turns(world, hosts, lambda: announce("Hi", began_ms, lambda *to: reached.append(to)))
    assert ROOMS_A_TURN / 2 < max(counts) <= ROOMS_A_TURN
    assert all(len(ann.seen(events.Said)) == 1 for ann in hosts)
    ((players, ended_ms),) = reached
    assert (players, ended_ms > began_ms) == (2 * ROOMS, True)


def test_a_drain_that_is_cancelled_on_its_way_leaves_no_room_draining(world, pairs):
    def act():
        for on in (True, False):
            world.router.policy.drain(on, world.router.rooms, world.now_ms)

    assert 0 < max(turns(world, [ann for ann, _ in pairs], act)) <= ROOMS_A_TURN
    assert not any(ann.view.draining for ann, _ in pairs)


def test_a_ban_removes_a_few_in_each_turn_and_lifting_one_looks_at_nobody(world, pairs):
    policy, rooms, removed = world.router.policy, world.router.rooms, []
    guests, other = [guest for pair in pairs for guest in pair], Ban("192.0.2.0/24", None, "")
    policy.enforce([other, Ban("198.51.100.1", None, "")], rooms, world.now_ms)
    world.wait(100)
    policy.enforce([other], rooms, world.now_ms)
    assert rooms.broadcasts._left == WORK_A_TURN

    def act():
        ban = Ban("10.0.0.0/8", None, "")
        policy.enforce([other, ban], rooms, world.now_ms, lambda count, _: removed.append(count))

    assert max(turns(world, guests, act)) <= ROOMS_A_TURN
    assert ({guest.close_code for guest in guests}, removed) == ({4005}, [2 * ROOMS])


def test_a_changed_list_is_encoded_once_and_reaches_a_few_readers_in_each_turn(world):
    (ann := world.connect()).do("create", name="Ann", public=True)
    readers = [world.connect() for _ in range(2 * WORK_A_TURN)]
    for reader in readers:
        reader.do("list_rooms")
    bo = world.connect()
    counts = turns(world, readers, lambda: send(bo, commands.Join(ann.view.room, "Bo")))
    assert (max(counts), sum(counts)) == (WORK_A_TURN, len(readers))
    assert len({id(reader.events[-1]) for reader in readers}) == 1
    assert readers[0].events[-1].rooms[0].players == 2


def test_those_who_drop_together_are_missed_a_few_in_each_turn_but_count_no_more(world, pairs):
    def act():
        for _, bo in pairs:
            lose(bo)
        assert world.router.connections.total == ROOMS

    assert max(turns(world, [ann for ann, _ in pairs], act)) <= ROOMS_A_TURN
    assert all(ann.view.members[1].away for ann, _ in pairs)


def test_a_crowd_resumes_a_few_in_each_turn_and_each_after_their_own_drop(world, pairs):
    again = [world.connect() for _ in pairs]

    def act():
        for (_, bo), new in zip(pairs, again, strict=True):
            lose(bo)
            send(new, commands.Resume(bo.view.room, bo.token))

    assert max(turns(world, again, act)) <= ROOMS_A_TURN
    assert all(not bo.me.away and bo.sees_what_the_server_does() for bo in again)


def test_rooms_that_storage_brings_together_come_to_life_a_few_in_each_turn(world, pairs):
    world.restart()
    world.storage.stalled, again = True, [world.connect() for _ in pairs]
    for (_, bo), new in zip(pairs, again, strict=True):
        new.attempt("resume", room=bo.view.room, token=bo.token)
    world.storage.stalled = False
    world.router.flush(world.now_ms)
    assert 0 < len(world.loaded) <= ROOMS_A_TURN
    world.wait(0)
    assert all(bo.sees_what_the_server_does() for bo in again)


def test_queued_commands_keep_their_order_and_hold_up_no_other_rooms_flip(world, pairs):
    cy, _ = world.game()

    def act():
        for ann, _ in pairs:
            for command in (commands.Start(), commands.Flip(), commands.Ping(id=1)):
                send(ann, command)
        send(cy, commands.Flip())
        assert cy.seen(events.Flipped)

    assert max(turns(world, [ann for ann, _ in pairs], act)) <= ROOMS_A_TURN
    order = [events.Started, events.Flipped, events.Pong]
    assert all([type(e) for e in ann.events if type(e) in order] == order for ann, _ in pairs)


def test_what_was_said_before_a_connection_went_counts_though_it_had_to_queue(world, pairs):
    for _, bo in pairs:
        send(bo, commands.Chat("Bye"))
        send(bo, commands.Leave())
        lose(bo)
    world.flush()
    assert {(len(ann.view.chat), len(ann.view.members)) for ann, _ in pairs} == {(1, 1)}
    assert world.router.connections.total == ROOMS


def test_rooms_that_are_due_together_are_woken_a_few_in_each_turn(world, pairs):
    for ann, _ in pairs:
        ann.do("start")
        ann.do("finish")
    assert max(turns(world, [ann for ann, _ in pairs], lambda: None)) <= ROOMS_A_TURN
    assert all(ann.seen(events.Flipped) for ann, _ in pairs)


def test_long_pasts_are_added_up_one_in_a_turn(world):
    guests = world.family(3)
    rows, _ = invented([f"Guest {number}" for number in range(32)], 200)
    world.storage.db.execute("DELETE FROM past")
    insert = "INSERT INTO past VALUES (?, ?, ?)"
    world.storage.db.executemany(insert, [(guests[0].view.room, *row) for row in rows])
    guests[0].room.state.games_played = 200
    counts = turns(world, guests, lambda: [send(guest, commands.History()) for guest in guests])
    assert (max(counts), sum(counts)) == (1, 3)


def test_the_guests_of_a_lost_node_are_sent_back_a_few_in_each_turn(world):
    peer = OutboundPeer(world.router, lambda _: Mock(), world.now_ms)
    guests = [world.connect() for _ in range(ROOMS)]
    for guest in guests:
        peer.forward(guest.connection, commands.Resume("BCDFG", "token"), may_guess=True)
    assert max(turns(world, guests, peer.lose)) < ROOMS / 2
    assert {guest.close_code for guest in guests} == {1012}


def test_a_commit_is_told_ahead_of_the_rooms_that_storage_brought_before_it(world, pairs):
    world.restart()
    ann, _ = world.lobby()
    world.storage.stalled = True
    for host, _ in pairs:
        world.connect().attempt("resume", room=host.view.room, token=host.token)
    world.storage.stalled = False
    world.router.flush(world.now_ms)
    send(ann, commands.Lock(True))
    world.router.flush(world.now_ms)
    assert world.router.rooms.residency.answers.waiting
    assert ann.view.locked


async def test_a_stop_saves_what_queued_commands_do(server):
    wire = await server.wire()
    joined = await wire.ask("create", name="Ann")
    (connection,) = server.router.rooms.get(joined["room"]).connections.values()
    for _ in range(5):
        server.router.rooms.commands.add(WORK_A_TURN, lambda _now_ms: None)
    server.router.receive(connection, commands.Lock(True), server.clock.read_ns() // 10**6)
    await server.stop()
    await server.start()
    back = await (await server.wire()).ask("resume", room=joined["room"], token=joined["token"])
    assert back["view"]["locked"]
