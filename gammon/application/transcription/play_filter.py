"""Matches typed notation, such as `13/7 8/`, against the legal plays of a roll."""

import re
from functools import cached_property
from typing import NamedTuple, Optional, Sequence

from gammon.errors import CommandRejectedError
from gammon.i18n import gettext
from gammon.rules import movement
from gammon.rules.board import Board
from gammon.rules.messages import RuleViolationError, format_violations
from gammon.rules.movement import BAR, OFF
from gammon.rules.turn import Steps, Turn, generate_plays, get_legal_steps
from gammon.rules.violations import (
    RuleViolation,
    ViolationKind,
    find_move_violations,
    find_selection_violations,
)

POINT_NAMES = {BAR: "bar", OFF: "off"}
_POINTS_BY_TEXT = {
    **{str(point): point for point in range(OFF, BAR + 1)},
    **{name: point for point, name in POINT_NAMES.items()},
}
_MOVE_PATTERN = re.compile(r"([\w/]+)(?:\((\d)?\)?)?")


class Hop(NamedTuple):
    """One checker's move between two written points. None is a point that is not typed yet."""

    source: Optional[int]
    target: Optional[int]


def parse_hops(text: str) -> list[Hop]:
    """Raises CommandRejectedError if `text` has a number that is not a point."""
    hops: list[Hop] = []
    for path, repeat_count in _MOVE_PATTERN.findall(text):
        points = [_parse_point(point_text) for point_text in path.split("/")]
        hops += list(map(Hop, points, points[1:] or [None])) * int(repeat_count or 1)
    return hops


def _parse_point(text: str) -> Optional[int]:
    if text and text not in _POINTS_BY_TEXT:
        raise CommandRejectedError(gettext("There is no point {point}.").format(point=text))
    return _POINTS_BY_TEXT.get(text)


def format_hops(hops: Sequence[Hop]) -> str:
    """Return the text from which `parse_hops` reads the complete `hops`."""
    return "".join(
        "{}/{} ".format(*(POINT_NAMES.get(point or OFF, point) for point in hop)) for hop in hops
    )


def find_hops(board: Board, result_board: Board) -> list[Hop]:
    """Return moves that take the checkers of `me` from `board` to `result_board`."""
    points = range(BAR, OFF - 1, -1)
    sources = [point for point in points for _ in range(board[point] - result_board[point])]
    targets = [point for point in points for _ in range(result_board[point] - board[point])]
    return list(map(Hop, sources, targets))


def apply_hops(turn: Turn, hops: Sequence[Hop]) -> Board:
    """Return the board after `hops`, whatever the dice. Raises if a hop is impossible."""
    board = bytearray(turn.board)
    for source, target in hops:
        if source is None or target is None:
            raise CommandRejectedError(gettext("Type each move in full, as in 13/7."))
        if not board[source]:
            raise RuleViolationError(RuleViolation(ViolationKind.NO_CHECKER))
        if target == BAR:
            raise RuleViolationError(RuleViolation(ViolationKind.BACKWARD_MOVE))
        if target != OFF and movement.get_closed_mask(turn.rule_set, board) >> target & 1:
            message = gettext("Point {point} is closed.")
            raise CommandRejectedError(message.format(point=target))
        movement.move_checker(turn.rule_set, board, source, target)
    return bytes(board)


class LegalPlays:
    """The legal plays of `turn`, identified by their resulting boards."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn

    @cached_property
    def boards(self) -> set[Board]:
        return {board for board, _ in self._sequences}

    @cached_property
    def _sequences(self) -> list[tuple[Board, Steps]]:
        sequences = [(board, steps) for steps, board in generate_plays(self.turn)]
        if len(set(self.turn.dice)) > 1:  # the two dice reach some boards by two routes
            sequences += [
                (final_turn.board, (first_step, second_step))
                for first_step, next_turn in get_legal_steps(self.turn).items()
                for second_step, final_turn in get_legal_steps(next_turn).items()
            ]
        return sequences

    def filter_boards(self, hops: Sequence[Hop]) -> set[Board]:
        """Return the boards of the plays that contain all of `hops`."""
        return {board for board, steps in self._sequences if _contains_hops(steps, hops)}

    def find_exact_board(self, hops: Sequence[Hop]) -> Optional[Board]:
        """Return the board of the play that consists of `hops` alone, with no unwritten hit."""
        try:
            board = apply_hops(self.turn, sorted(hops, key=lambda hop: -(hop.source or 0)))
        except CommandRejectedError:
            return None
        return board if board in self.boards else None

    def explain_mismatch(self, hops: Sequence[Hop]) -> str:
        """Return the reason against the first of `hops` that no legal play can continue with."""
        lengths = range(1, len(hops) + 1)
        length = next(
            (length for length in lengths if not self.filter_boards(hops[:length])), len(hops)
        )
        *previous_hops, (source, target) = hops[:length]
        turn = _advance_turn(self.turn, previous_hops)
        if turn and turn.dice and source is not None:
            if all(step.source != source for step in get_legal_steps(turn)):
                return format_violations(*find_selection_violations(turn, source))
            if target is not None:
                return format_violations(*find_move_violations(turn, source, target))
        return gettext("No legal play of this roll has that move.")


def _contains_hops(steps: Steps, hops: Sequence[Hop]) -> bool:
    """Return whether each of `hops` is a chain of `steps`, with no step used twice."""
    if not hops:
        return True
    (source, target), *other_hops = hops
    for index, step in enumerate(steps):
        if source in (None, step.source):
            is_hop_complete = target in (None, step.target)
            remaining_hops = (
                other_hops if is_hop_complete else [Hop(step.target, target), *other_hops]
            )
            if _contains_hops(steps[:index] + steps[index + 1 :], remaining_hops):
                return True
    return False


def _advance_turn(turn: Turn, hops: Sequence[Hop]) -> Optional[Turn]:
    """Return `turn` after legal steps that make `hops` in order, or None if there are none."""
    if not hops:
        return turn
    (source, target), *other_hops = hops
    for step, next_turn in get_legal_steps(turn).items():
        if step.source == source:
            is_hop_complete = step.target == target
            remaining_hops = (
                other_hops if is_hop_complete else [Hop(step.target, target), *other_hops]
            )
            if final_turn := _advance_turn(next_turn, remaining_hops):
                return final_turn
    return None
