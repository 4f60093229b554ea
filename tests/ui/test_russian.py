"""Tests every screen in Russian at `MIN_WINDOW_SIZE`."""

import re
import tkinter as tk
from unittest.mock import patch

from gammon.analysis.collections import save_position
from gammon.formats.position_ids import parse_position_id
from gammon.i18n import gettext
from gammon.importing.importer import POSITION_COLLECTION
from gammon.lessons.course import load_lessons
from gammon.lessons.trainers import list_trainers
from gammon.play import commands
from gammon.rules.variants import BACKGAMMON
from gammon.ui.context import ScreenId
from gammon.ui.desktop import MIN_WINDOW_SIZE
from gammon.ui.navigation import SECTION_TITLES
from gammon.ui.settings.recovery import UpdatingScreen
from gammon.ui.widgets.basic import iterate_descendants
from tests.helpers.layout import list_clipped_widgets
from tests.helpers.matches import create_position, start_match
from tests.helpers.study import RACE_POSITION, create_two_game_match, open_review

PLAYER_NAMES = ("Владимир", "Анастасия")
XGID = "XGID=-a-B--E-B-a-dDB--b-bcb----:1:1:1:63:0:0:0:0:10"
# Matches paths, IDs and file extensions.
NON_PROSE_PATTERN = re.compile(r"\S*[/=]\S*|\.[a-z]+\b|\b[0-9a-f]{8,}\b")
# Product names, key names and move notation, which are not translated.
LATIN_NAMES = {
    *"Gammon eXtreme Backgammon Studio Galaxy BackgammonHub Kazaross English".split(),
    *"Ctrl Shift Tab Enter Esc Escape Delete Backspace Insert Home End Page Up Down".split(),
}


def iterate_texts(widget):
    if isinstance(widget, tk.Label):
        yield widget.cget("text")
    elif isinstance(widget, tk.Entry):
        yield widget.get()
    elif isinstance(widget, tk.Text):
        yield widget.get("1.0", "end")
    elif isinstance(widget, tk.Canvas):
        items = (item for item in widget.find_all() if widget.type(item) == "text")
        yield from (widget.itemcget(item, "text") for item in items)


def find_english_words(root):
    widgets = (widget for widget in iterate_descendants(root) if widget.winfo_viewable())
    text = "\n".join(text for widget in widgets for text in iterate_texts(widget))
    words = re.findall(r"[A-Za-z]+[a-z][A-Za-z]*", NON_PROSE_PATTERN.sub("", text))
    return set(words) - LATIN_NAMES


def visit_sections(window):
    for section in SECTION_TITLES:
        window.app.show_section(section)
        yield section.name


def visit_empty_screens(window):
    window.app.show_screen(ScreenId.WELCOME)
    yield "welcome"
    yield from visit_sections(window)
    for screen_id in (ScreenId.IMPORT, ScreenId.COLLECTIONS, ScreenId.REFERENCE):
        window.app.show_screen(screen_id)
        yield screen_id.name
    window.app.show_screen(ScreenId.SETTINGS)
    window.click_button(gettext("Play and analysis"))
    yield "play settings"
    window.app.show_screen(ScreenId.RECOVERY, cause=gettext("the file is empty."))
    yield "recovery"
    # Mock `on_show`, whose task would complete immediately and open another screen.
    with patch.object(UpdatingScreen, "on_show"):
        window.app.show_screen(ScreenId.UPDATING)
        yield "updating"
    window.app.open_history()


def visit_play_states(window):
    app = window.app
    window.click_button(gettext("New game"))
    for choice in ("Long narde", "A friend on this device"):
        window.click_button(gettext(choice))
        yield f"new game: {choice}"
    app.change_settings(tutor="on")
    position = create_position(dice=(3, 1))
    app.play_match(start_match(app.log, position, names=PLAYER_NAMES, level="beginner").id)
    window.click_targets(6, 3, 6, 5, "dice")
    window.wait_until(lambda: gettext("Are you sure?") in window.get_text())
    yield "tutor"
    window.click_button(gettext("Try again"))
    window.press_keys("h")
    yield "hint"
    window.press_keys("Escape")
    window.click_button(gettext("Resign"))
    yield "resignation"
    match = start_match(app.log, RACE_POSITION, names=PLAYER_NAMES, length=5)
    match.execute_command(commands.Double())
    app.play_match(match.id)
    window.press_keys("h")
    yield "double"
    window.click_button(gettext("Refuse"))
    yield "result card"
    match = start_match(app.log, names=PLAYER_NAMES, variant="narde", dice="typed")
    app.play_match(match.id)
    yield "narde"


def visit_study_states(window):
    app = window.app
    match = create_two_game_match(app.log, names=PLAYER_NAMES)
    open_review(window, match)
    window.press_keys("n")
    yield "review"
    app.change_settings(analysis_view="table")
    yield "review table"
    window.press_keys("Control-s")
    yield "save form"
    window.focus.event_generate("<Return>")
    cube_match = start_match(app.log, RACE_POSITION, names=PLAYER_NAMES)
    for command in (commands.Double(), commands.AnswerDouble(True), commands.Resign(1)):
        cube_match.execute_command(command)
    cube_match.execute_command(commands.AnswerResignation(True))
    open_review(window, cube_match)
    window.press_keys("n")
    yield "review cube"
    app.show_screen(ScreenId.MATCH_REPORT, match_id=match.id)
    yield "report"
    save_position(app.log, parse_position_id(XGID), POSITION_COLLECTION)
    app.show_screen(ScreenId.COLLECTIONS)
    yield "collections"
    app.show_screen(ScreenId.TRANSCRIPTION_FORM)
    yield "transcription form"
    transcription = start_match(app.log, names=PLAYER_NAMES, dice="imported", is_transcribed=True)
    app.show_screen(ScreenId.TRANSCRIPTION, match_id=transcription.id)
    window.press_keys("Key-3", "Key-1")
    yield "transcription"
    app.show_screen(ScreenId.EDITOR, position_record=parse_position_id(XGID))
    window.press_keys("h")
    yield "editor hint"
    yield from visit_sections(window)
    app.show_section(ScreenId.RESULTS)
    for player_count in (1, 2):
        window.screen.show_players(*map(app.players.find_player, PLAYER_NAMES[:player_count]))
        window.wait_until_idle()
        yield f"results of {player_count}"
        window.click_button(gettext("Skill"))
        yield f"skill of {player_count}"
    window.click_button(gettext("Mistakes"))
    window.wait_until_idle()
    window.click_button(gettext("Drill these"))
    yield "drill"


def visit_lessons(window):
    """Visit the lessons with the longest title and with the longest text."""
    lessons = load_lessons()
    for get_text in (lambda lesson: lesson.title, lambda lesson: lesson.exercises[0].say):
        lesson_id = max(lessons, key=lambda key: len(gettext(get_text(lessons[key]))))
        window.app.show_screen(ScreenId.LESSON, lesson_id=lesson_id)
        yield lesson_id


def visit_trainers_and_reference(window):
    for page in ("glossary", "rules", "scores"):
        window.app.show_screen(ScreenId.REFERENCE, page=page)
        yield page
    for trainer in list_trainers(BACKGAMMON):
        window.app.show_screen(ScreenId.DRILL, trainer=trainer)
        yield trainer.kind
        if window.screen.session.stage == "numbers":
            window.screen.session.submit_numbers(["50", "50"])
            yield f"{trainer.kind} result"


SCREEN_VISITORS = (
    visit_empty_screens,
    visit_play_states,
    visit_study_states,
    visit_lessons,
    visit_trainers_and_reference,
)


def switch_to_russian(window):
    window.app.change_settings(language="ru", click_mode="select")
    window.process_events()
    window.root.wm_geometry("{}x{}".format(*MIN_WINDOW_SIZE))
    window.process_events()


def list_ui_defects(window):
    clipped_widgets = list_clipped_widgets(window.screen)
    clipped_widgets += list_clipped_widgets(window.app.navigation)
    return [*find_english_words(window.root), *clipped_widgets]


def test_every_screen_is_translated_and_not_clipped(window):
    switch_to_russian(window)
    visited_names, defects = set(), []
    for visit_states in SCREEN_VISITORS:
        for state_name in visit_states(window):
            window.wait_until_idle()
            visited_names.add(type(window.screen).__name__)
            defects += [(state_name, defect) for defect in list_ui_defects(window)]
    assert defects == []
    assert visited_names == {screen_id.value.split(":")[1] for screen_id in ScreenId}
