"""The merits of a play in coming home and bearing off, in every variant.

Each finder yields what `play` has and `other` lacks; `start` is the position before both.
"""

from typing import Iterator

from gammon.analysis.reasons.layout import BACK_POINTS, HOME_POINTS, MIDPOINT, POINTS, Layout
from gammon.analysis.reasons.records import Finding, ReasonKind, create_finding
from gammon.rules.movement import BAR, HOME, OFF

_MAX_SHORT_TIMING = 30  # pips
_MIN_BACKGAMMON_THREAT_OFF_COUNT = 8
_MAX_PIPS_PER_CHECKER = 5  # that a side can hope to move while one opposing checker comes off
_MIN_TIMING_GAIN = 3
_MIN_GAMMON_RACE_DEFICIT = 30  # pips


def find_bearoff(start: Layout, play: Layout, other: Layout) -> Iterator[Finding]:
    count, other_count = (layout.board[OFF] - start.board[OFF] for layout in (play, other))
    if count > other_count:
        yield create_finding(15, ReasonKind.BEARS_OFF_MORE, count=count, other=other_count)


def find_efficiency(start: Layout, play: Layout, other: Layout) -> Iterator[Finding]:
    """With contact, efficiency matters only near home or against a side that is bearing off."""
    if _risks_backgammon(start) and other.rear_point in BACK_POINTS:
        return  # leaving the opponent's home board comes first
    is_gammon_race = (
        not start.board[OFF]
        and start.opponent.rear_point <= HOME
        and start.race_lead <= -_MIN_GAMMON_RACE_DEFICIT
        and _count_outside_pips(play)
        <= _MAX_PIPS_PER_CHECKER * start.opponent.count_checkers(HOME_POINTS)
    )
    if play.has_contact and start.rear_point > MIDPOINT and not is_gammon_race:
        return
    scale = 0.4 if play.has_contact and not is_gammon_race else 1
    count, other_count = (layout.count_checkers(range(HOME + 1)) for layout in (play, other))
    if count > other_count:
        yield create_finding(10 * scale, ReasonKind.BRINGS_MORE_HOME)
    count, other_count = (_count_crossovers(layout) for layout in (play, other))
    if count < other_count:
        yield create_finding(9 * scale, ReasonKind.MORE_CROSSOVERS, count=count, other=other_count)
    count, other_count = (_count_outside_pips(layout) for layout in (play, other))
    if count < other_count:
        kind = ReasonKind.SAVES_GAMMON if is_gammon_race else ReasonKind.WASTES_FEWER_PIPS
        weight = 12 if is_gammon_race else 7 * scale
        yield create_finding(weight, kind, count=count, other=other_count)
    for point in reversed(HOME_POINTS):
        is_filled = (
            play.board[point] and not other.board[point] and any(other.board[point + 1 : HOME + 1])
        )
        if is_filled and (point > 3 or play.rear_point <= HOME) and not play.has_contact:
            yield create_finding(6, ReasonKind.FILLS_GAP, point=point)


def find_backgammon_escape(start: Layout, play: Layout, other: Layout) -> Iterator[Finding]:
    if _risks_backgammon(start) and _measure_escape(play) < _measure_escape(other):
        yield create_finding(22, ReasonKind.SAVES_BACKGAMMON)


def find_timing(start: Layout, play: Layout, other: Layout) -> Iterator[Finding]:
    """Timing matters to a side that must wait: one that trails, or that holds a prime."""
    is_waiting = play.race_lead < 0 and play.rear_point >= 18 or play.prime_length >= 5
    if is_waiting and play.has_contact and play.rear_point == other.rear_point < BAR:
        count, other_count = (
            _count_outside_pips(layout, layout.rear_point) for layout in (play, other)
        )
        if other_count <= min(count - _MIN_TIMING_GAIN, _MAX_SHORT_TIMING):
            yield create_finding(4, ReasonKind.KEEPS_TIMING, count=count, other=other_count)


def _risks_backgammon(layout: Layout) -> bool:
    return (
        layout.variant.rule_set.max_win_multiplier > 2
        and not layout.board[OFF]
        and layout.opponent.board[OFF] >= _MIN_BACKGAMMON_THREAT_OFF_COUNT
    )


def _measure_escape(layout: Layout) -> int:
    """Count the pips that take every checker out of the opponent's home board."""
    return sum((point - BACK_POINTS.start + 1) * layout.board[point] for point in BACK_POINTS)


def _count_crossovers(layout: Layout) -> int:
    """Count the moves into a new quarter of the board that bring every checker home."""
    return sum((point - 1) // HOME * layout.board[point] for point in (*POINTS, BAR))


def _count_outside_pips(layout: Layout, end_point: int = BAR + 1) -> int:
    """Count the pips that bring home every checker below `end_point`."""
    return sum((point - HOME) * layout.board[point] for point in range(HOME + 1, end_point))


FINDERS = (find_bearoff, find_efficiency, find_backgammon_escape, find_timing)
