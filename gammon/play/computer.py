"""Converts the engine's decisions to the computer's commands."""

from typing import Iterator

from gammon.engine.opponent import ComputerPlayer
from gammon.engine.search import Engine
from gammon.events.log import EventLog
from gammon.events.match_config import MatchConfig, PlayerConfig
from gammon.play import commands
from gammon.play.aggregate import MatchAggregate
from gammon.play.automation import has_computer_decision
from gammon.play.commands import Command
from gammon.play.profile import get_or_create_player
from gammon.projections.profile import PlayerRegistry
from gammon.projections.state import MatchState
from gammon.projections.tables import update_projections
from gammon.rules.players import Level
from gammon.rules.turn import find_steps
from gammon.rules.variants import VariantName

_SIMULATED_PLAYER_NAMES = ("Computer White", "Computer Black")  # stored, so not translated


def choose_computer_command(engine: Engine, state: MatchState, match_id: str) -> Command:
    """Return the command of the computer, which must be the actor in `state`."""
    if not has_computer_decision(state):
        return commands.Roll()
    config, position = state.actor_config, state.position
    assert config.level
    player = ComputerPlayer(engine, config.level, config.style or "balanced", match_id)
    if state.resignation:
        partial_turn = state.turn if state.steps else None
        return commands.AnswerResignation(
            player.should_accept_resignation(position, partial_turn, state.resignation.size)
        )
    if state.is_doubled:
        decision = player.evaluate_cube(position)
        return (
            commands.Beaver()
            if decision.should_beaver
            else commands.AnswerDouble(decision.should_take)
        )
    if state.phase == "beavered":
        # The taker owns the cube whether or not it beavers, so the double's own decision applies.
        context = position.scoring_context._replace(cube=state.cube // 2, owner="me")
        decision = player.evaluate_cube(position._replace(scoring_context=context))
        return commands.AnswerDouble(decision.should_take_beaver)
    if not state.turn:
        should_double = player.evaluate_cube(position).should_double
        return commands.Double() if should_double else commands.Roll()
    steps = find_steps(state.turn, player.choose_play(position).board)
    assert steps is not None
    return commands.Move(steps, end_turn=True)


def simulate_games(
    log: EventLog, variant: VariantName, level: Level, game_count: int
) -> Iterator[str]:
    """Play `game_count` computer-only games; yield each match id after committing it to `log`."""
    engine, players = Engine(), PlayerRegistry(log)
    white_config, black_config = (
        PlayerConfig(player=get_or_create_player(log, players, name), level=level, style="balanced")
        for name in _SIMULATED_PLAYER_NAMES
    )
    config = MatchConfig(variant=variant, seats=(white_config, black_config))
    for _ in range(game_count):
        # An in-memory log, so that the file is not locked during the search.
        match = MatchAggregate.start_match(EventLog(None), config)
        while not match.state.finished:
            command = choose_computer_command(engine, match.state, match.id)
            match.execute_command(command, by="computer")
        with log.begin_transaction():
            log.append_stored_events(match.id, 0, match.log.read_stream(match.id))
            update_projections(log)
        match.log.close()
        yield match.id
