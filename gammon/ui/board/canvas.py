"""Draws a scene on a Tk canvas, replacing only the items that have changed."""

import functools
import tkinter as tk
from typing import Any, Callable, Hashable, Iterable, Optional

from PIL import ImageTk

from gammon.i18n import gettext
from gammon.ui.board import sprite_images, sprites
from gammon.ui.board.animation import CheckerAnimation, MovingChecker
from gammon.ui.board.background import BackgroundOptions, draw_background
from gammon.ui.board.layout import Layout
from gammon.ui.board.scene import ClockFace, PlayerLabel, Scene
from gammon.ui.board.sprites import CheckerCounts, Sprite, count_checkers
from gammon.ui.board.theme import BoardTheme
from gammon.ui.drawing import XY, Box, PilImage

LABEL_HEIGHT = 36
CLOCK_HEIGHT = 26
FRAME_INTERVAL_MS = 8
RESIZE_DELAY_MS = 40
_LAYERS = ("checkers", "dice", "markers", "moving", "overlay")


class BoardCanvas(tk.Canvas):
    def __init__(self, parent: tk.Misc, theme: BoardTheme) -> None:
        super().__init__(parent, bg=theme.background, highlightthickness=0, width=1, height=1)
        self.theme = theme
        self.scene: Optional[Scene] = None
        self.layout: Optional[Layout] = None
        self.is_animating = False
        self.on_animation_end: Callable[[], object] = lambda: None
        self._origin = (0, 0)
        self._animation = CheckerAnimation(CheckerCounts(), CheckerCounts(), 0)
        self._drag_state: Optional[
            tuple[int, XY]
        ] = None  # the source point and the checker's centre
        self._overlay: Optional[Sprite] = None
        # Each item keeps a reference to its image, which Tk itself does not.
        self._items: dict[str, dict[Sprite, tuple[int, Any]]] = {layer: {} for layer in _LAYERS}
        self._background_image: Any = None
        self._label_icons = [
            self._create_photo_image(sprite_images.draw_checker, theme.scale_pixels(20), colours)
            for colours in theme.colours.checkers
        ]
        self._clock_images = {  # by `ClockFace.is_low`
            is_low: self._create_photo_image(
                sprite_images.draw_clock, theme.scale_pixels(CLOCK_HEIGHT), colour
            )
            for is_low, colour in ((False, theme.active_text), (True, theme.alert_text))
        }
        self._drawn_labels: tuple[PlayerLabel, ...] = ()
        self._timer_ids: dict[str, str] = {}
        self._get_sprite_image = functools.lru_cache(maxsize=160)(self._create_photo_image)
        self._get_background_image = functools.lru_cache(maxsize=4)(self._create_photo_image)
        self.bind("<Configure>", self._handle_resize)

    def show_scene(self, scene: Scene, seconds_per_checker: float = 0) -> None:
        previous_scene, self.scene = self.scene, scene
        if not previous_scene or previous_scene.board != scene.board:
            start_scene = (
                previous_scene
                if previous_scene and previous_scene.variant is scene.variant
                else scene
            )
            self._animation = CheckerAnimation(
                count_checkers(start_scene.board), count_checkers(scene.board), seconds_per_checker
            )
        self.redraw_scene()

    def clear_scene(self) -> None:
        """Make the next scene appear without an animation."""
        self.scene = None

    def set_dragged_checker(self, point: Optional[int], centre: XY = (0, 0)) -> None:
        """Draw the top checker of `point` at `centre`; None returns it to its stack."""
        self._drag_state = None if point is None else (point, centre)
        self.redraw_scene()

    def set_overlay(self, sprite: Optional[Sprite]) -> None:
        """Draw `sprite` above the scene, at the board's centre."""
        if sprite != self._overlay:
            self._overlay = sprite
            self.redraw_scene()

    def convert_to_pixels(self, position: XY) -> tuple[int, int]:
        unit = self.layout.unit if self.layout else 1
        origin_x, origin_y = self._origin
        return origin_x + round(position[0] * unit), origin_y + round(position[1] * unit)

    def convert_to_units(self, x: int, y: int) -> XY:
        unit = self.layout.unit if self.layout else 1
        return (x - self._origin[0]) / unit, (y - self._origin[1]) / unit

    def has_statistics_at(self, x: int, y: int) -> bool:
        """Return whether pixel (`x`, `y`) is on a player label's statistics."""
        return not set(self.find_overlapping(x, y, x, y)).isdisjoint(
            self.find_withtag("statistics")
        )

    def draw_focus_ring(self, area: Optional[Box]) -> None:
        self.delete("focus")
        if area:
            corners = *self.convert_to_pixels(area[:2]), *self.convert_to_pixels(area[2:])
            for colour, width in ((sprite_images.OUTLINE_COLOUR, 5), ("#9fd8ff", 3)):
                self.create_rectangle(
                    *corners, outline=colour, width=self.theme.scale_pixels(width), tags="focus"
                )

    def redraw_scene(self) -> None:
        scene, colours = self.scene, self.theme.colours
        if not scene or self.winfo_width() < 2:
            return
        layout = self._update_layout(scene)
        checker_counts, moving_checker = self._animation.get_frame(layout)
        was_animating, self.is_animating = self.is_animating, moving_checker is not None
        markers = (
            () if moving_checker else sprites.generate_marker_sprites(layout, scene, checker_counts)
        )
        if self._drag_state:
            point, centre = self._drag_state
            checker_counts = checker_counts - CheckerCounts([(scene.active_side, point)])
            moving_checker = MovingChecker(scene.active_side, centre)
        self._update_layer(
            "checkers", sprites.generate_checker_sprites(layout, colours, checker_counts)
        )
        self._update_layer("dice", sprites.generate_dice_sprites(layout, colours, scene))
        self._update_layer("markers", markers)
        self._update_layer(
            "moving",
            [sprites.create_checker_sprite(moving_checker.centre, colours, moving_checker.side)]
            if moving_checker
            else [],
        )
        centre = layout.width / 2, layout.height / 2
        self._update_layer(
            "overlay", [self._overlay._replace(centre=centre)] if self._overlay else []
        )
        self._update_player_labels(scene, layout)
        if self.is_animating:
            self._schedule_redraw("frame", FRAME_INTERVAL_MS)
        elif was_animating:
            self.on_animation_end()

    def destroy(self) -> None:
        for timer_id in self._timer_ids.values():
            self.after_cancel(timer_id)
        self._get_sprite_image.cache_clear()
        self._get_background_image.cache_clear()
        super().destroy()

    def _handle_resize(self, _event: object) -> None:
        self._schedule_redraw("resize", RESIZE_DELAY_MS if self.layout else 0)

    def _schedule_redraw(self, timer_name: str, delay_ms: int) -> None:
        if timer_name in self._timer_ids:
            self.after_cancel(self._timer_ids[timer_name])
        self._timer_ids[timer_name] = self.after(delay_ms, self.redraw_scene)

    def _create_photo_image(self, draw_image: Callable[..., PilImage], *arguments: Hashable) -> Any:
        return ImageTk.PhotoImage(draw_image(*arguments), master=self)

    def _update_layout(self, scene: Scene) -> Layout:
        width, height = self.winfo_width(), self.winfo_height()
        label_height = self.theme.scale_pixels(LABEL_HEIGHT)
        layout = Layout.fit_scene(scene, (width, height - 2 * label_height))
        options = BackgroundOptions.from_scene(scene)
        image = self._get_background_image(draw_background, layout, self.theme, options)
        origin = (width - image.width()) // 2, (height - image.height()) // 2
        if (layout, origin) != (self.layout, self._origin):
            self.layout, self._origin, self._drawn_labels = layout, origin, ()
            self.delete("all")
            self._items = {layer: {} for layer in _LAYERS}
            self.create_image(*origin, image=image, anchor="nw", tags="background")
        elif image is not self._background_image:
            self.itemconfigure("background", image=image)
        self._background_image = image
        return layout

    def _update_layer(self, layer: str, layer_sprites: Iterable[Sprite]) -> None:
        assert self.layout
        stale_items, items = self._items[layer], {}
        higher_layers = _LAYERS[_LAYERS.index(layer) + 1 :]
        next_layer = next((name for name in higher_layers if self._items[name]), None)
        for sprite in dict.fromkeys(layer_sprites):
            if sprite in stale_items:
                items[sprite] = stale_items.pop(sprite)
                continue
            image = self._get_sprite_image(sprite.draw_image, self.layout.unit, *sprite.arguments)
            item_id = self.create_image(
                *self.convert_to_pixels(sprite.centre), image=image, tags=layer
            )
            items[sprite] = item_id, image
            if next_layer:
                self.tag_lower(item_id, next_layer)
        self.delete(*(item_id for item_id, _ in stale_items.values()))
        self._items[layer] = items

    def _update_player_labels(self, scene: Scene, layout: Layout) -> None:
        theme = self.theme
        left, top = self.convert_to_pixels((0, 0))
        right, bottom = self.convert_to_pixels((layout.width, layout.height))
        offset_y = theme.scale_pixels(LABEL_HEIGHT / 2)
        for side, label in enumerate(scene.player_labels):
            if not self._drawn_labels or label != self._drawn_labels[side]:
                y = bottom + offset_y if side == scene.bottom_side else top - offset_y
                self._draw_player_label(side, label, left, right, y)
        self._drawn_labels = scene.player_labels

    def _draw_player_label(
        self, side: int, label: PlayerLabel, left: int, right: int, y: int
    ) -> None:
        theme, tag = self.theme, f"label{side}"
        self.delete(tag)
        self.create_image(left + theme.scale_pixels(14), y, image=self._label_icons[side], tags=tag)
        if label.clock:
            right = self._draw_clock(label.clock, right, y, tag)
        statistics_id = self.create_text(
            (right - theme.scale_pixels(4), y),
            text=label.statistics,
            fill=theme.muted_text,
            font=theme.statistics_font,
            anchor="e",
            tags=(tag, "statistics"),
        )
        name_x = left + theme.scale_pixels(32)
        shows_turn = label.is_on_turn and not label.clock  # a running clock shows the turn itself
        template = gettext("{name}  ·  to play") if shows_turn else "{name}"
        name_id = self.create_text(
            (name_x, y),
            text=template.format(name=label.name),
            fill=theme.active_text if label.is_on_turn else theme.text,
            width=max(self.bbox(statistics_id)[0] - name_x - theme.scale_pixels(12), 1),
            anchor="w",
            tags=(tag, "name"),
        )
        for font in theme.name_fonts:  # select the largest font at which the wrapped name fits
            self.itemconfigure(name_id, font=font)
            _, name_top, _, name_bottom = self.bbox(name_id)
            if name_bottom - name_top < theme.scale_pixels(LABEL_HEIGHT - 2):
                break

    def _draw_clock(self, clock: ClockFace, right: int, y: int, tag: str) -> int:
        """Draw `clock`, filled while it runs, and return the x of the free space to its left."""
        theme = self.theme
        left: int = right - self._clock_images[False].width()
        padding = theme.scale_pixels(10)
        if clock.is_running:
            image = self._clock_images[clock.is_low]
            self.create_image(right, y, image=image, anchor="e", tags=tag)
        options: dict[str, Any] = {
            "fill": theme.background if clock.is_running else theme.text,
            "tags": tag,
        }
        self.create_text(
            left + padding, y, text=clock.delay, font=theme.statistics_font, anchor="w", **options
        )
        self.create_text(
            right - padding, y, text=clock.bank, font=theme.clock_font, anchor="e", **options
        )
        return left - padding
