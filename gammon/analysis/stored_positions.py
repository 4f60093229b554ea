"""Converts positions to and from the form that events store."""

from typing import Optional

from gammon.events.collections import StoredPosition
from gammon.events.match_config import Checkers, Setup
from gammon.rules.players import WHITE
from gammon.rules.position import MAX_CUBE_VALUE, Owner, Position, ScoringContext
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import VARIANTS


def normalise_position(position: Position) -> Position:
    """Drop what no evaluation depends on: the order of the dice, and a money session's score."""
    variant, board, dice, scoring_context = position
    if not scoring_context.length:
        scoring_context = scoring_context._replace(score=(0, 0))
    return Position(variant, board, dice and (max(dice), min(dice)), scoring_context)


def encode_position(record: PositionRecord) -> StoredPosition:
    variant, board, dice, scoring_context = record.position
    return StoredPosition(
        variant=variant.name,
        setup=Setup(
            checkers=Checkers.from_board(board),
            side=record.side,
            dice=dice,
            cube=scoring_context.cube,
            cube_owner=scoring_context.get_owning_side(record.side),
        ),
        doubling=scoring_context.owner is not None,
        length=scoring_context.length,
        score=record.white_position.scoring_context.score,
        crawford=scoring_context.crawford,
        jacoby=scoring_context.jacoby,
        doubled=record.is_doubled,
        allows_beavers=True if scoring_context.allows_beavers else None,
        cube_limit=scoring_context.cube_limit,
    )


def decode_position(stored_position: StoredPosition) -> PositionRecord:
    setup = stored_position.setup
    owners: dict[Optional[int], Owner] = {None: "centre", setup.side: "me"}
    scoring_context = ScoringContext(
        setup.cube,
        owners.get(setup.cube_owner, "opp") if stored_position.doubling else None,
        stored_position.length,
        stored_position.score
        if setup.side == WHITE
        else (stored_position.score[1], stored_position.score[0]),
        stored_position.crawford,
        stored_position.jacoby,
        bool(stored_position.allows_beavers),
        stored_position.cube_limit or MAX_CUBE_VALUE,
    )
    position = Position(
        VARIANTS[stored_position.variant], setup.checkers.board, setup.dice, scoring_context
    )
    return PositionRecord(position, setup.side, stored_position.doubled)
