"""The files of a training run: verified weights, and the learning curve."""

import csv
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gammon.engine.arrays import BoardArray, FloatArray
from gammon.engine.evaluator import OUTCOME_POINTS
from gammon.engine.kernels.memory import OUTCOME_COUNT
from gammon.engine.network import VALUE_LAYERS, Layers, load_layers, save_layers
from gammon.engine.training.model import (
    IMPOSSIBLE_LOGIT,
    center_logits,
    compute_activations,
    compute_softmax,
    find_impossible_outcomes,
)
from gammon.errors import GammonError
from gammon.i18n import gettext
from gammon.rules.movement import RuleSet

MAX_ROUNDING_ERROR = 0.02  # in points per game; trained networks stay below 0.005
MAX_VERIFIED_BOARDS = 8192
CURVE_COLUMNS = ("games", "core_minutes", "points_against_shipped")


class CurveRow(NamedTuple):
    game_count: int = 0
    core_minutes: float = 0.0
    points_against_shipped: float = 0.0


def read_last_curve_row(path: Path) -> CurveRow:
    try:
        text = path.read_text("utf-8-sig")
        *_, (game_count, core_minutes, points) = csv.reader(text.strip().splitlines())
        if int(game_count) < 0:
            raise ValueError(f"negative game count {game_count}")
        return CurveRow(int(game_count), float(core_minutes), float(points))
    except (ValueError, csv.Error) as error:
        message = gettext("{path} does not end in a row of a learning curve.")
        raise GammonError(message.format(path=path)) from error


def append_curve_row(path: Path, row: CurveRow) -> None:
    previous_bytes = path.read_bytes() if path.exists() else b""
    with path.open("a", newline="") as file:
        if not previous_bytes:
            csv.writer(file).writerow(CURVE_COLUMNS)
        elif not previous_bytes.endswith(b"\n"):
            file.write("\n")
        csv.writer(file).writerow(row)


def load_checkpoint_layers(path: Path) -> Layers:
    """Load weights for further training, without the logit offset that they may contain."""
    try:
        layers = load_layers(path)
    except GammonError as error:
        message = gettext("The checkpoint {path} is missing or damaged.")
        raise GammonError(message.format(path=path)) from error
    center_logits(layers[VALUE_LAYERS][-1])
    return layers


def validate_finite(rounded_arrays: Layers, path: Path) -> None:
    if not all(np.isfinite(array).all() for array in rounded_arrays):
        message = gettext("{path} was not written: some weights are not finite in float16.")
        raise GammonError(message.format(path=path))


def compute_equities(layers: Layers, rule_set: RuleSet, boards: BoardArray) -> FloatArray:
    logits = compute_activations(layers[VALUE_LAYERS], boards)[-1][:, :OUTCOME_COUNT]
    logits[find_impossible_outcomes(rule_set, boards)] = IMPOSSIBLE_LOGIT
    return compute_softmax(logits) @ OUTCOME_POINTS


def save_verified_layers(layers: Layers, path: Path, rule_set: RuleSet, boards: BoardArray) -> None:
    """Save `layers`, unless rounding them to float16 changes the equity of one of `boards`."""
    with np.errstate(over="ignore"):
        rounded_layers = [layer.astype(np.float16).astype(np.float32) for layer in layers]
    validate_finite(rounded_layers, path)
    boards = boards[:: len(boards) // MAX_VERIFIED_BOARDS + 1]
    exact_equities, rounded_equities = (
        compute_equities(network_layers, rule_set, boards)
        for network_layers in (layers, rounded_layers)
    )
    rounding_error = np.abs(exact_equities - rounded_equities).max()
    if rounding_error > MAX_ROUNDING_ERROR:
        message = gettext(
            "{path} was not written: rounding the weights to float16 changes an equity by "
            "{error:.3f}, and the limit is {limit}."
        )
        raise GammonError(message.format(path=path, error=rounding_error, limit=MAX_ROUNDING_ERROR))
    save_layers(layers, path)
