"""Plays a rollout's trials on several threads, in blocks of a fixed size."""

import itertools
import threading
from typing import Generator, Iterator, NamedTuple, Optional, Sequence

from gammon.engine.arrays import FloatArray
from gammon.engine.pool import EvaluatorPool
from gammon.engine.search import Engine, validate_plays
from gammon.engine.trials import (
    TrialBatch,
    TrialStart,
    generate_rolls,
    list_cube_starts,
    list_play_starts,
    swap_result_sides,
)
from gammon.rules.board import Board
from gammon.rules.position import Position

MAX_TURN_COUNT = 600
# Trials in a block, by depth. Larger blocks spend less of their time holding the GIL.
BLOCK_SIZES = (108, 12, 2, 1)
_BLOCKS_PER_THREAD = 32  # queued at once


class TrialOptions(NamedTuple):
    depth: int = 0
    truncation: Optional[int] = None  # the turns after which the network's value is the result
    seed: int = 0
    thread_count: Optional[int] = None  # None: one for each core. Results do not depend on it


def generate_trial_blocks(
    position: Position,
    boards: Sequence[Board],
    trials: range,
    options: TrialOptions = TrialOptions(),
    cancel_event: Optional[threading.Event] = None,
) -> Generator[FloatArray, None, None]:
    """Yield arrays of (equity, *probabilities), by alternative and trial, for the side on turn.

    The alternatives are the plays that result in `boards`, or without any: no double, double/take
    and double/pass. They all get the same dice. Setting `cancel_event` raises CancelledError.
    """
    validate_plays(position, boards)
    # Closing the generator, or an exception in its caller, must also stop the running threads.
    stop_event = _LinkedEvent(cancel_event)
    try:
        if boards:
            starts = list_play_starts(position, boards)
            yield from map(swap_result_sides, _play_blocks(starts, trials, options, stop_event))
        else:
            for block in _play_blocks(list_cube_starts(position), trials, options, stop_event):
                block = block[[0, 1, 0]]
                block[2, :, 0] = 1  # a pass
                yield block
    finally:
        stop_event.set()


def _play_blocks(
    starts: list[TrialStart], trials: range, options: TrialOptions, stop_event: threading.Event
) -> Iterator[FloatArray]:
    pool, engine = EvaluatorPool(options.thread_count), Engine(thread_count=1)
    engine.cancelled = stop_event

    def choose_play(position: Position) -> Board:
        return engine.find_best_play(position, options.depth).board

    def play_trials(block_trials: range) -> FloatArray:
        rolls = generate_rolls(options.seed, block_trials, options.truncation or MAX_TURN_COUNT)
        batch = TrialBatch(starts, rolls, pool, stop_event, choose_play if options.depth else None)
        return batch.run_trials(rolls.shape[1])

    block_size = BLOCK_SIZES[options.depth]
    blocks = (trials[index : index + block_size] for index in range(0, len(trials), block_size))
    while window := list(itertools.islice(blocks, _BLOCKS_PER_THREAD * pool.thread_count)):
        yield from pool.map_items(play_trials, window)


class _LinkedEvent(threading.Event):
    """An event whose `is_set` is also true when `parent_event` is set."""

    def __init__(self, parent_event: Optional[threading.Event]) -> None:
        super().__init__()
        self._parent_event = parent_event or threading.Event()

    def is_set(self) -> bool:
        return super().is_set() or self._parent_event.is_set()
