"""Removes the games that a file holds twice, as when a later save is appended to it."""

from gammon.formats.record import GameRecord, MatchRecord, ReadIssue


def remove_repeated_games(record: MatchRecord) -> None:
    """Keep the longer copy of each repeated game, and add an issue to `record`."""
    games: list[GameRecord] = []
    indexes: dict[tuple[int, tuple[int, int]], int] = {}  # into `games`, by number and score
    for game in record.games:
        index = indexes.get((game.number, game.score))
        if index is not None and _is_prefix(games[index], game):
            games[index] = game
        elif index is None or not _is_prefix(game, games[index]):
            indexes[game.number, game.score] = len(games)
            games.append(game)
            continue
        record.issues.append(ReadIssue("repeated_game", game.number))
    record.games = games


def _is_prefix(first: GameRecord, second: GameRecord) -> bool:
    """Whether `second` equals `first` apart from line numbers, or continues it."""
    first_actions, second_actions = (
        [action._replace(line_number=0) for action in game.actions] for game in (first, second)
    )
    if first.result:
        return first.result == second.result and first_actions == second_actions
    return first_actions == second_actions[: len(first_actions)]
