"""Generates the sprites of a scene in ascending z-order."""

import math
from collections import Counter
from itertools import combinations, permutations, starmap
from typing import Callable, Hashable, Iterable, Iterator, NamedTuple

from gammon.rules.board import Board
from gammon.rules.movement import OFF, OPPONENT
from gammon.rules.players import BLACK, WHITE
from gammon.ui.board import sprite_images
from gammon.ui.board.layout import DIE_SPACING, STACK_CAPACITY, Layout
from gammon.ui.board.scene import Arrow, Location, Scene
from gammon.ui.board.sprite_images import MarkerKind
from gammon.ui.board.theme import BoardColours
from gammon.ui.drawing import XY, PilImage

CheckerCounts = Counter[Location]
Segment = tuple[XY, XY]


class Sprite(NamedTuple):
    centre: XY
    draw_image: Callable[..., PilImage]  # called with the layout's unit, then `arguments`
    arguments: tuple[Hashable, ...]


def count_checkers(board: Board) -> CheckerCounts:
    locations = ((side, point) for side in (WHITE, BLACK) for point in range(OPPONENT))
    return +Counter(dict(zip(locations, board)))


def create_checker_sprite(
    centre: XY, colours: BoardColours, side: int, stack_count: int = 0
) -> Sprite:
    return Sprite(centre, sprite_images.draw_checker, (colours.checkers[side], stack_count))


def generate_checker_sprites(
    layout: Layout, colours: BoardColours, checker_counts: CheckerCounts
) -> Iterator[Sprite]:
    for (side, point), checker_count in checker_counts.items():
        for index in range(checker_count):
            centre = layout.get_checker_centre((side, point), index, checker_count)
            if point == OFF:
                yield Sprite(
                    centre, sprite_images.draw_borne_off_checker, (colours.checkers[side],)
                )
            else:
                shows_count = checker_count > STACK_CAPACITY and index == checker_count - 1
                yield create_checker_sprite(
                    centre, colours, side, checker_count if shows_count else 0
                )


def generate_dice_sprites(layout: Layout, colours: BoardColours, scene: Scene) -> Iterator[Sprite]:
    """Yield the dice, then the cube."""
    for side, dice, is_clickable in scene.dice_groups:
        x, y = layout.get_dice_centre(side)
        for index, die in enumerate(dice):
            centre = x + (index - (len(dice) - 1) / 2) * DIE_SPACING, y
            arguments = colours.checkers[die.side], die.face, die.is_used, is_clickable
            yield Sprite(centre, sprite_images.draw_die, arguments)
    if cube := scene.cube:
        yield Sprite(
            layout.get_cube_centre(cube), sprite_images.draw_cube, (cube.value, cube.is_offered)
        )


def generate_marker_sprites(
    layout: Layout, scene: Scene, checker_counts: CheckerCounts
) -> Iterator[Sprite]:
    """Yield the markers, then the arrows and the highlight's label."""

    def create_marker(kind: MarkerKind, location: Location, offset_from_top: int) -> Sprite:
        checker_count = checker_counts[location]
        index = max(
            min(checker_count - 1 + offset_from_top, max(checker_count, STACK_CAPACITY) - 1), 0
        )
        centre = layout.get_checker_centre(location, index, checker_count)
        return Sprite(centre, sprite_images.draw_marker, (kind,))

    count_deltas = CheckerCounts()
    for side, source, target, _, moved_count in scene.last_play:
        count_deltas.update({(side, source): -moved_count, (side, target): moved_count})
    for location, count_delta in count_deltas.items():
        is_tray = location[1] == OFF
        if not is_tray and checker_counts[location] <= STACK_CAPACITY:
            for index in range(min(count_delta, checker_counts[location])):
                yield create_marker("arrival", location, -index)
            for index in range(min(-count_delta, STACK_CAPACITY - checker_counts[location])):
                yield create_marker("departure", location, index + 1)
        elif count_delta > 0:  # below the top checker, which displays the count
            yield create_marker("arrival", location, 0 if is_tray else -2)
    if scene.selected_point is None:
        for point in scene.movable_points:
            yield create_marker("movable", (scene.active_side, point), 0)
    else:
        yield create_marker("selected", (scene.active_side, scene.selected_point), 0)
    for point in scene.target_points:
        yield create_marker("target", (scene.active_side, point), 1)
    for kind in ("played", "best"):
        arrows = [arrow for arrow in scene.arrows if arrow.kind == kind]
        yield from _generate_arrow_sprites(layout, arrows, checker_counts)
    if scene.highlight_label and scene.highlighted_points:
        yield _create_label_sprite(layout, scene)


def _generate_arrow_sprites(
    layout: Layout, arrows: list[Arrow], checker_counts: CheckerCounts
) -> Iterator[Sprite]:
    """Yield `arrows` in the order of play with the fewest crossings."""
    segments = min(
        (_place_arrows(layout, order, checker_counts) for order in permutations(arrows)),
        key=lambda segments: sum(starmap(_do_segments_cross, combinations(segments.values(), 2))),
    )
    for arrow, ((start_x, start_y), (end_x, end_y)) in segments.items():
        offset_y = 0.16 if arrow.kind == "played" else 0  # keeps both arrows of a step visible
        centre = (start_x + end_x) / 2, (start_y + end_y) / 2 + offset_y
        delta = round(end_x - start_x, 2), round(end_y - start_y, 2)
        yield Sprite(centre, sprite_images.draw_arrow, (arrow.kind, *delta, arrow.checker_count))


def _place_arrows(
    layout: Layout, arrows: Iterable[Arrow], checker_counts: CheckerCounts
) -> dict[Arrow, Segment]:
    """Map each arrow to the centres of its checker before and after the move."""
    updated_counts = checker_counts.copy()

    def get_top_centre(location: Location) -> XY:
        if checker_counts[location] > STACK_CAPACITY and location[1] != OFF:
            # One slot below the top checker, which displays the count.
            return layout.get_checker_centre(location, STACK_CAPACITY - 2, STACK_CAPACITY)
        stack_height = max(updated_counts[location], 1)
        return layout.get_checker_centre(
            location, stack_height - 1, max(stack_height, checker_counts[location])
        )

    segments = {}
    for arrow in arrows:
        source, target = (arrow.side, arrow.source), (arrow.side, arrow.target)
        start = get_top_centre(source)
        updated_counts.update({source: -arrow.checker_count, target: arrow.checker_count})
        segments[arrow] = start, get_top_centre(target)
    return segments


def _do_segments_cross(first: Segment, second: Segment) -> bool:
    def separates_ends(line: Segment, segment: Segment) -> bool:
        (x1, y1), (x2, y2) = line
        return math.prod((x2 - x1) * (y - y1) - (y2 - y1) * (x - x1) for x, y in segment) < 0

    return separates_ends(first, second) and separates_ends(second, first)


def _create_label_sprite(layout: Layout, scene: Scene) -> Sprite:
    """Return the label, centred on the `scene.highlighted_points` in the first point's row."""
    stack_bases = [
        layout.get_stack_base((scene.active_side, point)) for point in scene.highlighted_points
    ]
    _, base_y, direction = stack_bases[0]
    x_coordinates = [x for x, y, _ in stack_bases if y == base_y]
    centre = (min(x_coordinates) + max(x_coordinates)) / 2, base_y + direction * 3.9
    return Sprite(centre, sprite_images.draw_label, (scene.highlight_label,))
