import pytest

from gammon.events.profile import LEARNING, DrillAnswered
from gammon.lessons.attempt import compute_expected_board
from gammon.lessons.course import load_courses, load_lessons
from gammon.lessons.progress import load_completed_lessons
from gammon.lessons.puzzles import list_own_puzzles
from gammon.play import commands
from gammon.play.profile import append_event
from gammon.projections.dice import query_dice_counts
from gammon.projections.history import list_matches
from gammon.rules.players import WHITE
from gammon.rules.turn import find_steps, generate_plays
from gammon.rules.variants import VARIANTS
from gammon.ui.context import ScreenId
from gammon.ui.learn.drill import DrillScreen
from gammon.ui.learn.screen import LearnScreen
from gammon.ui.new_game.screen import NewGameScreen
from tests.helpers.study import create_missed_double, open_review

CUBE_BUTTONS = {"double": "Double", "roll": "Roll", "take": "Take", "refuse": "Refuse"}
OPPOSITE_TASKS = {"double": "roll", "roll": "double", "take": "refuse", "refuse": "take"}
# Maps a lesson ID to illegal click targets and a substring of the expected error message.
REJECTED_CLICKS = {
    "closed": ((13, 12), "is closed"),
    "bar": ((13,), "must enter"),
    "most-dice": ((3, 2), "as many dice"),
    "higher-die": ((25, 24), "must be the higher"),
    "everyone-home": ((3, 0), "all your checkers"),
    "larger-die": ((2, 0), "farthest"),
    "narde-closed": ((13, 9), "is closed"),
    "narde-block": ((13, 10), "Six points"),
    "narde-higher": ((15, 13), "must be the higher"),
}


def open_lesson(window, lesson_id, skipped_count=0):
    window.app.show_screen(ScreenId.LESSON, lesson_id=lesson_id)
    for _ in range(skipped_count):
        window.click_button("Next")
    window.process_events()


def get_highlighted_buttons(window):
    panel_path = str(window.screen.panel)
    return [
        button.text
        for button in window.list_buttons()
        if button.primary and panel_path in str(button)
    ]


def submit_incorrect_answer(window, lesson, exercise):
    """Return False if `exercise` has no incorrect answer."""
    if exercise.task == "find":
        window.click_targets(13)
    elif exercise.task in CUBE_BUTTONS:
        window.click_button(CUBE_BUTTONS[OPPOSITE_TASKS[exercise.task]])
    elif exercise.choices:
        window.click_button(
            str(next(choice for choice in exercise.choices if choice != exercise.answer))
        )
    elif exercise.task == "play":
        if exercise.press_to_roll:
            window.click_targets("dice")
        turn, expected_board = window.state.turn, compute_expected_board(lesson, exercise)
        for steps, _ in generate_plays(turn):
            boards = [turn.apply_steps(steps[: index + 1]).board for index in range(len(steps))]
            if expected_board not in boards and find_steps(turn, expected_board, whole=False):
                window.screen.try_command(commands.Move(steps))
                break
    window.process_events()
    return window.screen.attempt.outcome == "incorrect"


def solve_exercise(window, exercise, activate_target, activate_button):
    while window.screen.attempt.outcome != "correct":
        command, state = window.screen.attempt.expected_command, window.state
        if exercise.task == "find":
            activate_target(exercise.find[0])
        elif exercise.choices:
            activate_button(str(exercise.answer))
        elif exercise.task in CUBE_BUTTONS:
            activate_button(CUBE_BUTTONS[exercise.task])
        elif isinstance(command, commands.Move):
            activate_target(command.steps[0].source, command.steps[0].target)
        else:
            activate_target("dice")
        assert window.screen.attempt.outcome == "correct" or window.state is not state


@pytest.mark.parametrize("course", load_courses(), ids=lambda course: course.title)
def test_completing_course_opens_new_game_screen(window, course):
    variant_name, topic = course.lessons[0].variant, course.lessons[0].topic
    for text in ("Learn", VARIANTS[variant_name].title, topic.title(), "Start"):
        window.choose_option(text)
    for lesson in course.lessons:
        if lesson.id in REJECTED_CLICKS:
            points, expected_message = REJECTED_CLICKS[lesson.id]
            window.click_targets(*points)
            assert expected_message in window.get_text()
            window.click_button("Retry")
        for exercise in lesson.exercises:
            assert exercise.say in window.get_text()
            scene = window.screen.board.scene
            assert scene.active_side == WHITE and scene.shows_point_numbers
            if submit_incorrect_answer(window, lesson, exercise):
                assert f"Not quite\n{exercise.wrong}" in window.get_text()
                window.click_button("Retry")
            solve_exercise(window, exercise, window.click_targets, window.click_button)
            assert exercise.task == "read" or f"Correct\n{exercise.right}" in window.get_text()
            assert window.focus.primary and get_highlighted_buttons(window) == [window.focus.text]
            window.press_keys("Return")
    assert isinstance(window.screen, NewGameScreen)
    expected_level = "beginner" if course.lessons[0].topic == "rules" else "casual"
    assert window.screen.form.read_choices().level == expected_level
    log = window.app.log
    assert load_completed_lessons(log) == {lesson.id for lesson in course.lessons}
    assert list_matches(log) == query_dice_counts(log, window.app.players) == []


def test_every_task_can_be_solved_by_keyboard(window):
    for lesson_id in ("goal", "board", "cube", "racing"):
        open_lesson(window, lesson_id)
        for exercise in load_lessons()[lesson_id].exercises:
            solve_exercise(
                window, exercise, window.activate_by_keyboard, window.activate_by_keyboard
            )
            window.activate_by_keyboard("Continue")
    window.click_button("Learn")
    assert f"3 of {len(load_courses()[0].lessons)} done" in window.get_text()


def test_first_lesson_draws_the_route_and_can_show_the_solution(window):
    window.activate_by_keyboard("Start the lessons")
    scene = window.screen.board.scene
    assert (scene.route_side, sorted(scene.highlighted_points)) == (WHITE, [1, 2, 3, 4, 5, 6])
    window.activate_by_keyboard("Continue", "Show me")
    assert [(arrow.source, arrow.target) for arrow in window.screen.board.scene.arrows] == [(13, 8)]
    window.click_button("Back")
    assert "1 of 3" in window.get_text() and not window.find_button("Back").is_enabled


def test_correct_and_incorrect_feedback_differ_in_colour(window):
    open_lesson(window, "board")
    backgrounds = set()
    for point in (13, 24):
        window.click_targets(point)
        backgrounds.add(window.screen.feedback_box.cget("bg"))
    assert len(backgrounds) == 2


def test_highlighted_button_matches_exercise_task(window):
    for skipped_count, text in enumerate(("Double", "Take", "Refuse")):
        open_lesson(window, "cube", skipped_count)
        assert get_highlighted_buttons(window) == [text]
    open_lesson(window, "when-to-double", 1)
    assert get_highlighted_buttons(window) == []
    window.click_button("Show me")
    assert get_highlighted_buttons(window) == ["Roll"]


def test_pip_counts_are_hidden_until_answered(window):
    open_lesson(window, "racing", 1)
    assert not any("Pips" in label.statistics for label in window.screen.board.scene.player_labels)
    window.click_button("40")
    assert "Pips 40" in window.screen.board.scene.player_labels[WHITE].statistics


def test_learn_screen_opens_rules_and_glossary(window):
    window.click_button("Learn")
    window.choose_option("Long narde")
    window.click_button("The rules")
    assert "rule books differ" in window.screen.article.text.get("1.0", "end")
    window.activate_by_keyboard("Glossary")
    window.screen.search_entry.get_input_widget().focus_set()
    window.press_keys(*"craw")
    window.focus.event_generate("<KeyRelease-w>")
    assert window.screen.article.text.get("1.0", "end").startswith("Crawford rule\nWhen a player")
    window.activate_by_keyboard("Back")
    assert isinstance(window.screen, LearnScreen)


def test_learn_screen_shows_due_puzzles(window):
    window.click_button("Learn")
    assert "each bad play becomes a puzzle" in window.get_text()
    open_review(window, create_missed_double(window.app.log))
    window.click_button("Learn")
    assert "1 puzzle, 1 due now." in window.get_text()
    window.activate_by_keyboard("Practise")
    assert isinstance(window.screen, DrillScreen)
    (puzzle,) = list_own_puzzles(window.app.log, window.app.players)
    append_event(window.app.log, LEARNING, DrillAnswered(puzzle=puzzle.id, right=True))
    window.click_button("Learn")
    assert (
        "1 puzzle, none due before" in window.get_text()
        and "1 of 1 answer right" in window.get_text()
    )
    assert not window.find_button("Practise").is_enabled
