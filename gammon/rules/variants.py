"""The `Variant` class and its instances."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from gammon.errors import GammonError
from gammon.i18n import gettext, gettext_noop
from gammon.rules.board import Board, create_board, has_won, swap_sides
from gammon.rules.movement import (
    BAR,
    CHECKER_COUNT,
    HEAD,
    OPPONENT,
    SLOT_COUNT,
    RuleSet,
    get_opponent_point,
    has_contact,
)

VariantName = Literal["backgammon", "narde", "nackgammon", "tavla"]


@dataclass(frozen=True, eq=False)
class Variant:
    name: VariantName
    title: str  # untranslated, like `description` and `win_names`
    description: str
    weights_name: str
    rule_set: RuleSet
    start: Board
    win_names: tuple[str, ...]  # by size, from 1
    plays_opening_throw: bool  # if False, the first player rolls again
    winner_starts_next_game: bool
    allows_cube: bool
    has_cube_by_default: bool
    has_sport_rules: bool  # an option: the opening throw is played, and the cube is on
    can_be_mirrored: bool
    has_exchange_formats: bool  # .mat, XGID and GNUBG ID
    gammon_rate: float  # fraction of wins that count double, in cubeless self-play

    @property
    def family(self) -> "Variant":
        """The variant whose checkers move alike, and whose lessons and terms therefore apply."""
        return VARIANTS[self.weights_name]

    @property
    def has_bar(self) -> bool:
        return self.rule_set.allows_hits

    def get_opponent_point(self, point: int) -> int:
        return get_opponent_point(self.rule_set, point)

    @cached_property
    def _opponent_slots(self) -> list[tuple[int, int]]:
        """Each point, and the slot of the opponent's checkers on it."""
        return [(point, OPPONENT + self.get_opponent_point(point)) for point in range(1, BAR)]

    def has_contact(self, board: Board) -> bool:
        """Return whether either side can still hit or block the other on `board`."""
        return has_contact(self.rule_set, board)

    def validate(self, board: Board) -> None:
        """Raise GammonError if this variant cannot be played from `board`."""
        if len(board) != SLOT_COUNT or {sum(board[:OPPONENT]), sum(board[OPPONENT:])} != {
            CHECKER_COUNT
        }:
            raise GammonError(gettext("Each side needs exactly 15 checkers."))
        if not self.has_bar and (board[BAR] or board[OPPONENT + BAR]):
            raise GammonError(gettext("{variant} has no bar.").format(variant=gettext(self.title)))
        for point, opponent_slot in self._opponent_slots:
            if board[point] and board[opponent_slot]:
                raise GammonError(
                    gettext("Both sides have checkers on point {point}.").format(point=point)
                )
        if has_won(board) or has_won(swap_sides(board)):
            raise GammonError(gettext("The game is over: one side has no checkers left."))


_SETUP = {24: 2, 13: 5, 8: 3, 6: 5}
_NACKGAMMON_SETUP = {24: 2, 23: 2, 13: 4, 8: 3, 6: 4}

BACKGAMMON = Variant(
    name="backgammon",
    title=gettext_noop("Backgammon"),
    description=gettext_noop("A race in opposite directions, in which a lone checker can be hit."),
    weights_name="backgammon",
    rule_set=RuleSet(
        opposite_directions=True,
        allows_hits=True,
        has_head_rule=False,
        has_prime_rule=False,
        max_win_multiplier=3,
    ),
    start=create_board(_SETUP, _SETUP),
    win_names=(gettext_noop("single game"), gettext_noop("gammon"), gettext_noop("backgammon")),
    plays_opening_throw=True,
    winner_starts_next_game=False,
    allows_cube=True,
    has_cube_by_default=True,
    has_sport_rules=False,
    can_be_mirrored=True,
    has_exchange_formats=True,
    gammon_rate=0.26,
)
NARDE = Variant(
    name="narde",
    title=gettext_noop("Long narde"),
    description=gettext_noop("Russian long narde, also sold as Narde (Feuga). Nothing is hit."),
    weights_name="narde",
    rule_set=RuleSet(
        opposite_directions=False,
        allows_hits=False,
        has_head_rule=True,
        has_prime_rule=True,
        max_win_multiplier=2,
    ),
    start=create_board({HEAD: CHECKER_COUNT}, {HEAD: CHECKER_COUNT}),
    win_names=(gettext_noop("oin"), gettext_noop("mars")),
    plays_opening_throw=False,
    winner_starts_next_game=False,
    allows_cube=True,
    has_cube_by_default=False,
    has_sport_rules=True,
    can_be_mirrored=False,
    has_exchange_formats=False,
    gammon_rate=0.22,
)
NACKGAMMON = replace(
    BACKGAMMON,
    name="nackgammon",
    title=gettext_noop("Nackgammon"),
    description=gettext_noop("Backgammon from a start with four back checkers."),
    start=create_board(_NACKGAMMON_SETUP, _NACKGAMMON_SETUP),
)
TAVLA = replace(
    BACKGAMMON,
    name="tavla",
    title=gettext_noop("Tavla"),
    description=gettext_noop(
        "Backgammon with no cube and no triple win, also called portes and short narde."
    ),
    rule_set=BACKGAMMON.rule_set._replace(max_win_multiplier=2),
    win_names=BACKGAMMON.win_names[:2],
    plays_opening_throw=False,
    winner_starts_next_game=True,
    allows_cube=False,
    has_cube_by_default=False,
)
VARIANTS: dict[str, Variant] = {
    variant.name: variant for variant in (BACKGAMMON, NARDE, NACKGAMMON, TAVLA)
}
