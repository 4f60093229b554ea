"""The colours, fonts and scale that a board is drawn with."""

from typing import NamedTuple, Union

Font = Union[tuple[str, int, str], str]  # a Tk font description


class CheckerColours(NamedTuple):
    face: str
    rim: str
    text: str


class BoardColours(NamedTuple):
    frame: str
    surface: str
    tray: str
    hinge: str
    points: tuple[str, str]  # even, odd
    point_numbers: str
    checkers: tuple[CheckerColours, CheckerColours]  # by side


class BoardTheme(NamedTuple):
    colours: BoardColours
    background: str
    text: str
    muted_text: str
    active_text: str
    alert_text: str
    name_fonts: tuple[Font, ...]  # in descending size; the first that fits is used
    statistics_font: Font
    clock_font: Font
    scale: float

    def scale_pixels(self, pixel_count: float) -> int:
        return round(pixel_count * self.scale)


# In each theme the sides differ in lightness, as do adjacent points, so none relies on hue.
BOARD_COLOURS = {
    "walnut": BoardColours(
        frame="#573823",
        surface="#245650",
        tray="#2a1a10",
        hinge="#a5824b",
        points=("#d2c097", "#a8533b"),
        point_numbers="#ead7b8",
        checkers=(
            CheckerColours("#f6efdf", "#ab9c7c", "#2a2620"),
            CheckerColours("#262a33", "#7d8596", "#f4f1e8"),
        ),
    ),
    "slate": BoardColours(
        frame="#2d3541",
        surface="#5c6b7e",
        tray="#171c24",
        hinge="#8b97a6",
        points=("#b4c1d0", "#2f5382"),
        point_numbers="#cfd8e4",
        checkers=(
            CheckerColours("#f7f9fc", "#8e9aab", "#1d232c"),
            CheckerColours("#1a1e26", "#8792a5", "#f1f4f8"),
        ),
    ),
    "sand": BoardColours(
        frame="#bb9060",
        surface="#e4cfa3",
        tray="#7d5936",
        hinge="#6f5230",
        points=("#cd8b52", "#3f7480"),
        point_numbers="#35220f",
        checkers=(
            CheckerColours("#fffcf4", "#86714f", "#33261a"),
            CheckerColours("#3a261d", "#8f7160", "#fbf3e4"),
        ),
    ),
}
