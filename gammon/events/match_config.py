"""The configuration that a match's first event stores."""

from typing import Literal, Optional

from pydantic import Field, StrictBool

from gammon.events.base import Count, Die, Id, Length, Model, Side, Stake
from gammon.rules.board import Board, create_board, get_own_points, swap_sides
from gammon.rules.players import Level, Style
from gammon.rules.scoring import Score, is_match_over
from gammon.rules.variants import VariantName

DiceSource = Literal["app", "typed", "imported"]
FirstMove = Literal["opening_roll", "white"]


class PlayerConfig(Model):
    player: Id
    level: Optional[Level] = None  # None: a human
    style: Optional[Style] = None


class Checkers(Model):
    """Checkers by point, each side in its own numbering."""

    me: dict[int, Count]
    opp: dict[int, Count]

    @classmethod
    def from_board(cls, board: Board) -> "Checkers":
        return cls(me=get_own_points(board), opp=get_own_points(swap_sides(board)))

    @property
    def board(self) -> Board:
        return create_board(self.me, self.opp)


class Setup(Model):
    """The first game's initial position, from the perspective of `side`, who is on turn."""

    checkers: Checkers
    side: Side
    dice: Optional[tuple[Die, Die]] = None
    cube: Count = 1
    cube_owner: Optional[Side] = None


class TimeControl(Model):
    delay_seconds: Count  # for each move; never saved up
    bank_seconds: Count  # for each side, for the whole match


class MatchConfig(Model):
    variant: VariantName
    seats: tuple[PlayerConfig, PlayerConfig]  # White, Black
    length: Length = 0
    stake: Stake = 1
    doubling: StrictBool = True
    jacoby: StrictBool = False
    first_move: FirstMove = "opening_roll"
    dice: DiceSource = "app"
    seed: Optional[str] = Field(None, regex=r"[0-9a-f]{64}\Z")
    setup: Optional[Setup] = None
    sport_rules: Optional[Literal[True]] = None  # narde: the deciding dice are the first roll
    allows_beavers: Optional[Literal[True]] = None
    cube_limit: Optional[Count] = None
    clock: Optional[TimeControl] = None
    is_play_out: Optional[Literal[True]] = None  # it ends after one game, at any score
    is_transcribed: Optional[Literal[True]] = None  # typed in here; `dice` is "imported"

    @property
    def is_recorded(self) -> bool:
        """Whether the match was played elsewhere, and imported or transcribed."""
        return self.dice == "imported"

    @property
    def is_practice(self) -> bool:
        return self.setup is not None and not self.is_recorded

    def is_final_score(self, score: Score) -> bool:
        """Whether a game that results in `score` is the last."""
        return bool(self.is_play_out) or is_match_over(self.length, score)

    @property
    def computer_level(self) -> Optional[Level]:
        """The level of the first computer player, or None if both players are human."""
        return next((player.level for player in self.seats if player.level), None)
