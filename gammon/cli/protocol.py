"""The line protocol: one JSON reply for each JSON request."""

import json
from typing import Any, Literal, Optional

from pydantic import StrictInt, ValidationError

from gammon.cli.position_json import PositionFields
from gammon.engine.opponent import ComputerPlayer
from gammon.engine.results import MAX_DEPTH
from gammon.engine.search import Engine
from gammon.errors import GammonError
from gammon.events.base import format_validation_error
from gammon.rules.board import Board, get_own_points, swap_sides
from gammon.rules.notation import format_play
from gammon.rules.players import Level, Style

Reply = dict[str, Any]


class _Request(PositionFields):
    ask: Literal["moves", "play", "cube"]
    depth: Optional[StrictInt] = None
    level: Optional[Level] = None
    style: Style = "balanced"


def handle_request(engine: Engine, line: str) -> str:
    """Return the JSON reply to the request in `line`. Error messages are not translated."""
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        return json.dumps({"error": "The request is not valid JSON."})
    if not isinstance(fields, dict):
        return json.dumps({"error": "The request is not a JSON object."})
    ignored_names = [name for name in fields if name not in _Request.__fields__]
    for name in ignored_names:
        del fields[name]
    try:
        reply = _compute_reply(engine, _Request(**fields))
    except ValidationError as error:
        reply = {"error": f"{format_validation_error(error)}."}
    except GammonError as error:
        reply = {"error": str(error)}
    if ignored_names:
        reply["ignored"] = ignored_names
    return json.dumps(reply)


def _compute_reply(engine: Engine, request: _Request) -> Reply:
    position = request.create_position(is_cube_decision=request.ask == "cube")
    if request.level and request.depth is not None:
        raise GammonError("Give a depth or a level, not both.")
    if not 0 <= (request.depth or 0) <= MAX_DEPTH:
        raise GammonError(f"The depth runs from 0 to {MAX_DEPTH}.")
    player = ComputerPlayer(engine, request.level or "master", request.style, depth=request.depth)
    if request.ask == "cube":
        decision = player.evaluate_cube(position)
        return {
            "double": decision.should_double,
            "take": decision.should_take,
            "beaver": decision.should_beaver,
            "no_double": decision.no_double,
            "double_take": decision.double_take,
            "double_pass": decision.double_pass,
        }
    if not position.dice:
        raise GammonError(f"To ask for {request.ask}, give the dice.")
    if request.ask == "moves":
        return {"results": [_serialize_board(board) for board in engine.list_plays(position)]}
    candidate = player.choose_play(position)
    move = format_play(engine.get_evaluator(position.variant).find_steps(position, candidate.board))
    return _serialize_board(candidate.board) | {"move": move, "equity": candidate.equity}


def _serialize_board(board: Board) -> Reply:
    return {"me": get_own_points(board), "opp": get_own_points(swap_sides(board))}
