"""Captures the screenshots in docs/pictures. Requires a display and ImageMagick.

For smooth text on Linux, preload a Tk that has Xft, such as Debian's:
LD_PRELOAD="$(echo /usr/lib/*/lib{tcl,tk}8.6.so)" python -m bench.screenshots
"""

import random
import subprocess
import tempfile
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from unittest.mock import patch

from freezegun import freeze_time
from PIL import Image

from gammon.analysis.batch import analyse_match
from gammon.application.transcription.details import MatchDetails, start_transcription
from gammon.engine.opponent import ComputerPlayer
from gammon.engine.search import Engine
from gammon.formats.position_ids import parse_position_id
from gammon.lessons.trainers import Trainer
from gammon.play import commands
from gammon.play.clock import create_time_control
from gammon.play.computer import choose_computer_command
from gammon.rules.players import WHITE
from gammon.rules.turn import find_steps, get_legal_steps
from gammon.rules.variants import BACKGAMMON
from gammon.ui.context import ScreenId
from tests.helpers.driver import Driver
from tests.helpers.matches import ROOT, start_match

MATCH_COUNT = 20
MATCHES_PER_SITTING = 4
FIRST_SEED = 200
MIN_REVIEWED_ROW_COUNT = 40
FRIEND_NAMES = ("Anna", "Boris")
EDITOR_XGID = "XGID=-a-B--E-B-a-dDB--b-bcb----:1:1:1:63:0:0:0:0:10"
TRANSCRIBED_ROLLS = "31 64 52 43 62 55 21 63 42 51 65 32 41"


def choose_human_command(engine, match, level):
    state = match.state
    if state.result:
        return commands.StartNextGame()
    if state.resignation:
        return commands.AnswerResignation(True)
    if state.turn:
        board = ComputerPlayer(engine, level, "balanced").choose_play(state.position).board
        return commands.Move(find_steps(state.turn, board), end_turn=True)
    if state.phase == "doubled":
        return commands.AnswerDouble(engine.evaluate_cube(state.position, 0).should_take)
    can_double = state.turn_number > 1 and not state.scoring_context.find_double_violation()
    if can_double and engine.evaluate_cube(state.position, 0).should_double:
        return commands.Double()
    return commands.Roll()


def play_match(engine, match, human_level, turn_limit=1000):
    """Play people as the computer would at `human_level`, to White's roll after `turn_limit`."""
    generator = random.Random(0)
    with freeze_time(datetime.now()) as frozen_time:
        match.start_clock()
        while not (state := match.state).finished:
            if state.turn_number > turn_limit and state.side == WHITE and state.dice:
                break
            frozen_time.tick(generator.randint(3, 18) if state.turn else 1)
            if state.actor_config.level and not state.result:
                match.execute_command(choose_computer_command(engine, state, match.id), by="auto")
            else:
                match.execute_command(choose_human_command(engine, match, human_level))
        match.stop_clock()
    return match


def create_history(log, engine):
    """Store `MATCH_COUNT` analysed matches at increasing skill levels; return the last match."""
    for index in range(MATCH_COUNT):
        is_last = index == MATCH_COUNT - 1
        has_computer = index % 3 == 0
        length = 7 if is_last else 3 if index % 6 == 1 else 0
        days_ago, later_match_count = divmod(MATCH_COUNT - 1 - index, MATCHES_PER_SITTING)
        age = timedelta(days=days_ago, minutes=35 * (later_match_count + 1))
        with freeze_time(datetime.now() - age):
            match = start_match(
                log,
                names=("Anna", "Vera") if index % 6 == 2 else FRIEND_NAMES,
                level="intermediate" if has_computer else None,
                variant={4: "narde", 11: "narde", 16: "tavla"}.get(index, "backgammon"),
                doubling=index not in (4, 11),
                length=length,
                clock=create_time_control("tournament", length) if length else None,
            )
            play_match(engine, match, ("casual", "intermediate")[2 * index // MATCH_COUNT])
        analyse_match(log, match.timeline)
    return match


def save_screenshot(window, name):
    window.wait_until_idle()
    window.app.banner.place_forget()
    window.root.update()
    path = ROOT / "docs/pictures" / f"{name}.png"
    subprocess.run(["import", "-window", str(window.root.winfo_id()), path], check=True)
    # A palette makes the file a third of the size.
    image = Image.open(path).convert("RGB")
    image.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(path, optimize=True)


def capture_record_screens(window):
    app = window.app
    for section in ("NEW_GAME", "HISTORY", "MISTAKES", "DICE", "LEARN", "RESULTS"):
        app.show_section(ScreenId[section])
        save_screenshot(window, section.lower().replace("_", "-"))
    window.screen.show_players(app.players.find_player(FRIEND_NAMES[0]))
    window.wait_until_idle()
    window.click_button("Skill")
    save_screenshot(window, "player")


def capture_study_screens(window, match):
    app = window.app
    app.change_settings(analysis_view="table")
    app.review_match(match.id)
    window.wait_until_idle()
    for _ in range(match.state.game):  # skip the games that do not fill the score sheet
        if len(window.screen.review.rows) < MIN_REVIEWED_ROW_COUNT:
            window.press_keys("Shift-N")
    window.press_keys("n")
    save_screenshot(window, "review")
    app.show_screen(ScreenId.MATCH_REPORT, match_id=match.id)
    save_screenshot(window, "match-report")
    app.show_screen(ScreenId.EDITOR, position_record=parse_position_id(EDITOR_XGID))
    window.press_keys("h")
    save_screenshot(window, "position")
    app.change_settings(analysis_view="by_level")
    details = MatchDetails(("Vera", "Boris"), "backgammon", 7, date_text="2022-06-18")
    match_id = start_transcription(app.log, app.players, details)
    app.show_screen(ScreenId.TRANSCRIPTION, match_id=match_id)
    for roll in TRANSCRIBED_ROLLS.split():
        window.press_keys(*(f"Key-{die}" for die in roll))
        window.wait_until_idle()
    save_screenshot(window, "transcription")


def capture_learning_screens(window):
    window.click_button("Learn")
    window.click_button("Start")
    save_screenshot(window, "lesson")
    window.click_button("Learn")
    window.click_button("Practise")
    save_screenshot(window, "drill")
    window.app.show_screen(ScreenId.DRILL, trainer=Trainer("reply", BACKGAMMON))
    window.wait_until_idle()
    while steps := list(get_legal_steps(window.screen.match.state.turn)):
        window.drag_checker(steps[0].source, steps[0].target)
        window.wait_until_idle()
    window.click_button("End turn")
    save_screenshot(window, "trainer")


def capture_play_screens(window, engine):
    def open_match(turn_limit, names=FRIEND_NAMES, **options):
        match = start_match(app.log, names=names, **options)
        app.play_match(play_match(engine, match, "expert", turn_limit).id)

    app = window.app
    open_match(4, level="expert", length=7)
    window.press_keys("h")
    save_screenshot(window, "play")
    open_match(12, length=5, clock=create_time_control("tournament", 5))
    save_screenshot(window, "friends")
    app.change_settings(appearance="light", click_mode="select")
    for name, player_name, settings in (
        ("narde", "Anna", {}),
        ("russian", "Анна", {"board_theme": "sand", "language": "ru"}),
    ):
        app.change_settings(**settings)
        window.wait_until_idle()
        open_match(22, (player_name, player_name), level="casual", variant="narde", doubling=False)
        window.click_targets(next(iter(get_legal_steps(window.state.turn))).source)
        save_screenshot(window, name)


def capture_screens(window):
    app, engine = window.app, Engine()
    save_screenshot(window, "welcome")
    match = create_history(app.log, engine)
    app.play_match(match.id)
    save_screenshot(window, "result")
    capture_record_screens(window)
    capture_study_screens(window, match)
    capture_learning_screens(window)
    capture_play_screens(window, engine)


if __name__ == "__main__":
    seeds = (f"{index:064x}" for index in count(FIRST_SEED))
    with tempfile.TemporaryDirectory() as directory:
        with patch("gammon.play.aggregate.generate_seed", lambda: next(seeds)):
            driver = Driver(Path(directory) / "gammon.db")
            capture_screens(driver)
            driver.close_window()
