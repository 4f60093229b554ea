"""Charts, drawn by matplotlib on a worker thread and shown as an image."""

import tkinter as tk
from functools import partial
from typing import Any, Callable, NamedTuple, Optional

from PIL import Image, ImageTk

from gammon.application.tasks import Task, TaskExecutor
from gammon.ui.drawing import PilImage
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import get_background_colour
from gammon.ui.widgets.keyboard import Event

Axes = Any
Plot = Callable[[Axes], object]  # must draw no user's text: matplotlib parses `$...$`


class _RenderedChart(NamedTuple):
    image: PilImage
    left: float  # the pixel coordinate of x = 0
    pixels_per_unit: float


class Chart(tk.Canvas):
    def __init__(
        self,
        parent: tk.Misc,
        executor: TaskExecutor,
        on_click: Optional[Callable[[float], object]] = None,
        height: int = 60,
    ) -> None:
        super().__init__(
            parent,
            bg=get_background_colour(parent),
            highlightthickness=0,
            width=1,
            height=scale_pixels(height),
        )
        self._executor = executor
        self._plot: Optional[Plot] = None
        self._task: Optional[Task] = None
        self._rendered_chart: Optional[_RenderedChart] = None
        self._empty_text = ""
        self._cursor_x: Optional[float] = None
        self.bind("<Configure>", lambda _: self._request_render())
        if on_click:
            self.configure(cursor="hand2")
            for sequence in ("<Button-1>", "<B1-Motion>"):
                self.bind(sequence, partial(self._handle_click, on_click))

    def set_plot(self, plot: Optional[Plot], empty_text: str = "") -> None:
        self._plot, self._empty_text = plot, empty_text
        self._request_render()

    def set_cursor(self, x: Optional[float]) -> None:
        self._cursor_x = x
        self.delete("cursor")
        if self._rendered_chart and x is not None:
            pixel_x = self._rendered_chart.left + x * self._rendered_chart.pixels_per_unit
            self.create_line(
                pixel_x, 0, pixel_x, self.winfo_height(), fill=theme.colours.text, tags="cursor"
            )

    def _handle_click(self, on_click: Callable[[float], object], event: Event) -> None:
        if self._rendered_chart:
            on_click((event.x - self._rendered_chart.left) / self._rendered_chart.pixels_per_unit)

    def _request_render(self) -> None:
        if self._task:
            self._task.cancel()
        plot, width, height = self._plot, self.winfo_width(), self.winfo_height()
        if plot and min(width, height) > scale_pixels(40):
            render_chart = partial(_render_chart, plot, width, height, self.cget("bg"))
            self._task = self._executor.submit(lambda _: render_chart(), self._show_image)
            return
        self._rendered_chart = None
        self.delete("all")
        item_id = self.create_text(
            width / 2, height / 2, text=self._empty_text, font=theme.get_font(13)
        )
        self.itemconfigure(item_id, fill=theme.colours.muted, width=width * 0.9, justify="center")

    def _show_image(self, rendered_chart: _RenderedChart) -> None:
        if not self.winfo_exists():
            return
        self._rendered_chart = rendered_chart
        self._photo = ImageTk.PhotoImage(rendered_chart.image, master=self)
        self.delete("all")
        self.create_image(0, 0, image=self._photo, anchor="nw")
        self.set_cursor(self._cursor_x)


def _render_chart(plot: Plot, width: int, height: int, background_colour: str) -> _RenderedChart:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    dpi, colours = 96 * theme.scale, theme.colours
    figure = Figure((width / dpi, height / dpi), dpi, facecolor=background_colour)
    axes = figure.add_subplot(facecolor=background_colour)
    axes.spines[:].set_visible(False)
    axes.tick_params(colors=colours.muted, labelsize=8, length=0)
    axes.grid(axis="y", color=colours.control, linewidth=0.8)
    axes.set_axisbelow(True)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(4, integer=True))
    plot(axes)
    canvas = FigureCanvasAgg(figure)
    figure.tight_layout(pad=0.4)
    canvas.draw()
    image = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
    (left, _), (right, _) = axes.transData.transform([(0, 0), (1, 0)])
    return _RenderedChart(image.convert("RGB"), left, right - left)
