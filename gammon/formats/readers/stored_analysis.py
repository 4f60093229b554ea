"""Collects the analysis that a file stores for one match, in the text form of its event."""

from typing import Optional

from pydantic import ValidationError

from gammon.events.external_analysis import (
    DECISION_PATTERN,
    ExternalAnalysisImported,
    Program,
    compute_decision_key,
)
from gammon.formats.record import GameRecord, MatchRecord, ReadIssue
from gammon.rules.board import Board, Dice

BEST_CANDIDATE_COUNT = 5  # the play that was made and all rollouts are kept besides
CANDIDATE_TEMPLATE = ",%s %s %.3f %.3f %.3f %.3f %.3f %.4f"  # hops, level, probabilities, equity
CUBE_TEMPLATE = ",%s %s %.3f %.3f %.3f %.3f %.3f %.6f %.6f"  # unit, level, probabilities, values
DAMAGED = ",damaged"  # fails validation, so that its decision is skipped and reported


class AnalysisCollector:
    def __init__(self, program: Program, match: MatchRecord) -> None:
        self._program, self.match = program, match
        self.is_money_play = not match.config.length
        self._lines: list[str] = []

    def add_decision(
        self, game: GameRecord, side: int, board: Board, dice: Optional[Dice], cube: int, text: str
    ) -> None:
        """`board` is oriented to `side`. An empty `text` means that nothing was analysed."""
        if text:
            score = (0, 0) if self.is_money_play else (game.score[side], game.score[1 - side])
            self._lines.append(f"{compute_decision_key(board, dice, score, cube)}{text}\n")

    def finish_match(self) -> None:
        """Add the valid decisions to the match, and an issue with the number of the others."""
        try:
            self._add_event(self._lines)
        except ValidationError:
            valid_lines = list(filter(DECISION_PATTERN.fullmatch, self._lines))
            self._add_event(valid_lines)
            damaged_count = len(self._lines) - len(valid_lines)
            self.match.issues.append(ReadIssue("damaged_analysis", damaged_count))

    def _add_event(self, lines: list[str]) -> None:
        if lines:
            event = ExternalAnalysisImported(program=self._program, decisions="".join(lines))
            self.match.analyses.append(event)
