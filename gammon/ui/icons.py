"""Draws the application icon, and the line icons of the navigation and the buttons."""

from typing import NamedTuple, Sequence

from gammon.ui.drawing import XY, AntialiasedImage, PilImage
from gammon.ui.theme import theme

_ICON_SIZE = 20
_NAVIGATION_ICON_WIDTH = 26  # includes the gap before the label
_STROKE_WIDTH = 1.7
Circle = tuple[float, float, float]  # x, y and radius


class _Icon(NamedTuple):
    """Shapes on a square of `_ICON_SIZE` units."""

    polylines: Sequence[Sequence[XY]] = ()
    discs: Sequence[Circle] = ()
    rings: Sequence[Circle] = ()
    has_frame: bool = False

    def mirror_horizontally(self) -> "_Icon":
        return self._replace(
            polylines=[[(_ICON_SIZE - x, y) for x, y in line] for line in self.polylines],
            discs=[(_ICON_SIZE - x, y, radius) for x, y, radius in self.discs],
        )


_PREVIOUS = _Icon([[(13, 4), (7, 10), (13, 16)]])
_FIRST = _Icon([[(15, 4), (9, 10), (15, 16)], [(5, 4), (5, 16)]])
_PREVIOUS_MISTAKE = _Icon([[(9, 5), (4, 10), (9, 15)], [(15, 4), (15, 11.5)]], [(15, 15.5, 1.3)])
_ICONS = {
    "play": _Icon([[(6, 3.5), (16, 10), (6, 16.5), (6, 3.5)]]),
    "new_game": _Icon([[(10, 3.5), (10, 16.5)], [(3.5, 10), (16.5, 10)]]),
    "history": _Icon([[(10, 5.5), (10, 10), (13, 12)]], rings=[(10, 10, 8.5)]),
    "results": _Icon([[(4, 16.5), (4, 11)], [(10, 16.5), (10, 3.5)], [(16, 16.5), (16, 8)]]),
    "dice": _Icon(discs=[(x, x, 1.3) for x in (6.7, 10, 13.3)], has_frame=True),
    "learn": _Icon(
        [
            [(10, 5.5), (2.5, 3.5), (2.5, 14.5), (10, 16.5), (17.5, 14.5), (17.5, 3.5), (10, 5.5)],
            [(10, 5.5), (10, 16.5)],
        ]
    ),
    "editor": _Icon([[(3.5, 16.5), (4.5, 12), (13, 3.5), (16.5, 7), (8, 15.5), (3.5, 16.5)]]),
    "mistakes": _Icon([[(12.8, 12.8), (17, 17)]], rings=[(8.5, 8.5, 6.3)]),
    "settings": _Icon(
        [[(3, y), (17, y)] for y in (5, 10, 15)], [(7, 5, 2.1), (13.5, 10, 2.1), (8.5, 15, 2.1)]
    ),
    "about": _Icon([[(10, 9.5), (10, 13.5)]], [(10, 6.3, 1.1)], [(10, 10, 8.5)]),
    "first": _FIRST,
    "previous": _PREVIOUS,
    "next": _PREVIOUS.mirror_horizontally(),
    "last": _FIRST.mirror_horizontally(),
    "previous_mistake": _PREVIOUS_MISTAKE,
    "next_mistake": _PREVIOUS_MISTAKE.mirror_horizontally(),
    "back": _Icon([[(9, 4), (3, 10), (9, 16)], [(3, 10), (17, 10)]]),
    "more": _Icon(discs=[(x, 10, 1.7) for x in (4, 10, 16)]),
    "menu": _Icon([[(3.5, y), (16.5, y)] for y in (5, 10, 15)]),
    "filter": _Icon([[(3, 5), (17, 5)], [(6, 10), (14, 10)], [(8.5, 15), (11.5, 15)]]),
    "close": _Icon([[(5, 5), (15, 15)], [(15, 5), (5, 15)]]),
    "note": _Icon([[(3, 4), (17, 4), (17, 13), (10, 13), (6, 17), (6, 13), (3, 13), (3, 4)]]),
}


def draw_icon(name: str, pixel_size: int, colour: str, width: int = _ICON_SIZE) -> PilImage:
    """Return an RGBA image, `pixel_size` high. A larger `width` adds a margin on the right."""
    icon = _ICONS[name]
    image = AntialiasedImage((width, _ICON_SIZE), pixel_size / _ICON_SIZE, supersampling=4)
    for line in icon.polylines:
        image.draw_line(line, colour, _STROKE_WIDTH)
    for x, y, radius in icon.discs:
        image.draw_disc((x, y), radius, colour)
    for x, y, radius in icon.rings:
        image.draw_disc((x, y), radius, None, colour, _STROKE_WIDTH)
    if icon.has_frame:
        image.draw_box((2, 2, 18, 18), 4, None, colour, _STROKE_WIDTH)
    return image.to_image()


def draw_navigation_icon(section_name: str, pixel_size: int, colour: str) -> PilImage:
    return draw_icon(section_name.lower(), pixel_size, colour, _NAVIGATION_ICON_WIDTH)


def draw_sort_icon(pixel_size: int, descending: bool) -> PilImage:
    image = AntialiasedImage((10, 10), pixel_size / 10)
    base_y, apex_y = (2, 8) if descending else (8, 2)
    image.draw_polygon([(1, base_y), (9, base_y), (5, apex_y)], theme.colours.accent)
    return image.to_image()


def draw_app_icon(pixel_size: int) -> PilImage:
    image = AntialiasedImage((16, 16), pixel_size / 16)
    image.draw_box((0.3, 0.3, 15.7, 15.7), 3.4, "#4b3020")
    image.draw_box((1.5, 1.5, 14.5, 14.5), 2.3, "#1f4a47")
    for index, left_x in enumerate((2.9, 6.3, 9.7)):
        colour = "#eab04d" if index % 2 else "#a2503a"
        image.draw_polygon([(left_x, 14.5), (left_x + 3.4, 14.5), (left_x + 1.7, 3.6)], colour)
    image.draw_disc((10.4, 10.6), 3.1, "#f6efdf")
    image.draw_disc((10.4, 10.6), 2.0, None, "#cfc2a5", 0.35)
    return image.to_image()
