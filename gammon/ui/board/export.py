"""Renders a scene to an image, without a window."""

from itertools import chain

from PIL import Image, ImageDraw

from gammon.ui.board import sprite_images, sprites
from gammon.ui.board.background import BackgroundOptions, draw_background
from gammon.ui.board.layout import Layout
from gammon.ui.board.scene import PlayerLabel, Scene
from gammon.ui.board.theme import BoardTheme
from gammon.ui.drawing import XY, PilImage, load_font

_LABEL_HEIGHT = 0.95  # in layout units


def render_scene(scene: Scene, theme: BoardTheme, width: int = 1200) -> PilImage:
    """Return an RGB image `width` pixels wide, with the player labels."""
    layout = Layout.fit_scene(scene, (width * 0.96, width * 0.75))
    unit, colours = layout.unit, theme.colours
    board_image = draw_background(layout, theme, BackgroundOptions.from_scene(scene))
    checker_counts = sprites.count_checkers(scene.board)
    for (x, y), draw_image, arguments in chain(
        sprites.generate_checker_sprites(layout, colours, checker_counts),
        sprites.generate_dice_sprites(layout, colours, scene),
        sprites.generate_marker_sprites(layout, scene, checker_counts),
    ):
        _paste_centred(board_image, draw_image(unit, *arguments), (x * unit, y * unit))
    label_height = round(_LABEL_HEIGHT * unit)
    image = Image.new("RGB", (width, board_image.height + 2 * label_height), theme.background)
    left = (width - board_image.width) // 2
    image.paste(board_image, (left, label_height))
    for side, label in enumerate(scene.player_labels):
        y = image.height - label_height / 2 if side == scene.bottom_side else label_height / 2
        icon = sprite_images.draw_checker(unit // 2, colours.checkers[side])
        _paste_centred(image, icon, (left + 0.35 * unit, y))
        _draw_label_text(image, label, theme, unit, (left + 0.8 * unit, y))
    return image


def _draw_label_text(
    image: PilImage, label: PlayerLabel, theme: BoardTheme, unit: int, name_position: XY
) -> None:
    image_draw, (name_x, y) = ImageDraw.Draw(image), name_position
    right, font_size = image.width - name_x + 0.7 * unit, round(0.36 * unit)
    image_draw.text(
        (right, y), label.statistics, theme.muted_text, load_font(font_size), anchor="rm"
    )
    available_width = right - name_x - load_font(font_size).getlength(label.statistics) - unit / 2
    name_width = max(load_font(font_size).getlength(label.name), 1)
    font = load_font(int(font_size * min(available_width / name_width, 1)))
    colour = theme.active_text if label.is_on_turn else theme.text
    image_draw.text(name_position, label.name, colour, font, anchor="lm")


def _paste_centred(image: PilImage, sprite: PilImage, centre: XY) -> None:
    corner = round(centre[0] - sprite.width / 2), round(centre[1] - sprite.height / 2)
    image.paste(sprite, corner, sprite)
