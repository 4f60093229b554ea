"""Reconciles a game's board, its stated result and the next game's score."""

from typing import NamedTuple, Optional

from gammon.events.match import Ending, GameEnded
from gammon.formats.record import ClaimedResult, GameRecord, MatchRecord
from gammon.i18n import gettext, ngettext
from gammon.rules.position import Owner, ScoringContext
from gammon.rules.scoring import add_points, compute_resignation_size
from gammon.rules.variants import VARIANTS


class FinalState(NamedTuple):
    cube: int
    cube_owner: Optional[int]
    winner: Optional[int]  # None unless the board or a dropped double decides the game
    board_win_size: int  # 0 unless the winner has borne off


def resolve_game_result(
    record: MatchRecord, game: GameRecord, next_game: Optional[GameRecord], state: FinalState
) -> tuple[Optional[GameEnded], list[str]]:
    """Return the result of `game`, or None, and a warning for each conflict with the file."""
    next_score = next_game.score if next_game and next_game.number == game.number + 1 else None
    score_claim = _derive_claim(game.score, next_score) if next_score else None
    claim = score_claim or game.result
    if state.winner is not None:
        result = _resolve_decided_game(record, game, state, state.winner, claim)
    elif game.result and (ending := game.result.ending) in ("settled", "timeout"):
        winner, points = (score_claim or game.result)[:2]
        if ending == "timeout" and not points:
            points = _get_point_limit(record, game, winner) or state.cube
        result = GameEnded(by="auto", winner=winner, ending=ending, size=1, points=points)
    elif claim:
        result = _resolve_resignation(record, game, state, claim)
    else:
        return None, []
    warnings = _list_claim_warnings(record, game, result, state, score_claim is not None)
    final_score = add_points(game.score, result.winner, result.points)
    is_score_tracked = next_game and next_game.score != game.score or record.config.length
    if next_game and next_game.score != final_score and is_score_tracked:  # optional in sessions
        warnings.append(
            gettext(
                "Game {game} ends at {final_score}, but the file begins the next game at "
                "{next_score}; the match goes on from that score."
            ).format(
                game=game.number,
                final_score="-".join(map(str, final_score)),
                next_score="-".join(map(str, next_game.score)),
            )
        )
    return result, warnings


def _derive_claim(score: tuple[int, int], next_score: tuple[int, int]) -> Optional[ClaimedResult]:
    score_deltas = [
        next_points - previous_points for previous_points, next_points in zip(score, next_score)
    ]
    if min(score_deltas) != 0 or max(score_deltas) == 0:
        return None
    return ClaimedResult(score_deltas.index(max(score_deltas)), max(score_deltas))


def _get_point_limit(record: MatchRecord, game: GameRecord, winner: int) -> int:
    """Return the points `winner` needs to win the match, else `point_limit` (0: no limit)."""
    config = record.config
    return config.length - game.score[winner] if config.length else config.point_limit


def _compute_points(record: MatchRecord, state: FinalState, win_size: int) -> int:
    owner: Owner = "centre" if state.cube_owner is None else "me"
    jacoby = record.config.jacoby and record.config.doubling and not record.config.length
    return ScoringContext(state.cube, owner, jacoby=jacoby).compute_points(win_size)


def _resolve_decided_game(
    record: MatchRecord,
    game: GameRecord,
    state: FinalState,
    winner: int,
    claim: Optional[ClaimedResult],
) -> GameEnded:
    win_size = state.board_win_size or 1
    points = _compute_points(record, state, win_size)
    if claim and 0 < claim.points < points:
        is_capped = claim.points == _get_point_limit(record, game, winner)
        implies_jacoby = (
            not record.config.length and state.cube_owner is None and claim.points == state.cube
        )
        if is_capped or implies_jacoby:
            points = claim.points
    ending: Ending = "borne_off" if state.board_win_size else "refused"
    return GameEnded(by="auto", winner=winner, ending=ending, size=win_size, points=points)


def _resolve_resignation(
    record: MatchRecord, game: GameRecord, state: FinalState, claim: ClaimedResult
) -> GameEnded:
    rule_set = VARIANTS[record.config.variant].rule_set
    max_points = rule_set.max_win_multiplier * state.cube
    points = claim.points if claim.points > 0 else _compute_points(record, state, claim.size or 1)
    if points > max_points:  # more than a game is worth: a match resignation, if it ends the match
        point_limit = _get_point_limit(record, game, claim.winner)
        points = max(point_limit, state.cube) if 0 < point_limit <= points else max_points
    win_size = compute_resignation_size(rule_set, points, state.cube)
    return GameEnded(
        by="auto", winner=claim.winner, ending="resigned", size=win_size, points=points
    )


def _list_claim_warnings(
    record: MatchRecord,
    game: GameRecord,
    result: GameEnded,
    state: FinalState,
    has_score_claim: bool,
) -> list[str]:
    claim, templates = game.result, []
    is_decided = state.winner is not None
    if claim and claim.is_winner_certain and claim.winner != result.winner:
        templates.append(
            gettext("The file gives game {game} to {loser}, but the play shows that {winner} won.")
            if is_decided
            else gettext(
                "The file gives game {game} to {loser}, but the next score shows that {winner} won."
            )
        )
    elif claim and not (claim.is_winner_certain or is_decided or has_score_claim):
        templates.append(
            gettext("The file does not make clear who resigned game {game}; {loser} is assumed.")
        )
    if claim and claim.points and claim.points != result.points:
        templates.append(
            ngettext(
                "The file scores game {game} as {claimed_points}, but it is worth {points} point.",
                "The file scores game {game} as {claimed_points}, but it is worth {points} points.",
                result.points,
            )
        )
    is_capped = result.points == _get_point_limit(record, game, result.winner)
    if is_decided and result.points < _compute_points(record, state, result.size) and not is_capped:
        templates.append(
            gettext(
                "The file scores the gammon in game {game} as a single game, so the Jacoby rule "
                "is assumed for that game."
            )
        )
    return [
        template.format(
            game=game.number,
            winner=record.names[result.winner],
            loser=record.names[1 - result.winner],
            points=result.points,
            claimed_points=claim.points if claim else 0,
        )
        for template in templates
    ]
