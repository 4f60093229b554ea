"""A position as JSON, for the line protocol and for command-line arguments."""

from typing import Optional

from pydantic import StrictBool, StrictInt

from gammon.errors import GammonError
from gammon.events.base import Die, Model
from gammon.i18n import gettext
from gammon.rules.board import create_board
from gammon.rules.position import Owner, Position, ScoringContext
from gammon.rules.variants import VARIANTS, VariantName


class _CubeFields(Model):
    value: StrictInt = 1
    owner: Owner = "centre"


class _MatchFields(Model):
    length: StrictInt
    score: tuple[StrictInt, StrictInt] = (0, 0)
    crawford: StrictBool = False


class PositionFields(Model):
    variant: VariantName = "backgammon"
    me: dict[int, StrictInt]
    opp: dict[int, StrictInt]
    dice: Optional[tuple[Die, Die]] = None
    cube: Optional[_CubeFields] = None
    match: Optional[_MatchFields] = None
    jacoby: StrictBool = False
    beavers: StrictBool = False

    def create_position(self, is_cube_decision: bool) -> Position:
        """Build the position. `is_cube_decision` ignores `dice` and defaults to a centred cube."""
        variant, context = VARIANTS[self.variant], ScoringContext()
        if self.cube and not variant.allows_cube:
            raise GammonError(gettext("This game is played without the cube."))
        if self.cube or (is_cube_decision and variant.allows_cube):
            cube = self.cube or _CubeFields()
            context = ScoringContext(cube.value, cube.owner)
        if self.match:
            context = context._replace(**self.match.dict())
        if not context.length:
            context = context._replace(jacoby=self.jacoby, allows_beavers=self.beavers)
        dice = None if is_cube_decision else self.dice
        return Position(variant, create_board(self.me, self.opp), dice, context)
