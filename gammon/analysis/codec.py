"""Serialises analyses as compressed JSON lists, without display text.

Lists are positional, so a change to a record's fields needs a new `CODEC_VERSION`, and an upcast
that keeps the old ratings until the game is analysed again.
"""

import functools
import json
import zlib
from typing import Any, Iterable, Optional

from gammon.analysis.models import (
    Choice,
    CubeAction,
    CubeAnalysis,
    DecisionAnalysis,
    GameAnalysis,
    MatchEquityScale,
    PlayAnalysis,
    PositionAnalysis,
    RankedPlay,
)
from gammon.analysis.reasons import Reason, ReasonKind
from gammon.engine.results import CubeDecision, Probabilities, TakePoint
from gammon.rules.position import Position, ScoringContext
from gammon.rules.position_record import PositionRecord
from gammon.rules.turn import Step, Steps
from gammon.rules.variants import VARIANTS

CODEC_VERSION = 2  # version 1 is decoded by `legacy.py`
DECIMAL_PLACES = 5
DECODING_ERRORS = (ValueError, TypeError, LookupError, zlib.error)

_dump_json = json.JSONEncoder(separators=(",", ":")).encode


def encode_game_analysis(analysis: GameAnalysis) -> bytes:
    """Encode `analysis` as two JSON lines: the summary, then the candidate details."""
    header = [CODEC_VERSION, *analysis[:-1]]
    decisions = [_encode_decision(decision) for decision in analysis.decisions]
    details = [
        decision.analysis and _encode_details(decision.analysis) for decision in analysis.decisions
    ]
    return zlib.compress(f"{_dump_json([header, decisions])}\n{_dump_json(details)}".encode(), 3)


def decode_game_analysis(data: bytes, with_details: bool) -> GameAnalysis:
    """Raises one of `DECODING_ERRORS` for corrupt `data` or an unknown codec version."""
    summary_line, details_line = zlib.decompress(data).split(b"\n")
    (codec_version, *header), encoded_decisions = json.loads(summary_line)
    if codec_version != CODEC_VERSION:
        raise ValueError(f"codec version {codec_version} is unknown")
    decisions = map(_decode_decision, encoded_decisions)
    if with_details:
        decisions = map(_attach_details, decisions, json.loads(details_line))
    return GameAnalysis._make([*header, tuple(decisions)])


def encode_position_analysis(analysis: PositionAnalysis) -> str:
    return _dump_json(_encode_details(analysis))


def decode_position_analysis(position: Position, text: str) -> PositionAnalysis:
    return _decode_details(position, json.loads(text))


def encode_position_key(position: Position) -> str:
    """Return the cache key of `position`, independent of the dice order."""
    dice = position.dice and (max(position.dice), min(position.dice))
    return _dump_json(_encode_position(position._replace(dice=dice)))


def encode_mistake_details(decision: DecisionAnalysis) -> str:
    choices = map(_encode_choice, (decision.choice, decision.best))
    return _dump_json([_encode_record(decision.record), *choices, decision.cube_action])


def decode_mistake_details(
    text: str,
) -> tuple[PositionRecord, Choice, Choice, Optional[CubeAction]]:
    """Decode `text` to (position, actual choice, best choice, correct cube action)."""
    record, choice, best_choice, cube_action = json.loads(text)
    return (
        _decode_record(*record),
        _decode_choice(*choice),
        _decode_choice(*best_choice),
        cube_action and CubeAction(cube_action),
    )


def _round_floats(values: Iterable[Any]) -> list[Any]:
    return [round(value, DECIMAL_PLACES) if isinstance(value, float) else value for value in values]


def _encode_position(position: Position) -> list[Any]:
    return [position.variant.name, position.board.hex(), position.dice, position.scoring_context]


def _encode_record(record: PositionRecord) -> list[Any]:
    return [*_encode_position(record.position), record.side, record.doubled]


def _decode_record(
    variant: str, board: str, dice: Any, scoring_context: list[Any], side: int, is_doubled: bool
) -> PositionRecord:
    cube_value, cube_owner, match_length, score, is_crawford, is_jacoby = scoring_context
    decoded_context = ScoringContext(
        cube_value, cube_owner, match_length, (score[0], score[1]), is_crawford, is_jacoby
    )
    position = Position(
        VARIANTS[variant], bytes.fromhex(board), dice and (dice[0], dice[1]), decoded_context
    )
    return PositionRecord(position, side, is_doubled)


@functools.lru_cache(maxsize=16384)
def _encode_steps(steps: Steps) -> str:
    return " ".join(f"{source},{die},{is_hit:d}" for source, die, is_hit in steps)


@functools.lru_cache(maxsize=16384)
def _decode_steps(text: str) -> Steps:
    fields = (step.split(",") for step in text.split())
    return tuple(Step(int(source), int(die), is_hit == "1") for source, die, is_hit in fields)


def _encode_choice(choice: Choice) -> list[Any]:
    return [choice.action, _encode_steps(choice.steps), choice.size]


@functools.lru_cache(maxsize=16384)
def _decode_choice(action: Any, steps: str, resignation_size: int) -> Choice:
    return Choice(action, _decode_steps(steps), resignation_size)


def _encode_decision(decision: DecisionAnalysis) -> list[Any]:
    fields = decision._asdict() | {
        "record": _encode_record(decision.record),
        "choice": _encode_choice(decision.choice),
        "best": _encode_choice(decision.best),
        "analysis": None,
    }
    return _round_floats(fields.values())


_RECORD_INDEX, _CHOICE_INDEX, _BEST_INDEX, _SCALE_INDEX, _CUBE_ACTION_INDEX = map(
    DecisionAnalysis._fields.index, ("record", "choice", "best", "scale", "cube_action")
)


def _decode_decision(fields: list[Any]) -> DecisionAnalysis:
    fields[_RECORD_INDEX] = _decode_record(*fields[_RECORD_INDEX])
    fields[_CHOICE_INDEX] = _decode_choice(*fields[_CHOICE_INDEX])
    fields[_BEST_INDEX] = _decode_choice(*fields[_BEST_INDEX])
    fields[_SCALE_INDEX] = _decode_scale(fields[_SCALE_INDEX])
    if cube_action := fields[_CUBE_ACTION_INDEX]:
        fields[_CUBE_ACTION_INDEX] = CubeAction(cube_action)
    return DecisionAnalysis._make(fields)


def _decode_scale(fields: Optional[list[float]]) -> Optional[MatchEquityScale]:
    return MatchEquityScale._make(fields) if fields else None


def _attach_details(decision: DecisionAnalysis, details: Optional[list[Any]]) -> DecisionAnalysis:
    if not details:
        return decision
    return decision._replace(analysis=_decode_details(decision.record.position, details))


def _encode_details(analysis: PositionAnalysis) -> list[Any]:
    if isinstance(analysis, CubeAnalysis):
        cube = analysis.cube._asdict() | {"probabilities": _round_floats(analysis.probabilities)}
        take_points = analysis.take_points and list(map(_round_floats, analysis.take_points))
        return [analysis.scale, _round_floats(cube.values()), take_points]
    plays = [_encode_play(play) for play in analysis.plays]
    return [
        analysis.scale,
        plays,
        *_round_floats([analysis.legal_play_count, analysis.equity_range]),
    ]


def _decode_details(position: Position, details: list[Any]) -> PositionAnalysis:
    scale = _decode_scale(details[0])
    if position.dice:
        _, plays, legal_play_count, equity_range = details
        decoded_plays = tuple(_decode_play(*play) for play in plays)
        return PlayAnalysis(position, decoded_plays, scale, legal_play_count, equity_range)
    _, cube_fields, take_points = details
    cube = CubeDecision._make(cube_fields)
    cube = cube._replace(probabilities=Probabilities._make(cube.probabilities))
    if take_points:
        take_points = tuple(map(TakePoint._make, take_points))
    return CubeAnalysis(position, cube, take_points, scale)


def _encode_play(play: RankedPlay) -> list[Any]:
    return [
        _encode_steps(play.steps),
        play.board.hex(),
        _round_floats(play.probabilities),
        [[reason.kind.value, *reason.values] for reason in play.reasons],
        _round_floats([play.equity, play.loss, play.depth, play.trial_count, play.standard_error]),
    ]


def _decode_play(
    steps: str,
    board: str,
    probabilities: list[float],
    reasons: list[Any],
    numeric_fields: list[Any],
) -> RankedPlay:
    equity, loss, depth, trial_count, standard_error = numeric_fields
    return RankedPlay(
        _decode_steps(steps),
        bytes.fromhex(board),
        equity,
        loss,
        Probabilities._make(probabilities),
        depth,
        trial_count,
        standard_error,
        tuple(Reason(ReasonKind(kind), tuple(values)) for kind, *values in reasons),
    )
