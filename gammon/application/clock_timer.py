"""Polls a match's clock while it runs."""

from contextlib import suppress
from typing import Optional

from gammon.application.tasks import Callback, Scheduler
from gammon.errors import GammonError
from gammon.play.aggregate import MatchAggregate

POLL_INTERVAL_MS = 100


class ClockTimer:
    def __init__(
        self, match: MatchAggregate, scheduler: Scheduler, on_tick: Callback, on_timeout: Callback
    ) -> None:
        """`on_timeout` is called once the loss on time is stored."""
        self._match, self._scheduler = match, scheduler
        self._on_tick, self._on_timeout = on_tick, on_timeout
        self._timer_id: Optional[str] = None

    @property
    def is_interrupted(self) -> bool:
        """Whether the clock runs without being polled, as it does after an exception."""
        clock = self._match.clock
        return clock is not None and clock.running_side is not None and not self._timer_id

    def start_clock(self) -> None:
        self._match.start_clock()
        if self.is_interrupted:
            self._timer_id = self._scheduler.call_later(POLL_INTERVAL_MS, self._poll_clock)

    def stop_clock(self) -> None:
        if self._timer_id:
            self._scheduler.cancel_timer(self._timer_id)
        self._timer_id = None
        with suppress(GammonError):  # an unwritable log must not prevent pausing or leaving
            self._match.stop_clock()

    def _poll_clock(self) -> None:
        self._timer_id = None
        if self._match.update_clock():
            self._on_timeout()
        else:
            self.start_clock()
            self._on_tick()
