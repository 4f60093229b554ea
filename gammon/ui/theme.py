"""Colours, fonts and scale. The screens are rebuilt when these change."""

import tkinter as tk
from tkinter import font as tkfont
from tkinter import ttk
from typing import Any, NamedTuple, Union

import customtkinter as ctk

from gammon.events.settings import Settings
from gammon.i18n import SOURCE_LANGUAGE, get_language
from gammon.ui.desktop import compute_scale, get_windowing_system
from gammon.ui.widgets.customtkinter_internals import SHAPES_FONT_NAME, use_polygon_shapes


class Palette(NamedTuple):
    page: str
    side: str
    card: str
    control: str
    hover: str
    text: str
    muted: str
    accent: str
    accent_hover: str
    on_accent: str
    selection: str
    highlight: str
    knob: str
    focus: str
    warning: str
    bad: str
    secondary: str

    @property
    def series(self) -> tuple[str, str]:
        """The colours of two players in a chart."""
        return self.accent, self.secondary


PALETTES = {
    "dark": Palette(
        page="#15181d",
        side="#0f1115",
        card="#1e232b",
        control="#2c333f",
        hover="#394252",
        text="#eceef2",
        muted="#98a2b3",
        accent="#eab04d",
        accent_hover="#f5c46f",
        on_accent="#231903",
        selection="#3a4a63",
        highlight="#2c333f",
        knob="#eceef2",
        focus="#7cc4ff",
        warning="#eab04d",
        bad="#ff8a75",
        secondary="#62b0f5",
    ),
    "light": Palette(
        page="#f2efe9",
        side="#e6e1d7",
        card="#ffffff",
        control="#dfdacf",
        hover="#d0c9bb",
        text="#23211d",
        muted="#68635a",
        accent="#1f6b64",
        accent_hover="#28837a",
        on_accent="#ffffff",
        selection="#cfe5e1",
        highlight="#ffffff",
        knob="#8d867a",
        focus="#e8590c",
        warning="#96620a",
        bad="#bd3520",
        secondary="#c9761b",
    ),
}
# The last row is for a Tk without Xft, which supports only the X server's core fonts.
_FONT_FAMILIES = (
    *("segoe ui", "sf pro text", "helvetica neue", "roboto", "dejavu sans"),
    *("helvetica", "nimbus sans", "nimbus sans l", "fixed"),
)


# Pixel height and width of the X server's Unicode fonts.
_BITMAP_FONT_WIDTHS = {13: 6, 14: 7, 18: 9, 20: 10}

Font = Union[tuple[str, int, str], str]


def _get_unicode_bitmap_font(pixel_size: int, bold: bool) -> str:
    """Return an XLFD font name. Without Xft, Tk's Cyrillic fallback font is double-width."""
    height = max(
        (font_height for font_height in _BITMAP_FONT_WIDTHS if font_height <= pixel_size),
        default=13,
    )
    weight = "bold" if bold and height < 20 else "medium"
    return (
        f"-misc-fixed-{weight}-r-*--{height}-*-*-*-c-{10 * _BITMAP_FONT_WIDTHS[height]}-iso10646-1"
    )


class Theme:
    def __init__(self) -> None:
        self.colours = PALETTES["dark"]
        self.scale = 1.0
        self._font_family = "Helvetica"
        self._uses_unicode_bitmap_font = False

    def apply_settings(self, root: tk.Tk, settings: Settings) -> None:
        self.colours = PALETTES[settings.appearance]
        dpi_scale = max(1.0, round(root.winfo_fpixels("1i") / 24) / 4)
        screen_size = root.winfo_screenwidth(), root.winfo_screenheight()
        self.scale = compute_scale(dpi_scale * settings.scale / 100, screen_size)
        families = {name.lower() for name in tkfont.families(root)}
        self._font_family = next((name for name in _FONT_FAMILIES if name in families), "Helvetica")
        # Windows loads the shapes font as non-enumerable, so check `families` only on X11.
        lacks_xft = get_windowing_system(root) == "x11" and SHAPES_FONT_NAME not in families
        self._uses_unicode_bitmap_font = lacks_xft and get_language() != SOURCE_LANGUAGE
        if lacks_xft:
            use_polygon_shapes()
        ctk.set_appearance_mode(settings.appearance)
        self._style_scrollbars(ttk.Style(root))

    def scale_pixels(self, size: float) -> int:
        return round(size * self.scale)

    def get_font(self, size: int = 14, bold: bool = False) -> Font:
        if self._uses_unicode_bitmap_font:
            return _get_unicode_bitmap_font(self.scale_pixels(size), bold)
        return self._font_family, -self.scale_pixels(size), "bold" if bold else "normal"

    def _style_scrollbars(self, style: ttk.Style) -> None:
        colours = self.colours
        style.theme_use("clam")
        thumb_layout: Any = [("Vertical.Scrollbar.thumb", {"sticky": "nswe"})]
        trough_layout: Any = [
            ("Vertical.Scrollbar.trough", {"sticky": "ns", "children": thumb_layout})
        ]
        style.layout("Vertical.TScrollbar", trough_layout)
        style.configure(
            "TScrollbar", troughcolor=colours.card, bordercolor=colours.card, gripcount=0
        )
        style.configure("TScrollbar", lightcolor=colours.hover, darkcolor=colours.hover)
        style.configure("TScrollbar", background=colours.hover, arrowsize=self.scale_pixels(9))
        style.map("TScrollbar", background=[("active", colours.muted)])


theme = Theme()
scale_pixels = theme.scale_pixels
