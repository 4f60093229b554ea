"""The set-up position that a practice match starts from."""

from gammon.events.base import Event
from gammon.events.match import GameStarted
from gammon.events.match_config import MatchConfig
from gammon.projections.state import create_initial_state, evolve_state
from gammon.rules.position import Position


def compute_setup_key(config: MatchConfig, first_event: Event) -> str:
    """Return the `format_setup_key` of the match that begins with `config` and `first_event`."""
    if not isinstance(first_event, GameStarted):
        raise ValueError(f"first_event is {first_event.type}, expected game_started")
    return format_setup_key(evolve_state(create_initial_state(config), first_event).position)


def format_setup_key(position: Position) -> str:
    """Return a key of the board, dice, cube and score of `position`, for either colour."""
    context = position.scoring_context
    fields = (
        *(position.variant.name, position.board.hex(), *sorted(position.dice or (0, 0))),
        *(context.cube, context.owner or "centre", context.length),
        *((*context.score, context.crawford) if context.length else ()),
    )
    return " ".join(map(str, fields))
