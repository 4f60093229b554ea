"""Matches for lessons and drills. They use an in-memory log, so statistics exclude them."""

from gammon.events.log import EventLog
from gammon.events.match_config import MatchConfig, PlayerConfig
from gammon.play import commands
from gammon.play.aggregate import MatchAggregate
from gammon.rules.players import WHITE
from gammon.rules.position import Position


def create_practice_match(
    position: Position, side: int = WHITE, is_doubled: bool = False
) -> MatchAggregate:
    """Start a match at `position`. The learner is `side`, or its opponent if `is_doubled`."""
    learner_config, opponent_config = PlayerConfig(player="learner"), PlayerConfig(
        player="coach", level="master"
    )
    player_configs = (
        (learner_config, opponent_config)
        if (side == WHITE) != is_doubled
        else (opponent_config, learner_config)
    )
    config = MatchConfig(variant=position.variant.name, seats=player_configs, dice="typed")
    match = MatchAggregate.start_match(EventLog(None), config, position, side)
    if is_doubled:
        match.execute_command(commands.Double(), by="computer")
    return match
