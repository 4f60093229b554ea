"""The chart of White's winning probability through a game or a match."""

import tkinter as tk
from typing import Callable, NamedTuple, Optional, Sequence

from PIL import ImageTk

from gammon.analysis.ratings import DOUBTFUL_THRESHOLD, VERY_BAD_THRESHOLD
from gammon.ui.drawing import XY, AntialiasedImage, PilImage, mix_colours
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import get_background_colour
from gammon.ui.widgets.keyboard import TkEvent

MARGIN = 6
SECTION_TITLE_HEIGHT = 14


class ChartPoint(NamedTuple):
    white_win_probability: float
    loss: float = 0.0
    section_title: str = ""  # starts a section, such as a game, at this point


class ProbabilityChart(tk.Canvas):
    """Rendered with Pillow on the UI thread, once for each `points` and size."""

    def __init__(self, parent: tk.Misc, on_click: Callable[[int], object], height: int) -> None:
        super().__init__(
            parent,
            bg=get_background_colour(parent),
            highlightthickness=0,
            width=1,
            height=scale_pixels(height),
            cursor="hand2",
        )
        self.points: Sequence[ChartPoint] = ()
        self.axis_labels = ("", "")  # (top, bottom)
        self._on_click = on_click
        self._image_key: object = None
        self._timer_id: Optional[str] = None
        self._cursor_index: Optional[int] = None
        self.bind("<Configure>", lambda _: self._schedule_drawing())
        self.bind("<Button-1>", self._handle_click)

    def enable_dragging(self) -> None:
        self.bind("<B1-Motion>", self._handle_click)

    def set_points(self, points: Sequence[ChartPoint], axis_labels: tuple[str, str]) -> None:
        if (points, axis_labels) != (self.points, self.axis_labels):
            self.points, self.axis_labels = points, axis_labels
            self._schedule_drawing()

    def set_cursor(self, index: Optional[int]) -> None:
        self._cursor_index = index
        self.delete("cursor")
        if self.points and index is not None:
            x = self._get_x(index)
            self.create_line(x, 0, x, self.winfo_height(), fill=theme.colours.text, tags="cursor")

    def find_point_index(self, x: int) -> int:
        index = round((x - self._get_x(0)) / (self._get_x(1) - self._get_x(0)))
        return min(max(index, 0), len(self.points) - 1)

    def destroy(self) -> None:
        if self._timer_id:
            self.after_cancel(self._timer_id)
        super().destroy()

    def _get_x(self, index: float) -> float:
        margin = scale_pixels(MARGIN)
        return margin + index * max(self.winfo_width() - 2 * margin, 1) / max(
            len(self.points) - 1, 1
        )

    def _get_y(self, probability: float) -> float:
        margin = scale_pixels(MARGIN)
        title_height = scale_pixels(SECTION_TITLE_HEIGHT) if self.points[0].section_title else 0
        return margin + (1 - probability) * (self.winfo_height() - 2 * margin - title_height)

    def _handle_click(self, event: TkEvent) -> None:
        if self.points:
            self._on_click(self.find_point_index(event.x))

    def _schedule_drawing(self) -> None:
        self._timer_id = self._timer_id or self.after_idle(self._draw_chart)

    def _draw_chart(self) -> None:
        self._timer_id = None
        self.delete("all")
        if not self.points or self.winfo_width() <= 1:
            return
        image_key = list(self.points), self.winfo_width(), self.winfo_height()
        if image_key != self._image_key:
            self._image_key = image_key
            self._photo_image = ImageTk.PhotoImage(self._render_image(), master=self)
        self.create_image(0, 0, image=self._photo_image, anchor="nw")
        left, font, colour = self._get_x(0) + 2, theme.get_font(11), theme.colours.muted
        for text, probability, anchor in zip(self.axis_labels, (1, 0), ("nw", "sw")):
            item_id = self.create_text(left, self._get_y(probability), text=text, font=font)
            self.itemconfigure(item_id, fill=colour, anchor=anchor)
        section_start_indices = [
            index for index, point in enumerate(self.points) if point.section_title
        ]
        for start_index, end_index in zip(
            section_start_indices, [*section_start_indices[1:], len(self.points) - 1]
        ):
            centre = (
                self._get_x((start_index + end_index) / 2),
                self.winfo_height() - scale_pixels(SECTION_TITLE_HEIGHT) / 2,
            )
            self.create_text(
                centre, text=self.points[start_index].section_title, font=font, fill=colour
            )
        self.set_cursor(self._cursor_index)

    def _render_image(self) -> PilImage:
        colours, background = theme.colours, self.cget("bg")
        image = AntialiasedImage((self.winfo_width(), self.winfo_height()), 1, background, 2)
        curve_points: list[XY] = [
            (self._get_x(index), self._get_y(point.white_win_probability))
            for index, point in enumerate(self.points)
        ]
        left, right, middle_y = curve_points[0][0], curve_points[-1][0], self._get_y(0.5)
        area_colour = mix_colours(background, colours.series[1], 0.22)
        image.draw_polygon([(left, middle_y), *curve_points, (right, middle_y)], area_colour)
        for y in map(self._get_y, (0, 0.5, 1)):
            image.draw_line([(left, y), (right, y)], colours.control, 1)
        for (x, _), point in zip(curve_points, self.points):
            if point.section_title:
                image.draw_line([(x, self._get_y(0)), (x, self._get_y(1))], colours.control, 1)
        image.draw_line(curve_points, colours.series[1], 1.6 * theme.scale)
        marker_size = scale_pixels(4)
        for (x, y), point in zip(curve_points, self.points):
            # The shapes differ as well as the colours, for colour-blind players.
            if point.loss >= VERY_BAD_THRESHOLD:
                vertices = [
                    (x - marker_size, y - marker_size),
                    (x + marker_size, y - marker_size),
                    (x, y + marker_size),
                ]
                image.draw_polygon(vertices, colours.bad)
            elif point.loss >= DOUBTFUL_THRESHOLD:
                image.draw_disc((x, y), 0.65 * marker_size, colours.warning)
        return image.to_image()
