import functools
import json
import signal
import statistics
import threading
from collections import Counter
from concurrent.futures import CancelledError

import pytest
from click.testing import CliRunner

from gammon.cli import gammon
from gammon.engine.match_equity import compute_payoff
from gammon.engine.rollout import RolloutEvaluator
from gammon.engine.trials import double_stakes, generate_rolls
from gammon.errors import GammonError
from gammon.rules.board import ROLLS, count_permutations, has_won
from gammon.rules.turn import begin_turn, generate_plays
from gammon.rules.variants import BACKGAMMON, NARDE
from tests.helpers.matches import create_position

OPENING_XGID = "XGID=-b----E-C---eE---c-e----B-:0:0:1:{dice}:0:0:0:0:10"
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


def run_rollout(*arguments):
    return CliRunner().invoke(gammon, ["rollout", *arguments], catch_exceptions=False)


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
    decision = RolloutEvaluator().evaluate_cube(position)
    doubled_position = position._replace(scoring_context=double_stakes(position.scoring_context))
    for start_position, equity, standard_error in (
        (position, decision.no_double, decision.no_double_standard_error),
        (doubled_position, decision.double_take, decision.double_take_standard_error),
    ):
        expected = normalise_value(
            position.scoring_context, compute_exact_value(start_position, False)
        )
        assert equity == pytest.approx(expected, abs=3 * standard_error + 1e-3)
        assert standard_error < 0.01
    cubeless_equity = compute_exact_value(create_position(*checker_counts), False)
    assert 2 * decision.probabilities.win - 1 == pytest.approx(cubeless_equity, abs=1e-3)


@pytest.mark.parametrize(
    "scoring_options, expected",
    [({"owner": "centre"}, 2), ({"owner": "centre", "jacoby": True}, 1)],
)
def test_play_that_ends_the_game_has_its_exact_equity(engine, scoring_options, expected):
    position = create_position({1: 2}, {13: 15}, (2, 1), **scoring_options)
    (candidate,) = RolloutEvaluator().evaluate_plays(position, engine.list_plays(position), 36)
    assert (candidate.equity, candidate.standard_error) == pytest.approx((expected, 0), abs=1e-6)
    assert candidate.probabilities.gammon_win == pytest.approx(1)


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


@pytest.mark.parametrize("variant, depth", [(BACKGAMMON, 0), (NARDE, 0), (BACKGAMMON, 1)])
def test_result_depends_on_the_seed_and_not_on_the_thread_count(variant, depth):
    position = create_position(variant=variant, owner="centre")._replace(board=variant.start)
    single_thread_decision, multithread_decision, other_seed_decision = (
        RolloutEvaluator(depth, seed, thread_count).evaluate_cube(position, 10)
        for seed, thread_count in ((1, 1), (1, 3), (2, 1))
    )
    assert (
        single_thread_decision == multithread_decision
        and single_thread_decision.no_double != other_seed_decision.no_double
    )


def test_candidates_use_same_dice_sequence(engine):
    position = create_position(*HOLDING_GAME, (2, 1), owner="centre")
    boards = engine.list_plays(position)[:2]
    forward_candidates, reversed_candidates = (
        RolloutEvaluator().evaluate_plays(position, ordered_boards, 12)
        for ordered_boards in (boards, boards[::-1])
    )
    assert forward_candidates == reversed_candidates[::-1]


def test_stopped_rollout_extends_to_the_uninterrupted_result():
    position, cancel_event = create_position(*HOLDING_GAME, owner="centre"), threading.Event()
    rollout = RolloutEvaluator(thread_count=1)
    stopped_decision = rollout.evaluate_cube(
        position, 100_000, cancel_event, lambda _: cancel_event.set()
    )
    assert stopped_decision == RolloutEvaluator().evaluate_cube(
        position, stopped_decision.trial_count
    )
    trial_count = stopped_decision.trial_count + 25
    extended_decision = rollout.evaluate_cube(position, trial_count)
    assert extended_decision == RolloutEvaluator().evaluate_cube(position, trial_count)
    # All `trial_count` trials are cached, so `cancel_event` has no effect.
    assert rollout.evaluate_cube(position, trial_count, cancel_event) == extended_decision
    with pytest.raises(CancelledError):
        RolloutEvaluator().evaluate_cube(position, 36, cancel_event)


def test_standard_error_matches_standard_deviation_across_seeds():
    position = create_position(*HOLDING_GAME)
    decisions = [RolloutEvaluator(seed=seed).evaluate_cube(position, 24) for seed in range(24)]
    reported_error = (
        statistics.fmean(decision.no_double_standard_error**2 for decision in decisions) ** 0.5
    )
    assert (
        0.6 < statistics.stdev(decision.no_double for decision in decisions) / reported_error < 1.4
    )
    assert reported_error < 0.04  # about 0.15 without variance reduction


def test_command_prints_plays_as_json():
    arguments = OPENING_XGID.format(dice=31), "--plays", "2", "--trials", "36", "--json"
    output = json.loads(run_rollout(*arguments).output)
    best_play, second_play = output["plays"]
    assert (output["trials"], best_play["move"]) == (36, "8/5 6/5")
    assert best_play["equity"] > second_play["equity"]
    assert list(best_play) == ["move", "equity", "standard_error", "probabilities"]
    assert best_play["probabilities"]["win"] == pytest.approx(0.55, abs=0.03)


def test_command_prints_a_cube_decision():
    arguments = OPENING_XGID.format(dice="00").removeprefix("XGID="), "--trials", "36"
    output = json.loads(run_rollout(*arguments, "--json").output)
    assert output["no_double"]["equity"] > output["double_take"]["equity"]
    assert output["double_take"]["standard_error"] > 0
    assert "Right action: no double, take." in run_rollout(*arguments).output


def test_command_accepts_narde_position_as_json():
    position = json.dumps({"me": {"24": 15}, "opp": {"24": 15}, "dice": [6, 5]})
    assert "24/13" in run_rollout(position, "--variant", "narde", "--trials", "4").output
    with pytest.raises(GammonError, match="has no position ids"):
        run_rollout(OPENING_XGID.format(dice=31), "--variant", "narde")


def test_interrupt_prints_partial_result(monkeypatch):
    evaluate_cube = RolloutEvaluator.evaluate_cube

    def interrupt_on_progress(rollout, *arguments):
        return evaluate_cube(rollout, *arguments[:3], lambda _: signal.raise_signal(signal.SIGINT))

    monkeypatch.setattr(RolloutEvaluator, "evaluate_cube", interrupt_on_progress)
    position = json.dumps(dict(zip(("me", "opp"), HOLDING_GAME)))
    result = run_rollout(position, "--trials", "1000000", "--threads", "2", "--json")
    assert 2 <= json.loads(result.output)["trials"] < 10_000


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["--trials", "1"], "--trials"),
        (["--depth", "4"], "--depth"),
        (["--trails", "9"], "--trails"),
    ],
)
def test_command_rejects_invalid_options(arguments, message):
    result = run_rollout(OPENING_XGID.format(dice=31), *arguments)
    assert result.exit_code == 2 and message in result.output
