"""The view model of the analysis panel: one position, its analysis and its search tasks."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple, Optional, Sequence

from gammon.analysis.cache import load_refinement, store_refinement
from gammon.analysis.choices import NEGLIGIBLE_EQUITY
from gammon.analysis.models import (
    Choice,
    CubeAnalysis,
    PlayAnalysis,
    PositionAnalysis,
    RankedPlay,
    RollOutcome,
    merge_analyses,
)
from gammon.application.tasks import Callback, EngineExecutor, Task
from gammon.engine.results import DEFAULT_TRIAL_COUNT
from gammon.events.log import EventLog
from gammon.play import commands
from gammon.play.commands import Command
from gammon.play.live_hints import record_hint_if_live
from gammon.rules.board import Board, Dice, has_won
from gammon.rules.position import Position
from gammon.rules.position_record import PositionRecord
from gammon.rules.turn import Turn

if TYPE_CHECKING:
    from gammon.engine.search import Engine

StudyView = Literal["candidates", "rolls", "scores"]
ScoreAnalyses = dict[tuple[int, int], CubeAnalysis]
NO_DOUBLE_INDEX, TAKE_INDEX, PASS_INDEX = range(3)  # the rows of a cube analysis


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


@dataclass
class Refinement:
    """A deeper search or a rollout. It keeps running when another position is shown."""

    subject: StudySubject
    boards: Sequence[Board]
    initial_trial_count: int = 0
    target_trial_count: int = 0  # 0 for a deeper search
    task: Optional[Task] = None
    partial_result: Optional[PositionAnalysis] = None

    @property
    def trial_count(self) -> int:
        if not self.partial_result:
            return self.initial_trial_count
        return count_trials(self.partial_result, self.boards)


def count_trials(analysis: PositionAnalysis, boards: Sequence[Board]) -> int:
    """Return the minimum rollout trial count among `boards` in `analysis`."""
    if isinstance(analysis, CubeAnalysis):
        return analysis.cube.trial_count
    return min((play.trial_count for play in analysis.plays if play.board in boards), default=0)


class PositionStudy:
    """Calls `on_change` after each change, and `on_refined` after each stored refinement."""

    def __init__(
        self,
        log: EventLog,
        quick_executor: EngineExecutor,
        refinement_executor: EngineExecutor,
        on_change: Callback,
    ) -> None:
        self.subject: Optional[StudySubject] = None
        self.analysis: Optional[PositionAnalysis] = None
        self.view: StudyView = "candidates"
        self.shows_result = False  # the board shows the position after the current play
        self.current_index = 0
        self.selected_indices: set[int] = set()
        self.roll_outcomes: Sequence[RollOutcome] = ()
        self.selected_roll: Optional[RollOutcome] = None
        self.score_analyses: ScoreAnalyses = {}
        self.refinements: list[Refinement] = []
        self.on_refined: Callback = lambda: None
        self._log, self._on_change = log, on_change
        self._quick_executor, self._refinement_executor = quick_executor, refinement_executor
        self._analysis_task: Optional[Task] = None
        self._view_task: Optional[Task] = None
        self._is_selection_default = True

    @property
    def plays(self) -> Sequence[RankedPlay]:
        return self.analysis.plays if isinstance(self.analysis, PlayAnalysis) else ()

    @property
    def current_play(self) -> Optional[RankedPlay]:
        return self.plays[self.current_index] if self.plays else None

    @property
    def refinement(self) -> Optional[Refinement]:
        """The refinement of the shown position, if one is running or queued."""
        return next(
            (refinement for refinement in self.refinements if refinement.subject == self.subject),
            None,
        )

    @property
    def can_refine(self) -> bool:
        return bool(self.analysis and not self._analysis_task and not self.refinement)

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
            return record._replace(doubled=False)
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
            "pass": PASS_INDEX,
        }.get(self.subject.choice.action)

    @property
    def best_index(self) -> int:
        analysis, is_doubled = self.analysis, self.subject and self.subject.record.doubled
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
            return None if self.subject.record.doubled else commands.Roll()
        if self.subject.record.doubled:
            return commands.AnswerDouble(take=self.current_index == TAKE_INDEX)
        return commands.Double()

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
        refinement = self.refinement
        self._set_analysis(refinement and refinement.partial_result or analysis)

    def request_analysis(
        self, subject: StudySubject, level: Literal["master", "grandmaster"]
    ) -> None:
        """Show a depth-0 analysis of `subject`, and then the analysis at `level`."""
        position = subject.record.position

        def analyse_subject(task: Task) -> PositionAnalysis:
            engine = self._quick_executor.get_engine(task)
            from gammon.analysis.positions import analyse_position

            task.post_callback(self._set_analysis, analyse_position(engine, position, 0))
            return analyse_position(engine, position, level)

        def show_result(analysis: PositionAnalysis) -> None:
            self.show_analysis(
                subject, merge_analyses(analysis, load_refinement(self._log, position))
            )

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
            return isinstance(self.analysis, CubeAnalysis)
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

    def start_refinement(self, is_rollout: bool) -> None:
        """Search the selected rows deeper, or roll them out. A repeated rollout is extended."""
        subject, analysis = self.subject, self.analysis
        if not subject or not analysis or not self.can_refine:
            return
        refinement = Refinement(subject, self.refinement_boards)
        if is_rollout:
            refinement.initial_trial_count = count_trials(analysis, refinement.boards)
            refinement.target_trial_count = refinement.initial_trial_count + DEFAULT_TRIAL_COUNT

        def refine_analysis(analysis: PositionAnalysis, task: Task) -> None:
            engine = self._refinement_executor.get_engine(task)
            from gammon.analysis.refinement import deepen_analysis, roll_out_analysis

            post_result = partial(task.post_callback, self._show_partial_result, refinement)
            boards = refinement.boards
            post_result(
                roll_out_analysis(
                    engine, analysis, boards, DEFAULT_TRIAL_COUNT, task.cancelled, post_result
                )
                if is_rollout
                else deepen_analysis(engine, analysis, boards)
            )

        finish_refinement = partial(self._finish_refinement, refinement)
        refinement.task = self._refinement_executor.submit(
            partial(refine_analysis, analysis), lambda _: finish_refinement(), finish_refinement
        )
        self.refinements.append(refinement)
        self._is_selection_default = False
        self.selected_indices = {
            index for index, play in enumerate(self.plays) if play.board in refinement.boards
        }
        self.view = "candidates"
        self._update_view()

    def stop_refinement(self) -> None:
        """Stop the shown position's refinement, or else the running one. Its trials are kept."""
        if refinement := self.refinement or next(iter(self.refinements), None):
            assert refinement.task
            refinement.task.cancel()
            self._finish_refinement(refinement)

    def cancel_tasks(self) -> None:
        for task in (
            self._analysis_task,
            self._view_task,
            *(refinement.task for refinement in self.refinements),
        ):
            if task:
                task.cancel()

    def _find_play_index(self, board: Optional[Board]) -> Optional[int]:
        return next((index for index, play in enumerate(self.plays) if play.board == board), None)

    def _cancel_analysis_task(self) -> None:
        if self._analysis_task:
            self._analysis_task.cancel()
        self._analysis_task = None

    def _show_partial_result(self, refinement: Refinement, analysis: PositionAnalysis) -> None:
        refinement.partial_result = analysis
        if refinement.subject == self.subject:
            self._set_analysis(analysis)
        else:
            self._on_change()

    def _finish_refinement(self, refinement: Refinement) -> None:
        self.refinements.remove(refinement)
        self._on_change()
        analysis = refinement.partial_result
        if analysis and not (isinstance(analysis, PlayAnalysis) and analysis.is_partial):
            store_refinement(self._log, analysis, refinement.subject.match_id)
            self.on_refined()

    def _set_analysis(self, analysis: Optional[PositionAnalysis]) -> None:
        """Keep the selection on the same plays, which `analysis` may rank differently."""
        current_board = self.current_play and self.current_play.board
        selected_boards = {
            play.board for index, play in enumerate(self.plays) if index in self.selected_indices
        }
        self.analysis = analysis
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
        if self._view_task:
            self._view_task.cancel()
        self._view_task = self.selected_roll = None
        self.roll_outcomes, self.score_analyses = (), {}
        if not self.can_show_view(self.view):
            self.view = "candidates"
        if self.view != "candidates" and (record := self.next_record):
            self._view_task = self._quick_executor.submit_engine_task(
                partial(_compute_view, self.view, record.position), self._show_view
            )
        self._on_change()

    def _show_view(self, view_data: tuple[Sequence[RollOutcome], ScoreAnalyses]) -> None:
        self.roll_outcomes, self.score_analyses = view_data
        self._on_change()


def _compute_view(
    view: StudyView, position: Position, engine: "Engine"
) -> tuple[Sequence[RollOutcome], ScoreAnalyses]:
    from gammon.analysis.positions import analyse_scores, compute_roll_map

    if view == "rolls":
        return compute_roll_map(engine, position), {}
    return (), analyse_scores(engine, position)
