"""Maps match events to sound cues, synchronised with the board animation."""

from typing import Iterable, NamedTuple

from gammon.events import match as events
from gammon.projections.timeline import Node
from gammon.rules.turn import Step
from gammon.ui.sounds.playback import Sound

_RESULT_DELAY_SECONDS = 0.15


class SoundCue(NamedTuple):
    delay_seconds: float
    sound: Sound


def list_sound_cues(nodes: Iterable[Node], seconds_per_checker: float) -> list[SoundCue]:
    """Return one cue per moved checker, roll, cube action and game result in `nodes`."""
    cues: list[SoundCue] = []
    steps: list[Step] = []
    for node in nodes:
        event, state = node.event, node.state
        if isinstance(event, events.Moved):
            step = state.steps[-1]
            if steps and steps[-1].target == step.source:  # same checker as the previous step
                step = step._replace(hit=step.hit or steps[-1].hit)
                del steps[-1], cues[-1]
            steps.append(step)
            cues.append(
                SoundCue(len(steps) * seconds_per_checker, "hit" if step.hit else "checker")
            )
        elif isinstance(event, (events.Rolled, events.OpeningThrown)):
            cues.append(SoundCue(0, "dice"))
        elif isinstance(event, (events.Doubled, events.DoubleTaken)):
            cues.append(SoundCue(0, "cube"))
        elif isinstance(event, events.GameEnded):
            delay_seconds = len(steps) * seconds_per_checker + _RESULT_DELAY_SECONDS
            has_computer_won = state.config.seats[event.winner].level
            cues.append(SoundCue(delay_seconds, "loss" if has_computer_won else "win"))
    return list(dict.fromkeys(cues))
