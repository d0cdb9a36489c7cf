import random
from collections import Counter
from itertools import permutations

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from war_protocol import events
from war_protocol.cards import new_deck
from war_protocol.rules import OPTIONS, Rules
from war_server.engine.dice import Dice
from war_server.engine.game import GameState
from war_server.engine.record import MAX_SAMPLES


def some_rules(*modes):
    """Any value of any option, so that a new one is tried at once. The games are kept short."""
    drawn = {name: st.sampled_from(option.choices) for name, option in OPTIONS.items()}
    return st.builds(Rules, **drawn | {"mode": st.sampled_from(modes), "round_limit": rounds})


rounds = st.integers(1, 150)
players = st.integers(2, 32)
seeds = st.binary(min_size=32, max_size=32)


def moves(game, order_seed):
    order = random.Random(order_seed)
    while not game.ended:
        movers = [seat for seat in range(len(game.hands)) if game.can_flip(seat)]
        assert game.waiting, "the table waits for nobody"
        assert set(game.waiting) <= set(movers), "the table waits for someone who cannot move"
        yield game.lay_missing() if order.random() < 0.05 else game.flip(order.choice(movers))


@settings(max_examples=150)
@given(some_rules("classic", "speed"), players, seeds, st.integers())
def test_every_card_is_in_one_place_and_someone_can_always_move(rules, players, seed, order_seed):
    game = GameState.deal(rules, players, Dice(seed))
    deck = sorted(new_deck(game.limits.decks, rules.jokers))
    assert max(game.counts()) - min(game.counts()) <= 1
    for _ in moves(game, order_seed):
        assert sorted(c for s in game.hands for c in s.pile + s.lane + s.stake) == deck
    assert sum(game.result().counts) == len(deck)
    assert len(game.result().history) <= MAX_SAMPLES + 1


@given(some_rules("classic", "speed"), players, seeds, st.integers())
def test_with_comebacks_a_game_runs_to_its_limit_and_all_play_while_a_pile_can_give(
    rules, players, seed, order_seed
):
    game = GameState.deal(replace(rules, comeback=True), players, Dice(seed))
    for step in moves(game, order_seed):
        if isinstance(step[-1], events.RoundOver | events.Comeback) and not all(game.counts()):
            assert rules.mode == "speed"
            assert max(len(hand.pile) for hand in game.hands) < 2
    if rules.tournament:
        assert game.round >= rules.round_limit
        assert len(game.winners()) == 1
    else:
        assert game.round == rules.round_limit + game.is_decider


@given(some_rules("classic"), players, seeds, st.integers())
def test_arrival_order_cannot_change_a_classic_game(rules, players, seed, order_seed):
    def story(order_seed):
        told = moves(GameState.deal(rules, players, Dice(seed)), order_seed)
        return [event for step in told for event in step if not isinstance(event, events.Flipped)]

    assert story(order_seed) == story(order_seed + 1)


@settings(max_examples=30)
@given(some_rules("classic", "speed"), players, seeds)
def test_a_saved_game_continues_alike(rules, players, seed):
    game = GameState.deal(rules, players, Dice(seed))
    next(moves(game, 0))
    copy = msgspec.msgpack.decode(msgspec.msgpack.encode(game), type=GameState)
    assert list(moves(copy, 1)) == list(moves(game, 1))


def test_every_order_of_a_pot_is_equally_likely():
    dice, orders = Dice(bytes(32)), Counter()
    for _ in range(24_000):
        dice.shuffle(cards := list("abcd"))
        orders[tuple(cards)] += 1
    chi_squared = sum((orders[order] - 1000) ** 2 / 1000 for order in permutations("abcd"))
    assert chi_squared < 49.7  # The 99.9th percentile for 23 degrees of freedom.


def test_the_deal_starts_at_any_seat():
    games = (GameState.deal(Rules(), 3, Dice(bytes([seed] * 32))) for seed in range(30))
    assert {game.counts().index(18) for game in games} == {0, 1, 2}


@given(some_rules("classic"), players, seeds)
def test_a_game_that_nobody_watches_is_the_same_game(rules, players, seed):
    watched, unwatched = (GameState.deal(rules, players, Dice(seed)) for _ in range(2))
    while not watched.ended:
        flips = [event for event in watched.lay_missing() if isinstance(event, events.Flipped)]
        assert unwatched.lay_unwatched() == sum(len(flip.cards) for flip in flips)
        assert unwatched == watched
