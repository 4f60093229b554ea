"""The board's geometry. Lengths are in units of one checker's diameter."""

import math
from typing import NamedTuple, Optional

from gammon.rules.movement import BAR, CHECKER_COUNT, OFF
from gammon.rules.variants import Variant
from gammon.ui.board.scene import Cube, Location, Scene
from gammon.ui.drawing import XY, Box

TRAY_MARGIN = 0.24
TRAY_WIDTH = 1.02
FRAME_WIDTH = TRAY_WIDTH + 2 * TRAY_MARGIN
FRAME_HEIGHT = 0.56  # contains the point numbers
BAR_WIDTH = 1.04
STACK_CAPACITY = 5  # checkers in a taller stack overlap
POINT_LENGTH = STACK_CAPACITY + 0.08
CHECKER_THICKNESS = 0.235
TRAY_LENGTH = CHECKER_COUNT * CHECKER_THICKNESS + 0.16
DIE_SIZE = 0.94
DIE_SPACING = DIE_SIZE + 0.14
_MIN_POINT_WIDTH, _MAX_POINT_WIDTH = 1.03, 1.22
_MIN_HEIGHT, _MAX_HEIGHT = 11.1 + 2 * FRAME_HEIGHT, 12.4 + 2 * FRAME_HEIGHT
_MIN_UNIT = 8


class Layout(NamedTuple):
    variant: Variant
    bottom_side: int
    is_mirrored: bool
    unit: int  # in pixels
    point_width: float
    height: float

    @classmethod
    def fit_scene(cls, scene: Scene, available_size: XY) -> "Layout":
        """Return the largest layout within `available_size` pixels."""
        available_width, available_height = available_size
        fixed_width = 2 * FRAME_WIDTH + BAR_WIDTH
        min_width = fixed_width + 12 * _MIN_POINT_WIDTH
        unit = max(int(min(available_width / min_width, available_height / _MIN_HEIGHT)), _MIN_UNIT)
        point_width = (available_width / unit - fixed_width) / 12
        return cls(
            scene.variant,
            scene.bottom_side,
            scene.is_mirrored,
            unit,
            max(min(point_width, _MAX_POINT_WIDTH), _MIN_POINT_WIDTH),
            max(min(available_height / unit, _MAX_HEIGHT), _MIN_HEIGHT),
        )

    @property
    def width(self) -> float:
        return 2 * FRAME_WIDTH + BAR_WIDTH + 12 * self.point_width

    @property
    def surface_areas(self) -> list[Box]:
        """The left and the right half of the playing surface."""
        width = 6 * self.point_width
        return [
            (left, FRAME_HEIGHT, left + width, self.height - FRAME_HEIGHT)
            for left in (FRAME_WIDTH, FRAME_WIDTH + width + BAR_WIDTH)
        ]

    def get_stack_base(self, location: Location) -> tuple[float, float, int]:
        """Return the x and y of the stack's base, and its direction: 1 down or -1 up."""
        side, point = location
        is_bottom_side = side == self.bottom_side
        if point == BAR:
            direction = -1 if is_bottom_side else 1
            return self.width / 2, self.height / 2 + direction * 0.45, direction
        if point == OFF:
            x, _, direction = self.get_stack_base((side, 1))
            x = FRAME_WIDTH / 2 if x < self.width / 2 else self.width - FRAME_WIDTH / 2
        else:
            point = point if is_bottom_side else self.variant.get_opponent_point(point)
            column, direction = (12 - point, -1) if point <= 12 else (point - 13, 1)
            x = FRAME_WIDTH + (column + 0.5) * self.point_width + BAR_WIDTH * (column >= 6)
            x = self.width - x if self.is_mirrored else x
        return x, FRAME_HEIGHT if direction > 0 else self.height - FRAME_HEIGHT, direction

    def get_checker_centre(self, location: Location, index: int, checker_count: int) -> XY:
        x, y, direction = self.get_stack_base(location)
        if location[1] == OFF:
            return x, y + direction * (0.08 + (index + 0.5) * CHECKER_THICKNESS)
        spacing = min(1, (STACK_CAPACITY - 1) / max(checker_count - 1, 1))
        return x, y + direction * (0.52 + index * spacing)

    def get_slot_index(self, location: Location, y: float) -> int:
        """Return the checker slot at `y`: 1 at the base, and 0 behind the base."""
        _, base_y, direction = self.get_stack_base(location)
        distance = y - base_y
        return max(math.ceil(abs(distance) if location[1] == BAR else distance * direction), 0)

    def get_point_area(self, location: Location) -> Box:
        x, y, direction = self.get_stack_base(location)
        if location[1] == BAR:
            return x - BAR_WIDTH / 2, FRAME_HEIGHT, x + BAR_WIDTH / 2, self.height - FRAME_HEIGHT
        is_tray = location[1] == OFF
        width, length = (TRAY_WIDTH, TRAY_LENGTH) if is_tray else (self.point_width, POINT_LENGTH)
        top, bottom = sorted((y, y + direction * length))
        return x - width / 2, top, x + width / 2, bottom

    def get_dice_centre(self, side: int) -> XY:
        left, _, right, _ = self.surface_areas[side == self.bottom_side]
        return (left + right) / 2, self.height / 2

    def get_dice_area(self, side: int, die_count: int) -> Box:
        width = die_count * DIE_SPACING + 0.32
        return create_centred_box(self.get_dice_centre(side), width, DIE_SIZE + 0.28)

    def get_cube_centre(self, cube: Cube) -> XY:
        if cube.is_offered and cube.owner is not None:
            return self.get_dice_centre(cube.owner)
        x = self.width - FRAME_WIDTH / 2 if self.is_mirrored else FRAME_WIDTH / 2
        direction = 0 if cube.owner is None else 1 if cube.owner == self.bottom_side else -1
        owner_offset = self.height / 2 - FRAME_HEIGHT - TRAY_LENGTH - 0.68
        return x, self.height / 2 + direction * owner_offset

    def get_cube_area(self, cube: Cube) -> Box:
        return create_centred_box(self.get_cube_centre(cube), 1.12, 1.12)

    def find_point(self, position: XY, side: int) -> Optional[int]:
        """Return the point of `side` at `position`, including its number and its tip."""
        for point in range(OFF, BAR + 1):
            left, top, right, bottom = self.get_point_area((side, point))
            if is_inside(position, (left, top - FRAME_HEIGHT, right, bottom + FRAME_HEIGHT)):
                return point
        return None


def is_inside(position: XY, box: Box) -> bool:
    return box[0] <= position[0] <= box[2] and box[1] <= position[1] <= box[3]


def create_centred_box(centre: XY, width: float, height: float) -> Box:
    x, y = centre
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2
