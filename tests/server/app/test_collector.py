import gc
import weakref

import pytest

from war_server.app.collector import BLOCKS_A_THING, SPARE_BLOCKS, YOUNG_WORK, Collector


class Knot:
    def __init__(self, blocks):
        self.itself, self.load = self, [object() for _ in range(blocks)]


@pytest.fixture(autouse=True)
def only_when_asked():
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("things", [0, 2 * SPARE_BLOCKS // BLOCKS_A_THING])
def test_a_full_pass_is_made_only_for_memory_that_players_do_not_explain(things):
    collector = Collector(lambda: things, lambda: 0)
    garbage = weakref.ref(Knot(2 * SPARE_BLOCKS))
    collector.collect_if_bloated()
    assert (garbage() is None) == (things == 0)


def test_memory_that_a_full_pass_found_in_use_does_not_cause_another():
    gc.collect()
    collector, kept = Collector(lambda: 0, lambda: 0), Knot(2 * SPARE_BLOCKS)
    collector.collect_if_bloated()
    garbage = weakref.ref(Knot(1))
    collector.collect_if_bloated()
    assert garbage()
    assert kept.load


def test_young_objects_are_looked_at_after_comings_and_goings_though_nothing_has_grown():
    work_done = [0]
    collector = Collector(lambda: 0, lambda: work_done[0])
    gc.collect()
    garbage = weakref.ref(Knot(1))
    collector.collect_if_many_are_young()
    assert garbage()
    work_done[0] += YOUNG_WORK + 1
    collector.collect_if_many_are_young()
    assert garbage() is None
