"""Standard play notation: `bar/22 13/8*(2) 6/off`."""

from typing import Callable, Iterable, Optional

from gammon.i18n import gettext
from gammon.rules.board import Dice
from gammon.rules.movement import BAR, OFF
from gammon.rules.turn import Step

_POINT_NAMES = {BAR: "bar", OFF: "off"}


def format_point(point: int) -> str:
    return _POINT_NAMES.get(point) or str(point)


def format_dice(dice: Dice) -> str:
    return f"{max(dice)}-{min(dice)}"


def format_play(steps: Iterable[Step], convert_point: Optional[Callable[[int], int]] = None) -> str:
    """Format `steps` in descending point order, merging one checker's steps unless they hit.

    `convert_point` renumbers points 1-24 for display.
    """
    paths: list[list[int]] = []
    hit_points = set()
    for step in sorted(steps, reverse=True):
        source, target = step.source, step.target
        if step.hit:
            hit_points.add(target)
        for path in paths:
            if path[-1] == source:
                path[-1:] = [source, target] if source in hit_points else [target]
                break
        else:
            paths.append([source, target])
    paths.sort(reverse=True)
    move_texts = []
    while paths:
        path, labels = paths[0], []
        for index, point in enumerate(path):
            label_point = convert_point(point) if convert_point and OFF < point < BAR else point
            labels.append(format_point(label_point))
            if index and point in hit_points:
                labels[-1] += "*"
                hit_points.remove(point)
        repeat_count = paths.count(path)
        move_texts.append("/".join(labels) + (f"({repeat_count})" if repeat_count > 1 else ""))
        del paths[:repeat_count]
    return " ".join(move_texts) or gettext("no play")
