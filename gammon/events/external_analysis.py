"""The analysis that another program stored in an imported file.

A decision is keyed by its position, not by an event, so it survives merges and corrections.
It is one line of text: a match has about 10,000 numbers, which are validated by one regular
expression and parsed only when a decision is looked up. docs/formats.md describes the line.
"""

import re
import zlib
from typing import TYPE_CHECKING, Iterable, Literal, NamedTuple, Optional, cast

from pydantic import constr

from gammon.events.match import MatchEvent
from gammon.rules.board import Board, Dice
from gammon.rules.movement import OFF, move_checker
from gammon.rules.position import Position
from gammon.rules.turn import find_steps

Program = Literal["xg", "gnubg"]
Method = Literal["ply", "roller", "book", "rollout"]

PROGRAM_TITLES: dict[Program, str] = {"xg": "XG", "gnubg": "GNU Backgammon"}
HOP_LETTERS = "zabcdefghijklmnopqrstuvwxy"  # by the mover's point, from off (0) to the bar (25)

_EQUITY = r"-?\d{1,4}\.\d{4,6}"
_EVALUATION = rf"(?:ply|roller|book|rollout):\d{{1,9}}(?: -?[01]\.\d{{3,6}}){{5}} {_EQUITY}"
_CANDIDATE = rf",(?:[a-y][a-z]){{1,4}} {_EVALUATION}"
DECISION_PATTERN = re.compile(
    rf"[0-9a-f]{{8}}(?:(?:{_CANDIDATE}){{1,32}}|,(?:equity|mwc) {_EVALUATION} {_EQUITY})\n", re.A
)

if TYPE_CHECKING:
    Decisions = str
else:
    Decisions = constr(strict=True, regex=rf"(?a)(?:{DECISION_PATTERN.pattern})+\Z")


class ExternalAnalysisImported(MatchEvent):
    """Adds to the earlier events of its `program`; a repeated position supersedes the earlier."""

    type: Literal["external_analysis_imported"] = "external_analysis_imported"
    program: Program
    decisions: Decisions


class Level(NamedTuple):
    method: Method
    number: int  # plies as the program counts them, plus signs of XG Roller, or rollout trials


class ExternalEvaluation(NamedTuple):
    """For the side on turn."""

    level: Level
    probabilities: tuple[float, ...]  # win, its gammon and backgammon, lose gammon and backgammon
    equity: float  # cubeful and normalised


class ExternalCandidate(NamedTuple):
    board: Board  # after the play, in the mover's orientation
    evaluation: ExternalEvaluation


class ExternalCubeAnalysis(NamedTuple):
    """For the doubler. Double/pass is worth an equity of 1."""

    level: Level
    probabilities: tuple[float, ...]
    no_double: float
    double_take: float
    is_mwc: bool  # both values are match-winning chances, as GNU Backgammon stores them


class ExternalAnalysis:
    """Looks up the decisions of one program in the `events` of one match."""

    def __init__(self, program: Program, events: Iterable[ExternalAnalysisImported]) -> None:
        self.program = program
        self._lines = {
            line[:8]: line[9:]
            for event in events
            if event.program == program
            for line in event.decisions.splitlines()
        }

    def find_candidates(self, position: Position) -> list[ExternalCandidate]:
        """Return the legal plays stored for `position`, with the program's choice first."""
        line, candidates = self._get_line(position, position.dice), []
        for candidate_text in line.split(",") if line and position.dice else ():
            hop_letters, level_text, *numbers = candidate_text.split()
            if board := _apply_hop_letters(position, hop_letters):
                *probabilities, equity = map(float, numbers)
                level = _parse_level(level_text)
                evaluation = ExternalEvaluation(level, tuple(probabilities), equity)
                candidates.append(ExternalCandidate(board, evaluation))
        return candidates

    def find_cube_analysis(self, position: Position) -> Optional[ExternalCubeAnalysis]:
        """`position` is the doubler's, before the double."""
        unit, _, evaluation_text = self._get_line(position, None).partition(" ")
        if unit != "equity" and not (unit == "mwc" and position.scoring_context.length):
            return None
        level_text, *numbers = evaluation_text.split()
        *probabilities, no_double, double_take = map(float, numbers)
        return ExternalCubeAnalysis(
            _parse_level(level_text), tuple(probabilities), no_double, double_take, unit == "mwc"
        )

    def _get_line(self, position: Position, dice: Optional[Dice]) -> str:
        context = position.scoring_context
        score = context.score if context.length else (0, 0)
        return self._lines.get(compute_decision_key(position.board, dice, score, context.cube), "")


def collect_external_analyses(events: Iterable[object]) -> list[ExternalAnalysis]:
    """Return one look-up for each program whose analysis is among `events`."""
    analysis_events = [event for event in events if isinstance(event, ExternalAnalysisImported)]
    programs = dict.fromkeys(event.program for event in analysis_events)
    return [ExternalAnalysis(program, analysis_events) for program in programs]


def compute_decision_key(
    board: Board, dice: Optional[Dice], score: tuple[int, int], cube: int
) -> str:
    """`board` and `score` are in the mover's orientation; `score` is (0, 0) in money play."""
    high_die, low_die = sorted(dice or (0, 0), reverse=True)
    return "%08x" % zlib.crc32(b"%b%d%d %d %d %d" % (board, high_die, low_die, *score, cube))


def _parse_level(text: str) -> Level:
    method, number = text.split(":")
    return Level(cast(Method, method), int(number))


def _apply_hop_letters(position: Position, hop_letters: str) -> Optional[Board]:
    """Return the board after `hop_letters`, or None if they are no legal play in `position`."""
    points = [HOP_LETTERS.index(letter) for letter in hop_letters]
    board = bytearray(position.board)
    for source, target in sorted(zip(points[::2], points[1::2]), reverse=True):
        if not board[source] or not OFF <= target < source:
            return None
        move_checker(position.variant.rule_set, board, source, target)
    return None if find_steps(position.turn, bytes(board)) is None else bytes(board)
