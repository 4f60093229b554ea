"""Tests of collections, puzzles and drills."""

from datetime import datetime, timedelta, timezone

import pytest
from freezegun import freeze_time

from gammon.analysis.collections import (
    compute_position_id,
    list_collections,
    list_saved_positions,
    parse_tags,
    remove_position,
    rename_collection,
    save_position,
)
from gammon.analysis.mistakes import MistakeFilter, count_mistakes, search_mistakes
from gammon.errors import CommandRejectedError
from gammon.events.log import EventLog
from gammon.events.profile import LEARNING, DrillAnswered
from gammon.lessons.drills import Drill
from gammon.lessons.progress import LearningProgress, RepetitionState
from gammon.lessons.puzzles import (
    count_own_puzzles,
    create_collection_puzzles,
    create_mistake_puzzles,
    list_own_puzzles,
)
from gammon.play.commands import AnswerDouble, Double, Move, Roll
from gammon.play.profile import append_event
from gammon.projections.history import list_matches
from gammon.projections.profile import PlayerRegistry
from gammon.rules.position import Position
from gammon.rules.position_record import PositionRecord
from gammon.rules.turn import Step
from gammon.rules.variants import NARDE
from tests.helpers.analysis import analyse_decisions, execute_commands
from tests.helpers.matches import create_blundered_game, create_position, start_match

OPENING_RECORD = PositionRecord(create_position(dice=(3, 1)))
LAST_ROLL_RECORD = PositionRecord(create_position({2: 1, 3: 1}, {1: 1}, owner="centre"))


@pytest.mark.parametrize(
    "record",
    [
        OPENING_RECORD,
        PositionRecord(create_position(cube=2, owner="me", length=7, score=(1, 4)), 1, True),
        PositionRecord(
            create_position(dice=(1, 6), owner="centre", length=3, score=(2, 0), crawford=True)
        ),
        PositionRecord(create_position(cube=4, owner="opp", jacoby=True), 1),
        PositionRecord(Position(NARDE, NARDE.start, (5, 5)), 1),
    ],
)
def test_saved_position_survives_round_trip(log, record):
    saved_position = save_position(
        log, record, " Мои  позиции", "a\n'note'", parse_tags("prime, ,Prime,б")
    )
    assert list_saved_positions(EventLog(log.path)) == [saved_position]
    assert saved_position[1:5] == ("Мои позиции", record, "a\n'note'", ("Prime", "б"))
    assert list_matches(log) == []


def test_collections_are_edited_searched_and_renamed(log):
    save_position(log, OPENING_RECORD, "Openings", "old", match_id="abc", version=4)
    edited_position = save_position(log, OPENING_RECORD, "openings", "The five point", ["easy"])
    race_position = save_position(log, LAST_ROLL_RECORD, "Races")
    assert (edited_position.match_id, list_collections(log)) == ("abc", {"Openings": 1, "Races": 1})
    assert (
        list_saved_positions(log, tag="EASY")
        == list_saved_positions(log, text="five")
        == [edited_position]
    )
    with pytest.raises(CommandRejectedError, match="already a collection"):
        rename_collection(log, "Openings", "races")
    rename_collection(log, "Openings", "First rolls")
    remove_position(log, race_position)
    assert list_saved_positions(log) == [edited_position._replace(collection="First rolls")]


@pytest.mark.parametrize(
    "arguments", [("",), ("x" * 61,), ("A", "x" * 5001), ("A", "", list(map(str, range(21))))]
)
def test_input_exceeding_limit_is_rejected(log, arguments):
    with pytest.raises(CommandRejectedError):
        save_position(log, OPENING_RECORD, *arguments)
    assert list_collections(log) == {}


def test_position_id_is_stable():
    assert compute_position_id(OPENING_RECORD) == "position-775c57bff6a978cba6d2"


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


def test_score_filters_are_relative_to_side_of_mistake(log):
    match = start_match(log, create_position(owner="centre", length=7, score=(1, 3)))
    analyse_decisions(execute_commands(match, Double(), AnswerDouble(False)))
    players = PlayerRegistry(log)

    def find_actions(**fields):
        mistakes = search_mistakes(log, players, MistakeFilter(**fields))
        assert len(mistakes) == count_mistakes(log, players, MistakeFilter(**fields))
        return [mistake.choice.action for mistake in mistakes]

    assert find_actions(score="trailing") == find_actions(away=(6, 4)) == ["double"]
    assert find_actions(score="leading") == ["pass"]
    assert find_actions(score="money") == find_actions(score="crawford") == []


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
