"""Buttons, switches, menus and entries."""

import tkinter as tk
from functools import partial
from typing import Any, Callable, Generic, Mapping, NamedTuple, Optional, Sequence, TypeVar

from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import (
    configure_equal_columns,
    get_background_colour,
    measure_text,
    set_visible,
)
from gammon.ui.widgets.customtkinter_internals import (
    BaseButton,
    BaseEntry,
    BaseOptionMenu,
    BaseSwitch,
)
from gammon.ui.widgets.keyboard import bind_activation, has_focus, set_focusable

T = TypeVar("T")
HEIGHT = 34
COMPACT_HEIGHT = 28
DROPDOWN_PADDING = 46  # the margins and the arrow
MAX_DROPDOWN_WIDTH = 300
MENU_ROW_COUNT = 13
ACTION_COLUMN_COUNT = 2
MAX_QUERY_LENGTH = 100


class Action(NamedTuple):
    text: str
    run: Callable[[], object]
    primary: bool = False


def _get_button_style(is_highlighted: bool, background: Optional[str] = None) -> dict[str, str]:
    colours = theme.colours
    return {
        "fg_color": colours.accent if is_highlighted else background or colours.control,
        "hover_color": colours.accent_hover if is_highlighted else colours.hover,
        "text_color": colours.on_accent if is_highlighted else colours.text,
    }


class Button(BaseButton):
    def __init__(
        self,
        parent: tk.Misc,
        text: str,
        run: Callable[[], object],
        primary: bool = False,
        is_compact: bool = False,
        **options: Any,
    ) -> None:
        self.run, self._label = run, text
        self._is_focused = False
        self.primary, self.is_enabled = primary, True
        self._style = _get_button_style(primary)
        super().__init__(
            parent,
            text=text,
            command=lambda: self.run(),
            text_font=theme.get_font(13 if is_compact else 14),
            text_color_disabled=theme.colours.muted,
            width=scale_pixels(40),
            height=scale_pixels(COMPACT_HEIGHT if is_compact else HEIGHT),
            corner_radius=scale_pixels(6 if is_compact else 8),
            border_width=scale_pixels(2),
            border_color=self._style["fg_color"],
            **self._style,
            **options,
        )
        set_focusable(self)
        bind_activation(self, lambda: self.is_enabled and self.run())
        self.bind("<FocusIn>", lambda _: self._draw_focus_ring(True))
        self.bind("<FocusOut>", lambda _: self._draw_focus_ring(False))

    def set_enabled(self, should_enable: object) -> None:
        if self.is_enabled != bool(should_enable):
            if has_focus(self):
                (self.tk_focusNext() or self.master).focus_set()
            self.is_enabled = bool(should_enable)
            set_focusable(self, self.is_enabled)
            self.set_style(self.primary)

    def set_style(self, primary: bool, background: Optional[str] = None) -> None:
        """`background` is the colour of a button that is not primary."""
        self.primary = primary
        self._style = _get_button_style(primary and self.is_enabled, background)
        self._draw_focus_ring(self._is_focused)

    def set_action(self, action: Action) -> None:
        self.run = action.run
        if (action.text, action.primary) != (self._label, self.primary):
            self._label = action.text
            self.set_style(action.primary)

    def _draw_focus_ring(self, is_focused: bool) -> None:
        self._is_focused = is_focused
        self.set_options(
            text=self._label,
            state=tk.NORMAL if self.is_enabled else tk.DISABLED,
            border_color=theme.colours.focus if is_focused else self._style["fg_color"],
            **self._style,
        )


class ActionBar(tk.Frame):
    """A grid of reusable buttons, configured by `set_actions`."""

    def __init__(self, parent: tk.Misc, on_focus_lost: Callable[[], object]) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self._buttons: list[Button] = []
        self._on_focus_lost = on_focus_lost
        self.rowconfigure(0, minsize=scale_pixels(HEIGHT + 4))
        configure_equal_columns(self, ACTION_COLUMN_COUNT)

    def set_actions(self, actions: Sequence[Action]) -> None:
        while len(self._buttons) < len(actions):
            row, column = divmod(len(self._buttons), ACTION_COLUMN_COUNT)
            self._buttons.append(Button(self, *actions[len(self._buttons)]))
            self._buttons[-1].grid(
                row=row, column=column, sticky="ew", padx=scale_pixels(2), pady=scale_pixels(2)
            )
        for index, button in enumerate(self._buttons):
            is_used = index < len(actions)
            # A button must lose the focus when its action changes, for example to Take.
            if has_focus(button) and (not is_used or actions[index].text != button.text):
                self._on_focus_lost()
            if is_used:
                button.set_action(actions[index])
            set_visible(button, is_used)
        if not actions:  # a frame without gridded children keeps its last height
            self.configure(height=scale_pixels(HEIGHT + 4))

    @property
    def first_button(self) -> Button:
        return self._buttons[0]


class SegmentedButton(tk.Frame, Generic[T]):
    """One button per item of `labels`; the button for `value` is highlighted."""

    def __init__(
        self,
        parent: tk.Misc,
        labels: Mapping[T, str],
        value: T,
        on_change: Callable[[], object] = lambda: None,
        is_compact: bool = False,
        column_count: Optional[int] = None,
    ) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self.value, self._on_change = value, on_change
        self._buttons = {
            option: Button(
                self, label, partial(self._select_value, option), option == value, is_compact
            )
            for option, label in labels.items()
        }
        padding = scale_pixels(2)
        configure_equal_columns(self, column_count or 0)
        for index, button in enumerate(self._buttons.values()):
            if column_count:
                row, column = divmod(index, column_count)
                button.grid(row=row, column=column, sticky="ew", padx=padding, pady=padding)
            else:
                button.pack(side="left", fill="x", expand=True, padx=padding)

    def set_value(self, value: T) -> None:
        self.value = value
        for option, button in self._buttons.items():
            if button.primary != (option == value):
                button.set_style(option == value)

    def _select_value(self, value: T) -> None:
        self.set_value(value)
        self._on_change()


def _add_focus_ring(widget: tk.Frame, parent: tk.Misc) -> None:
    set_focusable(widget)
    tk.Frame.configure(
        widget, highlightthickness=scale_pixels(2), highlightcolor=theme.colours.focus
    )
    tk.Frame.configure(widget, highlightbackground=get_background_colour(parent))


class Dropdown(tk.Frame, Generic[T]):
    """A dropdown list. Enter, Left and Right cycle the value; Down opens the menu."""

    def __init__(
        self,
        parent: tk.Misc,
        labels: Mapping[T, str],
        on_change: Callable[[], object] = lambda: None,
        width: int = 130,
    ) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        colours = theme.colours
        self._on_change = on_change
        self._widget = BaseOptionMenu(
            self,
            width=scale_pixels(width),
            height=scale_pixels(HEIGHT - 2),
            corner_radius=scale_pixels(8),
            fg_color=colours.control,
            button_color=colours.control,
            text_color=colours.text,
            button_hover_color=colours.hover,
            dropdown_hover_color=colours.selection,
            dropdown_color=colours.control,
            dropdown_text_color=colours.text,
            text_font=theme.get_font(),
            dropdown_text_font=theme.get_font(),
            dynamic_resizing=False,
        )
        self._widget.pack(fill="x")
        self._widget.get_menu().configure(postcommand=self._populate_menu)
        self._widget.get_menu().configure(relief="solid", borderwidth=1, activeborderwidth=0)
        self._min_width = self._width = scale_pixels(width)
        self._store_labels(labels)
        self.set_value(next(iter(labels)))
        _add_focus_ring(self, parent)
        bind_activation(self, partial(self._cycle_value, 1))
        self.bind("<Right>", lambda _: self._cycle_value(1))
        self.bind("<Left>", lambda _: self._cycle_value(-1))
        self.bind("<Down>", lambda _: self._widget.open_menu())

    def set_value(self, value: T) -> None:
        self.value = value
        self._widget.set(self._labels[value])

    def set_options(self, labels: Mapping[T, str]) -> None:
        """Keep the current value if `labels` still contains it."""
        self._store_labels(labels)
        self.set_value(self.value if self.value in labels else next(iter(labels)))

    def select_value(self, value: T) -> None:
        self.set_value(value)
        self._on_change()

    def _store_labels(self, labels: Mapping[T, str]) -> None:
        """Store `labels` and resize the control to fit the longest label."""
        self._labels = dict(labels)
        text_width = measure_text(self, max(labels.values(), key=len)) + scale_pixels(
            DROPDOWN_PADDING
        )
        width = max(self._min_width, min(text_width, scale_pixels(MAX_DROPDOWN_WIDTH)))
        if width != self._width:
            self._width = width
            self._widget.configure(width=width)

    def _populate_menu(self) -> None:
        # Bind each entry to its value, because labels may be duplicated.
        menu = self._widget.get_menu()
        menu.delete(0, "end")
        row_count = (
            MENU_ROW_COUNT if len(self._labels) <= 5 * MENU_ROW_COUNT else 3 * MENU_ROW_COUNT
        )
        for index, (value, label) in enumerate(self._labels.items()):
            select_option, starts_column = (
                partial(self.select_value, value),
                index > 0 and index % row_count == 0,
            )
            menu.add_command(label=f" {label:18}", command=select_option, columnbreak=starts_column)

    def _cycle_value(self, direction: int) -> str:
        values = list(self._labels)
        self.select_value(values[(values.index(self.value) + direction) % len(values)])
        return "break"


class Switch(tk.Frame):
    def __init__(
        self,
        parent: tk.Misc,
        text: str,
        value: bool,
        on_change: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        colours = theme.colours
        self._widget = BaseSwitch(
            self,
            text=text,
            text_font=theme.get_font(),
            text_color=colours.text,
            width=scale_pixels(42),
            height=scale_pixels(22),
            border_width=scale_pixels(3),
            fg_color=colours.hover,
            progress_color=colours.accent,
            button_color=colours.knob,
            button_hover_color=colours.muted,
        )
        self._widget.pack(padx=scale_pixels(2), pady=scale_pixels(2))
        self.set_value(value)
        self._widget.set_command(on_change)
        _add_focus_ring(self, parent)
        bind_activation(self, self._widget.toggle)

    @property
    def value(self) -> bool:
        return self._widget.get_state()

    def set_value(self, value: bool) -> None:
        self._widget.set_state(value)


class Entry(BaseEntry):
    def __init__(
        self,
        parent: tk.Misc,
        placeholder: str = "",
        width: int = 140,
        max_length: Optional[int] = None,
    ) -> None:
        colours = theme.colours
        super().__init__(
            parent,
            width=scale_pixels(width),
            height=scale_pixels(HEIGHT),
            corner_radius=scale_pixels(8),
            border_width=scale_pixels(2),
            fg_color=colours.page,
            border_color=colours.control,
            text_color=colours.text,
            placeholder_text=placeholder or None,
            placeholder_text_color=colours.muted,
            text_font=theme.get_font(),
        )
        input_widget = self.get_input_widget()
        if max_length:
            is_within_limit = self.register(lambda text: len(text) <= max_length)
            input_widget.configure(validate="key", validatecommand=(is_within_limit, "%P"))
        input_widget.bind("<FocusIn>", lambda _: self.configure(border_color=colours.focus), "+")
        input_widget.bind("<FocusOut>", lambda _: self.configure(border_color=colours.control), "+")

    @property
    def value(self) -> str:
        return str(self.get())

    def set_value(self, text: str) -> None:
        self.replace_text(text, shows_placeholder=not has_focus(self.get_input_widget()))

    def focus_and_select(self) -> None:
        """Take the focus and select the text, so that typing replaces it."""
        self.get_input_widget().focus_set()
        self.get_input_widget().select_range(0, "end")

    def bind_key(self, key: str, action: Callable[[], object]) -> None:
        self.get_input_widget().bind(key, lambda _: action(), "+")


class SearchEntry(Entry):
    def __init__(
        self, parent: tk.Misc, placeholder: str, on_change: Callable[[], object], width: int = 200
    ) -> None:
        super().__init__(parent, placeholder, width, MAX_QUERY_LENGTH)
        self._on_change, self._reported_text = on_change, ""
        for sequence in ("<KeyRelease>", "<ButtonRelease>"):  # a mouse button can paste text
            self.bind_key(sequence, self._report_change)

    def _report_change(self) -> None:
        if self.value != self._reported_text:
            self._reported_text = self.value
            self._on_change()
