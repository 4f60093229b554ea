"""Computes the reasons why one play ranks above another."""

import itertools
from typing import TYPE_CHECKING, Collection, Iterator, Optional

from gammon.analysis.models import PlayAnalysis, RankedPlay
from gammon.analysis.position_types import measure_longest_prime
from gammon.analysis.reasons import Reason, ReasonKind
from gammon.engine.results import Probabilities
from gammon.rules.board import Board
from gammon.rules.movement import BAR, HEAD, HOME, OFF, OPPONENT, count_checkers_to_close
from gammon.rules.position import Position

if TYPE_CHECKING:
    from gammon.engine.search import Engine

MIN_PROBABILITY_GAIN = 0.005
MIN_PRIME_LENGTH = 3
MAX_REASON_COUNT = 3
_BEST_POINTS = (5, 20)


def add_reasons(
    engine: "Engine", analysis: PlayAnalysis, boards: Collection[Optional[Board]]
) -> PlayAnalysis:
    """Compare the best play with each play that results in one of `boards`."""
    best_play, *other_plays = analysis.plays
    for index, play in enumerate(other_plays):
        if play.board in boards:
            reasons = compare_plays(engine, analysis.position, best_play, play)
            other_plays[index] = play._replace(reasons=reasons)
    return analysis._replace(plays=(best_play, *other_plays))


def compare_plays(
    engine: "Engine", position: Position, better_play: RankedPlay, worse_play: RankedPlay
) -> tuple[Reason, ...]:
    board_reasons = _generate_board_reasons(engine, position, better_play.board, worse_play.board)
    reasons = [
        *itertools.islice(board_reasons, MAX_REASON_COUNT - 1),
        *_list_probability_reasons(better_play.probabilities, worse_play.probabilities),
    ]
    return tuple(reasons[:MAX_REASON_COUNT])


def _generate_board_reasons(
    engine: "Engine", position: Position, better_board: Board, worse_board: Board
) -> Iterator[Reason]:
    variant, initial_board = position.variant, position.board
    if better_board[OPPONENT + BAR] > worse_board[OPPONENT + BAR]:
        yield Reason(
            ReasonKind.HITS, (better_board[OPPONENT + BAR] - initial_board[OPPONENT + BAR],)
        )
    if better_board[OFF] > worse_board[OFF]:
        borne_off_counts = (
            better_board[OFF] - initial_board[OFF],
            worse_board[OFF] - initial_board[OFF],
        )
        yield Reason(ReasonKind.BEARS_OFF_MORE, borne_off_counts)
    if not variant.has_contact(initial_board):
        if sum(better_board[: HOME + 1]) > sum(worse_board[: HOME + 1]):
            yield Reason(ReasonKind.BRINGS_MORE_HOME)
        return
    closing_count = count_checkers_to_close(variant.rule_set)
    gained_points = [
        point
        for point in range(1, BAR)
        if better_board[point] >= closing_count > worse_board[point]
    ]
    if gained_points:
        point = min(
            gained_points,
            key=lambda gained_point: min(
                abs(gained_point - best_point) for best_point in _BEST_POINTS
            ),
        )
        was_closed = initial_board[point] >= closing_count
        yield Reason(ReasonKind.KEEPS_POINT if was_closed else ReasonKind.MAKES_POINT, (point,))
    if variant.rule_set.allows_hits:
        shot_counts = engine.count_shots(variant, better_board), engine.count_shots(
            variant, worse_board
        )
        if shot_counts[0] < shot_counts[1]:
            yield Reason(ReasonKind.FEWER_SHOTS, shot_counts)
    if variant.rule_set.has_head_rule and better_board[HEAD] < worse_board[HEAD]:
        yield Reason(ReasonKind.LEAVES_HEAD)
    prime_length = measure_longest_prime(variant, better_board)
    if prime_length >= MIN_PRIME_LENGTH and prime_length > measure_longest_prime(
        variant, worse_board
    ):
        yield Reason(ReasonKind.LONGER_PRIME, (prime_length,))


def _list_probability_reasons(
    better_probabilities: Probabilities, worse_probabilities: Probabilities
) -> list[Reason]:
    """Return reasons by descending equity gain, with wins weighted twice as much as gammons."""
    weighted_gains = [
        (2, better_probabilities.win - worse_probabilities.win, ReasonKind.MORE_WINS),
        (
            1,
            better_probabilities.win_gammon - worse_probabilities.win_gammon,
            ReasonKind.MORE_GAMMON_WINS,
        ),
        (
            1,
            worse_probabilities.lose_gammon - better_probabilities.lose_gammon,
            ReasonKind.FEWER_GAMMON_LOSSES,
        ),
    ]
    weighted_gains.sort(key=lambda weighted_gain: weighted_gain[0] * weighted_gain[1], reverse=True)
    return [
        Reason(kind, (round(gain, 4),))
        for weight, gain, kind in weighted_gains
        if weight * gain >= MIN_PROBABILITY_GAIN
    ]
