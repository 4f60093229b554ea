"""Selects the reasons why one play ranks above another. It needs no engine."""

import functools
from typing import Iterator

from gammon.analysis.models import RankedPlay
from gammon.analysis.reasons import blocking, hitting, racing
from gammon.analysis.reasons.layout import HOME_POINTS, Layout
from gammon.analysis.reasons.records import Finding, Reason, ReasonKind, create_finding
from gammon.rules.position import Position

MAX_REASON_COUNT = 3
MAX_MERIT_COUNT = 2
MIN_SECOND_MERIT_WEIGHT = 5
MIN_COST_WEIGHT = 7
MIN_PROBABILITY_GAIN = 0.002
MIN_GAMMON_WEIGHT = 2

SHOT_KINDS = (
    ReasonKind.NO_SHOTS,
    ReasonKind.FEWER_SHOTS,
    ReasonKind.FEWER_SHOTS_STRONG_BOARD,
    ReasonKind.FEWER_FRONT_SHOTS,
)
PROBABILITY_KINDS = (
    ReasonKind.MORE_WINS,
    ReasonKind.MORE_GAMMON_WINS,
    ReasonKind.FEWER_GAMMON_LOSSES,
    ReasonKind.FEWER_BACKGAMMON_LOSSES,
)
# The kinds of a group describe the same fact, so a comparison uses one of them.
_KIND_GROUPS = (
    (*SHOT_KINDS, ReasonKind.FEWER_BLOTS),
    (ReasonKind.LONGER_PRIME, ReasonKind.MAKES_BLOCKING_POINT, ReasonKind.KEEPS_BLOCKING_POINT),
    (ReasonKind.AVOIDS_ATTACK,),
    (ReasonKind.FILLS_GAP,),
    (ReasonKind.MORE_BUILDERS, ReasonKind.MORE_COVERS, ReasonKind.MORE_ATTACKERS),
    (
        ReasonKind.BRINGS_MORE_HOME,
        ReasonKind.MORE_CROSSOVERS,
        ReasonKind.WASTES_FEWER_PIPS,
    ),
)
# These recommend a plan, or are too slight to tempt anyone, so they are never given as a cost.
_NON_COST_KINDS = (
    ReasonKind.STAYS_BACK,
    ReasonKind.FREES_SIXES,
    ReasonKind.HITS_FURTHER,
    ReasonKind.RELEASES_SPARE,
    ReasonKind.AIMS_AT_LAST_CHECKER,
    ReasonKind.AVOIDS_ATTACK,
    ReasonKind.KEEPS_IN_PLAY,
    ReasonKind.MORE_BUILDERS,
    ReasonKind.MORE_COVERS,
    ReasonKind.SAVES_GAMMON,
    ReasonKind.WASTES_FEWER_PIPS,
)


@functools.lru_cache(maxsize=64)  # a panel asks again for every tooltip and redraw
def compare_plays(
    position: Position, better_play: RankedPlay, worse_play: RankedPlay
) -> tuple[Reason, ...]:
    """Return the main merits of `better_play`, then the main merit of `worse_play`, if any."""
    start, better, worse = (
        Layout(position.variant, board)
        for board in (position.board, better_play.board, worse_play.board)
    )
    merits = _select_merits(list_findings(start, better, worse))
    merit_points = {merit.values.get("point") for merit in merits}
    costs = [
        _create_cost(reason, better)
        for weight, reason in list_findings(start, worse, better)
        if merits
        and weight >= MIN_COST_WEIGHT
        and reason.kind not in _NON_COST_KINDS
        and reason.values.get("point", 0) not in merit_points
    ][:1]
    outcome = max(
        _generate_outcomes(position, better_play, worse_play),
        key=lambda finding: finding.weight,
        default=None,
    )
    if outcome and len(merits + costs) < MAX_REASON_COUNT:
        is_notable = (
            outcome.reason.kind is not ReasonKind.MORE_WINS and outcome.weight >= MIN_GAMMON_WEIGHT
        )
        if is_notable or not merits:
            merits.append(outcome.reason)
    return (*merits, *costs) if merits else ()


def list_findings(start: Layout, play: Layout, other: Layout) -> list[Finding]:
    """Return every feature of the board that favours `play` over `other`, the weightiest first."""
    contact_finders = hitting.FINDERS if start.variant.rule_set.allows_hits else blocking.FINDERS
    is_contact_relevant = play.has_contact or other.has_contact
    finders = (*(contact_finders if is_contact_relevant else ()), *racing.FINDERS)
    findings = (finding for finder in finders for finding in finder(start, play, other))
    return sorted(findings, key=lambda finding: -finding.weight)


def _select_merits(findings: list[Finding]) -> list[Reason]:
    merits = [finding.reason for finding in findings[:1]]
    merits += [
        reason
        for weight, reason in findings[1:]
        if weight >= MIN_SECOND_MERIT_WEIGHT and not _is_repetition(merits[0], reason)
    ]
    return merits[:MAX_MERIT_COUNT]


def _create_cost(reason: Reason, better: Layout) -> Reason:
    """Add to the extra shots of `better` what makes them affordable."""
    values, opponent = dict(reason.values), better.opponent
    if reason.kind in SHOT_KINDS and any(opponent.board[point] == 1 for point in HOME_POINTS):
        values["opponent_has_home_blot"] = True
    elif reason.kind in SHOT_KINDS and better.home_point_count > opponent.home_point_count:
        values["has_stronger_board"] = True
    return Reason(reason.kind, values, is_opposing=True)


def _is_repetition(first: Reason, second: Reason) -> bool:
    return first.values.get("point", 0) == second.values.get("point") or any(
        first.kind in group and second.kind in group for group in _KIND_GROUPS
    )


def _generate_outcomes(
    position: Position, better_play: RankedPlay, worse_play: RankedPlay
) -> Iterator[Finding]:
    """Yield the gains in probability that count at the score. A win is worth two gammons."""
    context = position.scoring_context
    own_gammons_count, opponent_gammons_count = (
        context.compute_points(2) > context.cube
        and (not context.length or context.length - points > context.cube)
        for points in context.score
    )
    backgammons_count = opponent_gammons_count and (
        not context.length or context.length - context.score[1] > 2 * context.cube
    )
    better, worse = better_play.probabilities, worse_play.probabilities
    for kind, rate, other_rate, weight in (
        (ReasonKind.MORE_WINS, better.win, worse.win, 2),
        (ReasonKind.MORE_GAMMON_WINS, better.win_gammon, worse.win_gammon, own_gammons_count),
        (
            ReasonKind.FEWER_GAMMON_LOSSES,
            better.lose_gammon,
            worse.lose_gammon,
            -opponent_gammons_count,
        ),
        (
            ReasonKind.FEWER_BACKGAMMON_LOSSES,
            better.backgammon_loss,
            worse.backgammon_loss,
            -backgammons_count,
        ),
    ):
        if (gain := weight * (rate - other_rate)) >= MIN_PROBABILITY_GAIN:
            yield create_finding(100 * gain, kind, rate=rate, other=other_rate)
