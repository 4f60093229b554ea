"""Builds the bear-off databases and caches them in the compiled code directory."""

import contextlib
import functools
import itertools
import zipfile
from typing import NamedTuple

import numpy as np

from gammon.engine.arrays import FloatArray
from gammon.engine.cache import get_compiled_code_directory
from gammon.engine.cube_model import OWNERSHIP_COUNT
from gammon.engine.kernels import memory
from gammon.engine.kernels.bearoff_builder import fill_one_sided_database, fill_two_sided_database
from gammon.files import open_replacement
from gammon.rules.movement import CHECKER_COUNT, HOME, OFF, OPPONENT, SLOT_COUNT
from gammon.rules.variants import BACKGAMMON


class BearoffDatabases(NamedTuple):
    one_sided: FloatArray  # see `kernels.bearoff`
    two_sided: FloatArray  # the `no_double` of `fill_two_sided_database`


@functools.lru_cache(maxsize=None)
def load_bearoff_databases() -> BearoffDatabases:
    directory = get_compiled_code_directory()
    if directory is None:
        return _build_databases()
    path = directory / "bearoff.npz"
    with contextlib.suppress(OSError, ValueError, EOFError, zipfile.BadZipFile):
        with np.load(path) as archive:
            return BearoffDatabases(**archive)
    databases = _build_databases()
    with contextlib.suppress(OSError), open_replacement(path) as file:
        np.savez(file, **databases._asdict())
    return databases


def _build_databases() -> BearoffDatabases:
    # Cumulative checker counts from the 6 point down, in the order of `get_bearoff_index`.
    cumulative_counts = np.array(
        sorted(
            itertools.combinations_with_replacement(range(CHECKER_COUNT + 1), HOME),
            key=lambda counts: counts[::-1],
        )
    )
    boards = np.zeros((len(cumulative_counts), SLOT_COUNT), np.int8)
    boards[:, HOME:OFF:-1] = np.diff(cumulative_counts, prepend=0)
    boards[:, OFF] = CHECKER_COUNT - cumulative_counts[:, -1]
    boards[:, OPPONENT + 1] = CHECKER_COUNT
    column_count = memory.LAST_OFF_ROLL_COUNT + memory.FIRST_OFF_ROLL_COUNT
    one_sided = np.zeros((len(boards), column_count), np.float32)
    row_count = memory.TWO_SIDED_ROW_COUNT
    successors = np.full((row_count, 6, 6, memory.MAX_SUCCESSOR_COUNT), -1, np.int16)
    fill_one_sided_database(
        BACKGAMMON.rule_set,
        boards,
        one_sided,
        np.zeros((len(boards), 2)),
        successors,
        memory.allocate_record(memory.WEIGHTS),  # of width 0: no play is scored
        memory.allocate_record(memory.WORKSPACE),
    )
    two_sided = np.zeros((row_count, row_count, OWNERSHIP_COUNT), np.float32)
    fill_two_sided_database(successors, two_sided, np.zeros_like(two_sided))
    return BearoffDatabases(one_sided, two_sided)
