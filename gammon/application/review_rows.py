"""The rows of a review: a game's move list, joined with the analysis of each decision."""

from typing import Iterable, NamedTuple, Optional, Sequence

from gammon.analysis.external import list_disagreements
from gammon.analysis.models import Category, DecisionAnalysis
from gammon.analysis.ratings import DOUBTFUL_THRESHOLD
from gammon.events.external_analysis import ExternalAnalysis
from gammon.projections.move_list import MoveListEntry, build_move_list
from gammon.projections.state import MatchState
from gammon.projections.timeline import Timeline
from gammon.rules.players import WHITE
from gammon.rules.position_record import PositionRecord


class ReviewRow(NamedTuple):
    """A row without an `entry` is a decision not to double, or a first attempt that was undone."""

    state: MatchState  # in which the decision arose
    side: int
    version: int
    note_version: int
    entry: Optional[MoveListEntry] = None
    decision: Optional[DecisionAnalysis] = None
    white_win_probability: float = 0.5

    @property
    def key(self) -> tuple[int, int]:
        """Identifies the row within its match, before and after analysis."""
        return self.version, self.note_version

    @property
    def record(self) -> PositionRecord:
        return PositionRecord(self.state.position, self.state.side, self.state.is_doubled)

    @property
    def loss(self) -> float:
        return self.decision.loss if self.decision else 0.0

    @property
    def is_result(self) -> bool:
        return self.entry is not None and self.entry.kind == "result"


class ReviewFilter(NamedTuple):
    side: Optional[int] = None
    min_loss: float = DOUBTFUL_THRESHOLD
    category: Optional[Category] = None

    def accepts_row(self, row: ReviewRow) -> bool:
        return (
            row.decision is not None
            and row.loss >= self.min_loss
            and self.side in (None, row.side)
            and self.category in (None, row.decision.category)
        )


def build_review_rows(
    timeline: Timeline,
    tip: int,
    decisions: Sequence[DecisionAnalysis],
    externals: Sequence[ExternalAnalysis] = (),
) -> list[ReviewRow]:
    entries = build_move_list(timeline.get_game_line(tip), include_resignation_responses=True)
    entry_versions = {entry.version for entry in entries}
    decisions_by_version: dict[int, DecisionAnalysis] = {}
    unlisted_decision_rows: list[ReviewRow] = []
    for decision in decisions:
        is_listed = decision.is_on_main_line and decision.choice.action != "no_double"
        if is_listed and decision.version in entry_versions:
            decisions_by_version[decision.version] = decision
        elif row := _build_unlisted_decision_row(timeline, decision, externals):
            unlisted_decision_rows.append(row)
    rows = []
    for entry in entries:
        rows += [row for row in unlisted_decision_rows if _precedes_entry(row, entry)]
        unlisted_decision_rows = [
            row for row in unlisted_decision_rows if not _precedes_entry(row, entry)
        ]
        entry_decision = decisions_by_version.pop(entry.version, None)
        rows.append(
            ReviewRow(
                entry.before, entry.side, entry.version, entry.first_version, entry, entry_decision
            )
        )
    return list(_add_probabilities(rows + unlisted_decision_rows))


def _build_unlisted_decision_row(
    timeline: Timeline, decision: DecisionAnalysis, externals: Sequence[ExternalAnalysis]
) -> Optional[ReviewRow]:
    """Return None for an obvious no-double or a correct first attempt, unless it is annotated."""
    is_no_double = decision.is_on_main_line and decision.choice.action == "no_double"
    note_version = decision.decision_version if is_no_double else decision.version
    is_notable = decision.loss >= DOUBTFUL_THRESHOLD or (
        decision.is_on_main_line and decision.counts_for_pr
    )
    if not (
        is_notable or timeline.notes.get(note_version) or list_disagreements(externals, [decision])
    ):
        return None
    state = timeline.nodes[decision.decision_version].state
    return ReviewRow(state, decision.side, decision.version, note_version, None, decision)


def _precedes_entry(row: ReviewRow, entry: MoveListEntry) -> bool:
    """Within a turn the order is: double, answer, play."""

    def get_sort_key(state: MatchState) -> tuple[int, bool, bool]:
        return state.turn_number, state.dice is not None, state.is_doubled

    if row.decision and row.decision.is_on_main_line:
        return row.version <= entry.version
    return entry.kind == "result" or get_sort_key(row.state) <= get_sort_key(entry.before)


def _add_probabilities(rows: Iterable[ReviewRow]) -> Iterable[ReviewRow]:
    probability = 0.5
    for row in rows:
        if row.is_result:
            probability = float(row.side == WHITE)
        elif row.decision:
            probability = row.decision.white_win_probability
        yield row._replace(white_win_probability=probability)
