from war_protocol import events
from war_server.room.room import RESTART_GRACE_MS, UNFINISHED_GAME_MS


def test_a_restart_keeps_seats_rules_rounds_and_results(world):
    ann, bo = world.game(jokers=True, round_limit=4)
    for phase in ("playing", "over"):
        world.play_round([ann, bo])
        world.play_round([ann, bo])
        before = ann.view
        world.restart()
        ann, bo = ann.come_back(), bo.come_back()
        assert ann.view == bo.view == before
        assert before.phase == phase


def test_tokens_are_stored_hashed(world):
    ann, _ = world.lobby()
    (row,) = world.store.rows.values()
    assert ann.token.encode() not in row
    assert bytes.fromhex(ann.token) not in row


def test_after_a_restart_deadlines_wait_for_the_players(world):
    ann, _ = world.game(flip_timeout_s=1)
    world.restart()
    ann = ann.come_back()
    assert ann.view.game.paused == "restart"
    world.wait(RESTART_GRACE_MS - 1)
    assert ann.seen(events.Flipped) == []
    world.wait(1001)
    assert ann.view.game.paused is None
    assert ann.seen(events.Flipped)


def test_restarts_do_not_keep_an_abandoned_game_alive_for_ever(world):
    for guest in world.game():
        guest.drop()
    for _ in range(3):
        assert world.store.rows
        world.wait(UNFINISHED_GAME_MS // 3)
        world.hub.flush(world.now_ms, everything=True)
        world.restart()
    assert not world.store.rows


def test_on_a_full_disk_nobody_is_told_what_was_not_saved(world):
    ann, bo = world.game(piles=["A 2", "3 4"])
    world.hub.flush(world.now_ms, everything=True)
    ann.do("flip")
    world.store.full = True
    (error,) = bo.attempt("flip")
    assert (error.code, ann.close_code, bo.close_code) == ("cannot_save", 1013, 1013)
    assert world.connect().attempt("create", name="Cy")[0].code == "cannot_save"
    world.store.full = False
    ann, bo = ann.come_back(), bo.come_back()
    world.play_round([ann, bo])
    assert ann.view.game.counts == [3, 1]
    assert len(world.hub.rooms.venues) == 1


def test_one_unreadable_room_does_not_keep_the_others_from_loading(world):
    (ann, _), (cy, _) = world.game(), world.game()
    world.store.rows[ann.view.room] = b"\xc1 not a snapshot"
    world.monitor.failures = []
    world.restart()
    assert world.monitor.failures == [ann.view.room]
    assert cy.come_back().view.phase == "playing"
    assert ann.view.room in world.store.rows
