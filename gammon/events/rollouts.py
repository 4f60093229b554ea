"""The events of requested rollouts."""

from typing import TYPE_CHECKING, Literal, Optional

from pydantic import Field, confloat, conint

from gammon.events.base import Event, Id, Label, Model
from gammon.events.collections import StoredPosition
from gammon.events.match_config import Checkers

ROLLOUTS = "rollouts"

if TYPE_CHECKING:
    Number = float
    TrialCount = int
else:
    Number = confloat(ge=-1e18, le=1e18)  # excludes NaN
    TrialCount = conint(strict=True, ge=2, le=1_000_000)


class RolloutSettings(Model):
    depth: int = Field(0, ge=0, le=3)  # of the checker play inside a trial
    trial_count: TrialCount = 1296  # the most that one request plays
    truncation: Optional[int] = Field(None, ge=1, le=600)  # in turns; None: to the end
    confidence: Optional[float] = Field(None, ge=0.5, lt=1)  # at which the rollout ends
    seed: int = Field(0, ge=0)


class RolloutRequested(Event):
    """Queues a rollout, or with the `id` of an earlier request, more trials of it."""

    type: Literal["rollout_requested"] = "rollout_requested"
    id: Id
    position: StoredPosition
    plays: tuple[Checkers, ...]  # the boards after them; empty for a cube decision
    settings: RolloutSettings
    matches: tuple[Id, ...]  # whose ratings the result may change


class TrialsPlayed(Event):
    """All trials so far. The alternatives are the plays, or no double, take and pass."""

    type: Literal["trials_played"] = "trials_played"
    id: Id
    engine: Label
    engine_version: Label
    trial_count: TrialCount
    equities: tuple[Number, ...]
    probabilities: tuple[tuple[Number, Number, Number, Number, Number, Number], ...]
    comoments: tuple[tuple[Number, ...], ...]  # sums of the products of the equities' deviations


class RolloutEnded(Event):
    """The rollout reached its trial count or its confidence, or was stopped."""

    type: Literal["rollout_ended"] = "rollout_ended"
    id: Id


class RolloutDiscarded(Event):
    type: Literal["rollout_discarded"] = "rollout_discarded"
    id: Id
