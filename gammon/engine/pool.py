"""Worker threads, each with its own network evaluators."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Callable, Iterable, Iterator, Optional, TypeVar

from gammon.engine.evaluator import NetworkEvaluator
from gammon.engine.network import load_weights
from gammon.rules.variants import Variant

Item = TypeVar("Item")
Result = TypeVar("Result")


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.evaluators: dict[Variant, NetworkEvaluator] = {}


class EvaluatorPool:
    """Threads start on first use. A `thread_count` of None means one for each core."""

    def __init__(self, thread_count: Optional[int] = None) -> None:
        self.thread_count = thread_count or os.cpu_count() or 1
        self._executor = ThreadPoolExecutor(self.thread_count, "engine")
        self._thread_state = _ThreadState()

    def get_evaluator(self, variant: Variant) -> NetworkEvaluator:
        """Return the calling thread's evaluator."""
        evaluators = self._thread_state.evaluators
        if variant not in evaluators:
            evaluators[variant] = NetworkEvaluator(variant, load_weights(variant))
        return evaluators[variant]

    def map_items(
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """Yield the results in the order of `items`. `function` must not call this method."""
        if self.thread_count == 1:
            return map(function, items)
        return self._executor.map(function, items)
