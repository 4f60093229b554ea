"""The running clock of a match. It alone reads the time; the log stores its readings."""

import time
from typing import Literal, NamedTuple, Optional

from gammon.events.match_config import TimeControl
from gammon.projections.clock import compute_banks
from gammon.projections.timeline import Timeline

ClockPreset = Literal["tournament", "speed"]

READING_INTERVAL_MS = 1000  # the most bank time that a kill can give back

_PRESETS = {"tournament": (12, 120), "speed": (10, 24)}  # seconds: delay, and bank for each point


def create_time_control(preset: ClockPreset, match_length: int) -> TimeControl:
    """A single game, whose `match_length` is 0, has the bank of one point."""
    delay_seconds, point_seconds = _PRESETS[preset]
    bank_seconds = point_seconds * max(match_length, 1)
    return TimeControl(delay_seconds=delay_seconds, bank_seconds=bank_seconds)


class ClockStatus(NamedTuple):
    banks_ms: tuple[int, int]  # White's, Black's
    delay_ms: int  # what is left of the actor's delay
    running_side: Optional[int]

    @property
    def is_expired(self) -> bool:
        side = self.running_side
        return side is not None and not self.delay_ms and not self.banks_ms[side]


class MatchClock:
    """Adds the time since the last stored reading to the timeline's."""

    def __init__(self, timeline: Timeline, time_control: TimeControl) -> None:
        self._timeline = timeline
        self._time_control = time_control
        self._start_seconds: Optional[float] = None  # of the unstored time; None: stopped
        self._banks_by_head: dict[int, list[int]] = {}

    @property
    def is_started(self) -> bool:
        return self._start_seconds is not None

    @property
    def running_side(self) -> Optional[int]:
        state = self._timeline.state
        is_running = self.is_started and state.clock_period and not state.actor_config.level
        return state.actor if is_running else None

    def reset_interval(self, is_started: bool) -> None:
        """Count from now on, or not at all; any unstored time is dropped."""
        self._start_seconds = time.monotonic() if is_started else None

    def measure_unstored_ms(self) -> int:
        if self._start_seconds is None or self.running_side is None:
            return 0
        return round(1000 * (time.monotonic() - self._start_seconds))

    def get_status(self) -> ClockStatus:
        timeline = self._timeline
        if timeline.head not in self._banks_by_head:
            self._banks_by_head = {timeline.head: compute_banks(timeline, self._time_control)}
        banks = list(self._banks_by_head[timeline.head])
        used_ms = timeline.clock_reading + self.measure_unstored_ms()
        delay_ms = 1000 * self._time_control.delay_seconds - used_ms
        banks[timeline.state.actor] += min(delay_ms, 0)
        white_ms, black_ms = (max(bank, 0) for bank in banks)
        return ClockStatus((white_ms, black_ms), max(delay_ms, 0), self.running_side)
