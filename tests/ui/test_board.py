import itertools

import pytest
from PIL import Image, ImageChops, ImageColor

from gammon.events.settings import Settings
from gammon.rules.players import BLACK, WHITE
from gammon.rules.turn import Step
from gammon.rules.variants import BACKGAMMON, NARDE
from gammon.ui.board.export import render_scene
from gammon.ui.board.layout import Layout
from gammon.ui.board.scene import BoardClick, Scene
from gammon.ui.board.sprites import count_checkers, generate_marker_sprites
from gammon.ui.board.theme import BOARD_COLOURS
from gammon.ui.scenes import build_arrows, create_board_theme


def render_board(scene, theme_name="walnut"):
    return render_scene(scene, create_board_theme(Settings(board_theme=theme_name)), width=400)


def compute_lightness(colour):
    return Image.new("RGB", (1, 1), colour).convert("L").getpixel((0, 0))


@pytest.mark.parametrize("colours", BOARD_COLOURS.values(), ids=BOARD_COLOURS)
def test_theme_colours_have_minimum_lightness_contrast(colours):
    white, black = colours.checkers
    colour_pairs = [
        (white.face, black.face),
        colours.points,
        (colours.point_numbers, colours.frame),
        *((colours.surface, point) for point in colours.points),
    ]
    for first_colour, second_colour in colour_pairs:
        assert abs(compute_lightness(first_colour) - compute_lightness(second_colour)) >= 25, (
            first_colour,
            second_colour,
        )


def test_arrow_does_not_overlap_stack_count_label():
    scene = Scene(NARDE, NARDE.start, arrows=build_arrows(WHITE, [Step(24, 4)]))
    layout = Layout.fit_scene(scene, (800, 600))
    (arrow,) = generate_marker_sprites(layout, scene, count_checkers(scene.board))
    _, _, delta_y, _ = arrow.arguments
    _, count_y = layout.get_checker_centre((WHITE, 24), 14, 15)
    assert abs(arrow.centre[1] - delta_y / 2 - count_y) > 0.5


def test_each_theme_is_exported_in_its_own_colours():
    scene = Scene(BACKGAMMON, BACKGAMMON.start)
    for theme_name, colours in BOARD_COLOURS.items():
        image = render_board(scene, theme_name)
        assert (image.mode, image.width) == ("RGB", 400)
        pixel = image.getpixel((image.width // 3, image.height // 2))
        assert pixel == pytest.approx(ImageColor.getrgb(colours.surface), abs=8)


@pytest.mark.parametrize("variant", [BACKGAMMON, NARDE], ids=lambda variant: variant.name)
def test_flipping_routes_and_highlights_each_change_the_image(variant):
    scene = Scene(variant, variant.start)
    highlighted_scene = scene._replace(highlighted_points=(1, 2, 3, 4, 5, 6))
    scenes = [
        scene,
        scene.flip_sides(),
        scene._replace(route_side=WHITE),
        scene._replace(route_side=BLACK),
        highlighted_scene,
        highlighted_scene._replace(highlight_label="Home"),
    ]
    for first_image, second_image in itertools.combinations(map(render_board, scenes), 2):
        assert ImageChops.difference(first_image, second_image).getbbox()


def test_click_reports_mouse_button_and_slot_index(window):
    window.start_game()
    board, clicks = window.screen.board, []
    window.wait_until(lambda: board.layout)
    board.on_click = clicks.append
    for point, index, button in ((6, 0, 1), (6, 3, 3), (19, 4, 1), (25, 1, 3)):
        centre = board.layout.get_checker_centre((WHITE, point), index, 5)
        pixel_coordinates = dict(zip("xy", board.convert_to_pixels(centre)))
        board.event_generate(f"<Button-{button}>", **pixel_coordinates)
        board.event_generate(f"<ButtonRelease-{button}>", **pixel_coordinates)
    assert clicks == [
        BoardClick(6, "left", 1),
        BoardClick(6, "right", 4),
        BoardClick(19, "left", 5),
        BoardClick(25, "right", 2),
    ]


@pytest.mark.parametrize(
    "steps, expected_moves",
    [
        ([(24, 4), (24, 4), (13, 4), (13, 4)], {(24, 20, 2), (13, 9, 2)}),
        ([(24, 4), (20, 4), (24, 4), (20, 4)], {(24, 16, 2)}),
        ([(13, 4, True), (9, 4), (8, 4), (8, 4)], {(13, 9, 1), (9, 5, 1), (8, 4, 2)}),
    ],
)
def test_arrows_follow_the_notation(steps, expected_moves):
    arrows = build_arrows(WHITE, [Step(*step) for step in steps])
    assert {(arrow.source, arrow.target, arrow.checker_count) for arrow in arrows} == expected_moves


def test_arrows_from_one_point_do_not_cross():
    arrows = build_arrows(WHITE, [Step(6, 1), Step(6, 3)])
    scene = Scene(BACKGAMMON, BACKGAMMON.start, arrows=arrows)
    layout = Layout.fit_scene(scene, (800, 600))
    sprites = generate_marker_sprites(layout, scene, count_checkers(scene.board))
    (_, near_height), (_, far_height) = sorted(sprite.arguments[1:3] for sprite in sprites)
    assert (near_height, far_height) == (3, 4)
