"""The features by which one choice is better than another."""

import enum
from typing import NamedTuple


class ReasonKind(enum.Enum):
    """The values are stored in the cache. The comments name `Reason.values`."""

    HITS = "hits"  # checker count
    BEARS_OFF_MORE = "bears_off_more"  # checker counts of the better and the worse play
    BRINGS_MORE_HOME = "brings_more_home"
    MAKES_POINT = "makes_point"  # point
    KEEPS_POINT = "keeps_point"  # point
    FEWER_SHOTS = "fewer_shots"  # shot counts of the better and the worse play
    LEAVES_HEAD = "leaves_head"
    LONGER_PRIME = "longer_prime"  # length
    MORE_WINS = "more_wins"  # probability difference
    MORE_GAMMON_WINS = "more_gammon_wins"  # probability difference
    FEWER_GAMMON_LOSSES = "fewer_gammon_losses"  # probability difference


class Reason(NamedTuple):
    """One feature by which the better of two plays is superior."""

    kind: ReasonKind
    values: tuple[float, ...] = ()
