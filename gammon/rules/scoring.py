"""Points, match scores and the Crawford rule, for played and imported games alike."""

from typing import Optional

from gammon.rules.board import Board
from gammon.rules.movement import OPPONENT, RuleSet, get_win_multiplier
from gammon.rules.players import WHITE

Score = tuple[int, int]  # White's, Black's


def add_points(score: Score, winner: int, points: int) -> Score:
    white_score, black_score = score
    return (
        (white_score + points, black_score)
        if winner == WHITE
        else (white_score, black_score + points)
    )


def is_match_over(match_length: int, score: Score) -> bool:
    """Return whether `score` after a game ends the match; always True if `match_length` is 0."""
    return max(score) >= match_length


def is_crawford_game(match_length: int, score: Score, previous_score: Optional[Score]) -> bool:
    """Return whether the game starting at `score` is the first at `match_length - 1` points.

    `previous_score` is the score at the start of the preceding game, or None if there is none.
    """
    match_point = match_length - 1
    return match_length > 1 and match_point in score and match_point not in (previous_score or ())


def compute_win_size(rule_set: RuleSet, winner_board: Board) -> int:
    """Return the win multiplier (1, 2 or 3) for the final `winner_board`."""
    return get_win_multiplier(rule_set, winner_board, OPPONENT)


def compute_resignation_size(rule_set: RuleSet, points: int, cube_value: int) -> int:
    """Return the smallest win size worth `points` at `cube_value`, capped by `rule_set`."""
    return max(1, min(-(-points // cube_value), rule_set.max_win_multiplier))
