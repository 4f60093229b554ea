"""Draws the equity chart of a match as SVG."""

import math
from typing import Callable, Iterator
from xml.etree.ElementTree import Element

from gammon.analysis.ratings import classify_error
from gammon.analysis.report import MatchReport
from gammon.i18n import format_number
from gammon.reports.html.elements import create_element

WIDTH, HEIGHT = 640, 300
LEFT, RIGHT, TOP, BOTTOM = 44, 632, 10, 276
MIN_LABEL_SPACING = 18


def create_chart(report: MatchReport, names: tuple[str, str], label: str) -> Element:
    """Plot White's MWC, or net points. Each mistake is a marker that links to its diagram."""
    is_match = report.config.length > 0
    max_magnitude = max(math.ceil(max(abs(point.value) for point in report.chart)), 1)
    min_value, max_value = (0, 1) if is_match else (-max_magnitude, max_magnitude)

    def get_y(value: float) -> float:
        return BOTTOM - (value - min_value) / (max_value - min_value) * (BOTTOM - TOP)

    def get_x(index: int) -> float:
        return LEFT + index / max(len(report.chart) - 1, 1) * (RIGHT - LEFT)

    chart = create_element(
        "svg.chart", viewBox=f"0 0 {WIDTH} {HEIGHT}", role="img", aria_label=label
    )
    for grid_index in range(5):
        value = min_value + grid_index * (max_value - min_value) / 4
        y = get_y(value)
        chart.append(create_element("line.grid", x1=LEFT, x2=RIGHT, y1=y, y2=y))
        chart.append(
            create_element(
                "text.value", format_number(value, ".0%" if is_match else "g"), x=LEFT - 6, y=y
            )
        )
    chart.extend(list(_draw_game_boundaries(report, get_x)))
    vertices = " ".join(
        f"{get_x(index):.1f},{get_y(point.value):.1f}" for index, point in enumerate(report.chart)
    )
    baseline_y = get_y((min_value + max_value) / 2)
    chart.append(
        create_element(
            "polygon.area", points=f"{LEFT},{baseline_y} {vertices} {RIGHT},{baseline_y}"
        )
    )
    chart.append(create_element("polyline.course", points=vertices))
    for name, y in zip(names, (TOP + 14, BOTTOM - 14)):
        chart.append(create_element("text.name", name, x=LEFT + 8, y=y))
    for index, point in enumerate(report.chart):
        if error_size := classify_error(point.loss):
            marker = create_element(
                f"circle.{error_size}", cx=get_x(index), cy=get_y(point.value), r=3.5
            )
            chart.append(create_element("a", marker, href=f"#move-{point.version}"))
    return chart


def _draw_game_boundaries(report: MatchReport, get_x: Callable[[int], float]) -> Iterator[Element]:
    first_indices = {point.game: index for index, point in reversed(list(enumerate(report.chart)))}
    last_label_x = -math.inf
    for game, index in sorted(first_indices.items()):
        x = get_x(index)
        yield create_element("line.grid", x1=x, x2=x, y1=TOP, y2=BOTTOM)
        if x - last_label_x >= MIN_LABEL_SPACING:
            last_label_x = x
            yield create_element("text.game", str(game), x=x + 2, y=BOTTOM + 13)
