"""Draws a position as SVG, with the side on turn at the bottom."""

from typing import Iterator
from xml.etree.ElementTree import Element

from gammon.reports.html.elements import create_element
from gammon.rules.movement import BAR, OFF, OPPONENT
from gammon.rules.position_record import PositionRecord
from gammon.rules.turn import Steps

POINT_WIDTH = 30  # a point's width
CHECKER_RADIUS = 13
MARGIN = 18  # holds the point numbers
SIDE_PANEL_WIDTH = 40  # holds the cube on the left, and the trays on the right
MAX_VISIBLE_CHECKER_COUNT = 5
WIDTH = 2 * SIDE_PANEL_WIDTH + 13 * POINT_WIDTH
HEIGHT = 2 * MARGIN + 24 * CHECKER_RADIUS
SIDE_CLASSES = ("white", "black")
_ARROW_OFFSETS = {"played": -4, "best": 4}


def create_shared_definitions() -> Element:
    """Return the empty board and the arrowheads, which every diagram of the page refers to."""
    board = create_element(
        "g", create_element("rect.frame", width=WIDTH, height=HEIGHT, rx=8), id="board"
    )
    for x in (SIDE_PANEL_WIDTH, SIDE_PANEL_WIDTH + 7 * POINT_WIDTH):
        board.append(
            create_element(
                "rect.surface", x=x, y=MARGIN, width=6 * POINT_WIDTH, height=HEIGHT - 2 * MARGIN
            )
        )
    for point in range(1, BAR):
        x, is_top = _get_x(point), point > 12
        base_y, direction = (MARGIN, 1) if is_top else (HEIGHT - MARGIN, -1)
        tip_y = base_y + direction * 2 * CHECKER_RADIUS * MAX_VISIBLE_CHECKER_COUNT
        vertices = f"{x - POINT_WIDTH // 2},{base_y} {x + POINT_WIDTH // 2},{base_y} {x},{tip_y}"
        board.append(
            create_element("polygon.odd" if point % 2 else "polygon.even", points=vertices)
        )
        board.append(
            create_element("text.number", str(point), x=x, y=base_y - direction * MARGIN // 2)
        )
    markers = (
        create_element(
            f"marker.{arrow_class}",
            create_element("path", d="M0,0 L3,1.5 L0,3 z"),
            **dict(
                id=arrow_class, markerWidth=3, markerHeight=3, refX=2, refY="1.5", orient="auto"
            ),
        )
        for arrow_class in _ARROW_OFFSETS
    )
    return create_element(
        "svg.definitions", create_element("defs", board, *markers), aria_hidden="true"
    )


def create_diagram(
    record: PositionRecord, played_steps: Steps, best_steps: Steps, label: str
) -> Element:
    return create_element(
        "svg.diagram",
        create_element("use", href="#board"),
        *_draw_checkers(record),
        *_draw_cube(record),
        *_draw_dice(record),
        *_draw_arrows(record, played_steps, "played"),
        *_draw_arrows(record, best_steps, "best"),
        viewBox=f"0 0 {WIDTH} {HEIGHT}",
        role="img",
        aria_label=label,
    )


def _get_x(point: int) -> int:
    if point == OFF:
        return WIDTH - SIDE_PANEL_WIDTH // 2
    if point == BAR:
        return WIDTH // 2
    column = 12 - point if point <= 12 else point - 13
    return SIDE_PANEL_WIDTH + (column + (column >= 6)) * POINT_WIDTH + POINT_WIDTH // 2


def _get_y(is_top: bool, index: int) -> int:
    distance = MARGIN + CHECKER_RADIUS * (1 + 2 * min(index, MAX_VISIBLE_CHECKER_COUNT - 1))
    return distance if is_top else HEIGHT - distance


def _draw_checkers(record: PositionRecord) -> Iterator[Element]:
    variant, board = record.position.variant, record.position.board
    for is_own, checker_counts in ((True, board[:OPPONENT]), (False, board[OPPONENT:])):
        colour = SIDE_CLASSES[record.side if is_own else 1 - record.side]
        for point, checker_count in enumerate(checker_counts):
            is_top = (point > 12) == is_own
            if not is_own and OFF < point < BAR:
                point = variant.get_opponent_point(point)
                is_top = point > 12
            x, shown_count = _get_x(point), min(
                checker_count, 1 if point == OFF else MAX_VISIBLE_CHECKER_COUNT
            )
            for index in range(shown_count):
                yield create_element(
                    f"circle.{colour}", cx=x, cy=_get_y(is_top, index), r=CHECKER_RADIUS
                )
            if checker_count > shown_count:
                yield create_element(
                    f"text.{colour}", str(checker_count), x=x, y=_get_y(is_top, shown_count - 1)
                )


def _draw_cube(record: PositionRecord) -> Iterator[Element]:
    scoring_context = record.position.scoring_context
    if scoring_context.owner is None or scoring_context.crawford:
        return
    if record.is_doubled:
        yield from _draw_cube_face(
            _get_x(16) - POINT_WIDTH // 2, HEIGHT // 2, 2 * scoring_context.cube, "white"
        )
    else:
        y = {"me": _get_y(False, 0), "opp": _get_y(True, 0)}.get(scoring_context.owner, HEIGHT // 2)
        yield from _draw_cube_face(SIDE_PANEL_WIDTH // 2, y, scoring_context.cube, "white")


def _draw_dice(record: PositionRecord) -> Iterator[Element]:
    colour = SIDE_CLASSES[record.side]
    for index, die in enumerate(sorted(record.position.dice or (), reverse=True)):
        x, y = _get_x(4) - 2 + index * (POINT_WIDTH + 4), HEIGHT // 2
        yield _create_square(x, y, colour)
        offsets = [(0, 0)] * (die % 2)
        for dx, dy in ((7, -7), (7, 7), (7, 0))[: die // 2]:
            offsets += [(dx, dy), (-dx, -dy)]
        for dx, dy in offsets:
            yield create_element(f"circle.pip.{colour}", cx=x + dx, cy=y + dy, r=2.6)


def _draw_cube_face(x: int, y: int, value: int, colour: str) -> Iterator[Element]:
    yield _create_square(x, y, colour)
    yield create_element(f"text.{colour}", str(value), x=x, y=y)


def _create_square(x: int, y: int, colour: str) -> Element:
    side_length = 2 * CHECKER_RADIUS
    return create_element(
        f"rect.{colour}",
        x=x - CHECKER_RADIUS,
        y=y - CHECKER_RADIUS,
        width=side_length,
        height=side_length,
        rx=5,
    )


def _draw_arrows(record: PositionRecord, steps: Steps, arrow_class: str) -> Iterator[Element]:
    checker_counts, offset = list(record.position.board), _ARROW_OFFSETS[arrow_class]
    for step in steps:
        checker_counts[step.source] -= 1
        yield create_element(
            f"line.{arrow_class}",
            x1=_get_x(step.source) + offset,
            y1=_get_y(step.source > 12, checker_counts[step.source]) + offset,
            x2=_get_x(step.target) + offset,
            y2=_get_y(step.target > 12, checker_counts[step.target]) + offset,
            marker_end=f"url(#{arrow_class})",
        )
        checker_counts[step.target] += 1
