"""Draws the application icon, the navigation icons and the sort indicator."""

from gammon.ui.drawing import XY, AntialiasedImage, PilImage
from gammon.ui.theme import theme

_STROKE_WIDTH = 1.7
_ICON_POLYLINES: dict[str, list[list[XY]]] = {
    "PLAY": [[(6, 3.5), (16, 10), (6, 16.5), (6, 3.5)]],
    "NEW_GAME": [[(10, 3.5), (10, 16.5)], [(3.5, 10), (16.5, 10)]],
    "HISTORY": [[(10, 5.5), (10, 10), (13, 12)]],
    "RESULTS": [[(4, 16.5), (4, 11)], [(10, 16.5), (10, 3.5)], [(16, 16.5), (16, 8)]],
    "LEARN": [
        [(10, 5.5), (2.5, 3.5), (2.5, 14.5), (10, 16.5), (17.5, 14.5), (17.5, 3.5), (10, 5.5)],
        [(10, 5.5), (10, 16.5)],
    ],
    "EDITOR": [[(3.5, 16.5), (4.5, 12), (13, 3.5), (16.5, 7), (8, 15.5), (3.5, 16.5)]],
    "MISTAKES": [[(12.8, 12.8), (17, 17)]],
    "SETTINGS": [[(3, y), (17, y)] for y in (5, 10, 15)],
    "ABOUT": [[(10, 9.5), (10, 13.5)]],
}
_ICON_DISCS: dict[str, list[tuple[float, float, float]]] = {
    "DICE": [(6.7, 6.7, 1.3), (10, 10, 1.3), (13.3, 13.3, 1.3)],
    "SETTINGS": [(7, 5, 2.1), (13.5, 10, 2.1), (8.5, 15, 2.1)],
    "ABOUT": [(10, 6.3, 1.1)],
}


def draw_navigation_icon(section_name: str, pixel_size: int, colour: str) -> PilImage:
    image = AntialiasedImage((26, 20), pixel_size / 20, supersampling=4)
    for line in _ICON_POLYLINES.get(section_name, ()):
        image.draw_line(line, colour, _STROKE_WIDTH)
    for x, y, radius in _ICON_DISCS.get(section_name, ()):
        image.draw_disc((x, y), radius, colour)
    if section_name in ("HISTORY", "ABOUT"):
        image.draw_disc((10, 10), 8.5, None, colour, _STROKE_WIDTH)
    if section_name == "MISTAKES":
        image.draw_disc((8.5, 8.5), 6.3, None, colour, _STROKE_WIDTH)
    if section_name == "DICE":
        image.draw_box((2, 2, 18, 18), 4, None, colour, _STROKE_WIDTH)
    return image.to_image()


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
