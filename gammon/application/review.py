"""The state of a review: the selected game, line and row, and the match's mistakes."""

from typing import Literal, Optional, Sequence

from gammon.analysis.cache import load_game_analysis, load_match_analyses
from gammon.analysis.external import Disagreement, list_disagreements
from gammon.analysis.models import GameAnalysis
from gammon.application.analysis_queue import AnalysisQueue
from gammon.application.review_rows import ReviewFilter, ReviewRow, build_review_rows
from gammon.application.tasks import Callback, Task
from gammon.events.external_analysis import collect_external_analyses
from gammon.events.log import EventLog
from gammon.play.aggregate import MatchAggregate
from gammon.projections.clock import compute_decision_times

MAX_ABANDONED_LINE_COUNT = 24  # for each game
SearchResult = Literal["found", "waiting", "not_found"]


class MatchReview:
    """`on_analysed` is called whenever an analysis has completed and the rows have changed."""

    def __init__(
        self, log: EventLog, queue: AnalysisQueue, match_id: str, on_analysed: Callback
    ) -> None:
        self.match = MatchAggregate(log, match_id)
        self.timeline = self.match.timeline
        self.game_tips = self.timeline.get_game_tips()
        self.game = min(self.game_tips)
        self.tip = self.game_tips[self.game]
        self.decision_times = compute_decision_times(self.timeline) if self.match.clock else {}
        self.external_analyses = collect_external_analyses(self.timeline.external_analyses)
        self.index = 0
        self.mistake_filter = ReviewFilter()
        self.waiting_direction = 0  # of a search for a mistake that waits for the analysis
        self._log, self._queue, self._on_analysed = log, queue, on_analysed
        self._task: Optional[Task] = None
        self._analyses = {
            analysis.tip: analysis for analysis in load_match_analyses(log, self.timeline)
        }
        self._detailed_tips: set[int] = set()  # whose analyses include the candidates
        self._rows_by_tip: dict[int, list[ReviewRow]] = {}

    @property
    def rows(self) -> list[ReviewRow]:
        self._load_details(self.tip)
        return self._get_rows(self.tip)

    @property
    def row(self) -> Optional[ReviewRow]:
        return self.rows[self.index] if self.rows else None

    @property
    def game_analysis(self) -> Optional[GameAnalysis]:
        return self._analyses.get(self.tip)

    @property
    def analysed_game_count(self) -> int:
        return sum(tip in self._analyses for tip in self.game_tips.values())

    @property
    def is_analysed(self) -> bool:
        return self.analysed_game_count == len(self.game_tips)

    def list_abandoned_tips(self) -> list[int]:
        return self.timeline.list_abandoned_branch_heads(self.game)[-MAX_ABANDONED_LINE_COUNT:]

    def list_mistakes(self) -> list[ReviewRow]:
        """Return the rows of the whole match that match `mistake_filter`."""
        return [
            row
            for tip in self.game_tips.values()
            if tip in self._analyses
            for row in self._get_rows(tip)
            if self.mistake_filter.accepts_row(row)
        ]

    def list_disagreements(self) -> list[Disagreement]:
        """Return where the imported analysis prefers another choice, in the analysed games."""
        analyses = filter(None, map(self._analyses.get, self.game_tips.values()))
        decisions = (decision for analysis in analyses for decision in analysis.decisions)
        return list_disagreements(self.external_analyses, decisions)

    def select_game(self, game: int, tip: Optional[int] = None, index: int = 0) -> None:
        """`tip` selects an undone line."""
        self.game, self.tip = game, tip or self.game_tips[game]
        self.select_index(index)
        if self.tip != self.game_tips[game] and self._needs_analysis(self.tip):
            self.start_analysis()

    def select_index(self, index: int) -> None:
        self.index = max(min(index, len(self.rows) - 1), 0)
        self.waiting_direction = 0

    def step_row(self, direction: int) -> None:
        """Move the selection one row in `direction`, continuing into the adjacent game."""
        game = self.game + direction
        if 0 <= self.index + direction < len(self.rows) or game not in self.game_tips:
            self.select_index(self.index + direction)
        else:
            self.select_game(
                game, index=0 if direction > 0 else len(self._get_rows(self.game_tips[game]))
            )

    def select_version(self, version: int, is_cube: bool = False) -> None:
        """Select the row of event `version`. `is_cube` selects its no-double, not its play."""
        version = self.timeline.resolve_version(version)  # it may predate a correction
        node = self.timeline.nodes.get(version)
        games = [node.state.game] if node and node.state.game in self.game_tips else self.game_tips
        for game in games:
            for tip in (self.game_tips[game], *self.timeline.list_abandoned_branch_heads(game)):
                rows = self._get_rows(tip)
                indices = [index for index, row in enumerate(rows) if row.version == version]
                if indices:
                    self.select_game(game, tip, indices[0 if is_cube else -1])
                    return
        self.select_game(min(games))

    def select_mistake(self, direction: int) -> SearchResult:
        """Select the next mistake in `direction`; return "waiting" at an unanalysed game."""
        games = [game for game in self.game_tips if (game - self.game) * direction >= 0]
        for game in games[::direction]:
            tip = self.tip if game == self.game else self.game_tips[game]
            if tip not in self._analyses:
                self.waiting_direction = direction
                return "waiting"
            for index, row in list(enumerate(self._get_rows(tip)))[::direction]:
                is_ahead = game != self.game or (index - self.index) * direction > 0
                if is_ahead and self.mistake_filter.accepts_row(row):
                    self.select_game(game, tip, index)
                    return "found"
        self.waiting_direction = 0
        return "not_found"

    def start_analysis(self) -> None:
        """Analyse the selected line first, then the later games, then the earlier ones."""
        self.stop_analysis()
        games = sorted(self.game_tips, key=lambda game: game < self.game)
        tips = dict.fromkeys([self.tip, *(self.game_tips[game] for game in games)])
        if missing_tips := list(filter(self._needs_analysis, tips)):
            self._task = self._queue.analyse_games(
                self.timeline, missing_tips, self._receive_analysis
            )

    def stop_analysis(self) -> None:
        if self._task:
            self._task.cancel()
        self._task, self.waiting_direction = None, 0

    def reload_analyses(self) -> None:
        """Read the stored analyses again, as after a rollout."""
        self._detailed_tips.discard(self.tip)
        analyses = load_match_analyses(self._log, self.timeline)
        self._replace_analyses(
            [analysis for analysis in analyses if analysis.tip != self.tip], False
        )
        if analysis := load_game_analysis(self._log, self.timeline, self.tip):
            self._replace_analyses([analysis], True)

    def _needs_analysis(self, tip: int) -> bool:
        self._load_details(self.tip)
        return tip not in self._analyses or not self._queue.is_current(
            self._analyses[tip], self.timeline
        )

    def _receive_analysis(self, analysis: GameAnalysis) -> None:
        self._replace_analyses([analysis], True)
        self._on_analysed()

    def _replace_analyses(self, analyses: Sequence[GameAnalysis], is_detailed: bool) -> None:
        """Keep the selection on its row, whose index changes when cube rows are inserted."""
        old_rows = self._rows_by_tip.get(self.tip, [])
        for analysis in analyses:
            self._analyses[analysis.tip] = analysis
            self._rows_by_tip.pop(analysis.tip, None)
            (self._detailed_tips.add if is_detailed else self._detailed_tips.discard)(analysis.tip)
        row_keys = [row.key for row in self._get_rows(self.tip)]
        if self.index < len(old_rows) and old_rows[self.index].key in row_keys:
            self.index = row_keys.index(old_rows[self.index].key)
        self.index = max(min(self.index, len(row_keys) - 1), 0)

    def _load_details(self, tip: int) -> None:
        if tip not in self._detailed_tips:
            self._detailed_tips.add(tip)
            if analysis := load_game_analysis(self._log, self.timeline, tip):
                self._analyses[tip] = analysis
                self._rows_by_tip.pop(tip, None)

    def _get_rows(self, tip: int) -> list[ReviewRow]:
        if tip not in self._rows_by_tip:
            decisions = self._analyses[tip].decisions if tip in self._analyses else ()
            self._rows_by_tip[tip] = build_review_rows(
                self.timeline, tip, decisions, self.external_analyses
            )
        return self._rows_by_tip[tip]
