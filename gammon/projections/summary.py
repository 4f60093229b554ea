"""Summarises a match for History, Results and Dice, from a few event types and with no board."""

from collections import defaultdict
from typing import Any, Iterable, Iterator, NamedTuple, Optional, Sequence

from gammon.events.base import CorruptStreamError
from gammon.events.codec import list_event_types
from gammon.events.log import EventLog, StoredEvent
from gammon.events.match import GameEnded, MatchDescribed, Rolled
from gammon.events.match_config import MatchConfig
from gammon.events.times import validate_timestamp
from gammon.projections.base import Projection, Row
from gammon.projections.clock import TimedDecision, iterate_timed_decisions
from gammon.projections.event_tree import EventTree, TreeNode
from gammon.projections.rows import (
    DICE_COLUMNS,
    ENTRY_COLUMNS,
    CorruptMatchRow,
    DiceRow,
    GameRow,
    MatchSummaryRow,
)
from gammon.projections.setups import compute_setup_key
from gammon.projections.timeline import Timeline
from gammon.rules.board import ROLLS
from gammon.rules.players import BLACK, WHITE
from gammon.rules.scoring import Score, add_points

SUMMARY_EVENT_TYPES = list_event_types(lambda model: model.is_summarised)
_POSITION_SQL = "SELECT position FROM events WHERE stream = ? AND version = ?"
_LAST_PLAYED_SQL = f"""SELECT position FROM events WHERE stream = ?
    AND type IN {list_event_types(lambda model: model.is_play)} ORDER BY version DESC LIMIT 1"""
_NO_DESCRIPTION = MatchDescribed()
_ROLL_INDEXES = {dice: index for index, roll in enumerate(ROLLS) for dice in (roll, roll[::-1])}
_ENTRY_INDEX = DICE_COLUMNS.index(ENTRY_COLUMNS[0])


class ScoreState(NamedTuple):
    config: MatchConfig
    game: int = 0
    score: Score = (0, 0)
    result: Optional[GameEnded] = None

    @property
    def finished(self) -> bool:
        return self.result is not None and self.config.is_final_score(self.score)


class ScoreTree(EventTree[ScoreState]):
    """Has nodes only for rolls and for the starts and ends of games."""

    def __init__(self, match_id: str, stored_events: Iterable[StoredEvent]) -> None:
        # The head after each undo and redo. With the nodes, it gives the head at any version.
        self._heads_by_version: dict[int, int] = {}
        super().__init__(match_id, stored_events)

    def create_root_state(self, config: MatchConfig) -> ScoreState:
        return ScoreState(config)

    def evolve_state(self, state: ScoreState, event: Any) -> ScoreState:
        if event.type == "game_started":
            return ScoreState(state.config, event.game, event.score)
        if event.type == "game_ended":
            score = add_points(state.score, event.winner, event.points)
            return ScoreState(state.config, state.game, score, event)
        return state

    def _move_head(self, version: int, target_version: int) -> None:
        while target_version not in self.nodes and target_version not in self._heads_by_version:
            target_version = min(target_version - 1, self.version)
            if target_version < 1:
                raise ValueError(f"the undo or redo at version {version} has no target node")
        self.head = self._heads_by_version[version] = self._heads_by_version.get(
            target_version, target_version
        )


def load_score_tree(log: EventLog, match_id: str) -> ScoreTree:
    return log.compute_once(
        (ScoreTree, match_id),
        lambda: ScoreTree(match_id, log.read_stream(match_id, event_types=SUMMARY_EVENT_TYPES)),
    )


class SummaryProjection(Projection):
    name = "records"
    version = 3
    row_models = {
        "matches": MatchSummaryRow,
        "games": GameRow,
        "dice": DiceRow,
        "damaged": CorruptMatchRow,
    }
    indexes = {
        "matches": [("touched",), ("setup_key",)],
        "games": [("match", "tip", "side"), ("position",), ("player", "opponent")],
        "dice": [("player", "source")],
    }

    def build_rows(self, log: EventLog, match_id: str) -> Iterable[Row]:
        return log.compute_once((self.name, match_id), lambda: self._build_rows(log, match_id))

    def _build_rows(self, log: EventLog, match_id: str) -> list[Row]:
        try:
            tree = load_score_tree(log, match_id)
            return [] if tree.is_absorbed else list(_summarise_match(log, tree))
        except (CorruptStreamError, LookupError, ValueError):  # other matches are unaffected
            return [CorruptMatchRow(match=match_id)]


def _summarise_match(log: EventLog, tree: ScoreTree) -> Iterator[Row]:
    config, description = tree.state.config, tree.description or _NO_DESCRIPTION
    line = list(tree.iterate_ancestors())[::-1]
    rolls: list[Any] = [node.event for node in line if node.event.type == "rolled"]
    other_nodes = [node for node in line if node.event.type != "rolled"]
    white, black = config.seats
    yield MatchSummaryRow(
        match=tree.id,
        position=log.query_rows(_POSITION_SQL, [tree.id, 1])[0][0],
        touched=log.query_rows(_LAST_PLAYED_SQL, [tree.id])[0][0],
        started=tree.start_time,
        variant=config.variant,
        source=config.dice,
        white=white.player,
        black=black.player,
        white_level=white.level,
        black_level=black.level,
        length=config.length,
        games=sum(node.event.type == "game_started" for node in other_nodes),
        rolls=len(rolls),
        white_score=tree.state.score[WHITE],
        black_score=tree.state.score[BLACK],
        finished=tree.state.finished,
        assisted=bool(tree.assisted_games),
        removed=tree.is_removed,
        event=description.event,
        round=description.round,
        place=description.place,
        ending=tree.state.result.ending if tree.state.result else None,
        transcribed=bool(config.is_transcribed),
        practice=config.is_practice,
        setup_key=compute_setup_key(config, other_nodes[1].event) if config.is_practice else None,
        setup_side=config.setup.side if config.setup else None,
    )
    # Only the full states show when the clock was passed.
    timed_decisions = (
        list(iterate_timed_decisions(Timeline.load_match(log, tree.id))) if config.clock else []
    )
    for node in other_nodes:
        if node.event.type == "game_ended":
            yield from _build_game_rows(log, tree, node, timed_decisions)
    if config.is_practice:
        return
    if config.dice == "app" and len(line) < len(tree.nodes):
        rolls = _list_distinct_rolls(tree)
    for side, counts in count_dice(rolls).items():
        yield DiceRow(
            tree.id, config.seats[side].player, config.dice, side, config.variant, *counts
        )


def _build_game_rows(
    log: EventLog,
    tree: ScoreTree,
    end_node: TreeNode[ScoreState],
    timed_decisions: Sequence[TimedDecision],
) -> Iterator[GameRow]:
    config, game, _, result = end_node.state
    assert result
    ended = tree.start_time if tree.description else validate_timestamp(end_node.time)
    [(position,)] = log.query_rows(_POSITION_SQL, [tree.id, end_node.version])
    for side in (WHITE, BLACK):
        player, opponent = config.seats[side], config.seats[1 - side]
        points = result.points if side == result.winner else -result.points
        times = [
            entry.milliseconds
            for entry in timed_decisions
            if (entry.game, entry.side) == (game, side)
        ]
        yield GameRow(
            match=tree.id,
            game=game,
            side=side,
            tip=end_node.version,
            position=position,
            ended=ended,
            variant=config.variant,
            source=config.dice,
            player=player.player,
            opponent=opponent.player,
            level=opponent.level or player.level,
            won=points > 0,
            ending=result.ending,
            size=result.size,
            points=points,
            stakes=0 if config.length else points * config.stake,
            assisted=game in tree.assisted_games,
            removed=tree.is_removed,
            ends_match=config.length > 0
            and end_node.state.finished
            and end_node.version == tree.head,
            match_assisted=bool(tree.assisted_games),
            is_dated=ended is not None and (config.is_recorded or bool(tree.description)),
            sort_time=ended or end_node.time,
            practice=config.is_practice,
            time_ms=sum(times),
            timed_count=len(times),
        )


def _list_distinct_rolls(tree: ScoreTree) -> list[Rolled]:
    """Return the first roll of each turn in `tree`; a turn's seeded roll is deterministic."""
    nodes = sorted(tree.list_nodes(), key=lambda node: tree.get_order_key(node.time, node.version))
    rolls: list[Any] = [node.event for node in nodes if node.event.type == "rolled"]
    first_rolls = {(roll.game, roll.turn): roll for roll in reversed(rolls)}
    return [first_rolls[key] for key in sorted(first_rolls)]


def count_dice(rolls: Iterable[Rolled]) -> dict[int, list[int]]:
    """Map each side that has `rolls` to its values of DICE_COLUMNS."""
    counts_by_side: dict[int, list[int]] = defaultdict(lambda: [0] * len(DICE_COLUMNS))
    run_lengths = [0, 0]
    for roll in rolls:
        side, (first_die, second_die) = roll.side, roll.dice
        counts = counts_by_side[side]
        if roll.opening:
            counts[len(ROLLS) + first_die - 1] += 1
            counts[len(ROLLS) + second_die - 1] += 1
            continue
        counts[_ROLL_INDEXES[roll.dice]] += 1
        if first_die == second_die:
            run_lengths[side] += 1
            counts[-1] = max(counts[-1], run_lengths[side])
        else:
            run_lengths[side] = 0
        if faces := roll.entries:
            entering_count = 36 - (6 - len(faces)) ** 2
            counts[_ENTRY_INDEX] += 1
            counts[_ENTRY_INDEX + 1] += first_die in faces or second_die in faces
            counts[_ENTRY_INDEX + 2] += entering_count
            counts[_ENTRY_INDEX + 3] += entering_count * (36 - entering_count)
    return counts_by_side
