"""Standard play notation: `bar/22 13/8*(2) 6/off`."""

from itertools import groupby
from typing import Iterable

from gammon.i18n import gettext, pgettext
from gammon.rules.board import Dice
from gammon.rules.movement import BAR, OFF
from gammon.rules.turn import Step


def format_point(point: int) -> str:
    if point == BAR:
        return pgettext("notation", "bar")
    return pgettext("notation", "off") if point == OFF else str(point)


def format_dice(dice: Dice) -> str:
    return f"{max(dice)}-{min(dice)}"


def list_checker_paths(steps: Iterable[Step]) -> list[list[int]]:
    """Return each moved checker's source, hits and target, in descending point order."""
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
    return sorted(paths, reverse=True)


def format_play(steps: Iterable[Step]) -> str:
    """Format `steps` in the mover's numbering, marking the first arrival on each hit point."""
    steps = tuple(steps)
    hit_points = {step.target for step in steps if step.hit}
    move_texts = []
    for path, repetitions in groupby(list_checker_paths(steps)):
        labels = [format_point(point) + "*" * (point in hit_points) for point in path[1:]]
        hit_points.difference_update(path[1:])
        repeat_count = len(list(repetitions))
        suffix = f"({repeat_count})" if repeat_count > 1 else ""
        move_texts.append("/".join([format_point(path[0]), *labels]) + suffix)
    return " ".join(move_texts) or gettext("no play")
