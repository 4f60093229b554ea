"""Extends or corrects a stored match game by game, from a copy whose events may differ."""

from dataclasses import replace
from itertools import pairwise, takewhile
from typing import Callable, Iterator, Optional

from gammon.events.match_config import MatchConfig
from gammon.i18n import gettext
from gammon.importing.copies import MatchCopy
from gammon.importing.games import Game
from gammon.importing.note_merge import merge_notes
from gammon.play.rebase import rebase_line
from gammon.projections.actions import LineAction
from gammon.rules.scoring import is_crawford_game


def merge_games(
    stored: MatchCopy, incoming: MatchCopy, config: MatchConfig, add_message: Callable[[str], None]
) -> None:
    """Give the imported or transcribed match `stored` the better copy of each game."""
    games: dict[int, Game] = {}
    for number in sorted(stored.games.keys() | incoming.games.keys()):
        old_game, new_game = stored.games.get(number), incoming.games.get(number)
        game = _select_game(stored, incoming, number)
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


def _select_game(stored: MatchCopy, incoming: MatchCopy, number: int) -> Optional[Game]:
    old_game, new_game = stored.games.get(number), incoming.games.get(number)
    old_rank = _rank_game(stored, number, new_game)
    new_rank = _rank_game(incoming, number, old_game)
    if old_rank == new_rank and old_game and new_game and old_game.contains_game(new_game):
        return old_game
    return old_game if old_rank > new_rank else new_game


def _rank_game(copy: MatchCopy, number: int, rival: Optional[Game]) -> tuple[object, ...]:
    """Return how strongly game `number` of `copy`, or its absence, prevails over `rival`.

    Having corrected `rival` ranks above containing it, and that above merely differing from it.
    Two histories that exchange files compare the same two ranks, so they choose alike.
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
