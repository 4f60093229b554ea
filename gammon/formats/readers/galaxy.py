"""Backgammon Galaxy writes a money game's limit as its match length, in every format."""

from gammon.formats.record import MONEY_GAME_LIMITS, MatchRecord, ReadIssue


def is_galaxy_site(site: str) -> bool:
    return "backgammongalaxy" in site.lower().replace(" ", "")


def convert_galaxy_money_game(record: MatchRecord) -> None:
    """Make `record` a money game if it is one: Galaxy exports no unfinished matches."""
    [first_game, *later_games], length = record.games, record.config.length
    if (
        is_galaxy_site(record.metadata.place)
        and length in MONEY_GAME_LIMITS
        and not later_games
        and first_game.score == (0, 0)
        and first_game.result
        and not record.gammon_id
    ):
        record.config = record.config._replace(length=0, point_limit=length)
        record.issues.append(ReadIssue("galaxy_money_game", length))
