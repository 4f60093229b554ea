"""Resolves a parsed play to its result board and legal steps."""

import functools
from typing import Iterable, Optional

from gammon.errors import GammonError
from gammon.formats.record import Hop
from gammon.i18n import gettext
from gammon.rules import movement
from gammon.rules.board import Board, Dice
from gammon.rules.movement import BAR, OFF, OPPONENT, RuleSet
from gammon.rules.turn import begin_turn, find_steps, generate_plays

StepPairs = tuple[tuple[int, int], ...]  # source point and die

# A side's counts, read as one little-endian integer, change by this delta with each step.
_STEP_DELTAS = {
    die: {256**source - 256 ** max(source - die, OFF): source for source in range(BAR, OFF, -1)}
    for die in range(1, 7)
}
# `bytes.translate` tables that map a side's checker counts to the binary digits of a mask.
_OCCUPIED_DIGITS = b"0" + b"1" * 255
_CLOSED_DIGITS = b"00" + b"1" * 254


def compute_closed_mask(rule_set: RuleSet, board: Board) -> int:
    """Return `movement.get_closed_mask`, using a fast path if `rule_set` allows it."""
    if rule_set.opposite_directions and rule_set.allows_hits:
        return int(board[OPPONENT + 1 : OPPONENT + BAR].translate(_CLOSED_DIGITS), 2) << 1
    return movement.get_closed_mask(rule_set, board)


def apply_hops(rule_set: RuleSet, board: Board, hops: Iterable[Hop]) -> Board:
    """Return `board` after `hops`, without checking them against dice. Hits are implicit."""
    result_board = bytearray(board)
    for source, target in sorted(hops, reverse=True):
        if not (OFF <= source <= BAR and OFF <= target <= BAR):
            point = source if OFF <= target <= BAR else target
            raise GammonError(gettext("there is no point {point}.").format(point=point))
        if source == OFF or not result_board[source]:
            raise GammonError(
                gettext("there is no checker on point {point} to move.").format(point=source)
            )
        if target != OFF and (
            target == BAR
            or result_board[OPPONENT + movement.get_opponent_point(rule_set, target)] > 1
        ):
            raise GammonError(gettext("point {point} is closed.").format(point=target))
        movement.move_checker(rule_set, result_board, source, target)
    return bytes(result_board)


def resolve_play(
    rule_set: RuleSet, board: Board, dice: Dice, parsed_board: Board
) -> Optional[tuple[StepPairs, Board]]:
    """Return the legal steps to `parsed_board` and their result, or None if there are none.

    `dice` has the higher die first. A hit at an intermediate point may be missing from
    `parsed_board`.
    """
    steps = _find_complete_steps(rule_set, board, dice, parsed_board)
    if steps is not None:
        return steps, parsed_board
    turn = begin_turn(rule_set, board, dice)
    legal_steps, result_board = find_steps(turn, parsed_board), parsed_board
    if legal_steps is None:
        plays_with_more_hits = [
            (play_board[OPPONENT + BAR], play_steps, play_board)
            for play_steps, play_board in generate_plays(turn)
            if play_board[:OPPONENT] == parsed_board[:OPPONENT]
            and play_board[OPPONENT + BAR] > parsed_board[OPPONENT + BAR]
        ]
        if not plays_with_more_hits:
            return None
        _, legal_steps, result_board = min(plays_with_more_hits)
    return tuple((step.source, step.die) for step in legal_steps), result_board


def _find_complete_steps(
    rule_set: RuleSet, board: Board, dice: Dice, parsed_board: Board
) -> Optional[StepPairs]:
    """Fast path of `find_steps` for a play that uses all of `dice` or none."""
    if rule_set.has_head_rule or rule_set.has_prime_rule:
        return None
    delta = int.from_bytes(board[:OPPONENT], "little") - int.from_bytes(
        parsed_board[:OPPONENT], "little"
    )
    closed_mask = compute_closed_mask(rule_set, board)
    initial_mask = int(board[BAR:OFF:-1].translate(_OCCUPIED_DIGITS), 2) << 1
    if parsed_board == board:
        can_move = any(
            movement.get_movable_mask(initial_mask, closed_mask, die, True) for die in dice
        )
        return None if can_move else ()
    for steps in _list_step_sequences(dice, delta):
        result_board, occupied_mask = bytearray(board), initial_mask
        for source, die in steps:
            if not movement.get_movable_mask(occupied_mask, closed_mask, die, True) >> source & 1:
                break
            movement.move_checker(
                rule_set, result_board, source, source - die if source > die else OFF
            )
            occupied_mask = movement.update_occupied_mask(
                occupied_mask, result_board[source], source, die
            )
        else:
            if result_board == parsed_board:
                return steps
    return None


@functools.lru_cache(maxsize=16384)
def _list_step_sequences(dice: Dice, delta: int) -> tuple[StepPairs, ...]:
    """Return every step sequence that uses all of `dice` and changes the counts by `delta`."""
    high_die, low_die = dice
    if high_die != low_die:
        return tuple(
            ((source, first_die), (_STEP_DELTAS[second_die][delta - step_delta], second_die))
            for first_die, second_die in ((high_die, low_die), (low_die, high_die))
            for step_delta, source in _STEP_DELTAS[first_die].items()
            if delta - step_delta in _STEP_DELTAS[second_die]
        )
    steps = []
    for _ in range(4):
        source = ((2 * delta).bit_length() - 1) // 8  # the highest point that loses a checker
        if delta <= 0 or not OFF < source <= BAR:
            return ()
        steps.append((source, high_die))
        delta -= 256**source - 256 ** max(source - high_die, OFF)
    return () if delta else (tuple(steps),)
