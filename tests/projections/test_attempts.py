"""Tests of the assisted flag on first attempts and on games."""

import random

import pytest

from gammon.errors import CommandRejectedError
from gammon.play.commands import (
    AnswerDouble,
    AnswerResignation,
    Double,
    EndTurn,
    Resign,
    Roll,
    StartNextGame,
)
from gammon.play.live_hints import record_hint_if_live
from gammon.projections.attempts import list_first_attempts
from gammon.projections.summary import SUMMARY_EVENT_TYPES, ScoreTree
from gammon.projections.tables import update_projections
from tests.helpers.matches import choose_random_command, create_move, create_position, start_match

BLUNDER = create_move((6, 3), (6, 1))
BEST_PLAY = create_move((8, 3), (6, 1), end_turn=True)


def list_choices(match, game=1):
    return [
        (attempt.choice, attempt.is_assisted)
        for attempt in list_first_attempts(match.timeline, game)
    ]


def execute_commands(match, *commands, actor="human"):
    for command in commands:
        match.execute_command(command, actor)


def query_assisted_games(log):
    update_projections(log)
    return [game for game, in log.query_rows("SELECT game FROM games WHERE assisted AND side = 0")]


@pytest.mark.parametrize("is_intercepted_by_tutor", [True, False])
def test_first_attempt_is_retained_after_play_is_replaced(log, is_intercepted_by_tutor):
    match = start_match(log, create_position(dice=(3, 1)))
    match.execute_command(BLUNDER)
    blunder_board = match.state.current_board
    if is_intercepted_by_tutor:
        match.record_retry_offer(EndTurn())
    else:
        match.execute_command(EndTurn())
        match.undo_action()
    match.undo_turn_steps()
    match.execute_command(BEST_PLAY)
    [attempt] = list_first_attempts(match.timeline, 1)
    assert attempt.before.state.current_board == blunder_board and not attempt.is_assisted
    assert attempt.faced.state.steps == ()


def test_uncommitted_steps_are_not_an_attempt(log):
    match = start_match(log, create_position(dice=(3, 1)))
    match.execute_command(BLUNDER)
    match.undo_turn_steps()
    match.execute_command(BEST_PLAY)
    [attempt] = list_first_attempts(match.timeline, 1)
    assert attempt.version == match.timeline.head and not match.timeline.assisted_games


def test_second_try_with_incomplete_play_only_marks_decision_assisted(log):
    match = start_match(log, create_position(dice=(3, 1)))
    match.record_retry_offer(EndTurn())
    match.execute_command(BEST_PLAY)
    assert list_choices(match) == [("play", True)]


def test_intercepted_double_is_unassisted_when_confirmed_or_replaced(log):
    for final_command in (Double(), Roll()):
        match = start_match(log, create_position(owner="centre"))
        match.record_retry_offer(Double())
        match.execute_command(final_command)
        assert list_choices(match) == [("double", False)]


def test_hint_marks_only_next_decision_assisted(log):
    match = start_match(log, create_position(owner="centre"), dice="typed")
    match.record_hint()
    execute_commands(match, Double(), AnswerDouble(True), Roll((3, 1)), BEST_PLAY)
    assert list_choices(match) == [("double", True), ("take", False), ("play", False)]


def test_resignation_offer_and_answer_are_separate_decisions(log):
    match = start_match(log, create_position(dice=(3, 1)))
    execute_commands(match, Resign(1), AnswerResignation(False), BEST_PLAY)
    assert [choice for choice, _ in list_choices(match)] == ["resign", "decline", "play"]


def test_all_games_after_seed_disclosure_are_assisted(log):
    match = start_match(log, length=3, first_move="white")
    execute_commands(match, Resign(3), AnswerResignation(True))
    match.undo_action()
    match.undo_action()
    for _ in range(2):
        execute_commands(match, Resign(1), AnswerResignation(True), StartNextGame())
    assert query_assisted_games(log) == [1, 2]
    assert list_choices(match, 2) == [("resign", True), ("accept", True)]


def test_undo_of_next_game_after_auto_roll_marks_only_that_game_assisted(log):
    match = start_match(log, length=3, first_move="white")
    execute_commands(match, Resign(1), AnswerResignation(True), StartNextGame())
    match.execute_command(Roll(), "auto")
    match.undo_action()
    execute_commands(match, StartNextGame(), Resign(1), AnswerResignation(True))
    assert query_assisted_games(log) == [2] and list_choices(match, 2)[-2] == ("resign", True)


def test_undo_of_next_game_before_roll_marks_no_game_assisted(log):
    match = start_match(log, length=3, first_move="white")
    execute_commands(match, Resign(1), AnswerResignation(True), StartNextGame())
    match.undo_action()
    assert not match.timeline.assisted_games


def test_analysis_of_live_position_records_hint(log):
    match = start_match(log, create_position(dice=(3, 1), owner="centre"))
    assert record_hint_if_live(log, create_position(dice=(4, 1))) == []
    for _ in range(2):
        assert record_hint_if_live(log, create_position(dice=(1, 3))) == [match.id]
    match.load_new_events()
    match.execute_command(BEST_PLAY)
    assert list_choices(match) == [("play", True)] and len(match.timeline.help_records) == 1
    assert record_hint_if_live(log, create_position(dice=(3, 1))) == []


@pytest.mark.parametrize("seed", range(10))
def test_first_attempts_are_append_only_and_score_tree_matches_timeline(log, seeded_dice, seed):
    generator, match = random.Random(seed), start_match(log, length=3)
    known_attempts = {}

    def execute_random_command():
        command = choose_random_command(match.state, generator, 0.2)
        match.execute_command(command, generator.choice(["human", "human", "auto"]))

    actions = [execute_random_command, match.undo_action, match.redo_action, match.record_hint]
    with log.begin_transaction():
        for action in generator.choices(actions, [40, 8, 3, 1], k=200):
            try:
                action()
            except CommandRejectedError:
                continue
            timeline, game = match.timeline, match.state.game
            attempts, previous_attempts = list_first_attempts(timeline, game), known_attempts.get(
                game, []
            )
            assert attempts[: len(previous_attempts)] == previous_attempts
            known_attempts[game] = attempts
            score_tree = ScoreTree(
                match.id, log.read_stream(match.id, event_types=SUMMARY_EVENT_TYPES)
            )
            assert score_tree.assisted_games == timeline.assisted_games
            assert (score_tree.state.score, score_tree.state.finished) == (
                match.state.score,
                match.state.finished,
            )
    assert known_attempts[1]
