"""Puzzles, and those that are made from mistakes and from saved positions."""

import json
from collections import Counter
from typing import Iterable, Literal, NamedTuple, Optional

from gammon.analysis.collections import SavedPosition
from gammon.analysis.mistakes import Mistake, MistakeFilter, search_mistakes
from gammon.analysis.models import Choice
from gammon.analysis.projection import update_ratings
from gammon.analysis.ratings import BAD_THRESHOLD
from gammon.events.log import EventLog
from gammon.lessons.progress import LearningProgress, format_mistake_id, parse_mistake_ids
from gammon.projections.profile import PlayerRegistry
from gammon.rules.board import Dice
from gammon.rules.position_record import PositionRecord
from gammon.rules.turn import Steps

OWN_MISTAKES = MistakeFilter(min_loss=BAD_THRESHOLD, humans_only=True)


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
    """Return the bad decisions of `player`, or of every human, worst first."""
    return create_mistake_puzzles(
        search_mistakes(log, players, OWN_MISTAKES._replace(player=player))
    )


def select_due_puzzles(puzzles: Iterable[Puzzle], progress: LearningProgress) -> list[Puzzle]:
    """Return the due `puzzles`, stably sorted with previously answered ones first."""
    progress.load_new_events()
    due_puzzles = (puzzle for puzzle in puzzles if progress.get_repetition(puzzle.id).is_due)
    return sorted(due_puzzles, key=lambda puzzle: puzzle.id not in progress.repetitions)


def count_own_puzzles(
    log: EventLog, players: PlayerRegistry, progress: LearningProgress
) -> dict[str, PuzzleCounts]:
    """Count `list_own_puzzles` by player id, without decoding a position."""
    update_ratings(log)
    condition, parameters = OWN_MISTAKES.build_condition(players)
    condition += " AND NOT is_resignation"
    repetitions = progress.load_new_events().repetitions
    not_due_ids = parse_mistake_ids(
        puzzle_id for puzzle_id, state in repetitions.items() if not state.is_due
    )
    total_counts: Counter[str] = Counter()
    not_due_counts: Counter[str] = Counter()
    for player, puzzle_count in log.query_rows(
        "SELECT player, count(DISTINCT match || '-' || decision_version) FROM mistakes "
        f"WHERE {condition} GROUP BY player",
        parameters,
    ):
        total_counts[players.resolve_id(player)] += puzzle_count
    for (player,) in log.query_rows(
        "SELECT (SELECT player FROM mistakes WHERE match = json_extract(value, '$[0]') AND "
        f"decision_version = json_extract(value, '$[1]') AND {condition}) FROM json_each(?)",
        [*parameters, json.dumps(not_due_ids)],
    ):
        not_due_counts[players.resolve_id(player)] += 1
    return {
        player: PuzzleCounts(puzzle_count - not_due_counts[player], puzzle_count)
        for player, puzzle_count in total_counts.items()
    }
