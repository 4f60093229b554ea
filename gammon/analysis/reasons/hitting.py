"""The merits of a play in a variant with hits.

Each finder yields what `play` has and `other` lacks; `start` is the position before both.
"""

from typing import Iterator

from gammon.analysis.reasons.layout import (
    ADVANCED_ANCHORS,
    BACK_POINTS,
    HOME_POINTS,
    MIDPOINT,
    POINTS,
    Layout,
)
from gammon.analysis.reasons.records import Finding, ReasonKind, create_finding
from gammon.rules.movement import BAR, HOME, OFF, OPPONENT

# Keyed by point.
_HOME_POINT_WEIGHTS = {6: 18, 5: 16, 4: 14, 3: 10, 2: 7, 1: 5}
_BLOCKING_POINT_WEIGHTS = {7: 11, 8: 10, 9: 8, 10: 7, 11: 6, 12: 4}
_ANCHOR_WEIGHTS = {18: 11, 19: 14, 20: 16, 21: 15, 22: 11, 23: 8, 24: 6}
_BUILDING_TARGETS = (6, 5, 4, 7, 3)  # the best first
_ATTACK_ZONE = range(1, 12)
_OUTFIELD = range(HOME + 1, BACK_POINTS.start)
_MIN_PRIME_LENGTH = 4
_MIN_ATTACKER_COUNT = 9
_STRONG_BOARD_POINT_COUNT = 4
_MAX_SHOT_WEIGHT = 19  # below that of any hit
_MIN_AIM_GAIN = 3  # rolls
_MIN_BACK_GAME_CHECKER_COUNT = 4
_MIN_STACK_HEIGHT = 5
_MIN_RACE_DIFFERENCE = 8  # in pips after the play; being on roll is worth 4


def find_hits(start: Layout, play: Layout, other: Layout) -> Iterator[Finding]:
    hits, other_hits = (
        [
            point
            for point in POINTS
            if start.count_opposing_checkers(point) > layout.count_opposing_checkers(point)
        ]
        for layout in (play, other)
    )
    point = max(set(hits) - set(other_hits), default=0)
    if len(hits) > max(len(other_hits), 1):
        yield create_finding(24, ReasonKind.HITS_MORE, count=len(hits))
    elif len(hits) == len(other_hits) == 1 and point > other_hits[0] + 3:
        yield create_finding(
            6 + point - other_hits[0], ReasonKind.HITS_FURTHER, point=point, other=other_hits[0]
        )
    elif hits and not other_hits:
        if start.must_hit:
            yield create_finding(30, ReasonKind.HITS_TO_CONTAIN, point=point)
        elif point > HOME:
            yield create_finding(20 + point / 2, ReasonKind.HITS, point=point)
        elif start.opponent.board[BAR]:
            yield create_finding(26, ReasonKind.HITS_AGAIN, point=point)
        elif point in play.held_points:
            yield create_finding(26, ReasonKind.POINTS_ON_BLOT, point=point)
        elif start.opponent.count_checkers(BACK_POINTS) == 1:
            yield create_finding(20, ReasonKind.HITS_LAST_CHECKER, point=point)
        else:
            yield create_finding(20, ReasonKind.HITS_LOOSE, point=point)


def find_points(start: Layout, play: Layout, other: Layout) -> Iterator[Finding]:
    has_longer_prime = play.prime_length >= max(other.prime_length + 1, _MIN_PRIME_LENGTH)
    if has_longer_prime:
        yield create_finding(
            4 * play.prime_length - 2, ReasonKind.LONGER_PRIME, count=play.prime_length
        )
    for point in sorted(play.held_points - other.held_points):
        is_kept = point in start.held_points
        if point <= HOME:
            # Behind the opponent, a home point matters only to a side that may yet hit.
            if not play.is_before_opponent(point) and play.rear_point < MIDPOINT:
                continue
            weight = _HOME_POINT_WEIGHTS[point] + 3 * bool(play.opponent.board[BAR])
            kind = ReasonKind.KEEPS_HOME_POINT if is_kept else ReasonKind.MAKES_HOME_POINT
        elif not play.is_before_opponent(point):
            continue
        elif point in _ANCHOR_WEIGHTS:
            has_better_anchor = any(
                _ANCHOR_WEIGHTS.get(held_point, 0) > _ANCHOR_WEIGHTS[point]
                for held_point in play.held_points | other.held_points
            )
            weight = _ANCHOR_WEIGHTS[point] // (1 + has_better_anchor)
            kind = ReasonKind.KEEPS_ANCHOR if is_kept else ReasonKind.MAKES_ANCHOR
            has_other_anchor = len(play.held_points.intersection(_ANCHOR_WEIGHTS)) > 1
            is_bearing_in = play.opponent.rear_point <= MIDPOINT
            if start.must_hit and (
                is_bearing_in or has_other_anchor and play.opponent.rear_point < 18
            ):
                weight, kind = 11, ReasonKind.HOLDS_BACK_POINT
            elif play.opponent.count_checkers(range(BAR - point + 1, BAR + 1)) < 2:
                weight, kind = 4, ReasonKind.HOLDS_BACK_POINT  # nothing is left to attack it
        elif point in _BLOCKING_POINT_WEIGHTS and play.rear_point > point:
            weight = _BLOCKING_POINT_WEIGHTS[point]
            kind = ReasonKind.KEEPS_BLOCKING_POINT if is_kept else ReasonKind.MAKES_BLOCKING_POINT
        elif play.rear_point > point:
            weight = 7
            kind = ReasonKind.KEEPS_LANDING_POINT if is_kept else ReasonKind.MAKES_LANDING_POINT
        else:
            continue
        yield create_finding(weight, kind, point=point)


def find_safety(start: Layout, play: Layout, other: Layout) -> Iterator[Finding]:
    board_strength = play.opponent.home_point_count
    # A back game, or a side that faces a collapsed board, loses little by being hit.
    is_hit_cheap = start.must_hit and (
        start.count_checkers(BACK_POINTS) >= _MIN_BACK_GAME_CHECKER_COUNT
        or board_strength < 3
        and play.opponent.board[OFF] > 0
    )
    for weight, reason in _find_fewer_shots(play, other):
        yield Finding(min(weight / (4 if is_hit_cheap else 1), _MAX_SHOT_WEIGHT), reason)
    blot_count, other_count = len(play.exposed_blots), len(other.exposed_blots)
    if 0 < blot_count < other_count and not is_hit_cheap:
        weight = (other_count - blot_count) * (1 + board_strength)
        yield create_finding(weight, ReasonKind.FEWER_BLOTS, count=blot_count, other=other_count)
    if other.has_contact and start.rear_point <= MIDPOINT + 3 and not blot_count:
        cleared_points = [
            point
            for point in start.held_points
            if point >= start.rear_point and not play.board[point] and other.board[point]
        ]
        if cleared_points and other.is_before_opponent(cleared_points[0]):
            yield create_finding(11, ReasonKind.CLEARS_POINT, point=cleared_points[0])
        if not other_count and play.has_contact:
            roll_count, other_count = play.count_blotting_rolls(), other.count_blotting_rolls()
            if roll_count < other_count:
                yield create_finding(
                    7 + other_count - roll_count,
                    ReasonKind.SAFER_NEXT_ROLL,
                    count=roll_count,
                    other=other_count,
                )


def _find_fewer_shots(play: Layout, other: Layout) -> Iterator[Finding]:
    board_strength = play.opponent.home_point_count
    count, other_count = (layout.count_shots(layout.exposed_blots) for layout in (play, other))
    # A blot in the opponent's home board loses few pips, and hitting it is a risk for the hitter.
    front_count, other_front_count = (
        layout.count_shots([point for point in layout.exposed_blots if point not in BACK_POINTS])
        for layout in (play, other)
    )
    front_gain = other_front_count - front_count
    # A side that has brought its back checkers around has the most to lose.
    weight = front_gain * (0.4 + 0.25 * board_strength + 0.7 * (other.rear_point < 18))
    if front_gain > 0 and other_count - count < front_gain / 2:
        yield create_finding(
            weight, ReasonKind.FEWER_FRONT_SHOTS, count=front_count, other=other_front_count
        )
    elif count < other_count and front_gain >= 0:
        weight = max(weight, (other_count - count) * 0.1 * (board_strength - 1))
        if not count:
            yield create_finding(weight + 2, ReasonKind.NO_SHOTS, count=0, other=other_count)
        elif board_strength >= _STRONG_BOARD_POINT_COUNT:
            yield create_finding(
                weight,
                ReasonKind.FEWER_SHOTS_STRONG_BOARD,
                count=count,
                other=other_count,
                points=board_strength,
            )
        else:
            yield create_finding(weight, ReasonKind.FEWER_SHOTS, count=count, other=other_count)


def find_race_plan(start: Layout, play: Layout, other: Layout) -> Iterator[Finding]:
    back_count, other_count = (
        layout.count_checkers(range(18, BAR + 1)) for layout in (play, other)
    )
    is_ahead = play.race_lead >= _MIN_RACE_DIFFERENCE
    if other.has_contact and not play.has_contact and play.race_lead > 0:
        yield create_finding(18, ReasonKind.BREAKS_CONTACT, **play.race_values)
    elif back_count < other_count and play.opponent.rear_point > HOME:
        if is_ahead:
            yield create_finding(13, ReasonKind.RUNS_WITH_LEAD, **play.race_values)
        elif start.must_hit:
            anchors = start.held_points.intersection(BACK_POINTS)
            if anchors and anchors <= play.held_points:
                yield create_finding(9, ReasonKind.RELEASES_SPARE)
        elif not back_count and other_count == 1:
            yield create_finding(12, ReasonKind.ESCAPES_LAST)
        else:
            yield create_finding(8, ReasonKind.ESCAPES, count=back_count, other=other_count)
    stays_back = (
        play.rear_point > max(other.rear_point, MIDPOINT - 1) or back_count > other_count < 2
    )
    if stays_back and play.has_contact and play.race_lead < 0:
        # While the opponent has back checkers too, contact is certain either way.
        is_holding = play.opponent.rear_point < 18
        if is_holding or back_count > other_count:
            weight = 18 if not other.has_contact else 10 if is_holding else 4
            yield create_finding(weight, ReasonKind.STAYS_BACK, **play.race_values)


def find_containment(start: Layout, play: Layout, other: Layout) -> Iterator[Finding]:
    opponent = play.opponent
    is_same_target = play.board[OPPONENT:] == other.board[OPPONENT:]
    has_last_checker = opponent.board[opponent.rear_point] == 1 and HOME < opponent.rear_point < BAR
    if play.race_lead < 0 and has_last_checker and is_same_target and not play.board[BAR]:
        count, other_count = (
            layout.opponent.count_shots([opponent.rear_point]) for layout in (play, other)
        )
        if count >= other_count + _MIN_AIM_GAIN:
            weight = min(count - other_count, 14) * (1 if start.must_hit else 0.5)
            yield create_finding(
                weight, ReasonKind.AIMS_AT_LAST_CHECKER, count=count, other=other_count
            )


def find_back_checker_play(start: Layout, play: Layout, other: Layout) -> Iterator[Finding]:
    if play.opponent.rear_point <= HOME:
        return
    has_anchor = not play.held_points.isdisjoint(ADVANCED_ANCHORS)
    attacker_count = play.opponent.count_checkers(_ATTACK_ZONE)
    count, other_count = (
        sum(layout.board[point] for point in BACK_POINTS[:-1] if not layout.is_blocked(point - 6))
        for layout in (play, other)
    )
    is_equally_far_back = play.count_checkers(BACK_POINTS) == other.count_checkers(BACK_POINTS)
    if count > other_count and is_equally_far_back and play.opponent.prime_length >= 3:
        yield create_finding(7.5, ReasonKind.FREES_SIXES, count=count, other=other_count)
    for point in range(18, BAR - 1):
        if play.board[point] == 1 and not other.board[point]:
            is_at_edge = all(play.is_blocked(point - distance) for distance in (1, 2, 3))
            if is_at_edge and not play.is_blocked(point - 6):
                yield create_finding(10, ReasonKind.REACHES_EDGE, point=point)
            elif not start.board[point] and other.rear_point > point:
                if not has_anchor and other.board[24] > 1 == play.board[24]:
                    yield create_finding(8, ReasonKind.SPLITS, point=point)
                elif point <= 22:
                    is_advanced = _count_back_pips(play) < _count_back_pips(other)
                    weight = 7 if is_advanced and not has_anchor else 3
                    yield create_finding(weight, ReasonKind.STEPS_UP, point=point)
        elif point in other.exposed_blots and not play.board[point] and point <= 22:
            has_exposed_blot = any(18 <= blot <= 22 for blot in play.exposed_blots)
            if not has_exposed_blot or play.rear_point > point and play.board[24] > other.board[24]:
                weight = 8 if attacker_count >= _MIN_ATTACKER_COUNT else 4
                yield create_finding(weight, ReasonKind.AVOIDS_ATTACK, point=point)


def find_development(start: Layout, play: Layout, other: Layout) -> Iterator[Finding]:
    if play.rear_point <= HOME or not play.has_contact:
        return
    open_points = [
        point
        for point in _BUILDING_TARGETS
        if not play.is_blocked(point)
        and point not in play.held_points | other.held_points
        and (point <= HOME or play.is_before_opponent(point))
    ]
    slots = [point for point in HOME_POINTS[2:] if play.board[point] == other.board[point] == 1]
    for target in (slots[::-1] + open_points)[:2]:
        count, other_count = _count_builders(play, target), _count_builders(other, target)
        if count > other_count and (target in slots or count > 1 and not play.board[target]):
            kind = ReasonKind.MORE_COVERS if target in slots else ReasonKind.MORE_BUILDERS
            weight = 4 + 1.5 * (count - other_count)
            yield create_finding(weight, kind, point=target, count=count, other=other_count)
    for point in open_points[:3]:
        if play.board[point] == 1 and not other.board[point] and not start.board[point]:
            if not start.count_opposing_checkers(point):
                if start.must_hit and play.opponent.count_checkers(BACK_POINTS) == 1:
                    yield create_finding(12, ReasonKind.SLOTS_TO_CONTAIN, point=point)
                else:
                    yield create_finding(6, ReasonKind.SLOTS, point=point)
    count, other_count = (layout.count_checkers(_ATTACK_ZONE) for layout in (play, other))
    has_target = play.opponent.board[BAR] or any(
        play.count_opposing_checkers(point) == 1 for point in HOME_POINTS
    )
    if has_target and count > other_count and play.opponent.board[BAR] >= other.opponent.board[BAR]:
        yield create_finding(4.5, ReasonKind.MORE_ATTACKERS, count=count, other=other_count)
    for point in (6, 8, MIDPOINT):
        if other.board[point] >= _MIN_STACK_HEIGHT and play.board[point] < other.board[point]:
            if play.board[point] < start.board[point]:
                weight = other.board[point] - (2 if point == MIDPOINT else 0)
                yield create_finding(weight, ReasonKind.UNSTACKS, point=point)


def find_purity(start: Layout, play: Layout, other: Layout) -> Iterator[Finding]:
    if play.rear_point <= HOME or not play.has_contact:
        return
    buried_count, other_count = (layout.count_checkers((1, 2)) for layout in (play, other))
    if buried_count < other_count:
        point = 1 if play.board[1] < other.board[1] else 2
        if other.board[point] > start.board[point]:
            makes_point = point in other.held_points - start.held_points
            weight = 5 if makes_point else 5 + 3 * (other_count - buried_count)
            yield create_finding(weight, ReasonKind.KEEPS_IN_PLAY, point=point)
    count, other_count = (
        sum(layout.board[point] == 1 for point in HOME_POINTS) for layout in (play, other)
    )
    if count < other_count and play.rear_point >= MIDPOINT:
        weight = 2 + 2 * (other_count - count)
        yield create_finding(weight, ReasonKind.FEWER_HOME_BLOTS, count=count, other=other_count)
    count, other_count = (
        sum(layout.board[point] > 0 for point in _OUTFIELD if point > 8) for layout in (play, other)
    )
    if count > other_count and any(play.opponent.board[point] == 1 for point in BACK_POINTS):
        yield create_finding(3, ReasonKind.GUARDS_OUTFIELD, count=count, other=other_count)


def _count_builders(layout: Layout, target: int) -> int:
    """Count the points within one die of `target` that hold a blot or a spare checker."""
    return sum(layout.board[point] not in (0, 2) for point in range(target + 1, target + 7))


def _count_back_pips(layout: Layout) -> int:
    return sum(point * layout.board[point] for point in BACK_POINTS)


FINDERS = (
    find_hits,
    find_points,
    find_safety,
    find_race_plan,
    find_containment,
    find_back_checker_play,
    find_development,
    find_purity,
)
