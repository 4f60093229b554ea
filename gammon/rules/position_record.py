"""A position together with the colour of the side on turn."""

from typing import NamedTuple

from gammon.errors import GammonError
from gammon.rules.messages import format_violations
from gammon.rules.players import WHITE
from gammon.rules.position import Position


class PositionRecord(NamedTuple):
    position: Position
    side: int = WHITE  # on turn
    is_doubled: bool = False  # `side` has doubled, and the answer is pending

    @classmethod
    def create_from_white(
        cls, white_position: Position, side: int = WHITE, is_doubled: bool = False
    ) -> "PositionRecord":
        """Build a record from a board and scoring context in White's orientation."""
        return cls(_orient_position(white_position, side), side, is_doubled)

    def validate(self) -> None:
        """Raise `GammonError` if play cannot continue from this record."""
        self.position.validate()
        if self.is_doubled and (violation := self.position.scoring_context.find_double_violation()):
            raise GammonError(format_violations(violation))

    @property
    def white_position(self) -> Position:
        return _orient_position(self.position, self.side)


def _orient_position(position: Position, side: int) -> Position:
    """Convert between White's orientation and that of `side`."""
    if side == WHITE:
        return position
    return position.pass_turn(position.board)._replace(dice=position.dice)
