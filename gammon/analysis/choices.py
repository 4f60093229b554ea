"""Compares a choice with the analysis of its position."""

from gammon.analysis.models import (
    Action,
    Choice,
    CubeAnalysis,
    DecisionAnalysis,
    PlayAnalysis,
    PositionAnalysis,
    RankedPlay,
)
from gammon.rules.players import WHITE

NEGLIGIBLE_EQUITY = 0.001
MIN_PR_EQUITY_RANGE = 0.0001  # between the best and the worst play of a counted decision
# A no-double counts as a decision only if doubling is within this margin of the best action.
ERROR_RATE_CUBE_MARGIN = 0.16  # GNU Backgammon's
PR_CUBE_MARGIN = 0.2  # eXtreme Gammon's
OBVIOUS_NO_DOUBLE_EQUITY = -0.9
_OPPOSITE_ACTIONS: dict[Action, Action] = {
    "no_double": "double",
    "double": "no_double",
    "take": "pass",
    "beaver": "pass",
    "pass": "take",
}


def get_best_choice(analysis: PositionAnalysis, is_doubled: bool = False) -> Choice:
    """Return the best play or cube action; if `is_doubled`, the best answer to the double."""
    if isinstance(analysis, PlayAnalysis):
        return Choice("play", analysis.best.steps)
    if is_doubled and analysis.cube.should_beaver:
        return Choice("beaver")
    if is_doubled:
        return Choice("take" if analysis.cube.should_take else "pass")
    return Choice("double" if analysis.cube.should_double else "no_double")


def get_opposite_choice(cube_choice: Choice) -> Choice:
    return Choice(_OPPOSITE_ACTIONS[cube_choice.action])


def find_chosen_play(analysis: PlayAnalysis, choice: Choice) -> RankedPlay:
    """Return the play of `choice`, which `analysis` must include."""
    play = analysis.find_play(analysis.position.turn.apply_steps(choice.steps).board)
    if play is None:
        raise LookupError(f"analysis does not include the play {choice.steps}")
    return play


def compute_equity(analysis: PositionAnalysis, choice: Choice) -> float:
    """Return the equity after a play or cube action, for the side that chooses it."""
    if isinstance(analysis, PlayAnalysis):
        return find_chosen_play(analysis, choice).equity
    cube_decision = analysis.cube
    return {
        "no_double": cube_decision.no_double,
        "double": cube_decision.double_equity,
        "take": -cube_decision.double_take,
        "beaver": -cube_decision.double_beaver,
        "pass": -cube_decision.double_pass,
    }[choice.action]


def compute_loss(analysis: PositionAnalysis, choice: Choice) -> float:
    """Return the equity that a play or cube action loses against the best one."""
    if isinstance(analysis, PlayAnalysis):
        return find_chosen_play(analysis, choice).loss
    best_choice = get_best_choice(analysis, choice.kind == "take")
    return max(compute_equity(analysis, best_choice) - compute_equity(analysis, choice), 0.0)


def rate_decision(decision: DecisionAnalysis, analysis: PositionAnalysis) -> DecisionAnalysis:
    """Return `decision` with all fields derived from `analysis` of its position."""
    is_on_turn = decision.side == decision.record.side
    scale = analysis.scale
    decision = decision._replace(
        analysis=analysis, scale=scale.swap_sides() if scale and not is_on_turn else scale
    )
    probabilities = analysis.probabilities
    if decision.kind in ("resign", "accept"):
        decision = _rate_resignation(decision, analysis.equity if is_on_turn else -analysis.equity)
    elif isinstance(analysis, CubeAnalysis):
        decision = _rate_cube_action(decision, analysis)
    elif decision.choice.action == "unplayed":
        decision = decision._replace(best=get_best_choice(analysis), equity=analysis.equity)
    else:
        play = find_chosen_play(analysis, decision.choice)
        probabilities = play.probabilities
        decision = decision._replace(
            best=get_best_choice(analysis),
            loss=play.loss,
            equity=play.equity,
            counts_for_error_rate=analysis.legal_play_count > 1,
            counts_for_pr=max(analysis.equity_range, play.loss) >= MIN_PR_EQUITY_RANGE,
        )
    is_white_on_turn = decision.record.side == WHITE
    return decision._replace(
        white_win_probability=probabilities.win if is_white_on_turn else probabilities.lose
    )


def _rate_cube_action(decision: DecisionAnalysis, analysis: CubeAnalysis) -> DecisionAnalysis:
    cube_decision, choice = analysis.cube, decision.choice
    is_answer = choice.kind == "take"
    loss = compute_loss(analysis, choice)
    margin = (
        cube_decision.double_take - cube_decision.double_pass
        if is_answer
        else cube_decision.no_double - cube_decision.double_equity
    )
    is_no_double = choice.action == "no_double"
    if is_no_double:
        is_obvious = margin > PR_CUBE_MARGIN or cube_decision.no_double <= OBVIOUS_NO_DOUBLE_EQUITY
    else:
        is_obvious = abs(margin) < NEGLIGIBLE_EQUITY
    return decision._replace(
        best=get_best_choice(analysis, is_answer),
        cube_action=None if is_answer else analysis.action,
        loss=loss,
        equity=compute_equity(analysis, choice),
        counts_for_error_rate=not is_no_double or margin < ERROR_RATE_CUBE_MARGIN,
        counts_for_pr=not is_obvious or loss >= NEGLIGIBLE_EQUITY,
    )


def _rate_resignation(decision: DecisionAnalysis, play_on_equity: float) -> DecisionAnalysis:
    """Rate `decision`. An offer without equity loss is not counted, as it would bias the rating."""
    choice = decision.choice
    is_offer = choice.kind == "resign"
    equity_gain = decision.resignation_equity - play_on_equity
    if equity_gain > -NEGLIGIBLE_EQUITY:
        best_choice = choice._replace(action="resign" if is_offer else "accept")
    else:
        best_choice = choice._replace(action="play_on" if is_offer else "decline")
    ends_game = choice.action != "decline"
    loss = max(-equity_gain if ends_game else equity_gain, 0.0)
    is_counted = (loss if is_offer else abs(equity_gain)) >= NEGLIGIBLE_EQUITY
    return decision._replace(
        best=best_choice,
        loss=loss,
        equity=decision.resignation_equity if choice.action == "accept" else play_on_equity,
        counts_for_error_rate=is_counted,
        counts_for_pr=is_counted,
    )
