"""Immutable data types for the board's scene and click events."""

from typing import Literal, NamedTuple, Optional, Union

from gammon.rules.board import Board
from gammon.rules.players import WHITE
from gammon.rules.variants import Variant

# An integer is a point in the numbering of `Scene.active_side`; 0 is its tray and 25 the bar.
BoardTarget = Union[int, Literal["dice", "cube"]]
Location = tuple[int, int]  # a side, and a point in that side's numbering
ArrowKind = Literal["best", "played"]
ClickButton = Literal["left", "right", "key"]


class BoardClick(NamedTuple):
    target: Optional[BoardTarget]
    button: ClickButton = "left"
    slot_index: int = 0  # from 1 at the stack's base; 0 on a point's number or by key


class Die(NamedTuple):
    side: int  # selects the colour
    face: int  # 0 before the roll
    is_used: bool = False


class DiceGroup(NamedTuple):
    side: int  # selects the half of the board
    dice: tuple[Die, ...]
    is_clickable: bool = False


class Cube(NamedTuple):
    value: int
    owner: Optional[int] = None
    is_offered: bool = False  # to `owner`


class Arrow(NamedTuple):
    side: int
    source: int
    target: int
    kind: ArrowKind = "best"
    checker_count: int = 1


class ClockFace(NamedTuple):
    bank: str
    delay: str = ""  # the rest of the delay, while it is counting down
    is_running: bool = False
    is_low: bool = False


class PlayerLabel(NamedTuple):
    """The player name and statistics drawn above or below the board."""

    name: str = ""
    statistics: str = ""
    is_on_turn: bool = False
    clock: Optional[ClockFace] = None


class Scene(NamedTuple):
    variant: Variant
    board: Board  # in White's orientation
    bottom_side: int = WHITE
    is_mirrored: bool = False
    active_side: int = WHITE  # the side whose numbering clicks and point fields use
    numbered_side: Optional[int] = None  # whose numbers are printed, if not those of `active_side`
    shows_point_numbers: bool = True
    player_labels: tuple[PlayerLabel, ...] = (PlayerLabel(), PlayerLabel())
    dice_groups: tuple[DiceGroup, ...] = ()  # the last group belongs to the current turn
    cube: Optional[Cube] = None
    last_play: tuple[Arrow, ...] = ()
    arrows: tuple[Arrow, ...] = ()
    movable_points: tuple[int, ...] = ()
    draggable_points: tuple[int, ...] = ()
    selected_point: Optional[int] = None
    target_points: tuple[int, ...] = ()
    focus_targets: tuple[BoardTarget, ...] = ()  # in Tab order
    route_side: Optional[int] = None  # draws this side's path from point 24 to its tray
    highlighted_points: tuple[int, ...] = ()
    highlight_label: str = ""

    def flip_sides(self) -> "Scene":
        """Return the scene with the other side at the bottom."""
        return self._replace(bottom_side=1 - self.bottom_side)
