"""Shows a match's clock in the board's player labels."""

import math
from typing import Optional

from gammon.play.clock import ClockStatus, MatchClock
from gammon.text.clock import format_bank
from gammon.ui.board.scene import ClockFace, Scene

LOW_BANK_MS = 20_000


def add_clock_faces(scene: Scene, clock: Optional[MatchClock]) -> Scene:
    if not clock:
        return scene
    status = clock.get_status()
    return scene._replace(
        player_labels=tuple(
            label._replace(clock=_build_clock_face(status, side))
            for side, label in enumerate(scene.player_labels)
        )
    )


def _build_clock_face(status: ClockStatus, side: int) -> ClockFace:
    """Times are rounded up, so that 0:00 appears only once the bank is empty."""
    bank_ms, is_running = status.banks_ms[side], side == status.running_side
    delay = str(math.ceil(status.delay_ms / 1000)) if is_running and status.delay_ms else ""
    return ClockFace(
        format_bank(math.ceil(bank_ms / 1000)), delay, is_running, is_low=bank_ms < LOW_BANK_MS
    )
