"""Draws the translucent images on the board. `unit` is a checker's diameter in pixels."""

import math
from typing import Literal

from PIL import Image, ImageChops, ImageFilter

from gammon.ui.board.layout import CHECKER_THICKNESS, DIE_SIZE, create_centred_box
from gammon.ui.board.scene import ArrowKind
from gammon.ui.board.theme import CheckerColours
from gammon.ui.drawing import XY, AntialiasedImage, PilImage, load_font, mix_colours

MarkerKind = Literal["selected", "movable", "target", "departure", "arrival"]

MARKER_COLOUR = "#ffd45e"
OUTLINE_COLOUR = "#10131a"
ARROW_COLOURS = {"best": "#58c4ff", "played": "#ffb347"}
_SPRITE_SIZE = (1.3, 1.3)
_CENTRE = (0.65, 0.65)
_TEXT_CENTRE = (0.65, 0.66)
_PIP_CELLS = ["", "4", "26", "246", "0268", "02468", "023568"]  # by face, in a 3 by 3 grid


def draw_checker(unit: int, colours: CheckerColours, stack_count: int = 0) -> PilImage:
    """Return a checker image, labelled with `stack_count` if it is non-zero."""
    image = AntialiasedImage(_SPRITE_SIZE, unit)
    image.draw_disc(_CENTRE, 0.485, colours.rim)
    image.draw_disc((0.65, 0.642), 0.458, colours.face)
    image.draw_disc(_CENTRE, 0.345, mix_colours(colours.face, colours.rim, 0.55))
    image.draw_disc((0.65, 0.662), 0.322, mix_colours(colours.face, colours.rim, 0.16))
    if stack_count:
        image.draw_text(_TEXT_CENTRE, str(stack_count), 0.42, colours.text)
    return _add_shadow(image.to_image(), unit)


def draw_borne_off_checker(unit: int, colours: CheckerColours) -> PilImage:
    image = AntialiasedImage((0.9, CHECKER_THICKNESS - 0.02), unit)
    fill = mix_colours(colours.face, colours.rim, 0.3)
    image.draw_box((0, 0, 0.89, CHECKER_THICKNESS - 0.03), 0.06, fill, colours.rim, 0.02)
    return image.to_image()


def draw_die(
    unit: int, colours: CheckerColours, face: int, is_used: bool, is_clickable: bool
) -> PilImage:
    image = AntialiasedImage(_SPRITE_SIZE, unit)
    die_size = DIE_SIZE * (0.8 if is_used else 1)
    box = create_centred_box(_CENTRE, die_size, die_size)
    if is_clickable:
        outer_box = create_centred_box(_CENTRE, die_size + 0.05, die_size + 0.05)
        image.draw_box(outer_box, 0.21, OUTLINE_COLOUR)
        image.draw_box(box, 0.19, colours.face, MARKER_COLOUR, 0.07)
    else:
        image.draw_box(box, 0.19, colours.face, colours.rim, 0.025)
    for cell in map(int, _PIP_CELLS[face]):
        row, column = divmod(cell, 3)
        centre = _CENTRE[0] + (column - 1) * die_size / 4, _CENTRE[1] + (row - 1) * die_size / 4
        image.draw_disc(centre, die_size * 0.0875, colours.text)
    if not face:
        image.draw_text(_TEXT_CENTRE, "?", 0.58, colours.text)
    sprite = _add_shadow(image.to_image(), unit)
    if is_used and not is_clickable:
        sprite.putalpha(sprite.getchannel("A").point(lambda alpha: alpha * 3 // 5))
    return sprite


def draw_cube(unit: int, value: int, is_offered: bool) -> PilImage:
    image = AntialiasedImage(_SPRITE_SIZE, unit)
    outline = MARKER_COLOUR if is_offered else "#a89a7b"
    image.draw_box(create_centred_box(_CENTRE, 0.86, 0.86), 0.14, "#f1e9d6", outline, 0.06)
    image.draw_text(_TEXT_CENTRE, str(value), 0.48 if value < 100 else 0.3, "#6e2416")
    return _add_shadow(image.to_image(), unit)


def draw_marker(unit: int, kind: MarkerKind) -> PilImage:
    """Return the marker for `kind`. Kinds differ in shape, so none depends on colour."""
    image = AntialiasedImage(_SPRITE_SIZE, unit)
    if kind == "selected":
        image.draw_disc(_CENTRE, 0.56, None, OUTLINE_COLOUR, 0.15)
        image.draw_disc(_CENTRE, 0.535, None, MARKER_COLOUR, 0.1)
    elif kind == "movable":
        image.draw_disc(_CENTRE, 0.53, None, OUTLINE_COLOUR, 0.1)
        image.draw_disc(_CENTRE, 0.51, None, MARKER_COLOUR, 0.06)
    elif kind == "target":
        # No fill, because a dark fill would resemble a black checker.
        image.draw_disc(_CENTRE, 0.44, None, OUTLINE_COLOUR, 0.13)
        image.draw_disc(_CENTRE, 0.41, None, MARKER_COLOUR, 0.07)
        image.draw_disc(_CENTRE, 0.17, MARKER_COLOUR, OUTLINE_COLOUR, 0.03)
    elif kind == "departure":
        image.draw_disc(_CENTRE, 0.4, OUTLINE_COLOUR + "38", "#ffffff90", 0.035)
    else:
        image.draw_polygon([(0.65, 0.5), (0.8, 0.65), (0.65, 0.8), (0.5, 0.65)], "#3f9fe0")
    return image.to_image()


def draw_label(unit: int, text: str) -> PilImage:
    font_size, height = 0.4, 0.72
    width = load_font(round(font_size * unit)).getlength(text) / unit + 0.6
    image = AntialiasedImage((width, height), unit)
    image.draw_box((0, 0, width - 0.02, height - 0.02), 0.3, MARKER_COLOUR, OUTLINE_COLOUR, 0.035)
    image.draw_text((width / 2, height / 2), text, font_size, OUTLINE_COLOUR)
    return image.to_image()


def draw_clock(height: int, colour: str) -> PilImage:
    """Return the background of a running clock, `height` pixels high."""
    image = AntialiasedImage((3.7, 1), height)
    image.draw_box((0, 0, 3.68, 0.98), 0.3, colour)
    return image.to_image()


def draw_arrow(
    unit: int, kind: ArrowKind, delta_x: float, delta_y: float, checker_count: int
) -> PilImage:
    """Return a centred arrow along (`delta_x`, `delta_y`), labelled if `checker_count` > 1."""
    image_size = abs(delta_x) + 1, abs(delta_y) + 1
    arrow_length = max(math.hypot(delta_x, delta_y), 0.01)
    cosine, sine = delta_x / arrow_length, delta_y / arrow_length

    def transform_point(axial: float, lateral: float) -> XY:
        axial -= arrow_length / 2
        return (
            image_size[0] / 2 + axial * cosine - lateral * sine,
            image_size[1] / 2 + axial * sine + lateral * cosine,
        )

    image = AntialiasedImage(image_size, unit, supersampling=2)
    thickness = 1.0 if kind == "best" else 0.7
    for colour, padding in ((OUTLINE_COLOUR, 0.03), (ARROW_COLOURS[kind], 0.0)):
        shaft_radius, head_radius = 0.065 * thickness + padding, 0.24 * thickness + 2 * padding
        head_base_offset = arrow_length - 0.5 * thickness - padding
        edge = [
            (0.0, shaft_radius),
            (head_base_offset, shaft_radius),
            (head_base_offset, head_radius),
        ]
        opposite_edge = [(axial, -lateral) for axial, lateral in reversed(edge)]
        outline = [*edge, (arrow_length + 2 * padding, 0.0), *opposite_edge]
        image.draw_polygon([transform_point(*corner) for corner in outline], colour)
        image.draw_disc(transform_point(0, 0), 0.12 * thickness + padding, colour)
    if checker_count > 1:
        image.draw_disc(transform_point(0, 0), 0.33, ARROW_COLOURS[kind], OUTLINE_COLOUR, 0.03)
        image.draw_text(transform_point(0, 0), f"×{checker_count}", 0.36, OUTLINE_COLOUR)
    return image.to_image()


def draw_card(unit: int, width: int, height: int, fill: str, outline: str) -> PilImage:
    """Return a rounded panel of `width` by `height` pixels, with a wide shadow."""
    margin, radius = unit, unit * 0.32
    image_size = width + 2 * margin, height + 2 * margin
    box = margin, margin, margin + width, margin + height
    shadow_mask = Image.new("L", image_size)
    shadow_mask.paste(210, box)
    shadow = Image.new("RGBA", image_size)
    shadow.putalpha(shadow_mask.filter(ImageFilter.GaussianBlur(unit * 0.35)))
    image = AntialiasedImage(image_size, 1, supersampling=2)
    image.draw_box(box, radius, fill, outline, unit * 0.05)
    return Image.alpha_composite(shadow, image.to_image())


def _add_shadow(image: PilImage, unit: int) -> PilImage:
    blurred_mask = image.getchannel("A").filter(ImageFilter.GaussianBlur(unit * 0.035))
    shadow_mask = ImageChops.offset(blurred_mask, 0, round(unit * 0.04))
    shadow = Image.new("RGBA", image.size)
    shadow.putalpha(shadow_mask.point(lambda alpha: alpha * 55 // 100))
    return Image.alpha_composite(shadow, image)
