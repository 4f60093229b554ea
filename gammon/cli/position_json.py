"""A position as JSON, for the line protocol and for command-line arguments."""

from typing import Any, Callable, Iterator, Optional

from pydantic import StrictBool, StrictInt

from gammon.events.base import Die, Model
from gammon.rules.board import create_board
from gammon.rules.position import Owner, Position, ScoringContext
from gammon.rules.variants import VARIANTS, VariantName


class _CheckerCounts(dict[int, int]):
    """Replaces pydantic's dict validation, which costs 10% of a depth-0 request's latency."""

    @classmethod
    def __get_validators__(cls) -> Iterator[Callable[[Any], dict[int, int]]]:
        yield _parse_checker_counts


def _parse_checker_counts(value: Any) -> dict[int, int]:
    if isinstance(value, dict) and set(map(type, value.values())) <= {int}:
        try:
            return {int(point): checker_count for point, checker_count in value.items()}
        except ValueError:
            pass
    raise TypeError("value is not a valid dict of integers by point")


class _CubeFields(Model):
    value: StrictInt = 1
    owner: Owner = "centre"


class _MatchFields(Model):
    length: StrictInt
    score: tuple[StrictInt, StrictInt] = (0, 0)
    crawford: StrictBool = False


class PositionFields(Model):
    variant: VariantName = "backgammon"
    me: _CheckerCounts
    opp: _CheckerCounts
    dice: Optional[tuple[Die, Die]] = None
    cube: Optional[_CubeFields] = None
    match: Optional[_MatchFields] = None
    jacoby: StrictBool = False

    def create_position(self, is_cube_decision: bool) -> Position:
        """Build the position. `is_cube_decision` ignores `dice` and defaults to a centred cube."""
        cube_fields = self.cube or (_CubeFields() if is_cube_decision else None)
        cube_value, cube_owner = (
            (cube_fields.value, cube_fields.owner) if cube_fields else (1, None)
        )
        match_fields = self.match
        match_length, score, crawford = (
            (match_fields.length, match_fields.score, match_fields.crawford)
            if match_fields
            else (0, (0, 0), False)
        )
        scoring_context = ScoringContext(
            cube_value, cube_owner, match_length, score, crawford, self.jacoby and not match_length
        )
        dice = None if is_cube_decision else self.dice
        return Position(
            VARIANTS[self.variant], create_board(self.me, self.opp), dice, scoring_context
        )
