"""The view model of the analysis panel: one position, its analysis and its search tasks."""

from functools import partial
from typing import Hashable, Literal, NamedTuple, Optional, Sequence

from gammon.analysis.cache import load_refinements, store_deep_search
from gammon.analysis.choices import NEGLIGIBLE_EQUITY
from gammon.analysis.models import (
    Choice,
    CubeAnalysis,
    PlayAnalysis,
    PositionAnalysis,
    RankedPlay,
    RollOutcome,
    is_rolled_out,
    merge_analyses,
)
from gammon.analysis.refinement import Refinements, apply_rollout, deepen_analysis
from gammon.analysis.rollouts import (
    NO_DOUBLE_INDEX,
    PASS_INDEX,
    TAKE_INDEX,
    Rollout,
    get_last_settings,
)
from gammon.analysis.scores import COMPARED_PLAY_COUNT, ScoreGrid, generate_score_grids
from gammon.application.rollout_queue import RolloutQueue
from gammon.application.tasks import Callback, EngineExecutor, Task
from gammon.events.log import EventLog
from gammon.events.rollouts import RolloutSettings
from gammon.i18n import gettext, ngettext
from gammon.play import commands
from gammon.play.commands import Command
from gammon.play.live_hints import record_hint_if_live
from gammon.rules.board import Board, Dice, has_won
from gammon.rules.position_record import PositionRecord
from gammon.rules.turn import Turn
from gammon.text.rollouts import describe_rollout

StudyView = Literal["candidates", "rolls", "scores"]


class StudySubject(NamedTuple):
    record: PositionRecord
    choice: Optional[Choice] = None  # the player's choice
    match_id: Optional[str] = None  # whose ratings a refinement updates
    partial_turn: Optional[Turn] = None  # the analysis then covers its completions only

    @property
    def played_board(self) -> Optional[Board]:
        if not self.choice or self.choice.action != "play":
            return None
        return self.record.position.turn.apply_steps(self.choice.steps).board


class PositionStudy:
    """Calls `on_change` after each change, and `on_refined` when its match's ratings change."""

    def __init__(
        self,
        log: EventLog,
        quick_executor: EngineExecutor,
        search_executor: EngineExecutor,
        on_change: Callback,
        rollout_queue: RolloutQueue,
    ) -> None:
        self.subject: Optional[StudySubject] = None
        self.analysis: Optional[PositionAnalysis] = None  # with `rollout` applied
        self.rollout: Optional[Rollout] = None  # the last that was requested for the subject
        self.view: StudyView = "candidates"
        self.shows_result = False  # the board shows the position after the current play
        self.current_index = 0
        self.selected_indices: set[int] = set()
        self.roll_outcomes: Sequence[RollOutcome] = ()
        self.selected_roll: Optional[RollOutcome] = None
        self.score_grid: Optional[ScoreGrid] = None
        self.on_refined: Callback = lambda: None
        self._log, self._on_change, self._rollout_queue = log, on_change, rollout_queue
        self._quick_executor, self._search_executor = quick_executor, search_executor
        self._search: Optional[PositionAnalysis] = None  # `analysis` without `rollout`
        self._analysis_task: Optional[Task] = None
        self._view_task: Optional[Task] = None
        self._view_key: Hashable = None
        self._deepening_tasks: dict[StudySubject, Task] = {}  # they outlast their display
        self._rating_versions = rollout_queue.rating_versions.copy()
        self._is_selection_default = True
        rollout_queue.add_listener(self._handle_queue_change)

    @property
    def plays(self) -> Sequence[RankedPlay]:
        return self.analysis.plays if isinstance(self.analysis, PlayAnalysis) else ()

    @property
    def current_play(self) -> Optional[RankedPlay]:
        return self.plays[self.current_index] if self.plays else None

    @property
    def verdict(self) -> Optional[PositionAnalysis]:
        """The search's analysis, unless a rollout differs from it significantly."""
        if not self.subject or not self._search:
            return None
        refinements = Refinements(rollouts=tuple(self._list_rollouts()))
        return refinements.refine_analysis(self._search, self.subject.choice)

    @property
    def is_deepening(self) -> bool:
        return self.subject in self._deepening_tasks

    @property
    def can_deepen(self) -> bool:
        is_searched = self.analysis and not self._analysis_task and not is_rolled_out(self.analysis)
        return bool(is_searched) and not self.is_deepening and not self.rollout

    @property
    def can_roll_out(self) -> bool:
        if not self.analysis or self._analysis_task or self.is_deepening or self._is_partial:
            return False
        return not (self.rollout and self.rollout.is_pending)

    @property
    def progress(self) -> Optional[float]:
        """The completed fraction of the shown refinement, or else of the running rollout."""
        if self.is_deepening:
            return 0.0
        rollout = self._get_pending_rollout()
        return rollout.progress if rollout else None

    @property
    def status_text(self) -> str:
        if self.is_deepening:
            return gettext("Searching deeper...")
        if self.rollout and (verdict := self.verdict):
            return describe_rollout(self.rollout, is_overruled=not is_rolled_out(verdict))
        if pending_count := len(self._rollout_queue.pending):
            return ngettext(
                "{count} rollout of another position is in progress.",
                "{count} rollouts of other positions are in progress.",
                pending_count,
            ).format(count=pending_count)
        return ""

    @property
    def _is_partial(self) -> bool:
        return isinstance(self._search, PlayAnalysis) and self._search.is_partial

    @property
    def refinement_boards(self) -> list[Board]:
        """The boards of the best play and the selected plays, by default the second best."""
        indices = {0, *(self.selected_indices - {0} or {1})}
        return [play.board for index, play in enumerate(self.plays) if index in indices]

    @property
    def next_record(self) -> Optional[PositionRecord]:
        """The position before the next roll: after the current play, if there is one."""
        if not self.subject or not self.analysis:
            return None
        record, play = self.subject.record, self.current_play
        if not play:
            return record._replace(is_doubled=False)
        return record._replace(position=record.position.pass_turn(play.board), side=1 - record.side)

    @property
    def choice_index(self) -> Optional[int]:
        """The row of the subject's choice."""
        if not self.subject or not self.subject.choice or not self.analysis:
            return None
        if isinstance(self.analysis, PlayAnalysis):
            return self._find_play_index(self.subject.played_board)
        return {
            "no_double": NO_DOUBLE_INDEX,
            "double": TAKE_INDEX if self.analysis.cube.should_take else PASS_INDEX,
            "take": TAKE_INDEX,
            "beaver": TAKE_INDEX,
            "pass": PASS_INDEX,
        }.get(self.subject.choice.action)

    @property
    def best_index(self) -> int:
        analysis, is_doubled = self.analysis, self.subject and self.subject.record.is_doubled
        if not isinstance(analysis, CubeAnalysis) or not (
            is_doubled or analysis.cube.should_double
        ):
            return 0
        return TAKE_INDEX if analysis.cube.should_take else PASS_INDEX

    @property
    def current_command(self) -> Optional[Command]:
        """The command that corresponds to the row at `current_index`."""
        if not self.subject or not self.analysis:
            return None
        if self.current_play:
            steps = self.current_play.steps
            return commands.Move(steps) if steps else None
        if self.current_index == NO_DOUBLE_INDEX:
            return None if self.subject.record.is_doubled else commands.Roll()
        if not self.subject.record.is_doubled:
            return commands.Double()
        should_beaver = isinstance(self.analysis, CubeAnalysis) and self.analysis.cube.should_beaver
        if should_beaver and self.current_index == TAKE_INDEX:
            return commands.Beaver()
        return commands.AnswerDouble(take=self.current_index == TAKE_INDEX)

    def show_analysis(
        self, subject: Optional[StudySubject], analysis: Optional[PositionAnalysis]
    ) -> None:
        """The selection is kept if `subject` is the one already shown."""
        self._cancel_analysis_task()
        if subject:
            record_hint_if_live(self._log, subject.record.position)
        if subject != self.subject:
            self.subject, self.analysis, self._is_selection_default = subject, None, True
            self.shows_result = False
        self._set_search(analysis)

    def request_analysis(
        self, subject: StudySubject, level: Literal["master", "grandmaster"]
    ) -> None:
        """Show a depth-0 analysis of `subject`, and then the analysis at `level`."""
        position = subject.record.position

        def analyse_subject(task: Task) -> PositionAnalysis:
            engine = self._quick_executor.get_engine(task)
            from gammon.analysis.positions import analyse_position

            task.post_callback(self._set_search, analyse_position(engine, position, 0))
            return analyse_position(engine, position, level)

        def show_result(analysis: PositionAnalysis) -> None:
            deep_search = load_refinements(self._log, position).deep_search
            self.show_analysis(subject, merge_analyses(analysis, deep_search))

        self.show_analysis(subject, None)
        self._analysis_task = self._quick_executor.submit(
            analyse_subject, show_result, partial(self.show_analysis, None, None)
        )

    def select_rows(self, current_index: int, selected_indices: set[int]) -> None:
        self.current_index, self.selected_indices = current_index, selected_indices
        self._is_selection_default = False
        self._update_view()

    def toggle_result(self) -> None:
        self.shows_result = not self.shows_result and bool(self.plays)
        self._on_change()

    def toggle_view(self, view: StudyView) -> None:
        self.view = "candidates" if view == self.view else view
        self._update_view()

    def can_show_view(self, view: StudyView) -> bool:
        if view == "scores":
            return isinstance(self.analysis, CubeAnalysis) or len(self.plays) > 1
        is_game_over = self.current_play and has_won(self.current_play.board)
        return view == "candidates" or (self.analysis is not None and not is_game_over)

    def select_roll(self, dice: Dice) -> None:
        """Select the roll map's outcome for `dice`, and record a hint if the position is live."""
        if record := self.next_record:
            record_hint_if_live(self._log, record.position._replace(dice=dice))
        self.selected_roll = next(
            (outcome for outcome in self.roll_outcomes if {*outcome.dice} == {*dice}), None
        )
        self._on_change()

    def start_deeper_search(self) -> None:
        """Search the selected rows deeper."""
        subject, analysis, boards = self.subject, self._search, self.refinement_boards
        if not subject or not analysis or not self.can_deepen:
            return
        self._deepening_tasks[subject] = self._search_executor.submit_engine_task(
            partial(deepen_analysis, analysis=analysis, boards=boards),
            partial(self._finish_deeper_search, subject),
            partial(self._finish_deeper_search, subject, None),
        )
        self._select_boards(boards)

    def start_rollout(self, settings: Optional[RolloutSettings] = None) -> None:
        """Roll out the selected rows. Those of `rollout`, with equal settings, extend it."""
        if not self.subject or not self.can_roll_out:
            return
        boards = self.refinement_boards
        if self.rollout and set(boards) <= set(self.rollout.boards):
            boards = list(self.rollout.boards)
        self._select_boards(boards)
        self._rollout_queue.start_rollout(
            self.subject.record.position,
            boards,
            settings or get_last_settings(self._log),
            self.subject.match_id,
        )

    def stop_refinement(self) -> None:
        """Stop what `progress` measures. A rollout's trials are kept."""
        if self.subject and self.is_deepening:
            self._deepening_tasks.pop(self.subject).cancel()
            self._on_change()
        elif rollout := self._get_pending_rollout():
            self._rollout_queue.stop_rollout(rollout)

    def discard_rollout(self) -> None:
        if self.rollout:
            self._rollout_queue.discard_rollout(self.rollout)

    def cancel_tasks(self) -> None:
        """Call this when the study is no longer shown. Rollouts go on."""
        self._rollout_queue.remove_listener(self._handle_queue_change)
        for task in (self._analysis_task, self._view_task, *self._deepening_tasks.values()):
            if task:
                task.cancel()

    def _list_rollouts(self) -> list[Rollout]:
        if not self._search or self._is_partial:
            return []
        return self._rollout_queue.list_rollouts(self._search.position)

    def _get_pending_rollout(self) -> Optional[Rollout]:
        if self.rollout and self.rollout.is_pending:
            return self.rollout
        return next(iter(self._rollout_queue.pending), None)

    def _select_boards(self, boards: Sequence[Board]) -> None:
        self._is_selection_default, self.view = False, "candidates"
        self.selected_indices = {
            index for index, play in enumerate(self.plays) if play.board in boards
        }
        self._update_view()

    def _find_play_index(self, board: Optional[Board]) -> Optional[int]:
        return next((index for index, play in enumerate(self.plays) if play.board == board), None)

    def _cancel_analysis_task(self) -> None:
        if self._analysis_task:
            self._analysis_task.cancel()
        self._analysis_task = None

    def _finish_deeper_search(
        self, subject: StudySubject, analysis: Optional[PositionAnalysis]
    ) -> None:
        del self._deepening_tasks[subject]
        self._set_search(analysis if analysis and subject == self.subject else self._search)
        if analysis:
            store_deep_search(self._log, analysis, subject.match_id)
            self.on_refined()

    def _handle_queue_change(self) -> None:
        rating_versions = self._rollout_queue.rating_versions
        changed_match_ids = rating_versions - self._rating_versions
        self._rating_versions = rating_versions.copy()
        if not self.subject:
            return
        if next(iter(self._list_rollouts()), None) == self.rollout:
            self._on_change()
        else:
            self._set_search(self._search)
        if self.subject.match_id in changed_match_ids:
            self.on_refined()

    def _set_search(self, analysis: Optional[PositionAnalysis]) -> None:
        """Keep the selection on the same plays, which `analysis` may rank differently."""
        current_board = self.current_play and self.current_play.board
        selected_boards = {
            play.board for index, play in enumerate(self.plays) if index in self.selected_indices
        }
        self._search = analysis
        self.rollout = next(iter(self._list_rollouts()), None)
        self.analysis = (
            apply_rollout(analysis, self.rollout) if analysis and self.rollout else analysis
        )
        if self._is_selection_default or not analysis:
            index = self.choice_index or 0
            is_tied = bool(self.plays) and self.plays[index].loss < NEGLIGIBLE_EQUITY
            self.current_index = index if is_tied else self.best_index
            self.selected_indices = {0, self.choice_index or 1}
        elif self.plays:
            self.current_index = self._find_play_index(current_board) or 0
            self.selected_indices = {
                index for index, play in enumerate(self.plays) if play.board in selected_boards
            }
        self._update_view()

    def _update_view(self) -> None:
        if not self.can_show_view(self.view):
            self.view = "candidates"
        if (view_key := self._get_view_key()) != self._view_key:
            self._view_key = view_key
            self._restart_view_task()
        self._on_change()

    def _get_view_key(self) -> Hashable:
        """Return what the view's data depends on; a running rollout's updates rarely change it."""
        if self.view == "scores":
            boards = frozenset(play.board for play in self.plays[:COMPARED_PLAY_COUNT])
            return self.subject, boards
        return self.next_record if self.view == "rolls" else None

    def _restart_view_task(self) -> None:
        if self._view_task:
            self._view_task.cancel()
        self._view_task = self.selected_roll = self.score_grid = None
        self.roll_outcomes = ()
        if self.view == "rolls" and (record := self.next_record):
            self._view_task = self._quick_executor.submit(partial(self._compute_rolls, record))
        elif self.view == "scores" and self.analysis:
            self._view_task = self._search_executor.submit(
                partial(self._compute_scores, self.analysis)
            )

    def _compute_rolls(self, record: PositionRecord, task: Task) -> None:
        engine = self._quick_executor.get_engine(task)
        from gammon.analysis.positions import compute_roll_map

        task.post_callback(self._show_rolls, compute_roll_map(engine, record.position))

    def _compute_scores(self, analysis: PositionAnalysis, task: Task) -> None:
        for grid in generate_score_grids(self._search_executor.get_engine(task), analysis):
            task.post_callback(self._show_scores, grid)

    def _show_rolls(self, roll_outcomes: Sequence[RollOutcome]) -> None:
        self.roll_outcomes = roll_outcomes
        self._on_change()

    def _show_scores(self, grid: ScoreGrid) -> None:
        self.score_grid = grid
        self._on_change()
