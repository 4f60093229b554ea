"""Tests of the search and the computer player."""

import random
from concurrent.futures import CancelledError

import pytest

from gammon.engine.luck import compute_luck
from gammon.engine.opponent import ComputerPlayer
from gammon.engine.search import Engine
from gammon.errors import GammonError
from gammon.play.commands import Resign
from gammon.play.computer import choose_computer_command
from gammon.rules.board import ROLLS, count_permutations
from gammon.rules.movement import BAR, OFF, OPPONENT
from gammon.rules.notation import format_play
from gammon.rules.position import Position
from gammon.rules.turn import find_steps
from gammon.rules.variants import BACKGAMMON
from tests.helpers.matches import (
    choose_random_command,
    create_position,
    load_cases,
    parse_board,
    start_match,
)

POSITIONS = [
    Position(BACKGAMMON, parse_board(case), tuple(case["dice"]))
    for case in load_cases("backgammon-moves.jsonl.gz")
    if len(case["results"]) > 3
]
CLOSED_BOARD = {6: 2, 5: 3, 4: 3, 3: 3, 2: 2, 1: 2}, {25: 3, 13: 4, 8: 3, 6: 5}
WON_RACE = {6: 4, 5: 4, 4: 4, 3: 3}, {9: 3, 6: 5, 5: 4, 4: 3}


@pytest.mark.parametrize("depth", [0, 1, 2, 3])
@pytest.mark.parametrize("dice, expected", [((3, 1), "8/5 6/5"), ((1, 6), "13/7 8/7")])
def test_opening_rolls_make_their_points(engine, depth, dice, expected):
    position = create_position(dice=dice)
    best_play = engine.rank_plays(position, depth, min_searched_count=2)[0]
    assert format_play(find_steps(position.turn, best_play.board)) == expected
    assert best_play.depth == depth


def test_last_roll_equity_is_exact(engine):
    # Two checkers on 5 and 2 are borne off by 19 of 36 rolls.
    decision = engine.evaluate_cube(create_position({5: 1, 2: 1}, {1: 1}, owner="centre"))
    assert decision.no_double == pytest.approx(2 / 36, abs=1e-4)
    assert decision.double_take == pytest.approx(4 / 36, abs=1e-4)
    assert decision.should_double and decision.should_take


def test_best_play_saves_the_gammon(engine):
    best_play = engine.find_best_play(create_position({7: 1, 6: 7, 5: 7}, {1: 2}, (6, 1)))
    assert best_play.board[OFF] == 1 and best_play.equity == pytest.approx(-1)


def test_best_play_bears_off_in_a_decided_game(engine):
    best_play = engine.find_best_play(create_position({4: 2, 3: 2}, {13: 1, 6: 9}, (4, 3)))
    assert best_play.board[OFF] == 13


@pytest.mark.parametrize("level", ["master", "grandmaster"])
@pytest.mark.parametrize(
    "position, should_double, should_take",
    [
        (create_position(owner="centre"), False, True),
        (create_position(*WON_RACE, owner="centre"), True, False),
        (create_position(*WON_RACE, cube=2, owner="opp"), False, None),
        (create_position(*CLOSED_BOARD, owner="centre"), False, False),
        (create_position(*CLOSED_BOARD, owner="centre", jacoby=True), True, False),
        (create_position(owner="centre", length=5, score=(2, 4)), True, True),
        (create_position(owner="centre", length=5, score=(2, 4), crawford=True), False, None),
        (create_position(*CLOSED_BOARD, owner="centre", length=5, score=(4, 2)), False, None),
        (create_position(owner="centre", length=64, score=(3, 20)), False, True),
    ],
)
def test_cube_decision_matches_expected_action(engine, level, position, should_double, should_take):
    decision = ComputerPlayer(engine, level, "balanced").evaluate_cube(position)
    assert decision.should_double == should_double
    assert should_take in (None, decision.should_take)


def test_gammons_have_no_value_at_double_match_point(engine):
    best_play = engine.find_best_play(
        create_position(*CLOSED_BOARD, (2, 1), owner="centre", length=1)
    )
    assert best_play.equity == pytest.approx(2 * best_play.probabilities.win - 1, abs=1e-4)


def test_depth_3_searches_only_plays_with_similar_equity(engine):
    assert engine.find_best_play(create_position(dice=(3, 1)), 3).depth < 3
    assert engine.find_best_play(create_position(dice=(4, 3)), 3).depth == 3


def test_depth_3_gives_every_requested_play_the_whole_sample(engine):
    position = create_position(dice=(3, 1))
    plays = engine.rank_plays(position, 3, min_searched_count=2)[:2]
    expected_plays = engine.evaluate_plays(position, [play.board for play in plays], 3)
    for play, expected_play in zip(plays, expected_plays):
        assert play.equity == pytest.approx(expected_play.equity, abs=1e-6)


def test_depth_3_is_independent_of_the_thread_count():
    position = create_position(dice=(4, 3), owner="centre")
    assert Engine(1).rank_plays(position, 3) == Engine(3).rank_plays(position, 3)


def test_required_board_is_searched_at_depth_of_best_play(engine):
    position = create_position(dice=(3, 1))
    worst_board = engine.rank_plays(position, 0)[-1].board
    best_play, worst_play, *_ = engine.rank_plays(position, required_board=worst_board)
    assert (best_play.depth, worst_play.depth, worst_play.board) == (2, 2, worst_board)
    assert engine.evaluate_plays(position, [worst_board, best_play.board]) == [
        worst_play,
        best_play,
    ]


def test_partial_turn_limits_the_plays(engine):
    position = create_position(dice=(3, 1))
    _, partial_turn = position.turn.apply_step(13, 3)
    candidates = engine.rank_plays(position, partial_turn=partial_turn)
    assert len(candidates) == 4  # die 1 from point 24, 10, 8 or 6
    assert all(candidate.board[13] == 4 for candidate in candidates)


def test_invalid_board_is_rejected_before_kernel_call(engine):
    with pytest.raises(GammonError, match="exactly 15"):
        engine.evaluate_plays(create_position(dice=(3, 1)), [bytes([1] * 52)])


def test_luck_has_a_mean_of_zero(engine):
    position = create_position(owner="centre")
    equities = engine.compute_roll_equities(position)
    expected = [candidate.equity for candidate in engine.evaluate_rolls(position)]
    assert equities.tolist() == pytest.approx(expected, abs=0.01)
    luck_by_roll = {roll: compute_luck(equities, roll[::-1]) for roll in ROLLS}
    assert luck_by_roll[3, 1] > 0.1 and luck_by_roll[4, 1] < 0
    assert sum(count_permutations(roll) * luck_by_roll[roll] for roll in ROLLS) == pytest.approx(
        0, abs=1e-5
    )


def test_cancelled_search_raises():
    engine = Engine()
    engine.cancelled.set()
    with pytest.raises(CancelledError):
        engine.rank_plays(create_position(dice=(2, 2)), 3)


@pytest.mark.parametrize("level", ["beginner", "master"])
def test_computer_command_is_independent_of_the_dice_seed(engine, log, level):
    for position in POSITIONS[:15]:
        matches = [start_match(log, position, side=1, level=level) for _ in range(3)]
        assert len({match.state.config.seed for match in matches}) == 3
        assert len({choose_computer_command(engine, match.state, "id") for match in matches}) == 1


@pytest.mark.parametrize("dice", [None, (3, 1)])
def test_dice_seed_is_absent_from_the_players_arguments(engine, log, monkeypatch, dice):
    match = start_match(log, create_position(dice=dice, owner="centre"), side=1, level="beginner")
    recorded_calls = []

    def record_calls(method):
        def call_method(player, *arguments):
            recorded_calls.append(repr((player, arguments)))  # includes the player's fields
            return method(player, *arguments)

        return call_method

    for method_name in ("choose_play", "evaluate_cube"):
        monkeypatch.setattr(
            ComputerPlayer, method_name, record_calls(getattr(ComputerPlayer, method_name))
        )
    monkeypatch.setattr("hmac.digest", lambda *_: pytest.fail("a roll was computed"))
    choose_computer_command(engine, match.state, match.id)
    (call,) = recorded_calls
    assert match.id in call and match.state.config.seed not in call


def test_lower_levels_are_ordered_and_deterministic(engine):
    def compute_total_loss(level):
        player, total_loss = ComputerPlayer(engine, level, "balanced", "match"), 0.0
        for position in POSITIONS[:150]:
            assert player.choose_play(position) == player.choose_play(position)
            total_loss += (
                engine.find_best_play(position, 0).equity - player.choose_play(position).equity
            )
        return total_loss

    beginner_loss, casual_loss, intermediate_loss = map(
        compute_total_loss, ("beginner", "casual", "intermediate")
    )
    assert beginner_loss > casual_loss > intermediate_loss > 0


def test_adventurous_style_hits_more(engine):
    def count_hits(style):
        player = ComputerPlayer(engine, "expert", style)
        return sum(
            player.choose_play(position).board[OPPONENT + BAR] for position in POSITIONS[:300]
        )

    assert count_hits("adventurous") > count_hits("balanced")


@pytest.mark.parametrize(
    "position, resignation_points, is_accepted",
    [
        (create_position(owner="centre"), 1, True),
        (create_position(*CLOSED_BOARD[::-1], owner="centre"), 1, False),
        (create_position(*CLOSED_BOARD[::-1], owner="centre"), 2, True),
        (create_position(*CLOSED_BOARD[::-1], owner="centre", jacoby=False, length=1), 1, True),
        (create_position({6: 9}, {1: 2}, (2, 1)), 1, True),
    ],
)
def test_resignation_is_accepted_unless_playing_on_is_better(
    engine, log, position, resignation_points, is_accepted
):
    match = start_match(log, position, level="beginner")
    match.execute_command(Resign(resignation_points))
    assert choose_computer_command(engine, match.state, match.id).accept == is_accepted


@pytest.mark.parametrize("variant", ["backgammon", "narde"])
def test_computer_beats_random_play(engine, log, seeded_dice, variant):
    generator = random.Random(1)
    for _ in range(3):
        match = start_match(log, variant=variant, level="intermediate", doubling=False)
        with log.begin_transaction():
            while not (state := match.state).finished:
                command = choose_random_command(state, generator, 0)
                if state.actor_config.level:
                    command = choose_computer_command(engine, state, "")
                match.execute_command(command, "auto")
        assert state.result.winner == 1
