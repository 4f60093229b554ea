import re
from dataclasses import replace

import pytest
from babel.messages.extract import extract_from_file

from gammon.analysis.reasons.layout import Layout
from gammon.lessons import extraction
from gammon.lessons.attempt import ExerciseAttempt, build_position_record, compute_expected_board
from gammon.lessons.course import DATA_DIRECTORY, load_courses, load_lessons
from gammon.lessons.reference_pages import REFERENCE_DIRECTORY, load_reference
from gammon.play import commands
from gammon.rules.board import count_pips, swap_sides
from gammon.rules.notation import format_play
from gammon.rules.turn import Step, find_steps, generate_plays
from gammon.rules.variants import BACKGAMMON, NARDE, TAVLA, VARIANTS
from gammon.text.glossary import get_glossary, search_glossary
from tests.helpers.matches import create_move

MIN_EQUITY_MARGIN = 0.04  # between an answer and the best alternative
RELEASED_LESSON_IDS = (
    "goal board one-die closed hit bar both-dice most-dice higher-die doubles everyone-home exact "
    "larger-die scoring cube real-game narde-head narde-closed narde-block narde-higher narde-off"
).split()


def parametrize_exercises(*tasks, topic=None):
    return pytest.mark.parametrize(
        "lesson, exercise",
        [
            pytest.param(lesson, exercise, id=f"{lesson.id}-{exercise_number}")
            for lesson in load_lessons().values()
            for exercise_number, exercise in enumerate(lesson.exercises, 1)
            if exercise.task in tasks and topic in (None, lesson.topic)
        ],
    )


def test_courses_contain_every_lesson_once():
    rules_lessons, strategy_lessons, narde_rules_lessons, narde_strategy_lessons = (
        course.lessons for course in load_courses()
    )
    assert set(RELEASED_LESSON_IDS) <= {lesson.id for lesson in rules_lessons + narde_rules_lessons}
    assert len(strategy_lessons) >= 10 and len(narde_strategy_lessons) >= 3
    lesson_count = len(
        rules_lessons + strategy_lessons + narde_rules_lessons + narde_strategy_lessons
    )
    assert lesson_count == len(list(DATA_DIRECTORY.iterdir()))


@parametrize_exercises("play", topic="strategy")
def test_expected_play_is_best_by_min_equity_margin(engine, lesson, exercise):
    position = build_position_record(lesson, exercise).position
    expected_board = compute_expected_board(lesson, exercise)
    best_play, second_play, *_ = engine.rank_plays(position, depth=2, min_searched_count=3)
    assert best_play.board == expected_board
    assert best_play.equity - second_play.equity >= MIN_EQUITY_MARGIN
    assert exercise.right.startswith(f"{format_play(find_steps(position.turn, expected_board))}. ")


@parametrize_exercises("double", "roll", "take", "refuse")
def test_expected_cube_action_is_best_by_min_equity_margin(engine, lesson, exercise):
    decision = engine.evaluate_cube(ExerciseAttempt(lesson, exercise).match.state.position, depth=2)
    double_gain = decision.double_equity - decision.no_double
    take_gain = decision.double_pass - decision.double_take
    gains = {"double": double_gain, "roll": -double_gain, "take": take_gain, "refuse": -take_gain}
    assert gains[exercise.task] >= MIN_EQUITY_MARGIN


@parametrize_exercises("count_pips", "count_opponent_pips", "count_shots")
def test_count_exercise_answer_matches_computed_value(lesson, exercise):
    variant, board, *_ = build_position_record(lesson, exercise).position
    layout = Layout(variant, board)
    counts = {
        "count_pips": count_pips(board),
        "count_opponent_pips": count_pips(swap_sides(board)),
        "count_shots": layout.count_shots(layout.exposed_blots),
    }
    assert exercise.answer == counts[exercise.task] and exercise.answer in exercise.choices


def test_strategy_lesson_accepts_only_expected_play():
    lesson = load_lessons()["opening"]
    exercise = lesson.exercises[1]
    outcomes = []
    for steps, _ in generate_plays(build_position_record(lesson, exercise).position.turn):
        attempt = ExerciseAttempt(lesson, exercise)
        attempt.submit_command(commands.Move(steps[:1]))
        assert attempt.outcome is None
        attempt.submit_command(commands.Move(steps[1:]))
        outcomes.append(attempt.outcome)
    assert outcomes.count("correct") == 1 and outcomes.count("incorrect") == len(outcomes) - 1


def test_scoring_lesson_covers_single_gammon_and_backgammon():
    lesson = load_lessons()["scoring"]
    for points, exercise in enumerate(lesson.exercises, 1):
        attempt = ExerciseAttempt(lesson, exercise)
        attempt.submit_command(create_move((1, 4)))
        assert (attempt.outcome, attempt.match.state.result.points) == ("correct", points)


def test_move_notation_uses_displayed_point_numbers():
    """The board displays White's point numbers, so each source in the text must be White's."""
    for lesson in load_lessons().values():
        for exercise in lesson.exercises:
            text = " ".join((exercise.say, exercise.right, exercise.wrong))
            written_sources = {int(point) for point in re.findall(r"(?<![/\d])(\d+)/", text)}
            assert written_sources <= {Step(*step).source for step in exercise.play}, text


def test_lesson_terms_are_in_the_glossary():
    terms = {term for lesson in load_lessons().values() for term in lesson.glossary_terms}
    assert terms | {"pip", "shot", "equity", "pr", "crawford", "jacoby"} <= set(get_glossary())


def test_glossary_search_lists_title_matches_first():
    first_entry, *other_entries = search_glossary(" PIP ")
    assert first_entry.title == "Pip" and "Race" in [entry.title for entry in other_entries]


def extract_messages(method, paths):
    return [message for path in paths for _, message, *_ in extract_from_file(method, path)]


def test_lesson_texts_are_extracted():
    lesson, path = load_lessons()["one-die"], DATA_DIRECTORY / "03-one-die.json"
    (exercise,) = lesson.exercises
    extracted_messages = [item[:2] for item in extract_from_file(extraction.extract_lesson, path)]
    lines = path.read_text(encoding="utf-8").splitlines()
    assert [text for _, text in extracted_messages] == [
        *(lesson.title, exercise.say, exercise.right, exercise.wrong)
    ]
    assert all(text in lines[line_number - 1] for line_number, text in extracted_messages)


def test_reference_is_translated_with_the_extracted_messages(monkeypatch):
    messages = extract_messages(extraction.extract_reference, REFERENCE_DIRECTORY.iterdir())
    catalogue = dict.fromkeys(messages, "translated")
    monkeypatch.setattr("gammon.lessons.reference_pages.gettext", catalogue.__getitem__)
    for variant_name in VARIANTS:
        assert set(load_reference(VARIANTS[variant_name]).splitlines()) == {
            "translated",
            "# translated",
        }


def test_reference_pages_follow_the_variant():
    def list_headings(variant):
        return [line[2:] for line in load_reference(variant).splitlines() if line[0] == "#"]

    assert list_headings(TAVLA)[0] == "Tavla" and "The cube" not in list_headings(TAVLA)
    assert {"The head", "The cube", "The clock"} <= set(list_headings(NARDE))
    assert load_reference(replace(BACKGAMMON, name="new")) == load_reference(BACKGAMMON)


def test_texts_contain_only_latin_1():
    messages = extract_messages(extraction.extract_lesson, DATA_DIRECTORY.iterdir())
    assert max("".join([*messages, *map(load_reference, VARIANTS.values())])) <= "\xff"
