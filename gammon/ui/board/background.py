"""Draws the opaque image under the sprites: frame, points, numbers, highlight and route."""

import functools
import math
import random
from typing import NamedTuple, Optional

from PIL import Image, ImageChops, ImageDraw

from gammon.rules.movement import BAR, HEAD, OFF
from gammon.rules.players import WHITE
from gammon.ui.board.layout import FRAME_HEIGHT, TRAY_LENGTH, TRAY_MARGIN, TRAY_WIDTH, Layout
from gammon.ui.board.scene import Location, Scene
from gammon.ui.board.sprite_images import ARROW_COLOURS, MARKER_COLOUR, OUTLINE_COLOUR
from gammon.ui.board.theme import BoardTheme
from gammon.ui.drawing import XY, AntialiasedImage, PilImage, load_font, mix_colours

_POINT_TIP_OFFSET = 0.85  # from the board's horizontal axis
_ROUTE_OFFSET = 0.8
_GRAIN_SIZE = (400, 10)


class BackgroundOptions(NamedTuple):
    """The fields of a scene that the background depends on."""

    numbered_side: Optional[int]  # None hides the point numbers
    route_side: Optional[int]
    highlighted_locations: tuple[Location, ...]

    @classmethod
    def from_scene(cls, scene: Scene) -> "BackgroundOptions":
        numbered_side = scene.active_side if scene.numbered_side is None else scene.numbered_side
        return cls(
            numbered_side if scene.shows_point_numbers else None,
            scene.route_side,
            tuple((scene.active_side, point) for point in scene.highlighted_points),
        )


def draw_background(layout: Layout, theme: BoardTheme, options: BackgroundOptions) -> PilImage:
    # The empty board is independent of `bottom_side`, so both sides share a cache entry.
    image = _draw_empty_board(layout._replace(bottom_side=WHITE), theme).copy()
    if options.highlighted_locations or options.route_side is not None:
        overlay = AntialiasedImage((layout.width, layout.height), layout.unit, supersampling=2)
        _draw_highlight(overlay, layout, options)
        if options.route_side is not None:
            _draw_route(overlay, layout, options.route_side)
        overlay_image = overlay.to_image()
        image.paste(overlay_image, mask=overlay_image)
    if options.numbered_side is not None:
        _draw_point_numbers(image, layout, theme.colours.point_numbers, options.numbered_side)
    return image


@functools.lru_cache(maxsize=4)
def _draw_empty_board(layout: Layout, theme: BoardTheme) -> PilImage:
    width, height, colours = layout.width, layout.height, theme.colours
    image = AntialiasedImage(
        (width, height), layout.unit, theme.background, supersampling=3 if layout.unit < 48 else 2
    )
    image.draw_box((0, 0, width, height), 0.3, mix_colours(colours.frame, "#ffffff", 0.14))
    image.draw_box((0.03, 0.04, width - 0.03, height), 0.28, colours.frame)
    shadow_colour = mix_colours(colours.frame, "#000000", 0.45)
    for left, top, right, bottom in layout.surface_areas:
        image.draw_box((left - 0.05, top - 0.05, right + 0.05, bottom + 0.05), 0.07, shadow_colour)
        image.draw_box((left, top, right, bottom), 0, colours.surface)
    for left in (TRAY_MARGIN, width - TRAY_MARGIN - TRAY_WIDTH):
        right = left + TRAY_WIDTH
        for top in (FRAME_HEIGHT, height - FRAME_HEIGHT - TRAY_LENGTH):
            image.draw_box((left, top, right, top + TRAY_LENGTH), 0.1, colours.tray)
        top = FRAME_HEIGHT + TRAY_LENGTH + 0.14
        cube_tray_colour = mix_colours(colours.frame, colours.tray, 0.6)
        image.draw_box((left, top, right, height - top), 0.1, cube_tray_colour)
    for y in (0.27 * height, 0.73 * height):
        image.draw_box(
            (width / 2 - 0.13, y - 0.42, width / 2 + 0.13, y + 0.42), 0.06, colours.hinge
        )
    image.draw_line([(width / 2, 0.06), (width / 2, height - 0.02)], shadow_colour, 0.03)
    half_width = layout.point_width / 2 - 0.03
    for point in range(1, BAR):
        x, y, direction = layout.get_stack_base((layout.bottom_side, point))
        tip = x, height / 2 - direction * _POINT_TIP_OFFSET
        corners = [(x - half_width, y), (x + half_width, y), tip]
        image.draw_polygon(corners, colours.points[point % 2])
    return _add_grain(image.to_image(), margin=layout.unit // 8)


def _add_grain(image: PilImage, margin: int) -> PilImage:
    """Add a vertical noise texture to `image`, except within `margin` pixels of the edge."""
    box = (margin, margin, image.width - margin, image.height - margin)
    interior = image.crop(box)
    noise = bytes(byte % 7 for byte in random.Random(1).randbytes(math.prod(_GRAIN_SIZE)))
    grain = Image.frombytes("L", _GRAIN_SIZE, noise).resize(
        interior.size, Image.Resampling.BILINEAR
    )
    image.paste(ImageChops.subtract(interior, grain.convert("RGB")), box)
    return image


def _draw_point_numbers(image: PilImage, layout: Layout, colour: str, side: int) -> None:
    image_draw, font = ImageDraw.Draw(image), load_font(max(round(0.29 * layout.unit), 10))
    for point in range(1, BAR):
        x, y, direction = layout.get_stack_base((side, point))
        centre = x * layout.unit, (y - direction * (FRAME_HEIGHT / 2 + 0.02)) * layout.unit
        image_draw.text(centre, str(point), colour, font, anchor="mm")


def _draw_highlight(overlay: AntialiasedImage, layout: Layout, options: BackgroundOptions) -> None:
    """Tint the highlighted points, with one outline around each run of adjacent ones."""
    areas = sorted(
        map(layout.get_point_area, options.highlighted_locations),
        key=lambda area: (area[1], area[0]),
    )
    regions = areas[:1]
    for area in areas[1:]:
        left, top, right, _ = regions[-1]
        if area[1] == top and math.isclose(area[0], right):
            regions[-1] = left, *area[1:]
        else:
            regions.append(area)
    for region in regions:
        overlay.draw_box(region, 0.12, MARKER_COLOUR + "48", OUTLINE_COLOUR, 0.09)
        overlay.draw_box(region, 0.12, None, MARKER_COLOUR, 0.06)


def _draw_route(overlay: AntialiasedImage, layout: Layout, side: int) -> None:
    """Draw a U-shaped arrow along the points' tips, from point 24 to the tray."""
    start_x, _, start_direction = layout.get_stack_base((side, HEAD))
    turn_x, end_x = (layout.get_stack_base((side, point))[0] for point in (13, OFF))
    axis_y, offset_y = layout.height / 2, -start_direction * _ROUTE_OFFSET
    x_direction = math.copysign(1, end_x - turn_x)
    angles = (math.pi * index / 16 for index in range(17))
    arc: list[XY] = [
        (
            turn_x + x_direction * _ROUTE_OFFSET * (1 - math.sin(angle)),
            axis_y + offset_y * math.cos(angle),
        )
        for angle in angles
    ]
    end_y, shaft_end_x = axis_y - offset_y, end_x - x_direction * 0.45
    for colour, padding in ((OUTLINE_COLOUR, 0.035), (ARROW_COLOURS["best"], 0.0)):
        path = [(start_x, axis_y + offset_y), *arc, (shaft_end_x, end_y)]
        overlay.draw_line(path, colour, 0.15 + 2 * padding)
        overlay.draw_disc(path[0], 0.19 + padding, colour)
        base_x, half_width = shaft_end_x - x_direction * padding, 0.3 + 2 * padding
        tip = shaft_end_x + x_direction * (0.62 + 2 * padding), end_y
        overlay.draw_polygon(
            [(base_x, end_y - half_width), (base_x, end_y + half_width), tip], colour
        )
