"""Runs blocking callbacks on the UI thread when there is no recent input or pending timer."""

import time
import tkinter as tk
from collections import deque
from typing import Iterable, Optional

from gammon.application.tasks import Callback

CHECK_INTERVAL_MS = 100
MIN_INPUT_PAUSE_SECONDS = 1.0


class IdleQueue:
    def __init__(self, root: tk.Misc) -> None:
        self._root = root
        self._callbacks: deque[Callback] = deque()
        self._timer_id: Optional[str] = None
        self._last_input_time = time.monotonic()
        for sequence in ("<KeyRelease>", "<ButtonPress>", "<Motion>"):
            root.bind_all(sequence, self._record_input, "+")

    def set_callbacks(self, callbacks: Iterable[Callback]) -> None:
        """Replace the pending callbacks. One runs in each idle interval."""
        self._callbacks = deque(callbacks)
        self._schedule_check()

    def _record_input(self, _: object) -> None:
        self._last_input_time = time.monotonic()

    def _schedule_check(self) -> None:
        if self._callbacks and not self._timer_id:
            self._timer_id = self._root.after(CHECK_INTERVAL_MS, self._run_next_callback)

    def _run_next_callback(self) -> None:
        self._timer_id = None
        # Animations, the computer's turn and background tasks all keep a timer pending.
        has_timers = bool(self._root.tk.eval("after info"))
        has_recent_input = time.monotonic() - self._last_input_time < MIN_INPUT_PAUSE_SECONDS
        if self._callbacks and not has_timers and not has_recent_input:
            self._callbacks.popleft()()
        self._schedule_check()
