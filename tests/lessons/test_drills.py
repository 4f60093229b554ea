"""Puzzles, drills and their schedule."""

from datetime import datetime, timedelta, timezone

import pytest
from freezegun import freeze_time

from gammon.analysis.collections import list_saved_positions, save_position
from gammon.analysis.mistakes import MistakeFilter, search_mistakes
from gammon.events.profile import LEARNING, DrillAnswered
from gammon.lessons.drills import Drill
from gammon.lessons.progress import LearningProgress, RepetitionState
from gammon.lessons.puzzles import (
    count_own_puzzles,
    create_collection_puzzles,
    create_mistake_puzzles,
    list_own_puzzles,
)
from gammon.play.commands import Move, Roll
from gammon.play.profile import append_event
from gammon.projections.history import list_matches
from gammon.projections.profile import PlayerRegistry
from gammon.rules.position_record import PositionRecord
from gammon.rules.turn import Step
from tests.helpers.analysis import analyse_decisions, execute_commands
from tests.helpers.matches import create_blundered_game, create_position, start_match

LAST_ROLL_RECORD = PositionRecord(create_position({2: 1, 3: 1}, {1: 1}, owner="centre"))


def test_cube_drill_grades_double_and_take_decisions(log, engine):
    save_position(log, PositionRecord(create_position()), "No decision")
    save_position(log, LAST_ROLL_RECORD, "Races")
    [puzzle] = create_collection_puzzles(list_saved_positions(log))
    drill = Drill(log, puzzle)
    assert drill.is_cube and drill.grade_cube(engine, doubles=True, takes=True).is_correct
    result = drill.grade_cube(engine, doubles=True, takes=False)
    assert [answer.loss for answer in result.answers] == pytest.approx([0, 8 / 36], abs=0.001)
    assert not result.is_correct and result.original is None
    assert not drill.grade_cube(engine, doubles=False, takes=True).is_correct


def test_puzzle_interval_grows_when_correct_and_resets_when_incorrect(log, engine):
    match = create_blundered_game(log)
    analyse_decisions(match)
    players, progress = PlayerRegistry(log), LearningProgress(log)
    [puzzle] = list_own_puzzles(log, players)
    drill = Drill(log, puzzle)
    results = {
        True: drill.grade_play(engine, (Step(8, 3), Step(6, 1))),
        False: drill.grade_play(engine, (Step(24, 3), Step(8, 1))),
    }
    assert [result.is_correct for result in results.values()] == [True, False]
    assert (puzzle.id, results[False].original.loss > 0.12) == (f"{match.id}-4", True)
    minute, day = timedelta(minutes=1), timedelta(days=1)
    intervals = [(False, 10 * minute), (True, day), (True, 3 * day), (True, 7 * day)]
    with freeze_time("2022-06-30 23:55") as clock:
        for is_correct, interval in [*intervals, (False, 10 * minute), (True, day)]:
            assert list_own_puzzles(log, players) == [puzzle]
            assert count_own_puzzles(log, players, progress) == {puzzle.player: (1, 1, None)}
            append_event(log, LEARNING, DrillAnswered(puzzle=puzzle.id, right=is_correct))
            clock.tick(interval - minute)
            assert list_own_puzzles(log, players) == []
            due_time = datetime.now(timezone.utc) + minute
            assert count_own_puzzles(log, players, progress) == {puzzle.player: (0, 1, due_time)}
            clock.tick(minute)
    assert [row.id for row in list_matches(log)] == [match.id]


def test_early_correct_answer_does_not_change_the_schedule():
    start_time = datetime(2022, 6, 30)
    repetition = RepetitionState().add_answer(True, start_time)
    assert repetition.add_answer(True, start_time + timedelta(hours=23)) == repetition
    assert repetition.add_answer(False, start_time + timedelta(hours=23)).streak_length == 0


def test_schedule_follows_a_corrected_move(log):
    match = start_match(log, first_side=0, dice="typed")
    turns = [((6, 5), (24, 6), (18, 5)), ((3, 1), (6, 3), (6, 1)), ((2, 1), (13, 2), (6, 1))]

    def list_commands(dice, *steps):
        return [Roll(dice), Move(tuple(Step(*step) for step in steps), end_turn=True)]

    for turn in turns:
        execute_commands(match, *list_commands(*turn))
    analyse_decisions(match)
    players, progress = PlayerRegistry(log), LearningProgress(log)
    black = players.find_player("Bob")
    [puzzle] = list_own_puzzles(log, players, black)
    append_event(log, LEARNING, DrillAnswered(puzzle=puzzle.id, right=True))
    for dice in ((6, 4), (6, 3)):
        match.rebase_line(1, 2, [list_commands(dice, (24, 6), (13, dice[1]))])
        analyse_decisions(match)
        assert list_own_puzzles(log, players, black) == []
        mistakes = search_mistakes(log, players, MistakeFilter(black))
        [corrected_puzzle] = create_mistake_puzzles(mistakes)
        assert corrected_puzzle.id != puzzle.id
        for current_progress in (progress, LearningProgress(log)):
            assert count_own_puzzles(log, players, current_progress)[black][:2] == (0, 1)
            assert list(current_progress.repetitions) == [corrected_puzzle.id]


def test_missed_puzzle_precedes_new_ones(log):
    for _ in range(3):
        analyse_decisions(create_blundered_game(log))
    players = PlayerRegistry(log)
    first_puzzle, second_puzzle, last_puzzle = list_own_puzzles(log, players)
    with freeze_time("2022-06-30"):
        append_event(log, LEARNING, DrillAnswered(puzzle=last_puzzle.id, right=False))
    assert list_own_puzzles(log, players) == [last_puzzle, first_puzzle, second_puzzle]
