"""The inputs of a decision: the board, the dice and the scoring context."""

from typing import Literal, NamedTuple, Optional

from gammon.errors import GammonError
from gammon.i18n import gettext
from gammon.rules.board import Board, Dice, swap_sides
from gammon.rules.turn import Turn, begin_turn
from gammon.rules.variants import Variant
from gammon.rules.violations import RuleViolation, ViolationKind

MAX_MATCH_LENGTH = 64  # the GUI allows up to 25; imported matches may be longer
MAX_CUBE_VALUE = 4096

Owner = Literal["centre", "me", "opp"]
_SWAPPED_OWNERS: dict[Optional[Owner], Owner] = {"me": "opp", "opp": "me"}


class ScoringContext(NamedTuple):
    """The cube and the score, from the perspective of `me`."""

    cube: int = 1
    owner: Optional[Owner] = None  # None: played without a cube
    length: int = 0  # 0: a single game
    score: tuple[int, int] = (0, 0)
    crawford: bool = False
    jacoby: bool = False
    allows_beavers: bool = False
    cube_limit: int = MAX_CUBE_VALUE

    @property
    def can_beaver(self) -> bool:
        """Whether a double from this context may be answered with a beaver."""
        return self.allows_beavers and not self.length and 4 * self.cube <= self.cube_limit

    def swap_sides(self) -> "ScoringContext":
        owner = _SWAPPED_OWNERS.get(self.owner, self.owner)
        return self._replace(owner=owner, score=(self.score[1], self.score[0]))

    def get_owning_side(self, own_side: int) -> Optional[int]:
        """Return the side that owns the cube, or None; `own_side` is the side of `me`."""
        return {"me": own_side, "opp": 1 - own_side}.get(self.owner or "")

    def find_double_violation(self) -> Optional[RuleViolation]:
        """Return None if `own_side` may double."""
        if self.owner is None:
            return RuleViolation(ViolationKind.CUBE_DISABLED)
        if self.crawford:
            return RuleViolation(ViolationKind.CRAWFORD_GAME)
        if self.owner == "opp":
            return RuleViolation(ViolationKind.NOT_CUBE_OWNER)
        if self.length and self.score[0] + self.cube >= self.length:
            return RuleViolation(ViolationKind.DEAD_CUBE)
        if 2 * self.cube > self.cube_limit:
            return RuleViolation(ViolationKind.CUBE_LIMIT, self.cube_limit)
        return None

    def compute_points(self, win_size: int) -> int:
        """Return the points for a win of `win_size`: single (1), gammon (2) or backgammon (3)."""
        return self.cube * (1 if self.jacoby and self.owner == "centre" else win_size)

    def validate(self) -> None:
        if not 1 <= self.cube <= MAX_CUBE_VALUE or self.cube & (self.cube - 1):
            raise GammonError(
                gettext("The cube must be a power of two, from 1 to {limit}.").format(
                    limit=MAX_CUBE_VALUE
                )
            )
        if self.owner is None and self.cube > 1:
            raise GammonError(gettext("A game without the cube is played with the cube at 1."))
        if not 0 <= self.length <= MAX_MATCH_LENGTH:
            raise GammonError(
                gettext("The length of a match is at most {limit}.").format(limit=MAX_MATCH_LENGTH)
            )
        if min(self.score) < 0 or 0 < self.length <= max(self.score):
            raise GammonError(
                gettext("Each score must be from 0 to one less than the match length.")
            )
        if self.crawford and self.length - 1 not in self.score:
            raise GammonError(gettext("The Crawford game needs a player one point from the match."))


class Position(NamedTuple):
    """A position with `me` on turn; `dice` is None before the roll."""

    variant: Variant
    board: Board
    dice: Optional[Dice] = None
    scoring_context: ScoringContext = ScoringContext()

    @property
    def turn(self) -> Turn:
        assert self.dice
        return begin_turn(self.variant.rule_set, self.board, self.dice)

    def pass_turn(self, board: Board) -> "Position":
        """Return the opponent's position after a play that results in `board`."""
        return Position(self.variant, swap_sides(board), None, self.scoring_context.swap_sides())

    def validate(self) -> None:
        self.variant.validate(self.board)
        self.scoring_context.validate()
        if self.dice and not all(1 <= die <= 6 for die in self.dice):
            raise GammonError(gettext("Dice show 1 to 6."))
