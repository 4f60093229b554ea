from datetime import timedelta
from random import Random

import pytest
from freezegun import freeze_time

from gammon.events.profile import LEARNING
from gammon.events.training import TrainerAnswered
from gammon.lessons.drills import Drill
from gammon.lessons.number_questions import InvalidNumberError, grade_numbers
from gammon.lessons.puzzles import Puzzle
from gammon.lessons.trainer_progress import TrainerProgress
from gammon.lessons.trainers import Trainer, list_trainers
from gammon.play.profile import append_event
from gammon.rules.notation import format_play
from gammon.rules.players import BLACK
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import BACKGAMMON, NARDE, TAVLA, VARIANTS
from tests.helpers.matches import create_position

OPENINGS, REPLIES, PIP_COUNTS, RACE_CUBES, TAKE_POINTS = list_trainers(BACKGAMMON)
PIP_PUZZLE = Puzzle("1", PositionRecord(create_position({6: 2}, {25: 1})), question="pip_count")
# White needs 4 points and Black, who doubles, needs 2.
TAKE_PUZZLE = Puzzle(
    "2",
    PositionRecord(create_position(owner="centre", length=7, score=(5, 3)), BLACK, True),
    question="take_point",
)


def append_answer(log, trainer, number, is_correct, milliseconds=1000):
    event = TrainerAnswered(
        trainer=trainer.kind,
        variant=trainer.variant.name,
        score=trainer.score,
        puzzle=number,
        right=is_correct,
        milliseconds=milliseconds,
    )
    append_event(log, LEARNING, event)


def test_trainers_depend_on_the_rules():
    assert [trainer.kind for trainer in list_trainers(NARDE)] == ["opening", "pip_count"]
    assert [trainer.puzzle_count for trainer in list_trainers(TAVLA)] == [21, 441, None]
    puzzle_counts = [trainer.puzzle_count for trainer in list_trainers(BACKGAMMON)]
    assert puzzle_counts == [15, 315, None, None, 66]


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_puzzles_are_valid_distinct_and_reproducible(log, engine, variant):
    for trainer in list_trainers(variant):
        numbers = 0, 1, (trainer.puzzle_count or 10**9) - 1
        puzzles = [trainer.create_puzzle(engine, number) for number in numbers]
        assert len({puzzle.record for puzzle in puzzles}) == len(numbers)
        assert trainer.create_puzzle(engine, 1) == puzzles[1]
        for puzzle in puzzles:
            puzzle.record.validate()
            assert Drill(log, puzzle).match.state.position.board == puzzle.record.position.board


def test_reply_follows_the_engines_opening_at_the_learners_score(engine):
    puzzle = REPLIES._replace(score="gammon_go").create_puzzle(engine, 1 * 21 + 20)
    assert (puzzle.opening_play.dice, format_play(puzzle.opening_play.steps)) == ((3, 1), "8/5 6/5")
    board = create_position(opp={24: 2, 13: 5, 8: 2, 6: 4, 5: 2}).board
    _, actual_board, dice, context = puzzle.record.position
    assert (actual_board, dice, context.score, context.crawford) == (board, (6, 6), (3, 4), True)


def test_race_cubes_are_races_that_cover_each_action(engine):
    actions = set()
    for number in range(20):
        position = RACE_CUBES.create_puzzle(engine, number).record.position
        assert not BACKGAMMON.has_contact(position.board) and position.dice is None
        decision = engine.evaluate_cube(position, 0)
        assert 0.55 < decision.probabilities.win < 0.9
        actions.add((decision.should_double, decision.should_take))
    assert actions == {(False, True), (True, True), (True, False)}


def test_narde_openings_are_not_forced(engine):
    for number in range(10):
        puzzle = Trainer("opening", NARDE).create_puzzle(engine, number)
        assert len(engine.list_plays(puzzle.record.position)) > 1


def test_pip_counts_must_both_be_exact():
    assert grade_numbers(PIP_PUZZLE, [" 12 ", "25,0"]).is_correct
    assert not grade_numbers(PIP_PUZZLE, ["12", "24"]).is_correct
    assert not grade_numbers(PIP_PUZZLE, ["25", "12"]).is_correct


@pytest.mark.parametrize(
    "text, is_correct",
    [("18.6", True), ("20,6", True), ("16,6 %", True), ("19", True), ("20.7", False)],
)
def test_take_point_is_correct_within_two_percentage_points(text, is_correct):
    result = grade_numbers(TAKE_PUZZLE, [text])
    assert (result.expected_values, result.is_correct) == ((18.6,), is_correct)


@pytest.mark.parametrize("text", ["", "abc", "-5", "0", "0,5", "1e2", "nan", "1,2,3", "²", "376"])
def test_impossible_number_is_rejected(text):
    with pytest.raises(InvalidNumberError, match="whole number") as error:
        grade_numbers(PIP_PUZZLE, ["12", text])
    assert error.value.field_index == 1
    with pytest.raises(InvalidNumberError, match="percentage"):
        grade_numbers(TAKE_PUZZLE, [text])


def test_due_puzzles_precede_new_ones_and_new_ones_precede_the_rest(log):
    progress = TrainerProgress(log)

    def select_numbers(trainer=OPENINGS, excluded=()):
        return {progress.select_number(trainer, excluded, Random(seed)) for seed in range(200)}

    with freeze_time("2022-06-30") as clock:
        for number in range(13):
            append_answer(log, OPENINGS, number, is_correct=number != 4)
        assert select_numbers() == {13, 14}
        assert select_numbers(excluded={13, 14}) == set(range(13))
        assert len(select_numbers(OPENINGS._replace(score="gammon_go"))) == 15
        clock.tick(timedelta(minutes=10))
        assert select_numbers() == {4}


def test_endless_trainer_repeats_only_missed_puzzles(log):
    progress = TrainerProgress(log)
    with freeze_time("2022-06-30") as clock:
        append_answer(log, PIP_COUNTS, 5, is_correct=True)
        append_answer(log, PIP_COUNTS, 6, is_correct=False)
        assert progress.select_number(PIP_COUNTS, (), Random(1)) > 6
        clock.tick(timedelta(days=2))
        assert progress.select_number(PIP_COUNTS, (), Random(1)) == 6
        assert progress.select_number(PIP_COUNTS, {6}, Random(1)) > 6


def test_statistics_span_scores_and_time_only_recent_correct_answers(log):
    for milliseconds in [90_000] * 30 + [8_000] * 11:
        append_answer(log, REPLIES, 1, True, milliseconds)
    for _ in range(20):
        append_answer(log, REPLIES._replace(score="gammon_save"), 1, False)
    progress = TrainerProgress(log)
    assert progress.compute_statistics(REPLIES) == (61, 41, 8)
    assert progress.compute_statistics(Trainer("reply", TAVLA)) == (0, 0, None)
