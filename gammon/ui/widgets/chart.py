"""Line and bar charts. Pillow draws the lines, because Tk's canvas has no antialiasing."""

import math
import tkinter as tk
from typing import Any, NamedTuple, Sequence

from PIL import ImageTk

from gammon.i18n import format_number
from gammon.ui.drawing import AntialiasedImage, mix_colours
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import get_background_colour, measure_text

MAX_TICK_INTERVAL_COUNT = 4
MAX_POINT_COUNT = 400  # of a line; a longer series is sampled
FONT_SIZE = 11
LINE_HEIGHT = 14
MARGIN = 8


def compute_ticks(values: Sequence[float]) -> range:
    """Return round, evenly spaced integers whose range includes 0 and all of `values`."""
    low, high = min(0, *values), max(1, *values)
    min_step = (high - low) / MAX_TICK_INTERVAL_COUNT
    magnitude = 10 ** max(math.floor(math.log10(min_step)), 0)
    step = next(magnitude * factor for factor in (1, 2, 5, 10) if magnitude * factor >= min_step)
    return range(math.floor(low / step) * step, math.ceil(high / step) * step + 1, step)


class Series(NamedTuple):
    values: Sequence[float]
    colour: str


class _Chart(tk.Canvas):
    """The y axis. A subclass draws its data between `_left` and the right edge."""

    def __init__(self, parent: tk.Misc) -> None:
        super().__init__(parent, bg=get_background_colour(parent), highlightthickness=0)
        self.configure(width=1, height=scale_pixels(60))
        self.ticks = range(0)  # empty if there is no data
        self._empty_text = ""
        self._label_line_count = 1
        self.bind("<Configure>", lambda _: self._draw_chart())

    def _draw_data(self) -> None:
        raise NotImplementedError

    def _draw_chart(self) -> None:
        self.delete("all")
        width, height = self.winfo_width(), self.winfo_height()
        if not self.ticks:
            options = {"font": theme.get_font(13), "width": width * 0.9, "justify": "center"}
            self._draw_text(width / 2, height / 2, self._empty_text, "center", **options)
        elif min(width, height) >= scale_pixels(60):
            labels = [format_number(tick, ",") for tick in self.ticks]
            label_width = max(measure_text(self, label, FONT_SIZE) for label in labels)
            self._left = label_width + scale_pixels(MARGIN)
            self._bottom = height - scale_pixels(MARGIN + LINE_HEIGHT * self._label_line_count)
            self._draw_data()
            for tick, label in zip(self.ticks, labels):
                self._draw_text(label_width, self._convert_to_y(tick), label, "e")

    def _convert_to_y(self, value: float) -> float:
        fraction = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self._bottom - fraction * (self._bottom - scale_pixels(MARGIN))

    def _draw_text(self, x: float, y: float, text: str, anchor: str, **options: Any) -> None:
        defaults: dict[str, Any] = {
            "anchor": anchor,
            "font": theme.get_font(FONT_SIZE),
            "fill": theme.colours.muted,
        }
        self.create_text(x, y, text=text, **defaults | options)


class LineChart(_Chart):
    """Every series spans the full width, on one y scale."""

    def set_series(
        self, all_series: Sequence[Series], caption: str, empty_text: str, is_filled: bool = False
    ) -> None:
        self.all_series = [series for series in all_series if len(series.values) > 1]
        self._caption, self._empty_text, self._is_filled = caption, empty_text, is_filled
        values = [value for series in self.all_series for value in series.values]
        self.ticks = compute_ticks(values) if values else range(0)
        self._draw_chart()

    def _draw_data(self) -> None:
        background, width = self.cget("bg"), self.winfo_width() - self._left
        image = AntialiasedImage((width, self._bottom + 2), 1, background, supersampling=2)
        lines = [self._convert_to_points(series.values, width) for series in self.all_series]
        if self._is_filled:
            zero_y = self._convert_to_y(0)
            for points, series in zip(lines, self.all_series):
                corners = [(points[0][0], zero_y), *points, (points[-1][0], zero_y)]
                image.draw_polygon(corners, mix_colours(background, series.colour, 0.15))
        for y in map(round, map(self._convert_to_y, self.ticks)):
            image.draw_box((0, y, width, y + 0.5), 0, theme.colours.control)
        for points, series in zip(lines, self.all_series):
            image.draw_line(points, series.colour, 2 * theme.scale)
        self._photo = ImageTk.PhotoImage(image.to_image(), master=self)
        self.create_image(self._left, 0, image=self._photo, anchor="nw")
        self._draw_text(self._left + width / 2, self.winfo_height(), self._caption, "s")

    def _convert_to_points(self, values: Sequence[float], width: int) -> list[tuple[float, float]]:
        last_index, padding = len(values) - 1, scale_pixels(2)
        indices = [*range(0, last_index, last_index // MAX_POINT_COUNT + 1), last_index]
        return [
            (
                padding + index / last_index * (width - 2 * padding),
                self._convert_to_y(values[index]),
            )
            for index in indices
        ]


class Bar(NamedTuple):
    label: str
    value: float
    expected_value: float  # drawn as a line across the bar


class BarChart(_Chart):
    def set_bars(self, bars: Sequence[Bar], colour: str, max_value: float) -> None:
        """Charts with an equal `max_value` have the same scale."""
        self._bars, self._colour = bars, colour
        self._label_line_count = max((len(bar.label.splitlines()) for bar in bars), default=1)
        self.ticks = compute_ticks([max_value]) if bars else range(0)
        self._draw_chart()

    def _draw_data(self) -> None:
        for y in map(self._convert_to_y, self.ticks):
            self.create_line(self._left, y, self.winfo_width(), y, fill=theme.colours.control)
        pitch = (self.winfo_width() - self._left) / len(self._bars)
        for index, bar in enumerate(self._bars):
            x, y = self._left + (index + 0.5) * pitch, self._convert_to_y(bar.expected_value)
            box = x - 0.35 * pitch, self._convert_to_y(bar.value), x + 0.35 * pitch, self._bottom
            self.create_rectangle(box, fill=self._colour, width=0)
            line = x - 0.45 * pitch, y, x + 0.45 * pitch, y
            self.create_line(line, fill=theme.colours.text, width=scale_pixels(2))
            self._draw_text(x, self._bottom + scale_pixels(3), bar.label, "n")
