"""Every use of CustomTkinter 4.5's undocumented attributes, each with its reason."""

import tkinter as tk
from pathlib import Path
from typing import Callable, Optional

import customtkinter as ctk

# Pillow needs a font file, and CustomTkinter ships this one on every platform.
FONT_PATH = Path(ctk.__file__).parent / "assets/fonts/Roboto/Roboto-Medium.ttf"
SHAPES_FONT_NAME = "customtkinter_shapes_font"


def use_polygon_shapes() -> None:
    """By default, corners are glyphs of SHAPES_FONT_NAME, which a Tk without Xft cannot load."""
    ctk.DrawEngine.preferred_drawing_method = "polygon_shapes"


def disable_polling() -> None:
    """`theme` sets the scale and the appearance, so the loops that poll them are not needed."""
    ctk.ScalingTracker.deactivate_automatic_dpi_awareness = True
    ctk.ScalingTracker.update_loop_running = ctk.AppearanceModeTracker.update_loop_running = True


def forget_destroyed_widgets() -> None:
    """The trackers keep destroyed widgets, and raise when they next call them."""
    ctk.ScalingTracker.window_widgets_dict.clear()
    ctk.AppearanceModeTracker.callback_list.clear()


def get_fill_colour(widget: tk.Misc) -> Optional[str]:
    """The widgets have no `cget` for their own options."""
    return getattr(widget, "fg_color", None)


class BaseButton(ctk.CTkButton):  # type: ignore[misc]
    def set_options(self, **options: object) -> None:
        """`configure` redraws once for some options, and queries every Tk option besides."""
        for name, value in options.items():
            setattr(self, name, value)
        self.draw()

    def click_animation(self) -> None:
        """No-op override: the animation would run after a click has destroyed the button."""


class BaseOptionMenu(ctk.CTkOptionMenu):  # type: ignore[misc]
    def get_menu(self) -> tk.Menu:
        """The public `values` identify an entry by its label, which need not be unique."""
        menu: tk.Menu = self.dropdown_menu
        return menu

    def open_menu(self) -> None:
        """There is no keyboard binding."""
        self.open_dropdown_menu()


class BaseSwitch(ctk.CTkSwitch):  # type: ignore[misc]
    def set_command(self, command: Callable[[], object]) -> None:
        """A command that is passed to the constructor is called by it. The label ignores clicks."""
        self.callback_function = command
        self.text_label.bind("<Button-1>", self.toggle)

    def set_state(self, is_on: bool) -> None:
        """`select` and `deselect` call the command."""
        self.check_state = is_on
        self.draw()

    def get_state(self) -> bool:
        return bool(self.check_state)


class BaseEntry(ctk.CTkEntry):  # type: ignore[misc]
    def get_input_widget(self) -> tk.Entry:
        """The inner widget has the focus and the key bindings; few methods are forwarded to it."""
        entry: tk.Entry = self.entry
        return entry

    def replace_text(self, text: str, shows_placeholder: bool) -> None:
        """`delete` and `insert` show the placeholder even while the entry has the focus."""
        self.clear_placeholder()
        self.entry.delete(0, "end")
        self.entry.insert(0, text)
        if shows_placeholder:
            self.set_placeholder()

    def set_placeholder_text(self, text: str) -> None:
        """`configure` does not update a placeholder that is being shown."""
        self.placeholder_text = text
        if self.placeholder_text_active:
            self.replace_text("", shows_placeholder=True)
