"""Frame, label, text and progress bar widgets, and layout helpers."""

import tkinter as tk
from functools import partial
from tkinter import ttk
from typing import Iterator, Optional

import customtkinter as ctk

from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.customtkinter_internals import get_fill_colour


def get_background_colour(parent: tk.Misc) -> str:
    return str(get_fill_colour(parent) or parent.cget("bg"))


def iterate_descendants(widget: tk.Misc) -> Iterator[tk.Misc]:
    for child in tk.Misc.winfo_children(widget):
        yield child
        yield from iterate_descendants(child)


def measure_text(widget: tk.Misc, text: str, size: int = 14, bold: bool = False) -> int:
    """Return the width of `text` in pixels. `tkinter.font.Font` cannot parse all theme fonts."""
    font = theme.get_font(size, bold)
    return int(widget.tk.call("font", "measure", font, "-displayof", widget, text))


def create_frame(parent: tk.Misc) -> tk.Frame:
    return tk.Frame(parent, bg=get_background_colour(parent))


def create_card(parent: tk.Misc, title: str = "") -> tuple[tk.Frame, tk.Frame]:
    """Return a rounded card frame in `parent` and its padded content frame."""
    card_frame = ctk.CTkFrame(
        parent, fg_color=theme.colours.card, corner_radius=scale_pixels(12), width=1, height=1
    )
    if title:
        Label(card_frame, title, 15, bold=True).pack(
            fill="x", padx=scale_pixels(16), pady=(scale_pixels(12), 0)
        )
    content_frame = create_frame(card_frame)
    content_frame.pack(
        fill="both",
        expand=True,
        padx=scale_pixels(14),
        pady=(scale_pixels(6 if title else 12), scale_pixels(12)),
    )
    return card_frame, content_frame


def set_visible(widget: tk.Widget, is_visible: object) -> None:
    """Restore `widget` to its grid cell if `is_visible`, otherwise remove it from the grid."""
    if is_visible and not widget.winfo_manager():
        tk.Grid.grid_configure(widget)
    elif not is_visible and widget.winfo_manager():
        widget.grid_remove()


def configure_equal_columns(widget: tk.Misc, column_count: int, min_width: int = 0) -> None:
    for column in range(column_count):
        widget.columnconfigure(column, weight=1, uniform="all", minsize=scale_pixels(min_width))


class Label(tk.Label):
    """A themed label. If `wrap` is True, the text wraps at the allocated width."""

    def __init__(
        self,
        parent: tk.Misc,
        text: str = "",
        size: int = 14,
        bold: bool = False,
        muted: bool = False,
        wrap: bool = False,
    ) -> None:
        self._colour = theme.colours.muted if muted else theme.colours.text
        super().__init__(
            parent, text=text, font=theme.get_font(size, bold), bg=get_background_colour(parent)
        )
        self.configure(fg=self._colour, anchor="nw" if wrap else "w", justify="left", bd=0)
        self._text_and_colour = text, self._colour
        if wrap:
            self.configure(width=1, wraplength=scale_pixels(260))
            self.bind(
                "<Configure>",
                lambda event: self.configure(wraplength=event.width - scale_pixels(4)),
            )

    def set_text(self, text: str, colour: Optional[str] = None) -> None:
        if self._text_and_colour != (text, colour or self._colour):
            self._text_and_colour = text, colour or self._colour
            self.configure(text=text, fg=self._text_and_colour[1])


class Article(tk.Frame):
    """Scrollable read-only text. The `# ` prefix marks a heading; a tab starts column two."""

    def __init__(self, parent: tk.Misc) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        colours = theme.colours
        self.text = tk.Text(
            self,
            wrap="word",
            font=theme.get_font(),
            bg=get_background_colour(parent),
            bd=0,
            height=1,
        )
        self.text.configure(
            fg=colours.text,
            width=1,
            spacing2=scale_pixels(4),
            spacing3=scale_pixels(8),
            padx=scale_pixels(6),
        )
        self.text.configure(takefocus=True, highlightthickness=scale_pixels(1), cursor="arrow")
        self.text.configure(
            highlightbackground=get_background_colour(parent), highlightcolor=colours.focus
        )
        self.text.configure(tabs=(scale_pixels(190),), selectbackground=colours.selection)
        self.text.tag_configure("heading", font=theme.get_font(16, True), foreground=colours.accent)
        self.text.tag_configure("heading", spacing1=scale_pixels(10))
        scrollbar = ttk.Scrollbar(self, command=self.text.yview, takefocus=False)
        self.text.configure(yscrollcommand=scrollbar.set)
        scrollbar.pack(side="right", fill="y")
        self.text.pack(fill="both", expand=True)
        for key, line_count in (("<Up>", -2), ("<Down>", 2)):
            self.text.bind(key, partial(self._scroll_lines, line_count))

    def set_text(self, text: str) -> None:
        self.text.configure(state="normal")
        self.text.delete("1.0", "end")
        for line in filter(None, text.splitlines()):
            self.text.insert("end", line.removeprefix("# ") + "\n", ["heading"] * (line[0] == "#"))
        self.text.configure(state="disabled")

    def _scroll_lines(self, line_count: int, _: object) -> str:
        self.text.yview_scroll(line_count, "units")
        return "break"


class ProgressBar(ctk.CTkProgressBar):  # type: ignore[misc]
    def __init__(self, parent: tk.Misc) -> None:
        colours = theme.colours
        super().__init__(
            parent,
            width=scale_pixels(60),
            height=scale_pixels(6),
            fg_color=colours.control,
            progress_color=colours.accent,
        )

    def set_progress(self, completed_count: int, total_count: int) -> None:
        if self.winfo_exists():  # a task can outlive a theme change, which destroys the widget
            self.set(completed_count / max(total_count, 1))
