"""The interface through which screens access the event log, the executors and other screens."""

import enum
import tkinter as tk
from pathlib import Path
from typing import Optional, Protocol

from gammon.application.analysis_queue import AnalysisQueue
from gammon.application.import_service import ImportService
from gammon.application.tasks import Callback, EngineExecutor, Scheduler, TaskExecutor
from gammon.events.log import EventLog
from gammon.events.settings import Settings
from gammon.projections.profile import PlayerRegistry
from gammon.rules.position_record import PositionRecord
from gammon.ui.widgets.keyboard import TkEvent


class ScreenId(enum.Enum):
    """A value is `module:class` within `gammon.ui`, imported when first shown."""

    PLAY = "play.screen:PlayScreen"
    NEW_GAME = "new_game.screen:NewGameScreen"
    HISTORY = "history.screen:HistoryScreen"
    IMPORT = "history.importing:ImportScreen"
    RESULTS = "results.screen:ResultsScreen"
    DICE = "dice.screen:DiceScreen"
    REVIEW = "review.screen:ReviewScreen"
    MATCH_REPORT = "review.match_report:MatchReportScreen"
    TRANSCRIPTION = "transcription.screen:TranscriptionScreen"
    TRANSCRIPTION_FORM = "transcription.form:TranscriptionFormScreen"
    MISTAKES = "mistakes.screen:MistakesScreen"
    COLLECTIONS = "mistakes.collections:CollectionsScreen"
    EDITOR = "position.screen:EditorScreen"
    LEARN = "learn.screen:LearnScreen"
    LESSON = "learn.lesson:LessonScreen"
    REFERENCE = "learn.reference:ReferenceScreen"
    DRILL = "learn.drill:DrillScreen"
    SETTINGS = "settings.screen:SettingsScreen"
    ABOUT = "settings.about:AboutScreen"
    WELCOME = "new_game.welcome:WelcomeScreen"
    RECOVERY = "settings.recovery:RecoveryScreen"
    UPDATING = "settings.recovery:UpdatingScreen"


class TkScheduler:
    def __init__(self, root: tk.Misc) -> None:
        self._root = root

    def call_later(self, delay_ms: int, callback: Callback) -> str:
        return self._root.after(delay_ms, callback)

    def cancel_timer(self, timer_id: str) -> None:
        self._root.after_cancel(timer_id)


class Navigator(Protocol):
    def show_screen(self, screen_id: ScreenId, **arguments: object) -> None:
        """Show `screen_id`, first passing any `arguments` to its `set_arguments` method."""

    def play_match(self, match_id: str) -> None:
        ...

    def play_from_position(self, position_record: PositionRecord) -> None:
        ...

    def review_match(self, match_id: str, version: Optional[int] = None) -> None:
        ...

    def forget_match(self, match_id: str) -> None:
        """Clear the Play navigation entry's reference to `match_id`."""

    def show_message(self, text: str, is_error: bool = False) -> None:
        ...


class AppContext(Navigator, Protocol):
    path: Path
    log: EventLog
    players: PlayerRegistry
    settings: Settings
    screen_container: tk.Frame
    scheduler: Scheduler
    engine_executor: EngineExecutor  # computer moves, hints and the tutor
    analysis_executor: EngineExecutor  # deeper searches and rollouts
    analysis_queue: AnalysisQueue
    import_service: ImportService
    io_executor: TaskExecutor
    query_executor: TaskExecutor

    def change_settings(self, **changes: object) -> None:
        ...

    def run_shortcut(self, event: TkEvent) -> bool:
        """Run the current screen's shortcut for `event`; return whether one is bound."""

    def open_history(self, may_wait: bool = True) -> None:
        ...

    def restore_history(self, backup_path: Path) -> None:
        ...

    def close(self) -> None:
        ...
