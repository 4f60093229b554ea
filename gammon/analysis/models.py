"""The results of analysis. Equities are normalised to the current cube value.

This module imports neither numpy nor numba.
"""

import enum
from typing import Iterable, Literal, NamedTuple, Optional, Union

from gammon.analysis.position_types import PositionType
from gammon.engine.results import CubeDecision, Probabilities
from gammon.rules.board import Board, Dice
from gammon.rules.position import Position
from gammon.rules.position_record import PositionRecord
from gammon.rules.turn import Steps

# "unplayed" is a roll without a legal play on record. Only its luck counts.
Action = Literal[
    "play",
    "unplayed",
    "no_double",
    "double",
    "take",
    "beaver",
    "pass",
    "resign",
    "play_on",
    "accept",
    "decline",
]
DecisionKind = Literal["play", "double", "take", "resign", "accept"]
Category = Literal["checker", "cube"]

_DECISION_KINDS: dict[Action, DecisionKind] = {
    "play": "play",
    "unplayed": "play",
    "no_double": "double",
    "double": "double",
    "take": "take",
    "beaver": "take",
    "pass": "take",
    "resign": "resign",
    "play_on": "resign",
    "accept": "accept",
    "decline": "accept",
}


class CubeAction(str, enum.Enum):
    NO_DOUBLE = "no_double"
    DOUBLE_TAKE = "double_take"
    DOUBLE_PASS = "double_pass"
    TOO_GOOD = "too_good"
    UNAVAILABLE = "unavailable"


class MatchEquityScale(NamedTuple):
    """One side's match-winning chances (MWC) after losing and winning the current cube value."""

    lose: float
    win: float

    def convert_equity(self, equity: float) -> float:
        return self.lose + self.convert_difference(equity + 1)

    def convert_mwc(self, mwc: float) -> float:
        """The inverse of `convert_equity`."""
        return 2 * (mwc - self.lose) / (self.win - self.lose) - 1

    def convert_difference(self, equity_difference: float) -> float:
        return equity_difference * (self.win - self.lose) / 2

    def swap_sides(self) -> "MatchEquityScale":
        return MatchEquityScale(1 - self.win, 1 - self.lose)


class RankedPlay(NamedTuple):
    steps: Steps
    board: Board
    equity: float
    loss: float
    probabilities: Probabilities
    depth: int
    trial_count: int = 0  # positive for a rollout
    standard_error: float = 0.0


class PlayAnalysis(NamedTuple):
    position: Position
    plays: tuple[RankedPlay, ...]  # the best first; not every legal play
    scale: Optional[MatchEquityScale]  # None for money
    legal_play_count: int
    equity_range: float  # between the best and the worst legal play
    is_partial: bool = False  # `plays` are only the completions of a turn in progress

    @property
    def best(self) -> RankedPlay:
        return self.plays[0]

    @property
    def equity(self) -> float:
        return self.best.equity

    @property
    def probabilities(self) -> Probabilities:
        return self.best.probabilities

    def find_play(self, board: Optional[Board]) -> Optional[RankedPlay]:
        return next((play for play in self.plays if play.board == board), None)

    def update_plays(self, new_plays: Iterable[RankedPlay]) -> "PlayAnalysis":
        """Like `replace_plays`, but keeps the more precise evaluation of each board."""
        precisions = {play.board: get_precision(play) for play in self.plays}
        return self.replace_plays(
            play for play in new_plays if get_precision(play) > precisions.get(play.board, ())
        )

    def replace_plays(self, new_plays: Iterable[RankedPlay]) -> "PlayAnalysis":
        """Add `new_plays` in place of any with the same boards, and rank again."""
        plays_by_board = {play.board: play for play in (*self.plays, *new_plays)}
        # Equities of different precision are not comparable, so the precise ones rank first.
        best_play, *other_plays = sorted(
            plays_by_board.values(),
            key=lambda play: (
                bool(play.trial_count),
                not play.trial_count and play.depth,
                play.equity,
            ),
            reverse=True,
        )
        plays = (
            play._replace(loss=max(best_play.equity - play.equity, 0.0))
            for play in (best_play, *other_plays)
        )
        return self._replace(plays=tuple(plays))


class CubeAnalysis(NamedTuple):
    """All values are from the perspective of the side on roll, which is the doubler."""

    position: Position
    cube: CubeDecision
    scale: Optional[MatchEquityScale]  # None for money
    market_loss_probability: Optional[float] = None  # only where a reason may quote it

    @property
    def equity(self) -> float:
        return self.cube.equity

    @property
    def probabilities(self) -> Probabilities:
        return self.cube.probabilities

    def get_decider_probabilities(self, is_doubled: bool) -> Probabilities:
        """Return the taker's probabilities if `is_doubled`, and otherwise the doubler's."""
        return self.probabilities.swap_sides() if is_doubled else self.probabilities

    @property
    def action(self) -> CubeAction:
        cube_decision = self.cube
        if not cube_decision.can_double:
            return CubeAction.UNAVAILABLE
        if cube_decision.should_double:
            return CubeAction.DOUBLE_TAKE if cube_decision.should_take else CubeAction.DOUBLE_PASS
        return (
            CubeAction.TOO_GOOD
            if cube_decision.no_double > cube_decision.double_pass
            else CubeAction.NO_DOUBLE
        )


PositionAnalysis = Union[PlayAnalysis, CubeAnalysis]


class RollOutcome(NamedTuple):
    dice: Dice
    equity: float
    luck: float
    steps: Steps  # of the best play


class Choice(NamedTuple):
    action: Action
    steps: Steps = ()  # of a play
    size: int = 0  # of a resignation, also in the answer to one

    @property
    def kind(self) -> DecisionKind:
        return _DECISION_KINDS[self.action]

    @property
    def category(self) -> Category:
        """Resignations count with the cube, as decisions about the stake."""
        return "checker" if self.kind == "play" else "cube"


class DecisionAnalysis(NamedTuple):
    """One decision in a game. `equity`, `luck` and `scale` are those of `side`, who made it."""

    version: int  # of its entry in the move list; a no-double shares that of the following play
    decision_version: int  # of the state in which the decision arose
    game: int
    turn: int
    side: int
    record: PositionRecord
    position_type: PositionType
    choice: Choice
    best: Choice
    loss: float = 0.0
    equity: float = 0.0  # after `choice`
    white_win_probability: float = 0.5
    luck: float = 0.0
    scale: Optional[MatchEquityScale] = None
    resignation_equity: float = 0.0  # if the resignation in `choice` is accepted
    counts_for_error_rate: bool = False
    counts_for_pr: bool = False
    is_rated: bool = True  # a first attempt, made without assistance
    is_on_main_line: bool = True  # False for a first attempt that was undone
    cube_action: Optional[CubeAction] = None  # the best action; only for the doubler
    analysis: Optional[PositionAnalysis] = None

    @property
    def kind(self) -> DecisionKind:
        return self.choice.kind

    @property
    def category(self) -> Category:
        return self.choice.category

    @property
    def played_board(self) -> Optional[Board]:
        if self.choice.action != "play":
            return None
        return self.record.position.turn.apply_steps(self.choice.steps).board

    def convert_to_result_units(self, equity_difference: float) -> float:
        """Convert a loss or luck to MWC in a match, and for money to points at the cube's value."""
        if self.scale:
            return self.scale.convert_difference(equity_difference)
        return equity_difference * self.record.position.scoring_context.cube


class GameAnalysis(NamedTuple):
    match_id: str
    game: int
    tip: int  # the version of the last event on the analysed line
    stream_version: int  # of the match when it was analysed
    is_in_progress: bool  # the game was unfinished, and `tip` was the head
    engine_version: str
    depth: int
    decisions: tuple[DecisionAnalysis, ...]


def get_precision(evaluation: Union[RankedPlay, CubeDecision]) -> tuple[int, int]:
    """Return a sort key for `evaluation` that ranks any rollout above any search depth."""
    return evaluation.trial_count, evaluation.depth


def is_rolled_out(analysis: PositionAnalysis) -> bool:
    if isinstance(analysis, CubeAnalysis):
        return analysis.cube.trial_count > 0
    return analysis.best.trial_count > 0


def merge_analyses(
    base: PositionAnalysis, refinement: Optional[PositionAnalysis]
) -> PositionAnalysis:
    """Combine two analyses of one position, keeping the more precise evaluations."""
    if isinstance(base, CubeAnalysis) and isinstance(refinement, CubeAnalysis):
        return base._replace(cube=max(base.cube, refinement.cube, key=get_precision))
    if isinstance(base, PlayAnalysis) and isinstance(refinement, PlayAnalysis):
        return base if base.is_partial else base.update_plays(refinement.plays)
    return base
