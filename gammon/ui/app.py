"""The main window: constructs the shared services and implements `AppContext`."""

import contextlib
import importlib
import os
import tkinter as tk
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import Optional, Sequence, Type

from gammon.application.analysis_queue import AnalysisQueue
from gammon.application.import_service import ImportService
from gammon.application.tasks import EngineExecutor, Scheduler, TaskExecutor
from gammon.application.transcription.details import find_interrupted_transcription
from gammon.engine import warmup
from gammon.errors import GammonError
from gammon.events.backups import list_backups, restore_backup, write_daily_backup
from gammon.events.log import EventLog
from gammon.events.settings import Settings
from gammon.i18n import gettext, resolve_language, set_language
from gammon.importing.report import ImportReport
from gammon.play.profile import change_settings
from gammon.projections import history
from gammon.projections.profile import PlayerRegistry, load_settings
from gammon.projections.tables import count_unprojected_events
from gammon.rules.position_record import PositionRecord
from gammon.ui.context import ScreenId, TkScheduler
from gammon.ui.desktop import (
    MIN_WINDOW_SIZE,
    compute_geometry,
    raise_window,
    set_title_bar_appearance,
)
from gammon.ui.error_log import log_exception
from gammon.ui.idle import IdleQueue
from gammon.ui.navigation import SECTION_SHORTCUTS, Banner, Navigation
from gammon.ui.root_window import create_root, destroy_children, destroy_root
from gammon.ui.screen import Screen
from gammon.ui.shortcuts import forward_edit_shortcut, get_shortcut_name, is_text_input
from gammon.ui.study.unsaved_text import confirm_unsaved_text
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.keyboard import TkEvent, key_repeat_detector

MAX_BLOCKING_EVENT_COUNT = 20_000  # more unprojected events are processed in the background
BACKGROUND_START_DELAY_MS = 50
REBUILDING_SETTINGS = ("appearance", "scale", "language", "board_theme")
# Built while the window is idle, to reduce the latency of their first display.
PREBUILT_SCREENS = (
    *(ScreenId.PLAY, ScreenId.NEW_GAME, ScreenId.REVIEW, ScreenId.HISTORY, ScreenId.MISTAKES),
    *(ScreenId.RESULTS, ScreenId.MATCH_REPORT, ScreenId.EDITOR, ScreenId.DRILL, ScreenId.DICE),
    *(ScreenId.LEARN, ScreenId.COLLECTIONS, ScreenId.SETTINGS),
    *(ScreenId.TRANSCRIPTION_FORM, ScreenId.TRANSCRIPTION, ScreenId.REFERENCE, ScreenId.LESSON),
)
NON_REPEATING_SHORTCUTS = ("r", "d")  # key auto-repeat is ignored for roll and double


class App:
    log: EventLog
    players: PlayerRegistry
    settings: Settings
    analysis_queue: AnalysisQueue
    import_service: ImportService
    navigation: Navigation
    screen_container: tk.Frame
    banner: Banner

    def __init__(self, path: Path) -> None:
        self.path = path
        self.root = create_root()
        self.root.withdraw()  # until it has its size and colours
        self.root.report_callback_exception = self._handle_callback_exception
        self.root.protocol("WM_DELETE_WINDOW", self.close)
        self.root.createcommand("tk::mac::Quit", self.close)  # type: ignore[no-untyped-call]
        self.root.bind_all("<Key>", self._handle_key)
        self.root.bind_all("<KeyRelease>", key_repeat_detector.record_release)
        # Unlike Python, Tcl knows the locale of a macOS app that was started from its icon.
        self._system_locale = str(self.root.tk.call("::msgcat::mclocale"))
        self.scheduler: Scheduler = TkScheduler(self.root)
        self.engine_executor = EngineExecutor(self.scheduler)
        self.analysis_executor = EngineExecutor(self.scheduler)
        self.io_executor = TaskExecutor(self.scheduler)
        self.query_executor = TaskExecutor(self.scheduler)
        self._idle_queue = IdleQueue(self.root)
        self.screen: Optional[Screen] = None
        self._screens: dict[ScreenId, Screen] = {}
        self._match_id: Optional[str] = None
        self._rebuild_timer: Optional[str] = None
        self._is_closed = False
        self._deferred_paths: list[Path] = []
        self.open_history()
        screen_size = self.root.winfo_screenwidth(), self.root.winfo_screenheight()
        self.root.wm_geometry("{}x{}+{}+{}".format(*compute_geometry(theme.scale, screen_size)))
        self.root.deiconify()
        self.root.after(BACKGROUND_START_DELAY_MS, self._start_background_tasks)

    @property
    def executors(self) -> tuple[TaskExecutor, ...]:
        return (
            self.engine_executor,
            self.analysis_executor,
            self.io_executor,
            self.query_executor,
            self.import_service.executor,
        )

    def get_screen(self, screen_id: ScreenId) -> Screen:
        if screen_id not in self._screens:
            module_name, class_name = screen_id.value.split(":")
            module = importlib.import_module(f"gammon.ui.{module_name}")
            self._screens[screen_id] = getattr(module, class_name)(self)
        return self._screens[screen_id]

    def show_screen(self, screen_id: ScreenId, **arguments: object) -> None:
        screen = self.get_screen(screen_id)
        self._hide_screen()
        self.players.load_new_events()
        try:
            if arguments:
                getattr(screen, "set_arguments")(**arguments)
            if self.screen and self.screen is not screen:
                self.screen.place_forget()
            self.screen = screen
        finally:  # if `set_arguments` fails, the previous screen stays active
            if self.screen:
                self.screen.place(relwidth=1, relheight=1)
                self.navigation.highlight_section(self.screen.section)
                self.screen.on_show()
                # Tk defers the focus of an unmapped widget, so keys would go to the last screen.
                self.root.update_idletasks()
                self.screen.get_initial_focus().focus_set()

    def show_section(self, section: ScreenId) -> None:
        if section is not ScreenId.PLAY:
            self.show_screen(section)
        elif self._match_id:
            self.play_match(self._match_id)
        elif latest_match := history.find_latest_match(self.log):
            self.play_match(latest_match.id)
        else:
            self.show_screen(ScreenId.NEW_GAME)

    def forget_match(self, match_id: str) -> None:
        if self._match_id == match_id:
            self._match_id = None

    def play_match(self, match_id: str) -> None:
        self.show_screen(ScreenId.PLAY, match_id=match_id)
        self._match_id = match_id

    def review_match(self, match_id: str, version: Optional[int] = None) -> None:
        self.show_screen(ScreenId.REVIEW, match_id=match_id, version=version)

    def open_files(self, paths: Sequence[Path]) -> None:
        """Import `paths`, and show what they hold."""
        raise_window(self.root)
        if self.navigation.winfo_manager():
            self.import_service.import_paths(paths, on_imported=self._show_imported_file)
        else:  # the history is being updated or recovered
            self._deferred_paths += paths

    def play_from_position(self, position_record: PositionRecord) -> None:
        position_record.validate()
        self.show_screen(ScreenId.NEW_GAME, position_record=position_record)

    def show_message(self, text: str, is_error: bool = False) -> None:
        self.banner.show_message(text, is_error)

    def change_settings(self, **changes: object) -> None:
        previous_settings, self.settings = self.settings, change_settings(self.log, **changes)
        if previous_settings.background_analysis != self.settings.background_analysis:
            queue = self.analysis_queue
            (queue.resume_analysis if self.settings.background_analysis else queue.pause_analysis)()
        needs_rebuild = any(
            getattr(previous_settings, name) != getattr(self.settings, name)
            for name in REBUILDING_SETTINGS
        )
        if needs_rebuild and not self._rebuild_timer:
            # Not an idle callback: CustomTkinter runs those in the middle of drawing a widget.
            self._rebuild_timer = self.root.after(0, self._rebuild_widgets)

    def open_history(self, may_wait: bool = True) -> None:
        """Open the log at `self.path` and show the initial, updating or recovery screen."""
        is_new_log = not os.path.exists(self.path)
        try:
            self._attach_log(EventLog(self.path))
            if may_wait and count_unprojected_events(self.log) > MAX_BLOCKING_EVENT_COUNT:
                self.navigation.pack_forget()
                self.show_screen(ScreenId.UPDATING)
                return
            history.find_latest_match(self.log)
        except GammonError as error:
            self._attach_log(EventLog(None))
            self.navigation.pack_forget()
            self.show_screen(ScreenId.RECOVERY, cause=str(error))
            return
        self.analysis_queue.check_for_games()
        self.root.after(BACKGROUND_START_DELAY_MS, self._import_watched_directory)
        if is_new_log:
            self.show_message(gettext("Started a new history at {path}.").format(path=self.path))
        try:
            self._show_initial_screen()
        except GammonError as error:  # the latest match is corrupt
            self._match_id = None
            self.show_screen(ScreenId.NEW_GAME)
            self.show_message(str(error), is_error=True)
        if paths := self._deferred_paths:
            self._deferred_paths = []
            self.open_files(paths)

    def restore_history(self, backup_path: Path) -> None:
        self._hide_screen()
        if not confirm_unsaved_text(self.root):
            return
        self.screen = self._match_id = None
        self._close_log()
        try:
            replaced_path = restore_backup(backup_path, self.path)
        finally:
            self.open_history()
        message = gettext("Restored.")
        if replaced_path:
            message = gettext("Restored. The history that it replaced is kept as {path}.")
        self.show_message(message.format(path=replaced_path))

    def run_shortcut(self, event: TkEvent) -> bool:
        name = get_shortcut_name(event)
        action = self.screen.shortcuts.get(name) if self.screen else None
        if action and not (
            name in NON_REPEATING_SHORTCUTS and key_repeat_detector.is_repeat(event)
        ):
            action()
        return action is not None

    def report_unexpected_error(self, error: BaseException) -> None:
        log_exception(error)
        message = gettext(
            "Something went wrong ({error}). Every move so far is stored. About says where the "
            "details are."
        )
        self.show_message(message.format(error=repr(error)), is_error=True)

    def close(self) -> None:
        with contextlib.suppress(GammonError):  # the refused text is offered below
            self._hide_screen()
        if not confirm_unsaved_text(self.root):
            return
        self._is_closed = True
        for executor in self.executors:
            executor.shutdown()
        self._close_log()
        destroy_root(self.root)

    def _show_initial_screen(self) -> None:
        latest_match = history.find_latest_match(self.log)
        if transcription_id := find_interrupted_transcription(self.log):
            self.show_screen(ScreenId.TRANSCRIPTION, match_id=transcription_id)
        elif latest_match and latest_match.resumable:
            self.play_match(latest_match.id)
        elif self.log.get_last_position():
            self.show_screen(ScreenId.NEW_GAME)
        else:
            self.show_screen(ScreenId.WELCOME)
            if list_backups(self.path):
                message = gettext("This history is empty, but it has backups: see Settings.")
                self.show_message(message, is_error=True)

    def _attach_log(self, log: EventLog) -> None:
        self.log = log
        self.import_service = ImportService(self.path, self.scheduler, self._show_import_report)
        self.analysis_queue = AnalysisQueue(log, self.scheduler)
        self.players = PlayerRegistry(log)
        self.settings = load_settings(log)
        self._build_widgets()

    def _close_log(self) -> None:
        self.import_service.shutdown()
        self.analysis_queue.shutdown()
        self.log.close()

    def _build_widgets(self) -> None:
        for executor in (self.analysis_executor, self.query_executor):
            executor.cancel_all()
        self.screen, self._screens = None, {}
        destroy_children(self.root)
        language = resolve_language(self.settings.language, self._system_locale)
        set_language(language)
        self.root.tk.call("::msgcat::mclocale", language)  # for Tk's own file dialogs
        theme.apply_settings(self.root, self.settings)
        self.root.configure(bg=theme.colours.page)
        set_title_bar_appearance(self.root, self.settings.appearance == "dark")
        self.root.wm_minsize(*map(scale_pixels, MIN_WINDOW_SIZE))
        self.navigation = Navigation(self.root, self.show_section)
        self.navigation.pack(side="left", fill="y")
        self.screen_container = tk.Frame(self.root, bg=theme.colours.page)
        self.screen_container.pack(fill="both", expand=True)
        self.banner = Banner(self.root)
        self._idle_queue.set_callbacks(
            partial(self._prepare_screen, screen_id) for screen_id in PREBUILT_SCREENS
        )

    def _prepare_screen(self, screen_id: ScreenId) -> None:
        """Build a screen and lay it out behind the visible one."""
        screen = self.get_screen(screen_id)
        if screen is not self.screen:
            screen.lower()
            screen.place(relwidth=1, relheight=1)
            self.root.update_idletasks()
            screen.place_forget()

    def _rebuild_widgets(self) -> None:
        self._rebuild_timer = None
        section = self.screen.section if self.screen else None
        self._hide_screen()
        if not confirm_unsaved_text(self.root):
            return
        self._build_widgets()
        self.show_section(section or ScreenId.SETTINGS)

    def _hide_screen(self) -> None:
        if self.screen:
            self.screen.on_hide()

    def _start_background_tasks(self) -> None:
        if warmup.needs_compiling():
            notice = gettext("Preparing the computer player. This takes a few seconds.")
            self.navigation.set_notice(notice)

        def clear_notice(*_: object) -> None:
            self.navigation.set_notice("")

        self.engine_executor.submit_engine_task(lambda engine: None, clear_notice, clear_notice)
        if self.log.path:
            self.io_executor.submit(lambda _: write_daily_backup(self.path))

    def _import_watched_directory(self) -> None:
        self.import_service.import_watched_directory(self.settings.watched_directory)

    def _show_import_report(self, report: ImportReport) -> None:
        self.players.load_new_events()
        self.analysis_queue.check_for_games()
        if self.screen is not self._screens.get(ScreenId.IMPORT):
            details = gettext("Import, under History, has the details.") if report.files else ""
            self.show_message(f"{report.summary} {details}".strip(), bool(report.failures))
        if self.screen and self.screen is self._screens.get(ScreenId.HISTORY):
            self.screen.on_show()

    def _show_imported_file(self, report: ImportReport) -> None:
        if report.match_ids:
            self.review_match(report.match_ids[0])
        elif report.positions:
            self.show_screen(
                ScreenId.EDITOR, position_record=report.positions[0], requests_hint=True
            )
        else:
            self.show_screen(ScreenId.IMPORT)

    def _handle_key(self, event: TkEvent) -> None:
        if not self.screen or not self.navigation.winfo_manager():
            return
        if isinstance(event.widget, tk.Menu):  # its arrow keys must not also act on the screen
            return
        if section := SECTION_SHORTCUTS.get(get_shortcut_name(event)):
            self.show_section(section)
        elif is_text_input(event.widget):
            forward_edit_shortcut(event)
        else:
            self.run_shortcut(event)

    def _handle_callback_exception(
        self,
        error_type: Type[BaseException],
        error: BaseException,
        traceback: Optional[TracebackType],
    ) -> None:
        if self._is_closed:
            return
        try:
            if isinstance(error, GammonError):
                self.show_message(str(error), is_error=True)
            else:
                self.report_unexpected_error(error)
            if self.screen:
                self.screen.on_error()
        except Exception as handler_error:  # an uncaught exception here terminates the main loop
            log_exception(handler_error)
