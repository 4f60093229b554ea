"""Compares the analysis that XG or GNU Backgammon stored in a file with Gammon's."""

from typing import Iterable, NamedTuple, Optional, Sequence, Union

from gammon.analysis.cache import load_match_analyses
from gammon.analysis.choices import compute_equity, get_best_choice
from gammon.analysis.models import Action, Choice, CubeAnalysis, DecisionAnalysis
from gammon.engine.results import CubeDecision, Probabilities
from gammon.events.external_analysis import (
    ExternalAnalysis,
    Level,
    Program,
    collect_external_analyses,
)
from gammon.events.log import EventLog
from gammon.projections.timeline import Timeline
from gammon.rules.board import Board
from gammon.rules.position import Position
from gammon.rules.turn import find_steps

MIN_DISAGREEMENT = 0.01  # a smaller difference in equity is a tie for either program
_CUBE_ACTIONS: dict[str, tuple[Action, ...]] = {
    "double": ("no_double", "double"),
    "take": ("take", "pass", "beaver"),
}

Option = Union[Board, Action]  # the result of a play, or a cube action


class ExternalVerdict(NamedTuple):
    """Another program's analysis of one decision, for the side that made it."""

    program: Program
    level: Level
    best: Choice
    loss: Optional[float]  # None if the program did not list the play made
    equities: dict[Option, float]


class Disagreement(NamedTuple):
    decision: DecisionAnalysis
    verdict: ExternalVerdict


def list_verdicts(
    externals: Sequence[ExternalAnalysis], decision: DecisionAnalysis
) -> list[ExternalVerdict]:
    """Return the verdict of each program that analysed `decision`."""
    if decision.choice.action == "play":
        verdicts = [_find_play_verdict(external, decision) for external in externals]
    elif decision.kind in _CUBE_ACTIONS:
        verdicts = [_find_cube_verdict(external, decision) for external in externals]
    else:
        verdicts = []
    return [verdict for verdict in verdicts if verdict]


def list_disagreements(
    externals: Sequence[ExternalAnalysis], decisions: Iterable[DecisionAnalysis]
) -> list[Disagreement]:
    """Return the decisions whose best choice differs, by at least `MIN_DISAGREEMENT`."""
    return [
        Disagreement(decision, verdict)
        for decision in decisions
        for verdict in list_verdicts(externals, decision)
        if measure_disagreement(decision, verdict) >= MIN_DISAGREEMENT
    ]


def list_match_disagreements(log: EventLog, timeline: Timeline) -> list[Disagreement]:
    """Like `list_disagreements`, for the analysed games of `timeline`."""
    externals = collect_external_analyses(timeline.external_analyses)
    analyses = load_match_analyses(log, timeline) if externals else []
    return list_disagreements(
        externals, (decision for analysis in analyses for decision in analysis.decisions)
    )


def measure_disagreement(decision: DecisionAnalysis, verdict: ExternalVerdict) -> float:
    """Return 0 if the best choices are equal.

    Otherwise return the loss that `verdict` gives Gammon's best choice, or the difference between
    the two losses of the choice made, whichever is larger.
    """
    position, equities = decision.record.position, verdict.equities
    own_option, option = (_get_option(position, best) for best in (decision.best, verdict.best))
    if own_option == option:
        return 0.0
    loss = equities[option] - equities.get(own_option, min(equities.values()))
    return max(loss, 0.0 if verdict.loss is None else abs(verdict.loss - decision.loss))


def _get_option(position: Position, choice: Choice) -> Option:
    return position.turn.apply_steps(choice.steps).board if position.dice else choice.action


def _find_play_verdict(
    external: ExternalAnalysis, decision: DecisionAnalysis
) -> Optional[ExternalVerdict]:
    position = decision.record.position
    if not (candidates := external.find_candidates(position)):
        return None
    board, evaluation = candidates[0]
    best_choice = Choice("play", find_steps(position.turn, board) or ())
    equities: dict[Option, float] = {
        candidate.board: candidate.evaluation.equity for candidate in candidates
    }
    return _create_verdict(external, evaluation.level, decision, best_choice, equities)


def _find_cube_verdict(
    external: ExternalAnalysis, decision: DecisionAnalysis
) -> Optional[ExternalVerdict]:
    position, scale = decision.record.position, decision.scale
    if not (stored := external.find_cube_analysis(position)) or stored.is_mwc and not scale:
        return None
    no_double, double_take = stored.no_double, stored.double_take
    if stored.is_mwc and scale:
        doubler_scale = scale.swap_sides() if decision.kind == "take" else scale
        no_double, double_take = map(doubler_scale.convert_mwc, (no_double, double_take))
    cube_decision = CubeDecision(
        no_double,
        double_take,
        can_double=True,
        probabilities=Probabilities(0.5, 0, 0, 0.5, 0, 0),  # no choice depends on them
        depth=0,
        allows_beaver=position.scoring_context.can_beaver,
    )
    analysis = CubeAnalysis(position, cube_decision, scale=None)
    equities: dict[Option, float] = {
        action: compute_equity(analysis, Choice(action)) for action in _CUBE_ACTIONS[decision.kind]
    }
    best_choice = get_best_choice(analysis, decision.kind == "take")
    return _create_verdict(external, stored.level, decision, best_choice, equities)


def _create_verdict(
    external: ExternalAnalysis,
    level: Level,
    decision: DecisionAnalysis,
    best_choice: Choice,
    equities: dict[Option, float],
) -> ExternalVerdict:
    position = decision.record.position
    equity = equities.get(_get_option(position, decision.choice))
    best_equity = equities[_get_option(position, best_choice)]
    loss = None if equity is None else max(best_equity - equity, 0.0)
    return ExternalVerdict(external.program, level, best_choice, loss, equities)
