"""Requested rollouts: their state, and the commands that record it in the log."""

import secrets
from operator import attrgetter
from typing import Iterable, NamedTuple, Optional, Sequence

from gammon.analysis.stored_positions import decode_position, encode_position, normalise_position
from gammon.analysis.stream_fold import StreamFold
from gammon.analysis.trial_statistics import TrialStatistics
from gammon.engine.results import DEFAULT_TRIAL_COUNT, MAX_TRIAL_COUNT, Probabilities
from gammon.engine.version import get_engine_version
from gammon.events.base import Event
from gammon.events.log import EventLog, StoredEvent
from gammon.events.match_config import Checkers
from gammon.events.rollouts import (
    ROLLOUTS,
    RolloutDiscarded,
    RolloutEnded,
    RolloutRequested,
    RolloutSettings,
    TrialsPlayed,
)
from gammon.play.profile import append_event
from gammon.rules.board import Board
from gammon.rules.position import Position
from gammon.rules.position_record import PositionRecord

ENGINE_NAME = "gammon"
DEFAULT_SETTINGS = RolloutSettings(trial_count=8 * DEFAULT_TRIAL_COUNT, confidence=0.95)
# With fewer trials, the variance of a rare outcome, such as a late shot, is underestimated.
MIN_CONCLUSIVE_TRIAL_COUNT = 144
NO_DOUBLE_INDEX, TAKE_INDEX, PASS_INDEX = range(3)  # the alternatives of a cube decision


class Rollout(NamedTuple):
    position: Position
    boards: tuple[Board, ...]  # after the plays; empty for a cube decision
    settings: RolloutSettings
    id: str = ""
    match_ids: tuple[str, ...] = ()
    statistics: Optional[TrialStatistics] = None
    engine_version: str = ""
    initial_trial_count: int = 0  # when it was last requested
    was_conclusive: bool = False  # at that time, so that it now plays all the requested trials
    request_time: str = ""
    is_pending: bool = True
    is_discarded: bool = False

    @property
    def trial_count(self) -> int:
        return self.statistics.trial_count if self.statistics else 0

    @property
    def max_trial_count(self) -> int:
        return min(self.initial_trial_count + self.settings.trial_count, MAX_TRIAL_COUNT)

    @property
    def progress(self) -> float:
        return min((self.trial_count - self.initial_trial_count) / self.settings.trial_count, 1.0)

    @property
    def is_outdated(self) -> bool:
        """Whether another version of the engine played the trials."""
        return self.statistics is not None and self.engine_version != get_engine_version()

    @property
    def has_alternatives(self) -> bool:
        if self.boards:
            return len(self.boards) > 1
        return self.position.scoring_context.find_double_violation() is None

    @property
    def confidence(self) -> Optional[float]:
        """The probability that the best play, or both the cube action and its answer, are right."""
        if not (statistics := self.statistics):
            return None
        comparisons = self._list_comparisons(statistics.equities)
        error_probabilities = [statistics.compute_error_probability(*pair) for pair in comparisons]
        return max(1 - sum(error_probabilities), 1 / (len(comparisons) + 1))

    @property
    def is_conclusive(self) -> bool:
        return (
            self.settings.confidence is not None
            and self.trial_count >= MIN_CONCLUSIVE_TRIAL_COUNT
            and (self.confidence or 0.0) >= self.settings.confidence
        )

    @property
    def is_complete(self) -> bool:
        return self.trial_count >= self.max_trial_count or (
            self.is_conclusive and not self.was_conclusive
        )

    def can_extend(self, boards: Sequence[Board], settings: RolloutSettings) -> bool:
        """Return whether trials of `boards` with `settings` can be added to this rollout's."""
        return (
            set(boards) == set(self.boards)
            and not self.is_outdated
            and all(
                getattr(settings, name) == getattr(self.settings, name)
                for name in ("depth", "truncation", "seed")
            )
        )

    def _list_comparisons(self, equities: Sequence[float]) -> list[tuple[int, int, float]]:
        """Return the (index, other index, offset) of each difference that decides the verdict."""
        if not self.has_alternatives:
            return []
        if self.boards:
            best_index = equities.index(max(equities))
            return [(best_index, index, 0) for index in range(len(equities)) if index != best_index]
        answer_index = min(TAKE_INDEX, PASS_INDEX, key=equities.__getitem__)
        comparisons = [(NO_DOUBLE_INDEX, answer_index, 0.0), (TAKE_INDEX, PASS_INDEX, 0.0)]
        if self.position.scoring_context.can_beaver:  # it is right if a take's equity is below 0
            comparisons.append((TAKE_INDEX, PASS_INDEX, -1.0))
        return comparisons


def list_rollouts(log: EventLog, position: Optional[Position] = None) -> list[Rollout]:
    """Return all rollouts, or those of `position`, with the last requested one first."""
    position = position and normalise_position(position)
    rollouts = [
        rollout
        for rollout in ROLLOUT_FOLD.load_state(log).values()
        if not rollout.is_discarded and position in (None, rollout.position)
    ]
    return sorted(rollouts, key=attrgetter("request_time"))[::-1]


def get_last_settings(log: EventLog) -> RolloutSettings:
    rollouts = (rollout for rollout in list_rollouts(log) if not rollout.is_outdated)
    return next((rollout.settings for rollout in rollouts), DEFAULT_SETTINGS)


def request_rollout(
    log: EventLog,
    position: Position,
    boards: Sequence[Board],
    settings: RolloutSettings,
    match_ids: Iterable[str] = (),
) -> Rollout:
    """Queue a rollout, or more trials of a compatible one."""
    rollout = next(
        (
            rollout
            for rollout in list_rollouts(log, position)
            if rollout.can_extend(boards, settings)
        ),
        Rollout(position, tuple(boards), settings, secrets.token_hex(6)),
    )
    match_ids = tuple(dict.fromkeys([*rollout.match_ids, *match_ids]))
    event = _create_request(rollout._replace(settings=settings, match_ids=match_ids))
    append_event(log, ROLLOUTS, event)
    return ROLLOUT_FOLD.load_state(log)[rollout.id]


def record_trials(log: EventLog, rollout: Rollout) -> None:
    """Append the trials of `rollout` unless they are stored, and its end unless it is pending."""
    stored_rollout = ROLLOUT_FOLD.load_state(log)[rollout.id]
    with log.begin_transaction():
        if rollout.statistics and rollout.statistics != stored_rollout.statistics:
            append_event(log, ROLLOUTS, _create_trials_event(rollout))
        if stored_rollout.is_pending and not rollout.is_pending:
            append_event(log, ROLLOUTS, RolloutEnded(id=rollout.id))


def record_discard(log: EventLog, rollout: Rollout) -> None:
    append_event(log, ROLLOUTS, RolloutDiscarded(id=rollout.id))


def list_rollout_events(rollout: Rollout) -> list[Event]:
    """Return the events that record `rollout` as ended, or as discarded."""
    end_type = RolloutDiscarded if rollout.is_discarded else RolloutEnded
    trial_events = [_create_trials_event(rollout)] if rollout.statistics else []
    return [_create_request(rollout), *trial_events, end_type(id=rollout.id)]


def apply_event(rollouts: dict[str, Rollout], stored_event: StoredEvent) -> None:
    event = stored_event.event
    rollout = rollouts.get(getattr(event, "id", ""))
    if isinstance(event, RolloutRequested):
        if not rollout:
            position = normalise_position(decode_position(event.position).position)
            boards = tuple(checkers.board for checkers in event.plays)
            rollout = Rollout(position, boards, event.settings, event.id)
        rollout = rollout._replace(settings=event.settings, match_ids=event.matches)
        rollouts.pop(event.id, None)  # the dictionary's order breaks ties of `request_time`
        rollouts[event.id] = rollout._replace(
            initial_trial_count=rollout.trial_count,
            was_conclusive=rollout.is_conclusive,
            request_time=stored_event.time,
            is_pending=True,
        )
    elif rollout and isinstance(event, TrialsPlayed):
        rollouts[event.id] = _apply_trials(rollout, event)
    elif rollout and isinstance(event, (RolloutEnded, RolloutDiscarded)):
        is_discarded = isinstance(event, RolloutDiscarded) or not rollout.statistics
        rollouts[event.id] = rollout._replace(
            is_pending=False, is_discarded=rollout.is_discarded or is_discarded
        )


def _apply_trials(rollout: Rollout, event: TrialsPlayed) -> Rollout:
    lengths = set(
        map(len, (event.equities, event.probabilities, event.comoments, *event.comoments))
    )
    if lengths != {len(rollout.boards) or PASS_INDEX + 1}:
        return rollout
    # Two windows can play the same trials, and either may store its result last.
    if event.engine_version == rollout.engine_version and event.trial_count <= rollout.trial_count:
        return rollout
    probabilities = tuple(map(Probabilities._make, event.probabilities))
    statistics = TrialStatistics(event.trial_count, event.equities, probabilities, event.comoments)
    return rollout._replace(statistics=statistics, engine_version=event.engine_version)


def _create_request(rollout: Rollout) -> RolloutRequested:
    return RolloutRequested(
        id=rollout.id,
        position=encode_position(PositionRecord(rollout.position)),
        plays=tuple(map(Checkers.from_board, rollout.boards)),
        settings=rollout.settings,
        matches=rollout.match_ids,
    )


def _create_trials_event(rollout: Rollout) -> TrialsPlayed:
    assert rollout.statistics
    return TrialsPlayed(
        id=rollout.id,
        engine=ENGINE_NAME,
        engine_version=rollout.engine_version,
        **rollout.statistics._asdict(),
    )


ROLLOUT_FOLD = StreamFold(ROLLOUTS, apply_event)
