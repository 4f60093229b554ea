import functools
import threading
from collections import Counter
from concurrent.futures import CancelledError

import numpy as np
import pytest

from gammon.engine.match_equity import compute_payoff
from gammon.engine.rollout import TrialOptions, generate_trial_blocks
from gammon.engine.trials import double_stakes, generate_rolls
from gammon.rules.board import ROLLS, count_permutations, has_won
from gammon.rules.turn import begin_turn, generate_plays
from gammon.rules.variants import BACKGAMMON, NARDE
from tests.helpers.matches import create_position

HOLDING_GAME = {13: 2, 6: 4, 5: 3, 4: 2, 3: 2, 2: 2}, {18: 2, 6: 4, 5: 3, 4: 3, 3: 3}


@functools.lru_cache(maxsize=None)
def list_result_boards(board, dice):
    return [play[1] for play in generate_plays(begin_turn(BACKGAMMON.rule_set, board, dice))]


@functools.lru_cache(maxsize=None)
def compute_exact_value(position, has_cube_action):
    """Return the exact MWC, or money points, of `position`, a gammonless bear-off."""
    scoring_context = position.scoring_context
    win_value = compute_payoff(BACKGAMMON, scoring_context, scoring_context.cube)
    if has_cube_action and scoring_context.find_double_violation() is None:
        take_value = compute_exact_value(
            position._replace(scoring_context=double_stakes(scoring_context)), False
        )
        return max(compute_exact_value(position, False), min(take_value, win_value))
    weighted_sum = 0.0
    for roll in ROLLS:
        weighted_sum += count_permutations(roll) * max(
            win_value
            if has_won(board)
            else bool(scoring_context.length) - compute_exact_value(position.pass_turn(board), True)
            for board in list_result_boards(position.board, roll)
        )
    return weighted_sum / 36


def normalise_value(scoring_context, value):
    win_payoff, loss_payoff = (
        compute_payoff(BACKGAMMON, scoring_context, sign * scoring_context.cube) for sign in (1, -1)
    )
    return (2 * value - win_payoff - loss_payoff) / (win_payoff - loss_payoff)


def play_trials(position, boards=(), trials=range(1296), **options):
    """Return the equity and the probabilities, by alternative and trial."""
    blocks = generate_trial_blocks(position, boards, trials, TrialOptions(**options))
    return np.concatenate(list(blocks), axis=1)


@pytest.mark.parametrize(
    "scoring_options",
    [
        {},
        {"owner": "centre"},
        {"cube": 2, "owner": "me"},
        {"owner": "centre", "length": 7, "score": (3, 5)},
        {"cube": 2, "owner": "me", "length": 9, "score": (2, 0)},
    ],
    ids=str,
)
@pytest.mark.parametrize(
    "checker_counts", [({4: 1, 2: 2}, {3: 2, 1: 1}), ({1: 6}, {1: 6})], ids=str
)
def test_rollout_matches_exact_bearoff_values(checker_counts, scoring_options):
    position = create_position(*checker_counts, **scoring_options)
    no_double, double_take, double_pass = play_trials(position)
    doubled_position = position._replace(scoring_context=double_stakes(position.scoring_context))
    for start_position, results in ((position, no_double), (doubled_position, double_take)):
        equity, standard_error = results[:, 0].mean(), results[:, 0].std() / 36
        expected = normalise_value(
            position.scoring_context, compute_exact_value(start_position, False)
        )
        assert equity == pytest.approx(expected, abs=3 * standard_error + 1e-3)
        assert standard_error < 0.01
    cubeless_equity = compute_exact_value(create_position(*checker_counts), False)
    assert 2 * no_double[:, 1:4].mean(axis=0).sum() - 1 == pytest.approx(cubeless_equity, abs=1e-3)
    assert set(double_pass[:, 0]) == {1}


@pytest.mark.parametrize(
    "scoring_options, expected",
    [({"owner": "centre"}, 2), ({"owner": "centre", "jacoby": True}, 1)],
)
def test_play_that_ends_the_game_has_its_exact_equity(engine, scoring_options, expected):
    position = create_position({1: 2}, {13: 15}, (2, 1), **scoring_options)
    [results] = play_trials(position, engine.list_plays(position), range(36))
    assert results == pytest.approx(np.tile([expected, 0, 1, 0, 0, 0, 0], (36, 1)), abs=1e-6)


def test_first_rolls_are_stratified():
    rolls = generate_rolls(5, range(1296), 4).tolist()
    weights = dict(enumerate(map(count_permutations, ROLLS)))
    for turn in range(3):
        assert Counter(trial[turn] for trial in rolls[36:72]) == weights
    pair_weights = {
        (first_roll, second_roll): weights[first_roll] * weights[second_roll]
        for first_roll in weights
        for second_roll in weights
    }
    assert Counter((trial[0], trial[1]) for trial in rolls) == pair_weights
    assert len({(trial[1], trial[2]) for trial in rolls}) > 350  # of 441


@pytest.mark.parametrize("variant, depth", [(BACKGAMMON, 0), (NARDE, 0), (BACKGAMMON, 1)])
def test_result_depends_on_the_seed_and_not_on_the_thread_count(variant, depth):
    position = create_position(variant=variant, owner="centre")._replace(board=variant.start)
    single_thread_results, multithread_results, other_seed_results = (
        play_trials(position, trials=range(10), depth=depth, seed=seed, thread_count=thread_count)
        for seed, thread_count in ((1, 1), (1, 3), (2, 1))
    )
    assert (single_thread_results == multithread_results).all()
    assert (single_thread_results != other_seed_results).any()


def test_alternatives_get_the_same_dice(engine):
    position = create_position(*HOLDING_GAME, (2, 1), owner="centre")
    boards = engine.list_plays(position)[:2]
    forward_results, reversed_results = (
        play_trials(position, ordered_boards, range(12))
        for ordered_boards in (boards, boards[::-1])
    )
    assert (forward_results == reversed_results[::-1]).all()


def test_later_trials_continue_the_same_sequence():
    position = create_position(*HOLDING_GAME, owner="centre")
    results = play_trials(position, trials=range(30))
    assert (play_trials(position, trials=range(7, 30)) == results[:, 7:]).all()


def test_truncation_after_one_turn_gives_the_mean_of_the_rolls(engine):
    position = create_position(*HOLDING_GAME)
    equities = play_trials(position, trials=range(5), truncation=1)[0, :, 0]
    assert equities == pytest.approx([engine.evaluate_cube(position, 1).no_double] * 5, abs=0.005)
    assert play_trials(position, trials=range(5), truncation=2)[0, :, 0].std() > 1e-4


def test_cancel_event_stops_the_trials():
    cancel_event = threading.Event()
    cancel_event.set()
    with pytest.raises(CancelledError):
        next(generate_trial_blocks(create_position(), (), range(36), cancel_event=cancel_event))
