"""Continues a match that was played in Gammon from a file, which never corrects it."""

from functools import reduce
from typing import Callable, cast

from gammon.errors import GammonError
from gammon.events import match as events
from gammon.i18n import gettext
from gammon.importing.copies import MatchCopy
from gammon.importing.games import Game
from gammon.importing.note_merge import merge_notes
from gammon.play import commands
from gammon.play.decide import decide_events
from gammon.projections.state import MatchState, evolve_state
from gammon.projections.timeline import Node
from gammon.rules.players import BLACK


def extend_played_match(
    stored: MatchCopy, incoming: MatchCopy, add_message: Callable[[str], None]
) -> None:
    """Add the later actions of `incoming`, unless they were undone in `stored`, and its notes."""
    for number, game in incoming.games.items():
        old_game = stored.games.get(number)
        if number < 1 or old_game and old_game.contains_game(game):
            continue
        former_games = stored.iterate_former_games(number)
        if any(old.contains_game(game) and not old.config.is_recorded for old in former_games):
            break
        try:
            _continue_game(stored, number, game)
        except (GammonError, ValueError):
            message = gettext("Game {game} differs in the file; the one that was played is kept.")
            add_message(message.format(game=number))
            break
    merge_notes(stored, incoming)


def _continue_game(stored: MatchCopy, number: int, game: Game) -> None:
    """Append the rest of `game` to `stored`. Raises ValueError if it does not fit there."""
    base = stored.timeline.nodes[stored.timeline.head]
    partial_turn: list[Node] = []
    nodes = [node for action in game.actions for node in action.nodes]
    if old_game := stored.games.get(number):
        if old_game.result or not game.contains_game(old_game):
            raise ValueError(f"game {number} is finished, or has other actions")
        base, *partial_turn = _list_later_nodes(old_game, len(old_game.signatures))
        _, *nodes = _list_later_nodes(game, len(old_game.signatures))
    state, new_events = base.state, []
    for node in nodes:
        new_events += (adapted_events := _adapt_event(state, cast(events.GameEvent, node.event)))
        state = reduce(evolve_state, adapted_events, state)
    for node in partial_turn:  # reuse what is stored already, such as the roll
        if not new_events or dict(node.event, by="") != dict(new_events[0], by=""):
            break
        base, new_events = node, new_events[1:]
    stored.move_head(base.version)
    stored.append_events(new_events)


def _list_later_nodes(game: Game, action_count: int) -> list[Node]:
    """Return the node that completes `action_count` signed actions, and those after it."""
    last_version = [game.actions[0], *game.signed_actions][action_count].nodes[-1].version
    nodes = (node for action in game.actions for node in action.nodes)
    return [node for node in nodes if node.version >= last_version]


def _adapt_event(state: MatchState, event: events.GameEvent) -> list[events.GameEvent]:
    """Return `event` as Gammon would have written it. Raises ValueError if it could not have."""
    if isinstance(event, events.OpeningThrown):
        return []
    if isinstance(event, events.GameStarted):
        if (event.game, event.score) != (state.game + 1, state.score):
            raise ValueError(f"game {event.game} at {event.score} does not follow {state.score}")
        return decide_events(state, commands.StartNextGame(), "auto")
    if not isinstance(event, events.Rolled):
        is_computer = isinstance(event, events.Action) and state.config.seats[event.side].level
        return [event.copy(update={"by": "computer"}) if is_computer else event]
    low_die, high_die = sorted(event.dice)
    typed_dice = (low_die, high_die) if event.side == BLACK else (high_die, low_die)
    roll, new_events = commands.Roll(None if state.config.seed else typed_dice), []
    for _ in range(2):  # the opening throw may be followed by a roll of its own
        if not state.dice:
            new_events += (roll_events := decide_events(state, roll, "human"))
            state = reduce(evolve_state, roll_events, state)
    if (state.side, sorted(state.dice or ())) != (event.side, [low_die, high_die]):
        raise ValueError(f"the file's roll is {event.dice}, and the match's {state.dice}")
    return new_events
