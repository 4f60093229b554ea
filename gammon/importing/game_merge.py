"""Extends or corrects a stored match game by game, from a copy whose events may differ."""

import contextlib
from dataclasses import replace
from functools import reduce
from itertools import pairwise, takewhile
from typing import Callable, Iterator, Optional, cast

from gammon.errors import GammonError
from gammon.events import match as events
from gammon.events.match_config import MatchConfig
from gammon.i18n import gettext
from gammon.importing.copies import MatchCopy
from gammon.importing.games import Game
from gammon.importing.note_merge import merge_notes
from gammon.play import commands
from gammon.play.decide import decide_events
from gammon.play.rebase import rebase_line
from gammon.projections.actions import LineAction
from gammon.projections.state import MatchState, evolve_state
from gammon.rules.players import BLACK
from gammon.rules.scoring import is_crawford_game

AddMessage = Callable[[str], None]


def merge_games(
    stored: MatchCopy, incoming: MatchCopy, config: MatchConfig, add_message: AddMessage
) -> None:
    """Give the imported or transcribed match `stored` the better copy of each game."""
    games: dict[int, Game] = {}
    for number in sorted(stored.games.keys() | incoming.games.keys()):
        old_game, new_game = stored.games.get(number), incoming.games.get(number)
        new_rank = _rank_game(incoming, number, old_game)
        old_rank = _rank_game(stored, number, new_game)
        is_equal = (
            new_rank == old_rank and old_game and new_game and old_game.contains_game(new_game)
        )
        game = old_game if is_equal or new_rank < old_rank else new_game
        if game:
            games[number] = game
        if old_game and new_game and (message := _describe_conflict(old_game, new_game, game)):
            add_message(message.format(game=number))
    write_games(stored, games, config)
    merge_notes(stored, incoming)


def write_games(stored: MatchCopy, games: dict[int, Game], config: MatchConfig) -> None:
    """Make `games` the line of `stored`. What they replace stays in the log, as a correction."""
    if not games:
        return
    if 1 in games:
        config = config.copy(update={"setup": games[1].config.setup})
    old_line = [action for game in stored.games.values() for action in game.actions]
    new_line = list(_iterate_actions(games, config.length))
    pairs = zip(old_line, new_line)
    start = sum(1 for _ in takewhile(lambda pair: _have_equal_events(*pair), pairs))
    # A correction's pending actions continue its last game, and give way if that is replaced.
    keeps_last_game = new_line[-1] is old_line[-1]
    stop = len(old_line) + (0 if keeps_last_game else len(stored.timeline.pending_tips))
    new_config = None if config == stored.config else config
    if new_config or start < max(len(old_line), len(new_line)):
        stored.append_events(
            rebase_line(stored.timeline, start, stop, new_line[start:], new_config)
        )


def extend_played_match(stored: MatchCopy, incoming: MatchCopy, add_message: AddMessage) -> None:
    """Add what was played in `incoming` since; a file never corrects a match played in Gammon."""
    for number, game in incoming.games.items():
        old_game = stored.games.get(number)
        if number < 1 or old_game and old_game.contains_game(game):
            continue
        former_games = stored.iterate_former_games(number)
        undone_games = (old for old in former_games if not old.config.is_recorded)
        if any(undone_game.contains_game(game) for undone_game in undone_games):
            break
        if not _continue_game(stored, number, game):
            message = gettext("Game {game} differs in the file; the one that was played is kept.")
            add_message(message.format(game=number))
            break
    merge_notes(stored, incoming)


def _rank_game(copy: MatchCopy, number: int, rival: Optional[Game]) -> tuple[object, ...]:
    """Return how strongly game `number` of `copy`, or its absence, prevails over `rival`.

    The rank depends on nothing else, so two histories that exchange files choose alike.
    """
    game = copy.games.get(number)
    time = game.actions[-1].nodes[-1].time if game else ""
    if not rival:
        return (1,)
    if game and game.contains_game(rival):
        return 1, len(game.signatures), game.result and game.result.points or 0, len(game.actions)
    if copy.has_replaced_game(number, rival):
        return 2, time
    return 0, bool(game and game.result), not copy.is_lossless, time


def _describe_conflict(old_game: Game, new_game: Game, chosen_game: Optional[Game]) -> str:
    if old_game.contains_game(new_game) or new_game.contains_game(old_game):
        return ""
    if old_game.contradicts_game(new_game) or old_game.score != new_game.score:
        if chosen_game is old_game:
            return gettext("Game {game} differs in the file; the stored one is kept.")
        return gettext("Game {game} differs in the file, and was corrected from it.")
    if chosen_game is old_game:
        return gettext("The file gives game {game} another result; the stored one is kept.")
    return gettext("The result of game {game} was corrected.")


def _iterate_actions(games: dict[int, Game], match_length: int) -> Iterator[LineAction]:
    """Yield the actions of `games`. A part's first game may be marked as Crawford, but be later."""
    for previous_game, game in pairwise([None, *games.values()]):
        assert game
        start, *actions = game.actions
        previous_score = previous_game.score if previous_game else None
        if start.after.crawford and not is_crawford_game(match_length, game.score, previous_score):
            node = replace(start.nodes[0], event=start.event.copy(update={"crawford": False}))
            start = start._replace(nodes=(node,))
        yield from (start, *actions)


def _have_equal_events(first: LineAction, second: LineAction) -> bool:
    return first is second or (
        [node.event for node in first.nodes] == [node.event for node in second.nodes]
    )


def _continue_game(stored: MatchCopy, number: int, game: Game) -> bool:
    """Append the rest of `game` at the end of `stored`; return False if it does not fit there."""
    timeline, old_game = stored.timeline, stored.games.get(number)
    base, actions, unsigned_nodes = timeline.nodes[timeline.head], game.actions, []
    if old_game:
        if old_game.result or not game.contains_game(old_game):
            return False
        old_index, new_index = (
            each.actions.index(each.signed_actions[len(old_game.signatures) - 1])
            if old_game.signatures
            else 0
            for each in (old_game, game)
        )
        base, actions = old_game.actions[old_index].nodes[-1], game.actions[new_index + 1 :]
        unsigned_nodes = [
            node for action in old_game.actions[old_index + 1 :] for node in action.nodes
        ]
    state, new_events = base.state, []
    with contextlib.suppress(GammonError, ValueError):
        for node in (node for action in actions for node in action.nodes):
            for event in _adapt_event(state, cast(events.GameEvent, node.event)):
                state = evolve_state(state, event)
                new_events.append(event)
        for node in unsigned_nodes:  # such as a roll that had not been played
            if not new_events or node.event != new_events[0].copy(
                update={"by": vars(node.event)["by"]}
            ):
                break
            base = node
            del new_events[0]
        stored.move_head(base.version)
        stored.append_events(new_events)
        return True
    return False


def _adapt_event(state: MatchState, event: events.GameEvent) -> list[events.GameEvent]:
    """Return `event` as Gammon would have written it. Raises ValueError if it could not have."""
    if isinstance(event, events.OpeningThrown) or event.type == "rolled" and state.dice:
        return []
    if isinstance(event, events.GameStarted):
        new_events = decide_events(state, commands.StartNextGame(), "auto")
        if evolve_state(state, new_events[0])[1:3] != (event.game, event.score):
            raise ValueError(f"game {event.game} at {event.score} does not follow {state.score}")
        return new_events
    if isinstance(event, events.Rolled):
        high_die, low_die = sorted(event.dice, reverse=True)
        dice = (low_die, high_die) if event.side == BLACK else (high_die, low_die)
        new_events = []
        while not state.dice:
            roll = commands.Roll(None if state.config.seed else dice)
            new_events += (roll_events := decide_events(state, roll, "human"))
            state = reduce(evolve_state, roll_events, state)
            if not state.started:
                break
        if (state.side, sorted(state.dice or ())) != (event.side, [low_die, high_die]):
            raise ValueError(f"the roll {event.dice} is not the match's, {state.dice}")
        return new_events
    is_computer = isinstance(event, events.Action) and state.config.seats[event.side].level
    return [event.copy(update={"by": "computer"}) if is_computer else event]
