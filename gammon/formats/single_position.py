"""Extracts the position from a match record that contains a single decision."""

from gammon.formats.record import (
    CubeAction,
    ImportedPosition,
    MatchRecord,
    Play,
    PositionSetup,
    UnplayedRoll,
    join_comments,
)
from gammon.rules.players import WHITE
from gammon.rules.position import Owner, Position, ScoringContext
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import VARIANTS


def build_position(match: MatchRecord, setup: PositionSetup) -> ImportedPosition:
    """Combine `setup` with the score, the roll and all comments of the only game of `match`."""
    config, (game,) = match.config, match.games
    rolls = [action for action in game.actions if isinstance(action, (Play, UnplayedRoll))]
    owners_by_side: dict[object, Owner] = {None: "centre", setup.side: "me"}
    scoring_context = ScoringContext(
        setup.cube,
        owners_by_side.get(setup.cube_owner, "opp") if config.doubling else None,
        config.length,
        game.score if setup.side == WHITE else (game.score[1], game.score[0]),
        crawford=bool(game.is_crawford) and config.length - 1 in game.score,
        jacoby=config.jacoby,
        allows_beavers=config.beavers,
        cube_limit=max(config.cube_limit, setup.cube),
    )
    dice = rolls[0].dice if rolls else None
    position = Position(VARIANTS[config.variant], setup.board, dice, scoring_context)
    position.validate()
    cube_actions = [action.kind for action in game.actions if isinstance(action, CubeAction)]
    position_record = PositionRecord(position, setup.side, is_doubled=cube_actions == ["double"])
    comment = join_comments(
        match.comment, game.comment, *(action.comment for action in game.actions)
    )
    return ImportedPosition(position_record, match.names, comment)
