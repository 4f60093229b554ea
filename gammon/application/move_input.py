"""Maps a single click to checker steps."""

from typing import Iterator, Optional

from gammon.rules.board import get_own_points
from gammon.rules.movement import OFF, count_checkers_to_close
from gammon.rules.turn import Steps, Turn, find_routes, get_legal_steps


def find_one_click_steps(turn: Turn, source: int, prefers_lower_die: bool) -> Optional[Steps]:
    """Return one step from `source` with the preferred die, or the other if only that is legal."""
    steps = [step for step in get_legal_steps(turn) if step.source == source]
    if not steps:
        return None
    return (min(steps) if prefers_lower_die else max(steps),)


def find_point_making_steps(turn: Turn, target: int, prefers_lower_die: bool) -> Optional[Steps]:
    """Return the fewest steps that close the unoccupied point `target` to the opponent."""
    if target == OFF or turn.board[target]:
        return None
    checker_count = count_checkers_to_close(turn.rule_set)
    die_sign = 1 if prefers_lower_die else -1
    step_sequences = sorted(
        _generate_step_sequences(turn, target, checker_count),
        key=lambda steps: (len(steps), die_sign * steps[0].die),
    )
    return step_sequences[0] if step_sequences else None


def find_bear_off_steps(turn: Turn) -> Steps:
    """Return the longest sequence of legal steps that each bear a checker off."""
    return max(
        (
            (step, *find_bear_off_steps(next_turn))
            for step, next_turn in get_legal_steps(turn).items()
            if step.target == OFF
        ),
        key=len,
        default=(),
    )


def _generate_step_sequences(turn: Turn, target: int, checker_count: int) -> Iterator[Steps]:
    """Yield each sequence of steps that brings `checker_count` checkers to `target`."""
    if checker_count == 0:
        yield ()
        return
    for source in get_own_points(turn.board):
        if 0 < source - target <= sum(turn.dice):
            for route in find_routes(turn, source):
                if route[-1].target == target:
                    for remaining_steps in _generate_step_sequences(
                        turn.apply_steps(route), target, checker_count - 1
                    ):
                        yield route + remaining_steps
