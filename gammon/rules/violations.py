"""Identifies the rule that forbids an action. `messages` formats the result."""

import enum
from typing import NamedTuple, Optional

from gammon.rules import movement
from gammon.rules.movement import BAR, HEAD, HOME, OFF
from gammon.rules.turn import Turn, generate_possible_steps, get_legal_steps, is_complete


class ViolationKind(enum.Enum):
    DIE_UNAVAILABLE = enum.auto()  # value: the die
    NO_DICE_LEFT = enum.auto()
    NO_CHECKER_SELECTED = enum.auto()
    NO_CHECKER = enum.auto()
    BACKWARD_MOVE = enum.auto()
    WRONG_DISTANCE = enum.auto()  # value: the distance in pips
    CHECKER_ON_BAR = enum.auto()
    ENTRY_CLOSED = enum.auto()
    ALL_MOVES_BLOCKED = enum.auto()
    POINT_CLOSED = enum.auto()  # value: the point
    POINT_OCCUPIED = enum.auto()  # value: the point; one checker closes it
    HEAD_LIMIT = enum.auto()
    ILLEGAL_PRIME = enum.auto()
    HIGHER_DIE_REQUIRED = enum.auto()
    MORE_DICE_PLAYABLE = enum.auto()
    NOT_ALL_HOME = enum.auto()
    NOT_FARTHEST_CHECKER = enum.auto()
    CUBE_DISABLED = enum.auto()
    CRAWFORD_GAME = enum.auto()
    NOT_CUBE_OWNER = enum.auto()
    DEAD_CUBE = enum.auto()
    CUBE_LIMIT = enum.auto()  # value: the highest cube value
    BEAVERS_DISABLED = enum.auto()
    NO_DOUBLE_PENDING = enum.auto()
    DOUBLE_AFTER_ROLL = enum.auto()
    DOUBLE_BEFORE_FIRST_PLAY = enum.auto()
    OPENING_THROW_PENDING = enum.auto()
    ROLL_PENDING = enum.auto()
    ALREADY_ROLLED = enum.auto()
    DOUBLE_PENDING = enum.auto()
    RESIGNATION_PENDING = enum.auto()
    GAME_OVER = enum.auto()


class RuleViolation(NamedTuple):
    kind: ViolationKind
    value: int = 0


def find_violation(turn: Turn, source: int, die: int) -> Optional[RuleViolation]:
    """Return None if moving from `source` with `die` is legal."""
    if any(step[:2] == (source, die) for step in get_legal_steps(turn)):
        return None
    if die not in turn.dice:
        return RuleViolation(ViolationKind.DIE_UNAVAILABLE, die)
    return _find_source_violation(turn, source) or _find_die_violation(turn, source, die)


def find_selection_violations(turn: Turn, source: int) -> list[RuleViolation]:
    """Return the distinct violations, one per die at most, for a `source` with no legal step."""
    if not turn.dice:
        return [RuleViolation(ViolationKind.NO_DICE_LEFT)]
    if source == OFF:
        if _is_all_home(turn):
            return [RuleViolation(ViolationKind.NO_CHECKER_SELECTED)]
        return [RuleViolation(ViolationKind.NOT_ALL_HOME)]
    if violation := _find_source_violation(turn, source):
        return [violation]
    return _find_dice_violations(turn, source)


def find_move_violations(turn: Turn, source: int, target: int) -> list[RuleViolation]:
    """Return the violations that prevent a move from `source` to `target`."""
    if target >= source:
        return [RuleViolation(ViolationKind.BACKWARD_MOVE)]
    for die in reversed(turn.dice):
        if max(source - die, OFF) == target:
            return [_find_die_violation(turn, source, die)]
    distances = [sum(turn.dice[:die_count]) for die_count in range(2, len(turn.dice) + 1)]
    if target == OFF and not _is_all_home(turn):
        return [RuleViolation(ViolationKind.NOT_ALL_HOME)]
    if source - target not in distances:
        return [RuleViolation(ViolationKind.WRONG_DISTANCE, source - target)]
    if violation := _find_closed_point_violation(turn, target):
        return [violation]
    if source == BAR and turn.board[BAR] > 1:
        return [RuleViolation(ViolationKind.CHECKER_ON_BAR)]
    for step, next_turn in get_legal_steps(turn).items():
        if step.source == source:
            return find_move_violations(next_turn, step.target, target)
    return _find_dice_violations(turn, source)


def find_blocked_turn_cause(turn: Turn) -> RuleViolation:
    """Return the violation that makes the remaining dice of `turn` unplayable."""
    if turn.board[BAR]:
        return RuleViolation(ViolationKind.ENTRY_CLOSED)
    return RuleViolation(ViolationKind.ALL_MOVES_BLOCKED)


def _find_source_violation(turn: Turn, source: int) -> Optional[RuleViolation]:
    if not OFF < source <= BAR or not turn.board[source]:
        return RuleViolation(ViolationKind.NO_CHECKER)
    if turn.board[BAR] and source != BAR:
        return RuleViolation(ViolationKind.CHECKER_ON_BAR)
    if source == HEAD and turn.board[HEAD] <= turn.head_minimum:
        return RuleViolation(ViolationKind.HEAD_LIMIT)
    return None


def _find_dice_violations(turn: Turn, source: int) -> list[RuleViolation]:
    return list(dict.fromkeys(_find_die_violation(turn, source, die) for die in turn.dice))


def _find_die_violation(turn: Turn, source: int, die: int) -> RuleViolation:
    if any(step[:2] == (source, die) for step, _ in generate_possible_steps(turn)):
        if all(is_complete(next_turn) for next_turn in get_legal_steps(turn).values()):
            return RuleViolation(ViolationKind.HIGHER_DIE_REQUIRED)
        return RuleViolation(ViolationKind.MORE_DICE_PLAYABLE)
    if source > die:
        violation = _find_closed_point_violation(turn, source - die)
        return violation or RuleViolation(ViolationKind.ILLEGAL_PRIME)
    if not _is_all_home(turn):
        return RuleViolation(ViolationKind.NOT_ALL_HOME)
    return RuleViolation(ViolationKind.NOT_FARTHEST_CHECKER)


def _find_closed_point_violation(turn: Turn, point: int) -> Optional[RuleViolation]:
    if not movement.get_closed_mask(turn.rule_set, turn.board) >> point & 1:
        return None
    kind = ViolationKind.POINT_CLOSED if turn.rule_set.allows_hits else ViolationKind.POINT_OCCUPIED
    return RuleViolation(kind, point)


def _is_all_home(turn: Turn) -> bool:
    return not any(turn.board[HOME + 1 : BAR + 1])
