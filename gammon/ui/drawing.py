"""Draws antialiased shapes by supersampling, because Tk's canvas has no antialiasing."""

import functools
from typing import Any, Optional, Sequence

from PIL import Image, ImageColor, ImageDraw, ImageFont

from gammon.ui.widgets.customtkinter_internals import FONT_PATH

PilImage = Any  # Pillow 9.1 has no type annotations
Box = tuple[float, float, float, float]
XY = tuple[float, float]

_MAX_ROUNDED_JOINT_COUNT = 100


@functools.lru_cache(maxsize=32)
def load_font(font_size: int) -> Any:
    with FONT_PATH.open("rb") as file:  # FreeType cannot open every Windows path itself
        return ImageFont.truetype(file, max(font_size, 1))


def mix_colours(colour: str, other_colour: str, fraction: float) -> str:
    channel_pairs = zip(ImageColor.getrgb(colour), ImageColor.getrgb(other_colour))
    return "#" + "".join(
        f"{round(start + (end - start) * fraction):02x}" for start, end in channel_pairs
    )


class AntialiasedImage:
    """An image whose coordinates are multiples of `unit` pixels, with a top-left origin."""

    def __init__(
        self, size: XY, unit: float, background: Optional[str] = None, supersampling: int = 3
    ) -> None:
        self._supersampling, self._unit = supersampling, unit * supersampling
        pixel_size = [max(round(dimension * unit), 1) * supersampling for dimension in size]
        self.image = Image.new(
            "RGB" if background else "RGBA", pixel_size, background or (0, 0, 0, 0)
        )
        self._draw = ImageDraw.Draw(self.image)

    def to_image(self) -> PilImage:
        return self.image.reduce(self._supersampling)

    def _scale_coordinates(self, coordinates: Sequence[float]) -> list[int]:
        return [round(value * self._unit) for value in coordinates]

    def _get_draw_options(
        self, fill: Optional[str], outline: Optional[str], width: float
    ) -> dict[str, Any]:
        return {"fill": fill, "outline": outline, "width": round(width * self._unit)}

    def draw_disc(
        self,
        centre: XY,
        radius: float,
        fill: Optional[str],
        outline: Optional[str] = None,
        width: float = 0,
    ) -> None:
        x, y = centre
        box = self._scale_coordinates((x - radius, y - radius, x + radius, y + radius))
        self._draw.ellipse(box, **self._get_draw_options(fill, outline, width))

    def draw_box(
        self,
        box: Box,
        radius: float,
        fill: Optional[str],
        outline: Optional[str] = None,
        width: float = 0,
    ) -> None:
        options = self._get_draw_options(fill, outline, width)
        self._draw.rounded_rectangle(
            self._scale_coordinates(box), round(radius * self._unit), **options
        )

    def draw_polygon(self, corners: Sequence[XY], fill: str) -> None:
        self._draw.polygon([tuple(self._scale_coordinates(corner)) for corner in corners], fill)

    def draw_line(self, points: Sequence[XY], colour: str, width: float) -> None:
        scaled_points = [tuple(self._scale_coordinates(point)) for point in points]
        self._draw.line(scaled_points, colour, round(width * self._unit))
        # The joints of a long curve are too close together to need rounding.
        for point in points if len(points) <= _MAX_ROUNDED_JOINT_COUNT else (points[0], points[-1]):
            self.draw_disc(point, width / 2, colour)

    def draw_text(self, centre: XY, text: str, font_size: float, colour: str) -> None:
        font = load_font(round(font_size * self._unit))
        self._draw.text(self._scale_coordinates(centre), text, colour, font, anchor="mm")
