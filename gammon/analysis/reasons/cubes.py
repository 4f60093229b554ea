"""Selects the reasons for a cube action: the board, the verdict and the score."""

from typing import Iterator, NamedTuple, Optional

from gammon.analysis.models import CubeAction, CubeAnalysis
from gammon.analysis.reasons.layout import BACK_POINTS, Layout
from gammon.analysis.reasons.records import Finding, Reason, ReasonKind, create_finding
from gammon.rules.movement import BAR, CHECKER_COUNT, HEAD, HOME, OFF
from gammon.rules.position import ScoringContext

MAX_ASSET_COUNT = 2
MIN_COUNTER_ASSET_WEIGHT = 12
MIN_PRIME_LENGTH = 4
MAX_CLOSE_RACE_LEAD = 4  # pips, with contact
MAX_EARLY_DOUBLE_WINS = 0.62
MAX_SMALL_RISK_RATIO = 0.8  # to the gain
MIN_THREAT_SHOT_COUNT = 8
MIN_NOTABLE_GAMMON_RATE = 0.1
MAX_FEW_MARKET_LOSERS = 0.35  # more would not explain a no-double
MIN_SCORE_SHIFT = 0.025  # of the take point, against money play


class CubeReasons(NamedTuple):
    """From the perspective of the decider, which is the taker after a double."""

    race: Reason
    assets: tuple[Reason, ...]  # the last is of the side that the verdict favours
    verdict: Reason
    score: Optional[Reason]


def find_cube_reasons(analysis: CubeAnalysis, is_doubled: bool) -> CubeReasons:
    doubler = Layout(analysis.position.variant, analysis.position.board)
    decider = doubler.opponent if is_doubled else doubler
    favours_doubler = (
        not analysis.cube.should_take if is_doubled else analysis.action is not CubeAction.NO_DOUBLE
    )
    doubler_assets, taker_assets = (
        [
            Finding(weight, reason._replace(is_opposing=is_on_roll == is_doubled))
            for weight, reason in sorted(
                _generate_assets(side, is_on_roll), key=lambda finding: -finding.weight
            )
        ]
        for side, is_on_roll in ((doubler, True), (doubler.opponent, False))
    )
    main_assets, counter_assets = (
        (doubler_assets, taker_assets) if favours_doubler else (taker_assets, doubler_assets)
    )
    assets = [
        reason for weight, reason in counter_assets[:1] if weight >= MIN_COUNTER_ASSET_WEIGHT
    ] + [finding.reason for finding in main_assets]
    if not assets and max(doubler.rear_point, doubler.opponent.rear_point) <= HOME:
        count, other_count = (
            CHECKER_COUNT - side.board[OFF] for side in (decider, decider.opponent)
        )
        values = {"count": count, "other": other_count}
        assets = [Reason(ReasonKind.CHECKERS_LEFT, values, decider.race_lead < 0)]
    is_close = abs(decider.race_lead) <= (MAX_CLOSE_RACE_LEAD if decider.has_contact else 0)
    race_kind = ReasonKind.CLOSE_RACE if is_close else ReasonKind.RACE_LEAD
    return CubeReasons(
        Reason(race_kind, decider.race_values, decider.race_lead < 0),
        tuple(assets[:MAX_ASSET_COUNT]),
        _find_verdict(analysis, is_doubled),
        _find_score_effect(analysis, is_doubled),
    )


def _generate_assets(side: Layout, is_on_roll: bool) -> Iterator[Finding]:
    opponent = side.opponent
    count, other_count = (CHECKER_COUNT - layout.board[OFF] for layout in (side, opponent))
    if count < other_count:
        weight = 3 * (other_count - count)
        yield create_finding(weight, ReasonKind.FEWER_CHECKERS, count=count, other=other_count)
    if not side.has_contact:
        return
    is_closed_board = opponent.board[BAR] and side.prime_length <= side.home_point_count
    if side.prime_length >= MIN_PRIME_LENGTH and not is_closed_board:
        yield create_finding(4 * side.prime_length - 4, ReasonKind.PRIME, count=side.prime_length)
    if side.variant.rule_set.has_head_rule and side.board[HEAD] < opponent.board[HEAD]:
        yield create_finding(
            8, ReasonKind.SMALLER_HEAD, count=side.board[HEAD], other=opponent.board[HEAD]
        )
    if side.variant.rule_set.allows_hits:
        yield from _generate_hitting_assets(side, is_on_roll)


def _generate_hitting_assets(side: Layout, is_on_roll: bool) -> Iterator[Finding]:
    opponent, point_count = side.opponent, side.home_point_count
    # A blot on the two deepest points is rarely worth hitting.
    shot_count, point = max(
        (
            (opponent.count_shots([point]), point)
            for point in opponent.exposed_blots
            if is_on_roll and point < 23
        ),
        default=(0, 0),
    )
    if shot_count >= MIN_THREAT_SHOT_COUNT:
        yield create_finding(
            8 + shot_count / 2, ReasonKind.HIT_THREAT, count=shot_count, point=BAR - point
        )
    blot_count = sum(opponent.board[point] == 1 for point in BACK_POINTS[:-1])
    if is_on_roll and blot_count > 1:
        yield create_finding(11, ReasonKind.BLOTS_TO_ATTACK, count=blot_count)
    if opponent.board[BAR] and point_count > 1:
        yield create_finding(5 * point_count, ReasonKind.CHECKER_ON_BAR, count=point_count)
    elif point_count > opponent.home_point_count:
        yield create_finding(
            3 + 3 * (point_count - opponent.home_point_count),
            ReasonKind.STRONGER_BOARD,
            count=point_count,
            other=opponent.home_point_count,
        )
    anchors = [
        point for point in side.held_points if point >= 18 and side.is_before_opponent(point)
    ]
    # Two checkers on the 24 point are an asset only to a side that waits for a shot.
    if anchors and (min(anchors) < 24 or not is_on_roll and opponent.rear_point < 18):
        yield create_finding(5 if is_on_roll else 14, ReasonKind.ANCHOR, point=min(anchors))
    elif not is_on_roll and side.rear_point in BACK_POINTS and opponent.rear_point < 18:
        yield create_finding(10, ReasonKind.CONTACT)
    back_count = opponent.count_checkers(BACK_POINTS)
    if back_count and HOME < side.rear_point < 18:
        yield create_finding(9, ReasonKind.ESCAPED)
    elif back_count:
        yield create_finding(4 if is_on_roll else 8, ReasonKind.CHECKERS_BACK)


def _find_verdict(analysis: CubeAnalysis, is_doubled: bool) -> Reason:
    from gammon.analysis.take_points import compute_taker_take_point  # it loads numpy

    cube, context = analysis.cube, analysis.position.scoring_context
    values = {
        "wins": analysis.probabilities.win,
        "taker_wins": analysis.probabilities.lose,
        "take_point": compute_taker_take_point(analysis),
    }
    gammon_rate = analysis.probabilities.win_gammon
    if gammon_rate >= MIN_NOTABLE_GAMMON_RATE and not _is_match_at_stake(context, 0):
        values["gammons"] = gammon_rate
    market_loss = analysis.market_loss_probability
    if market_loss is not None and (cube.should_double or market_loss <= MAX_FEW_MARKET_LOSERS):
        values["market_losers"] = market_loss
    if is_doubled:
        kind = ReasonKind.TAKE if cube.should_take else ReasonKind.PASS
        return Reason(ReasonKind.BEAVER if cube.should_beaver else kind, values)
    if analysis.action is CubeAction.TOO_GOOD:
        return Reason(ReasonKind.TOO_GOOD, values | {"gammons": gammon_rate})
    if not cube.should_double:
        is_underdog = analysis.probabilities.win < 0.5
        return Reason(ReasonKind.UNDERDOG if is_underdog else ReasonKind.TOO_EARLY, values)
    if context.length and context.length - context.score[1] <= context.cube:
        return Reason(ReasonKind.FREE_DOUBLE, values)
    return Reason(ReasonKind.DOUBLE_TAKE if cube.should_take else ReasonKind.DOUBLE_PASS, values)


def _find_score_effect(analysis: CubeAnalysis, is_doubled: bool) -> Optional[Reason]:
    from gammon.engine.match_equity import compute_take_point  # it loads numpy

    variant, context = analysis.position.variant, analysis.position.scoring_context
    if not context.length:
        has_gammons = analysis.probabilities.win_gammon >= MIN_NOTABLE_GAMMON_RATE
        is_jacoby_active = context.compute_points(2) == context.cube
        if is_jacoby_active and has_gammons and analysis.cube.should_double and not is_doubled:
            return Reason(ReasonKind.JACOBY, {})
        return None
    if context.length - context.score[1] <= context.cube:
        return None  # the double is free, which the verdict says
    # `is_opposing` marks an effect on the take of the decider's opponent.
    if analysis.action is CubeAction.TOO_GOOD and not is_doubled:
        return None
    if not is_doubled and (reason := _find_trailer_advantage(analysis)):
        return reason
    if _is_match_at_stake(context, 1):
        return Reason(ReasonKind.DEAD_CUBE, {"cube": 2 * context.cube}, not is_doubled)
    if _is_match_at_stake(context, 0):
        return Reason(ReasonKind.AUTOMATIC_REDOUBLE, {"cube": 2 * context.cube}, not is_doubled)
    take_point, money_take_point = (
        compute_take_point(variant, taker_context).live_cube
        for taker_context in (context.swap_sides(), ScoringContext(owner="centre"))
    )
    # A shift is given only where it agrees with the verdict.
    favours_doubler = not analysis.cube.should_take if is_doubled else analysis.cube.should_double
    if favours_doubler and take_point >= money_take_point + MIN_SCORE_SHIFT:
        return Reason(ReasonKind.HARDER_TAKE, {}, not is_doubled)
    if not favours_doubler and take_point <= money_take_point - MIN_SCORE_SHIFT:
        return Reason(ReasonKind.EASIER_TAKE, {}, not is_doubled)
    return None


def _find_trailer_advantage(analysis: CubeAnalysis) -> Optional[Reason]:
    """Explain a double by the side that trails in the match, made with few wins."""
    from gammon.engine.match_equity import compute_payoff  # it loads numpy

    variant, context = analysis.position.variant, analysis.position.scoring_context
    deficit = context.score[1] - context.score[0]
    is_early = analysis.cube.should_double and analysis.probabilities.win <= MAX_EARLY_DOUBLE_WINS
    if deficit < 2 or not is_early:
        return None
    doubled_loss, loss, win, doubled_win = (
        compute_payoff(variant, context, factor * context.cube) for factor in (-2, -1, 1, 2)
    )
    risk, gain = loss - doubled_loss, doubled_win - win
    if risk <= MAX_SMALL_RISK_RATIO * gain:
        return Reason(ReasonKind.SMALL_RISK, {"risk": risk, "gain": gain})
    return Reason(ReasonKind.TRAILING, {"count": deficit})


def _is_match_at_stake(context: ScoringContext, side_index: int) -> bool:
    """Return whether a single win at the doubled cube wins the match for `side_index`."""
    return 0 < context.length <= context.score[side_index] + 2 * context.cube
