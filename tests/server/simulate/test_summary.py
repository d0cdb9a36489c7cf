import statistics
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from war_protocol.rules import MAX_ROUNDS
from war_server.simulate.games import Outcome
from war_server.simulate.summary import Summary, mean, median, percentile

lengths = st.lists(st.integers(1, 30) | st.integers(1, MAX_ROUNDS), min_size=1, max_size=200)


def game(rounds=1, seconds=1.0):
    return Outcome(rounds, 0, 2, [0], "all_cards", 1, seconds)


@given(lengths)
def test_a_tally_gives_what_the_whole_list_would(values):
    tally = Counter(values)
    assert mean(tally) == pytest.approx(statistics.fmean(values))
    assert median(tally) == statistics.median(values)
    within = percentile(tally, 90)
    assert 10 * sum(v < within for v in values) < 9 * len(values)
    assert 10 * sum(v <= within for v in values) >= 9 * len(values)


def test_the_longest_few_games_share_the_last_bar():
    bars = Summary([game(n % 12 + 1) for n in range(240)] + [game(99), game(500)], 2).histogram()
    assert bars == [*((n, n, 20) for n in range(1, 13)), (13, 500, 2)]


def test_bars_are_as_narrow_as_the_spread_allows():
    assert Summary([game(26)] * 3, 2).histogram() == [(26, 26, 3)]


def test_the_tally_of_seconds_does_not_grow_with_the_games():
    summary = Summary((game(seconds=100 + n / 1000) for n in range(5000)), 2)
    assert (summary.games, len(summary.seconds)) == (5000, 51)
