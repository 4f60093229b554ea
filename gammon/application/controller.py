"""The game controller: commands, undo, the tutor, hints and automatic play. It has no widgets."""

from dataclasses import dataclass
from functools import partial
from typing import Callable, NamedTuple, Optional, Union

from gammon.analysis import tutor
from gammon.analysis.models import GameAnalysis
from gammon.analysis.report import GameReport, MatchReport, build_game_report, build_match_report
from gammon.application.analysis_queue import AnalysisQueue
from gammon.application.automatic_play import AutomaticActionScheduler
from gammon.application.clock_timer import ClockTimer
from gammon.application.hints import Hint, create_hint, search_hint
from gammon.application.tasks import Callback, EngineExecutor, Scheduler, Task
from gammon.events.base import Event
from gammon.events.log import VersionConflictError
from gammon.events.match import Actor, GameEvent, OpeningThrown, RetryOffered, Rolled
from gammon.events.settings import Settings
from gammon.play.aggregate import MatchAggregate
from gammon.play.commands import Command, Move, Roll
from gammon.play.decide import decide_events
from gammon.projections.state import MatchState
from gammon.rules.turn import is_complete


@dataclass(frozen=True)
class TutorCheck:
    """The tutor is analysing `command`, which is not yet stored."""

    command: Command


@dataclass(frozen=True)
class TutorWarning:
    command: Command
    blunder: tutor.Blunder


@dataclass(frozen=True)
class ResignationDialog:
    """The player is choosing the size to offer."""


@dataclass(frozen=True)
class ErrorPause:
    """The clock or an automatic action has failed, and is resumed only on user request."""


@dataclass(frozen=True)
class ClockPause:
    """The players have stopped the clock."""


Dialog = Union[TutorCheck, TutorWarning, ResignationDialog, ErrorPause, ClockPause]


class GameViewState(NamedTuple):
    state: MatchState
    dialog: Optional[Dialog]
    hint: Optional[Hint]
    report: Optional[GameReport]  # of the finished game, once it is analysed
    match_report: Optional[MatchReport]  # of a finished match of several games, likewise
    last_event: Event  # on the current line
    can_act: bool
    can_undo: bool
    can_redo: bool
    can_resign: bool
    can_correct_roll: bool  # undo would take back a typed roll


class GameController:
    def __init__(
        self,
        match: MatchAggregate,
        get_settings: Callable[[], Settings],
        engine_executor: EngineExecutor,
        analysis_queue: AnalysisQueue,
        scheduler: Scheduler,
        is_animating: Callable[[], bool] = lambda: False,
        on_clock_tick: Callback = lambda: None,
    ) -> None:
        """While `is_animating`, automatic play waits for `schedule_automatic_action`."""
        self.match = match
        self._get_settings, self._is_animating = get_settings, is_animating
        self._engine_executor, self._analysis_queue = engine_executor, analysis_queue
        self._automatic_actions = AutomaticActionScheduler(
            match, engine_executor, scheduler, self.submit_command, self._publish_state
        )
        self._clock_timer = ClockTimer(match, scheduler, on_clock_tick, self._handle_timeout)
        self._listeners: list[Callable[[GameViewState], object]] = []
        self._is_active = False
        self._dialog: Optional[Dialog] = None
        self._hint: Optional[Hint] = None
        self._is_hint_accepted = False
        self._report: Optional[GameReport] = None
        self._match_report: Optional[MatchReport] = None
        self._analysis_task: Optional[Task] = None

    @property
    def view_state(self) -> GameViewState:
        state, timeline = self.match.state, self.match.timeline
        return GameViewState(
            state,
            self._dialog,
            self._hint,
            self._report,
            self._match_report,
            timeline.nodes[timeline.head].event,
            can_act=self._dialog is None and not self.is_computer_deciding,
            can_undo=timeline.create_undo_event() is not None,
            can_redo=bool(timeline.redo_stack),
            can_resign=state.phase in ("rolling", "moving") and not state.actor_config.level,
            can_correct_roll=not state.config.seed and self._is_last_human_action_a_roll(),
        )

    @property
    def is_computer_deciding(self) -> bool:
        return self._automatic_actions.is_computer_deciding

    @property
    def has_automatic_action(self) -> bool:
        return self._automatic_actions.has_action(self._get_settings())

    def add_listener(self, listener: Callable[[GameViewState], object]) -> None:
        self._listeners.append(listener)

    def resume_play(self) -> None:
        """Load the events appended by other screens, and start automatic play."""
        self._is_active = True
        self.match.load_new_events()
        self.dismiss_dialog()

    def suspend_play(self) -> None:
        self._is_active = False
        self._cancel_pending_work()
        self._clock_timer.stop_clock()

    def submit_command(self, command: Command, actor: Actor = "human") -> None:
        """Store `command`, after any tutor check. Raises `CommandRejectedError`."""
        state, settings = self.match.state, self._get_settings()
        decide_events(state, command, actor)
        execute_command = partial(self._execute_command, command, actor)
        if self._has_offered_retry() or not tutor.should_check_command(
            state, command, actor, settings
        ):
            execute_command()
            return
        self._open_dialog(TutorCheck(command))
        self._analysis_task = self._engine_executor.submit_engine_task(
            lambda engine: tutor.find_blunder(engine, state, command, settings),
            lambda blunder: self._warn_player(command, blunder) if blunder else execute_command(),
            on_failure=execute_command,
        )

    def request_hint(self) -> None:
        """Publish a quick analysis, then the full one. Raises `CommandRejectedError`."""
        hint = create_hint(self.match.state)
        self._update_match(self.match.record_hint)
        self._start_hint_search(hint)

    def play_hint(self, command: Optional[Command] = None) -> None:
        """Submit `command`. The default is the best command, deferred until the hint is final."""
        hint = self._hint
        if not hint:
            return
        if not hint.is_final and command in (None, hint.best_command):
            self._is_hint_accepted = True
        elif (
            command := command or hint.best_command
        ) == Roll() and not self.match.state.config.seed:
            self.dismiss_dialog()  # the player enters the dice
        elif command:
            if hint.replaces_steps:
                self._update_match(self.match.undo_turn_steps)
            self.submit_command(command)

    def undo_action(self) -> None:
        self._update_match(self.match.undo_action)

    def redo_action(self) -> None:
        self._update_match(self.match.redo_action)

    def retry_decision(self) -> None:
        """Dismiss the `TutorWarning` and revert to the start of the decision."""
        if self.match.state.steps:
            self._update_match(self.match.undo_turn_steps)
        else:
            self.dismiss_dialog()

    def confirm_decision(self) -> None:
        """Dismiss the `TutorWarning` and execute its command."""
        if isinstance(self._dialog, TutorWarning):
            self._execute_command(self._dialog.command, "human")

    def open_resignation_dialog(self) -> None:
        self._open_dialog(ResignationDialog())

    def toggle_pause(self) -> None:
        if isinstance(self._dialog, ClockPause):
            self.dismiss_dialog()
        elif self.match.clock and not self._dialog and not self.match.state.result:
            self._open_dialog(ClockPause())

    def dismiss_dialog(self) -> None:
        """Close any dialog or hint, and continue from the stored state."""
        self._cancel_pending_work()
        if self._is_active and self.match.state.result:
            self._analyse_result()
        self._publish_state()

    def pause_after_error(self) -> None:
        """Open `ErrorPause` if an exception has interrupted the clock or automatic play."""
        if self._clock_timer.is_interrupted or (
            self._can_schedule_action() and self.has_automatic_action
        ):
            self._open_dialog(ErrorPause())

    def schedule_automatic_action(self) -> None:
        if self._can_schedule_action():
            self._automatic_actions.schedule_action(self._get_settings())

    def _can_schedule_action(self) -> bool:
        return self._is_active and not (
            self._dialog
            or self._hint
            or self._is_animating()
            or self._automatic_actions.is_scheduled
        )

    def _is_last_human_action_a_roll(self) -> bool:
        events = (node.event for node in self.match.timeline.iterate_ancestors())
        human_events = (
            event for event in events if isinstance(event, GameEvent) and event.by == "human"
        )
        return isinstance(next(human_events, None), (Rolled, OpeningThrown))

    def _has_offered_retry(self) -> bool:
        """Return whether the tutor has already stopped the current decision, on any line."""
        timeline = self.match.timeline
        return any(
            isinstance(record.event, RetryOffered)
            and timeline.nodes[record.head].state.decision == timeline.state.decision
            for record in timeline.help_records
        )

    def _execute_command(self, command: Command, actor: Actor) -> None:
        had_hint = self._hint is not None
        self._update_match(partial(self.match.execute_command, command, actor))
        state = self.match.state
        if state.result:
            self._analysis_queue.check_for_games()
        elif had_hint and isinstance(command, Move) and state.turn and not is_complete(state.turn):
            self._start_hint_search(create_hint(state))  # keeps the arrows of the remaining dice

    def _handle_timeout(self) -> None:
        self.dismiss_dialog()
        self._analysis_queue.check_for_games()

    def _update_match(self, append_events: Callback) -> None:
        try:
            append_events()
        except VersionConflictError:
            self.dismiss_dialog()  # the match has reloaded the other window's events
            raise
        self.dismiss_dialog()

    def _warn_player(self, command: Command, blunder: tutor.Blunder) -> None:
        self._update_match(partial(self.match.record_retry_offer, command))
        self._open_dialog(TutorWarning(command, blunder))

    def _start_hint_search(self, hint: Hint) -> None:
        self._automatic_actions.cancel_action()
        self._analysis_task = self._engine_executor.submit(
            partial(search_hint, self._engine_executor, hint, self._get_settings(), self._set_hint),
            on_failure=self.dismiss_dialog,
        )
        self._set_hint(hint)

    def _set_hint(self, hint: Hint) -> None:
        self._hint = hint
        self._publish_state()
        if hint.is_final and self._is_hint_accepted:
            self.play_hint()

    def _analyse_result(self) -> None:
        """Publish the report on the finished game, and then that on the match that it ends."""
        timeline = self.match.timeline
        earlier_tips = (
            list(timeline.get_game_tips().values())[:-1] if timeline.state.finished else []
        )
        pending_tips = {timeline.head, *earlier_tips}

        def publish_reports(analysis: GameAnalysis) -> None:
            pending_tips.discard(analysis.tip)
            if analysis.tip == timeline.head:
                self._report = build_game_report(timeline, analysis)
            if earlier_tips and not pending_tips:
                self._match_report = build_match_report(self.match.log, timeline)
            if analysis.tip == timeline.head or not pending_tips:
                self._publish_state()

        self._analysis_task = self._analysis_queue.analyse_games(
            timeline, [timeline.head, *earlier_tips], publish_reports
        )

    def _open_dialog(self, dialog: Dialog) -> None:
        self._cancel_pending_work()
        self._dialog = dialog
        self._publish_state()

    def _cancel_pending_work(self) -> None:
        self._automatic_actions.cancel_action()
        if self._analysis_task:
            self._analysis_task.cancel()
        self._dialog = self._hint = self._report = self._match_report = self._analysis_task = None
        self._is_hint_accepted = False

    def _publish_state(self) -> None:
        # Choosing the size of a resignation is on the player's own time; other dialogs are not.
        if self._is_active and self._dialog in (None, ResignationDialog()):
            self._clock_timer.start_clock()
        else:
            self._clock_timer.stop_clock()
        view_state = self.view_state
        for listener in self._listeners:
            listener(view_state)
        self.schedule_automatic_action()
