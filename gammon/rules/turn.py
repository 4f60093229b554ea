"""A turn in progress: generation of its legal steps and complete plays."""

import functools
from itertools import accumulate
from typing import Iterable, Iterator, NamedTuple, Optional

from gammon.rules import movement
from gammon.rules.board import Board, Dice, has_won
from gammon.rules.movement import BAR, HEAD, OFF, OPPONENT, RuleSet


class Step(NamedTuple):
    """One checker moved by one die."""

    source: int
    die: int
    hit: bool = False

    @property
    def target(self) -> int:
        return max(self.source - self.die, OFF)


Steps = tuple[Step, ...]


class Turn(NamedTuple):
    rule_set: RuleSet
    board: Board
    dice: tuple[int, ...]  # unplayed, in descending order
    head_minimum: int

    def apply_step(self, source: int, die: int) -> tuple[Step, "Turn"]:
        """Move a checker from `source` by `die`, without validation."""
        rule_set, previous_board, dice, head_minimum = self
        board = bytearray(previous_board)
        hit = movement.move_checker(rule_set, board, source, source - die if source > die else OFF)
        next_turn = Turn(rule_set, bytes(board), _remove_die(dice, die), head_minimum)
        return _create_step(source, die, hit), next_turn

    def apply_steps(self, steps: Iterable[Step]) -> "Turn":
        turn = self
        for step in steps:
            _, turn = turn.apply_step(step.source, step.die)
        return turn


StepResults = dict[Step, Turn]

_create_step = functools.cache(Step)  # verifying a log applies millions of steps


@functools.cache
def _remove_die(dice: tuple[int, ...], die: int) -> tuple[int, ...]:
    index = dice.index(die)
    return dice[:index] + dice[index + 1 :]


def begin_turn(rule_set: RuleSet, board: Board, dice: Dice) -> Turn:
    high_die, low_die = dice if dice[0] > dice[1] else dice[::-1]
    remaining_dice = (high_die,) * 4 if high_die == low_die else (high_die, low_die)
    head_minimum = movement.get_head_minimum(rule_set, board, high_die, low_die)
    return Turn(rule_set, board, remaining_dice, head_minimum)


def list_entering_dice(rule_set: RuleSet, board: Board) -> tuple[int, ...]:
    """Return the faces with which the mover could enter from the bar."""
    min_count = movement.count_checkers_to_close(rule_set)
    return tuple(
        die
        for die in range(1, 7)
        if board[OPPONENT + movement.get_opponent_point(rule_set, BAR - die)] < min_count
    )


def generate_possible_steps(turn: Turn, max_source: int = BAR) -> Iterator[tuple[Step, Turn]]:
    """Yield steps from points up to `max_source`, ignoring the rules on using both dice."""
    board = turn.board
    occupied_mask = movement.get_occupied_mask(board)
    prime_rule_mask = movement.get_prime_rule_mask(turn.rule_set, board)
    closed_mask = movement.get_closed_mask(turn.rule_set, board)
    for die in dict.fromkeys(turn.dice):
        movable_mask = movement.get_movable_mask(
            occupied_mask, closed_mask, die, board[HEAD] > turn.head_minimum
        )
        movable_mask &= (2 << max_source) - 1
        while movable_mask:
            source = movable_mask.bit_length() - 1
            movable_mask ^= 1 << source
            if not movement.is_illegal_prime(
                movement.update_occupied_mask(occupied_mask, board[source] - 1, source, die),
                prime_rule_mask,
            ):
                yield turn.apply_step(source, die)


@functools.lru_cache(maxsize=2048)
def _count_unplayable_dice(turn: Turn) -> int:
    """Return the minimum number of dice that any play of `turn` leaves unused."""
    if not turn.dice or has_won(turn.board):
        return 0
    min_count = len(turn.dice)
    for _, next_turn in generate_possible_steps(turn):
        min_count = min(min_count, _count_unplayable_dice(next_turn))
        if min_count == 0:
            break
    return min_count


def _generate_legal_steps(turn: Turn) -> Iterator[tuple[Step, Turn]]:
    unplayable_count = _count_unplayable_dice(turn)
    highest_die = 0
    for step, next_turn in generate_possible_steps(turn):
        highest_die = max(highest_die, step.die)
        if _count_unplayable_dice(next_turn) == unplayable_count and (
            unplayable_count == 0 or step.die == highest_die
        ):
            yield step, next_turn


@functools.lru_cache(maxsize=256)
def get_legal_steps(turn: Turn) -> StepResults:
    """Return the steps of `turn` that maximise the dice used; the higher die if only one is."""
    return dict(_generate_legal_steps(turn))


def is_complete(turn: Turn) -> bool:
    return not turn.dice or next(generate_possible_steps(turn), None) is None


def generate_plays(turn: Turn) -> Iterator[tuple[Steps, Board]]:
    """Yield one step sequence for each distinct final board of `turn`."""
    visited_turns: set[Turn] = set()
    result_boards: set[Board] = set()

    def search_plays(steps: Steps, current_turn: Turn) -> Iterator[tuple[Steps, Board]]:
        if is_complete(current_turn) and current_turn.board not in result_boards:
            result_boards.add(current_turn.board)
            yield steps, current_turn.board
        for step, next_turn in _generate_legal_steps(current_turn):
            if next_turn not in visited_turns:
                visited_turns.add(next_turn)
                yield from search_plays((*steps, step), next_turn)

    return search_plays((), turn)


def find_forced_play(turn: Turn) -> Optional[Steps]:
    """Return the steps of the only legal play of `turn`, or None if there are several."""
    all_plays = generate_plays(turn)
    steps, _ = next(all_plays)
    return None if next(all_plays, None) else steps


def find_steps(turn: Turn, target_board: Board, whole: bool = True) -> Optional[Steps]:
    """Return legal steps to `target_board` that, if `whole`, complete the turn; else None."""
    if steps := _find_descending_steps(turn, target_board):
        return steps
    for steps, final_turn in _generate_paths(turn, target_board):
        # Steps that use every die need no further check.
        if not final_turn.dice or (
            _are_steps_legal(turn, steps) and (not whole or is_complete(final_turn))
        ):
            return steps
    return None


def _find_descending_steps(turn: Turn, target_board: Board) -> Optional[Steps]:
    """The usual case of `find_steps`: every die is used, and the rearmost checker moves first."""
    rule_set, initial_board, dice, _ = turn
    if rule_set.has_head_rule or rule_set.has_prime_rule or initial_board == target_board:
        return None
    initial_mask = movement.get_occupied_mask(initial_board)
    min_count = movement.count_checkers_to_close(rule_set)
    for ordered_dice in (dice, dice[::-1]):
        board, occupied_mask, source, steps = bytearray(initial_board), initial_mask, BAR, []
        for die in ordered_dice:
            while source and board[source] <= target_board[source]:
                source -= 1
            target = max(source - die, OFF)
            opponent_count = board[OPPONENT + movement.get_opponent_point(rule_set, target)]
            closed_mask = (opponent_count >= min_count) << target  # no other point matters
            if not movement.get_movable_mask(occupied_mask, closed_mask, die, True) >> source & 1:
                break
            hit = movement.move_checker(rule_set, board, source, target)
            occupied_mask = movement.update_occupied_mask(occupied_mask, board[source], source, die)
            steps.append(_create_step(source, die, hit))
        else:
            if board == target_board:
                return tuple(steps)
    return None


def _generate_paths(turn: Turn, target_board: Board) -> Iterator[tuple[Steps, Turn]]:
    if turn.board == target_board:
        yield (), turn
        return
    highest_changed_point = next(
        (point for point in range(BAR, OFF, -1) if turn.board[point] != target_board[point]), OFF
    )
    for step, next_turn in generate_possible_steps(turn, max_source=highest_changed_point):
        if _is_reachable(next_turn.board, target_board):
            for remaining_steps, final_turn in _generate_paths(next_turn, target_board):
                yield (step, *remaining_steps), final_turn


def _are_steps_legal(turn: Turn, steps: Steps) -> bool:
    return all(
        step in get_legal_steps(turn.apply_steps(steps[:index])) for index, step in enumerate(steps)
    )


def _is_reachable(board: Board, target_board: Board) -> bool:
    """A necessary condition: checkers never move backwards, and hits are never reversed."""
    cumulative_counts = zip(accumulate(board[BAR:OFF:-1]), accumulate(target_board[BAR:OFF:-1]))
    return board[OPPONENT + BAR] <= target_board[OPPONENT + BAR] and all(
        cumulative_count >= target_count for cumulative_count, target_count in cumulative_counts
    )


def find_routes(turn: Turn, source: int) -> list[Steps]:
    """Return each distinct step sequence of one checker from `source`, shortest first."""
    routes: dict[Board, Steps] = {}
    frontier: list[tuple[Steps, Turn]] = [((), turn)]
    for steps, current_turn in frontier:
        point = steps[-1].target if steps else source
        # The smaller die comes first, so that it is the one used when either bears off.
        for step, next_turn in reversed(get_legal_steps(current_turn).items()):
            if step.source == point:
                routes.setdefault(next_turn.board, (*steps, step))
                frontier.append(((*steps, step), next_turn))
    return list(routes.values())
