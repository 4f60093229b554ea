"""Puzzles, and those that are made from mistakes and from saved positions."""

import json
from collections import Counter, defaultdict
from datetime import datetime
from typing import Any, Iterable, Literal, NamedTuple, Optional

from gammon.analysis.collections import SavedPosition
from gammon.analysis.mistakes import Mistake, MistakeFilter
from gammon.analysis.models import Choice
from gammon.analysis.ratings import BAD_THRESHOLD
from gammon.analysis.rows import MISTAKE_CODEC
from gammon.events.log import EventLog
from gammon.lessons.progress import LearningProgress, format_mistake_id, parse_mistake_ids
from gammon.projections.profile import PlayerRegistry
from gammon.rules.board import Dice
from gammon.rules.position_record import PositionRecord
from gammon.rules.turn import Steps

OWN_MISTAKES = MistakeFilter(min_loss=BAD_THRESHOLD, humans_only=True)
MAX_OWN_PUZZLE_COUNT = 200


class OpeningPlay(NamedTuple):
    dice: Dice
    steps: Steps


class Puzzle(NamedTuple):
    id: str
    record: PositionRecord
    player: Optional[str] = None  # id of the player who made the mistake
    match_id: Optional[str] = None
    version: Optional[int] = None  # of the move list's entry in `match_id`
    original: Optional[Choice] = None  # the choice made by `player`
    note: str = ""
    question: Literal["decision", "pip_count", "take_point"] = "decision"
    opening_play: Optional[OpeningPlay] = None  # the opponent's, which led to `record`


class PuzzleCounts(NamedTuple):
    due_count: int
    total_count: int
    next_due_time: Optional[datetime]  # of the puzzles that are not due


def create_mistake_puzzles(mistakes: Iterable[Mistake]) -> list[Puzzle]:
    """Return one puzzle per position in `mistakes`, excluding resignation decisions."""
    puzzles: dict[str, Puzzle] = {}
    for mistake in mistakes:
        if mistake.choice.kind not in ("resign", "accept"):
            puzzle_id = format_mistake_id(mistake.match_id, mistake.decision_version)
            puzzle = Puzzle(
                puzzle_id,
                mistake.record,
                mistake.player,
                mistake.match_id,
                mistake.version,
                mistake.choice,
            )
            puzzles.setdefault(puzzle_id, puzzle)
    return list(puzzles.values())


def create_collection_puzzles(saved_positions: Iterable[SavedPosition]) -> list[Puzzle]:
    """Return a puzzle for each of `saved_positions` that has dice or allows a double."""
    puzzles = {
        saved_position.id: Puzzle(
            saved_position.id,
            saved_position.record,
            None,
            saved_position.match_id,
            saved_position.version,
            note=saved_position.note,
        )
        for saved_position in saved_positions
        if saved_position.record.position.dice
        or not saved_position.record.position.scoring_context.find_double_violation()
    }
    return list(puzzles.values())


def list_own_puzzles(
    log: EventLog, players: PlayerRegistry, player: Optional[str] = None
) -> list[Puzzle]:
    """Return one drill of the due bad decisions of `player`, or of every human.

    Those answered before come first, and within each group the worst.
    """
    progress = LearningProgress(log)
    condition, parameters = _build_condition(players, player)
    sql = f"SELECT match, decision_version, rowid FROM mistakes WHERE {condition} ORDER BY loss"
    row_ids = {
        format_mistake_id(match_id, version): row_id
        for match_id, version, row_id in log.query_rows(sql, parameters)
    }
    repetitions = progress.repetitions
    due_ids = [key for key in reversed(row_ids) if key in repetitions and repetitions[key].is_due]
    due_ids += (key for key in reversed(row_ids) if key not in repetitions)
    return [_load_puzzle(log, key, row_ids[key]) for key in due_ids[:MAX_OWN_PUZZLE_COUNT]]


def count_own_puzzles(
    log: EventLog, players: PlayerRegistry, progress: LearningProgress
) -> dict[str, PuzzleCounts]:
    """Count the puzzles of each human by player id, without decoding a position."""
    repetitions = progress.load_new_events().repetitions
    condition, parameters = _build_condition(players)
    total_counts: Counter[str] = Counter()
    for player, puzzle_count in log.query_rows(
        "SELECT player, count(DISTINCT match || '-' || decision_version) FROM mistakes "
        f"WHERE {condition} GROUP BY player",
        parameters,
    ):
        total_counts[players.resolve_id(player)] += puzzle_count
    later_ids = parse_mistake_ids(key for key, state in repetitions.items() if not state.is_due)
    due_times: dict[str, list[datetime]] = defaultdict(list)
    for player, match_id, version in log.query_rows(
        "SELECT DISTINCT player, match, decision_version FROM json_each(?) CROSS JOIN mistakes "
        "ON match = json_extract(value, '$[0]') AND "
        f"decision_version = json_extract(value, '$[1]') WHERE {condition}",
        [json.dumps(later_ids), *parameters],
    ):
        if due_time := repetitions[format_mistake_id(match_id, version)].due_time:
            due_times[players.resolve_id(player)].append(due_time)
    return {
        player: PuzzleCounts(
            count - len(due_times[player]), count, min(due_times[player], default=None)
        )
        for player, count in total_counts.items()
    }


def _build_condition(
    players: PlayerRegistry, player: Optional[str] = None
) -> tuple[str, list[Any]]:
    condition, parameters = OWN_MISTAKES._replace(player=player).build_condition(players)
    return f"{condition} AND NOT is_resignation", parameters


def _load_puzzle(log: EventLog, puzzle_id: str, row_id: int) -> Puzzle:
    sql = "SELECT player, match, version, details FROM mistakes WHERE rowid = ?"
    [(player, match_id, version, encoded_details)] = log.query_rows(sql, [row_id])
    details = MISTAKE_CODEC.decode(encoded_details)
    return Puzzle(puzzle_id, details.record, player, match_id, version, details.choice)
