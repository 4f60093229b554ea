"""The trainers' events, which are stored in the learning stream."""

from typing import Literal

from pydantic import StrictBool

from gammon.events.base import Count, Event
from gammon.rules.variants import VariantName

TrainerKind = Literal["opening", "reply", "pip_count", "race_cube", "take_point"]
TrainerScore = Literal["money", "double_match_point", "gammon_go", "gammon_save"]


class TrainerAnswered(Event):
    type: Literal["trainer_answered"] = "trainer_answered"
    trainer: TrainerKind
    variant: VariantName
    score: TrainerScore
    puzzle: Count  # the number from which the trainer generates the position
    right: StrictBool
    milliseconds: Count
