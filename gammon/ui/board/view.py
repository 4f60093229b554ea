"""Dispatches the board's click, drag and key events to callbacks."""

import math
import tkinter as tk
from functools import partial
from typing import Callable, Optional

from gammon.ui.board.canvas import BoardCanvas
from gammon.ui.board.layout import is_inside
from gammon.ui.board.scene import BoardClick, BoardTarget, ClickButton
from gammon.ui.board.theme import BoardTheme
from gammon.ui.drawing import XY, Box
from gammon.ui.widgets.keyboard import TkEvent, bind_activation, bind_tab, has_focus

DRAG_THRESHOLD = 0.25  # in layout units
_NON_POINT_TARGETS: tuple[BoardTarget, ...] = ("dice", "cube")


class BoardView(BoardCanvas):
    def __init__(self, parent: tk.Misc, theme: BoardTheme) -> None:
        super().__init__(parent, theme)
        self.on_click: Callable[[BoardClick], object] = lambda click: None
        self.on_drag_start: Callable[[int], object] = lambda point: None
        self.on_drop: Callable[[int, Optional[BoardTarget]], object] = lambda point, target: None
        self.focused_target: Optional[BoardTarget] = None
        self._is_using_keyboard = False
        self._focus_targets: tuple[BoardTarget, ...] = ()
        self._pending_press: Optional[tuple[BoardClick, XY]] = None
        self._dragged_point: Optional[int] = None
        self.bind("<Button-1>", self._handle_button_press)
        self.bind("<B1-Motion>", self._handle_pointer_motion)
        self.bind("<ButtonRelease-1>", self._handle_button_release)
        self.bind("<<ContextMenu>>", self._handle_right_click)  # a platform-independent event
        self.bind("<<TraverseIn>>", lambda _: self._focus_target(0))
        self.bind("<FocusIn>", lambda _: self._update_focus_ring())
        self.bind("<FocusOut>", lambda _: self.draw_focus_ring(None))
        self.bind("<Left>", partial(self._handle_arrow_key, -1))
        self.bind("<Right>", partial(self._handle_arrow_key, 1))
        bind_tab(self, self._move_focus)
        bind_activation(self, self._click_focused_target)

    def redraw_scene(self) -> None:
        super().redraw_scene()
        targets = self.scene.focus_targets if self.scene else ()
        if targets != self._focus_targets:
            self._focus_targets = targets
            # The cube is never the default, so that Enter cannot double by accident.
            self.focused_target = next((target for target in targets if target != "cube"), None)
            self.configure(takefocus=bool(targets))
        self._update_focus_ring()

    def get_target_area(self, target: BoardTarget) -> Optional[Box]:
        scene, layout = self.scene, self.layout
        if not scene or not layout:
            return None
        if isinstance(target, int):
            return layout.get_point_area((scene.active_side, target))
        if target == "cube":
            return layout.get_cube_area(scene.cube) if scene.cube else None
        dice_group = scene.dice_groups[-1] if scene.dice_groups else None
        return layout.get_dice_area(dice_group.side, len(dice_group.dice)) if dice_group else None

    def _find_target(self, position: XY) -> Optional[BoardTarget]:
        if not self.scene or not self.layout:
            return None
        for target in _NON_POINT_TARGETS if self._dragged_point is None else ():
            if (area := self.get_target_area(target)) and is_inside(position, area):
                return target
        return self.layout.find_point(position, self.scene.active_side)

    def _create_click(self, position: XY, button: ClickButton) -> BoardClick:
        self._is_using_keyboard = False
        self.focus_set()
        target = self._find_target(position)
        if isinstance(target, int) and self.scene and self.layout:
            slot_index = self.layout.get_slot_index((self.scene.active_side, target), position[1])
            return BoardClick(target, button, slot_index)
        return BoardClick(target, button)

    def _handle_button_press(self, event: TkEvent) -> None:
        position = self.convert_to_units(event.x, event.y)
        self._pending_press = self._create_click(position, "left"), position

    def _handle_right_click(self, event: TkEvent) -> None:
        if self._dragged_point is None:
            self.on_click(self._create_click(self.convert_to_units(event.x, event.y), "right"))

    def _handle_pointer_motion(self, event: TkEvent) -> None:
        if not self._pending_press or not self.scene:
            return
        click, press_position = self._pending_press
        position = self.convert_to_units(event.x, event.y)
        if (
            self._dragged_point is None
            and isinstance(click.target, int)
            and click.target in self.scene.draggable_points
            and math.dist(position, press_position) > DRAG_THRESHOLD
        ):
            self._dragged_point = click.target
            self.on_drag_start(click.target)
        if self._dragged_point is not None:
            self.set_dragged_checker(self._dragged_point, position)

    def _handle_button_release(self, event: TkEvent) -> None:
        target = self._find_target(self.convert_to_units(event.x, event.y))
        pending_press, dragged_point = self._pending_press, self._dragged_point
        self._pending_press = self._dragged_point = None
        if dragged_point is not None:
            self.set_dragged_checker(None)
            self.on_drop(dragged_point, target)
        elif pending_press:
            self.on_click(pending_press[0])

    def _click_focused_target(self) -> None:
        self._is_using_keyboard = True
        self.on_click(BoardClick(self.focused_target, "key"))

    def _move_focus(self, direction: int) -> bool:
        """Move the focus by `direction`; return False if the new index is out of range.

        The first call after a mouse click only shows the focus ring.
        """
        targets = self._focus_targets
        index = targets.index(self.focused_target) if self.focused_target in targets else -1
        return self._focus_target(index + direction * (self._is_using_keyboard or index < 0))

    def _handle_arrow_key(self, direction: int, _event: TkEvent) -> str:
        if not self._move_focus(direction):
            self._focus_target(0 if direction > 0 else len(self._focus_targets) - 1)
        return "break"

    def _focus_target(self, index: int) -> bool:
        self._is_using_keyboard = True
        is_in_range = 0 <= index < len(self._focus_targets)
        if is_in_range:
            self.focused_target = self._focus_targets[index]
            self._update_focus_ring()
        return is_in_range

    def _update_focus_ring(self) -> None:
        target = self.focused_target if self._is_using_keyboard and has_focus(self) else None
        self.draw_focus_ring(None if target is None else self.get_target_area(target))
