"""The merits of a play in a variant without hits, where a single checker holds a point.

Each finder yields what `play` has and `other` lacks; `start` is the position before both.
"""

from typing import Iterable, Iterator

from gammon.analysis.reasons.layout import DIE_FACES, POINTS, Layout
from gammon.analysis.reasons.records import Finding, ReasonKind, create_finding
from gammon.rules.movement import HEAD, HOME

_MIN_BLOCK_LENGTH = 3


def find_head_play(start: Layout, play: Layout, other: Layout) -> Iterator[Finding]:
    if play.board[HEAD] < other.board[HEAD]:
        yield create_finding(16, ReasonKind.LEAVES_HEAD)
    if play.opponent.board[HEAD]:
        count, other_count = (
            len(DIE_FACES) - _count_playable_dice(layout.opponent, [HEAD])
            for layout in (play, other)
        )
        if count > other_count:
            yield create_finding(9 + count, ReasonKind.BLOCKS_HEAD, count=count, other=other_count)


def find_points(start: Layout, play: Layout, other: Layout) -> Iterator[Finding]:
    if play.prime_length >= max(other.prime_length + 1, _MIN_BLOCK_LENGTH):
        weight = 3 * play.prime_length - 1
        yield create_finding(weight, ReasonKind.LONGER_BLOCK, count=play.prime_length)
    for point in sorted(play.held_points - other.held_points):
        if not play.is_before_opponent(point):
            continue
        is_kept = point in start.held_points
        opponent_point = play.variant.get_opponent_point(point)
        blocked_count = play.opponent.count_checkers(
            opponent_point + die for die in DIE_FACES if opponent_point + die <= HEAD
        )
        follower_count = play.count_checkers(
            point + die for die in DIE_FACES if point + die <= HEAD
        )
        if play.board[HEAD] > 1 and HEAD - point in DIE_FACES:
            yield create_finding(10, ReasonKind.OPENS_HEAD, point=point, die=HEAD - point)
        elif blocked_count and opponent_point > HOME:
            kind = ReasonKind.KEEPS_BLOCKING_POINT if is_kept else ReasonKind.MAKES_BLOCKING_POINT
            yield create_finding(6 + min(blocked_count, 8) / 2, kind, point=point)
        elif follower_count and point > HOME:
            kind = ReasonKind.KEEPS_LANDING_POINT if is_kept else ReasonKind.MAKES_LANDING_POINT
            yield create_finding(5 + min(follower_count, 8) / 2, kind, point=point)
    count, other_count = (
        sum(map(layout.is_before_opponent, layout.held_points)) for layout in (play, other)
    )
    if count > other_count:
        weight = 3 * (count - other_count)
        yield create_finding(weight, ReasonKind.HOLDS_MORE_POINTS, count=count, other=other_count)


def find_mobility(start: Layout, play: Layout, other: Layout) -> Iterator[Finding]:
    if play.opponent.rear_point > HOME:
        count, other_count = (_count_playable_dice(layout.opponent) for layout in (play, other))
        if count < other_count:
            yield create_finding(13, ReasonKind.RESTRICTS_OPPONENT, count=count, other=other_count)
    if min(play.rear_point, other.rear_point) > HOME:
        count, other_count = (_count_playable_dice(layout) for layout in (play, other))
        if count > other_count:
            yield create_finding(8, ReasonKind.KEEPS_MOBILITY, count=count, other=other_count)
    point = start.rear_point
    if HOME < point < HEAD and play.board[point] < other.board[point]:
        blocked_count = sum(play.is_blocked(point - die) for die in DIE_FACES)
        if blocked_count > 1:
            yield create_finding(
                3 + 2 * blocked_count,
                ReasonKind.MOVES_REAR_CHECKER,
                point=point,
                count=blocked_count,
            )


def _count_playable_dice(layout: Layout, sources: Iterable[int] = POINTS) -> int:
    """Count the die faces that take a checker from one of `sources` to an open point."""
    occupied_points = [point for point in sources if layout.board[point]]
    return sum(
        any(point > die and not layout.is_blocked(point - die) for point in occupied_points)
        for die in DIE_FACES
    )


FINDERS = (find_head_play, find_points, find_mobility)
