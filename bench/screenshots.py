"""Captures the screenshots in docs/pictures. Requires a display and ImageMagick."""

import subprocess
import tempfile
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from unittest.mock import patch

from freezegun import freeze_time

from gammon.analysis.batch import analyse_match
from gammon.engine.opponent import ComputerPlayer
from gammon.engine.search import Engine
from gammon.formats.position_ids import parse_position_id
from gammon.play import commands
from gammon.play.computer import choose_computer_command
from gammon.rules.players import WHITE
from gammon.rules.turn import find_steps, get_legal_steps
from gammon.ui.context import ScreenId
from tests.helpers.driver import Driver
from tests.helpers.matches import ROOT, start_match

MATCH_COUNT = 24
PLAYER_NAMES = ("Player", "Guest")
EXAMPLE_DIRECTORY = Path("/home/player/.local/share/Gammon")
EDITOR_XGID = "XGID=-a-B--E-B-a-dDB--b-bcb----:1:1:1:63:0:0:0:0:10"


def play_match(engine, match, human_level, turn_limit=1000):
    """Play White as the computer would at `human_level`, up to its roll after `turn_limit`."""
    while not (state := match.state).finished:
        if state.turn_number > turn_limit and state.side == WHITE and state.dice:
            break
        is_human = not state.actor_config.level
        if state.result:
            match.execute_command(commands.StartNextGame())
        elif state.resignation and is_human:
            match.execute_command(commands.AnswerResignation(True))
        elif state.turn and is_human:
            player = ComputerPlayer(engine, human_level, "balanced")
            steps = find_steps(state.turn, player.choose_play(state.position).board)
            match.execute_command(commands.Move(steps, end_turn=True))
        elif state.doubled and is_human:
            should_take = engine.evaluate_cube(state.position, 0).should_take
            match.execute_command(commands.AnswerDouble(should_take))
        else:
            match.execute_command(choose_computer_command(engine, state, match.id), by="auto")
    return match


def create_history(log, engine):
    """Store `MATCH_COUNT` analysed matches at increasing skill levels; return the last match."""
    for index in range(MATCH_COUNT):
        with freeze_time(datetime.now() - timedelta(hours=17 * (MATCH_COUNT - index))):
            level = "intermediate" if index > MATCH_COUNT / 2 else "casual"
            variant = "narde" if index % 8 == 3 else "backgammon"
            match_length = 7 if index == MATCH_COUNT - 1 else 3 if index % 4 == 1 else 0
            match = start_match(
                log, names=PLAYER_NAMES, level=level, variant=variant, length=match_length
            )
            human_level = ("beginner", "casual", "intermediate")[3 * index // MATCH_COUNT]
            play_match(engine, match, human_level)
        analyse_match(log, match.timeline)
    return match


def save_screenshot(window, name):
    window.wait_until_idle()
    window.app.banner.place_forget()
    window.root.update()
    path = ROOT / "docs/pictures" / f"{name}.png"
    subprocess.run(["import", "-window", str(window.root.winfo_id()), path], check=True)


def capture_study_screens(window, match):
    window.app.change_settings(analysis_view="table")
    window.app.review_match(match.id)
    window.wait_until_idle()
    window.press_keys("n", "n")
    save_screenshot(window, "review")
    window.app.show_screen(ScreenId.MATCH_REPORT, match_id=match.id)
    save_screenshot(window, "match-report")
    window.app.show_screen(ScreenId.EDITOR, position_record=parse_position_id(EDITOR_XGID))
    window.press_keys("h")
    save_screenshot(window, "position")
    window.app.change_settings(analysis_view="by_level")
    window.click_button("Learn")
    window.click_button("Practise")
    save_screenshot(window, "drill")


def capture_play_screens(window, engine):
    app = window.app
    match = start_match(app.log, names=PLAYER_NAMES, level="expert", length=7)
    app.play_match(play_match(engine, match, "expert", turn_limit=4).id)
    window.press_keys("h")
    save_screenshot(window, "play")
    app.change_settings(appearance="light", board_theme="sand", language="ru")
    window.wait_until_idle()
    match = start_match(
        app.log, names=("Игрок", "Гость"), level="casual", variant="narde", doubling=False
    )
    app.play_match(play_match(engine, match, "casual", turn_limit=22).id)
    window.click_targets(*[step.source for step in get_legal_steps(match.state.turn)][:1])
    save_screenshot(window, "russian")
    app.change_settings(language="en", board_theme="walnut")
    window.wait_until_idle()
    match = start_match(
        app.log, names=PLAYER_NAMES, level="casual", variant="narde", doubling=False
    )
    app.play_match(play_match(engine, match, "casual", turn_limit=22).id)
    window.click_targets(*[step.source for step in get_legal_steps(match.state.turn)][:1])
    save_screenshot(window, "narde")


def capture_screens(window):
    app, engine = window.app, Engine()
    save_screenshot(window, "welcome")
    match = create_history(app.log, engine)
    app.play_match(match.id)
    save_screenshot(window, "result")
    capture_study_screens(window, match)
    for section in ("HISTORY", "RESULTS", "MISTAKES", "DICE", "LEARN", "NEW_GAME"):
        app.show_section(ScreenId[section])
        save_screenshot(window, section.lower().replace("_", "-"))
    with patch.object(app, "path", EXAMPLE_DIRECTORY / "gammon.db"):
        with patch("gammon.paths._get_data_directory", lambda: EXAMPLE_DIRECTORY):
            app.show_screen(ScreenId.ABOUT)
    save_screenshot(window, "about")
    capture_play_screens(window, engine)
    app.show_section(ScreenId.SETTINGS)
    save_screenshot(window, "settings")
    window.click_button("Learn")
    window.click_button("Start")
    save_screenshot(window, "lesson")


if __name__ == "__main__":
    seeds = (f"{index:064x}" for index in count())
    with tempfile.TemporaryDirectory() as directory:
        with patch("gammon.play.aggregate.generate_seed", lambda: next(seeds)):
            driver = Driver(Path(directory) / "gammon.db")
            capture_screens(driver)
            driver.close_window()
