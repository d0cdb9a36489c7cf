"""Which clocks a dealer's speed runs faster, and which stay real."""

from tests.support.world import World
from war_protocol import events
from war_server.room.play.dealer import Dealer


def at_speed(speed):
    return World(dealer=Dealer(speed_percent=100 * speed))


def flips_for(guest, seat):
    return [e for e in guest.events if isinstance(e, events.Flipped) and e.seat == seat]


def test_the_countdown_and_the_time_limit_are_faster_and_told_in_real_time():
    world = at_speed(10)
    ann, _ = world.lobby(mode="speed", time_limit_s=10, comeback=True)
    ann.do("start")
    assert (ann.view.game.starts_in_ms, ann.view.game.time_left_ms) == (300, 1000)
    world.wait(299)
    assert ann.refused("flip") == "cannot_flip"
    world.wait(1)
    ann.do("flip")
    world.wait(400)
    ann.do("pause", on=True)
    world.wait(5000)
    ann.do("pause", on=False)
    assert ann.view.game.time_left_ms == 600
    world.wait(300 + 599)
    assert ann.view.result is None
    world.wait(1)
    assert ann.view.result.reason == "time_limit"


def test_a_bot_is_faster():
    world = at_speed(100)
    (ann,) = world.game(1, bots=1)
    world.wait(6)
    assert not flips_for(ann, 1)
    world.wait(6)
    assert flips_for(ann, 1)


def test_the_top_speed_is_faster_and_still_holds():
    world = at_speed(10)
    ann, _ = world.game(mode="speed", max_flip_rate=2)
    for _ in range(2):
        ann.do("flip")
    world.wait(49)
    assert ann.refused("flip") == "too_fast"
    world.wait(2)
    ann.do("flip")


def test_the_time_to_flip_is_faster_but_never_under_a_second():
    for speed, real_ms in ((5, 3000), (1000, 1000)):
        world = at_speed(speed)
        ann, _ = world.game()
        world.wait(real_ms - 1)
        assert not flips_for(ann, 0)
        world.wait(1)
        assert flips_for(ann, 0)


def test_someone_who_drops_has_the_usual_time_to_come_back():
    world = at_speed(1000)
    ann, bo = world.game(flip_timeout_s=None)
    ann.drop()
    world.wait(4999)
    assert (flips_for(bo, 0), bo.view.host) == ([], ann.player)
    world.wait(5)
    assert flips_for(bo, 0)


def test_the_break_in_a_tournament_is_faster():
    world = at_speed(100)
    ann, bo = world.lobby(tournament=2, round_limit=1)
    world.play_game([ann, bo])
    assert ann.view.deals_in_ms == 100
    world.wait(100)
    assert ann.view.tournament.round == 2
