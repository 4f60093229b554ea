from freezegun import freeze_time

from gammon.application.running_score import query_running_score
from gammon.play import commands
from gammon.play.profile import merge_players, set_match_removed
from gammon.projections.profile import PlayerRegistry
from tests.helpers.matches import create_position, start_match


def lose_game(log, points=1, names=("Ann", "Bob"), position=None):
    """Return a single game in which White, the first of `names`, has resigned."""
    match = start_match(log, position, names=names, first_move="white")
    for command in (commands.Resign(points), commands.AnswerResignation(True)):
        match.execute_command(command)
    return match


def query_score(match):
    return query_running_score(match.log, PlayerRegistry(match.log), match.state.config)


def test_sitting_crosses_midnight_and_ends_after_six_hours_without_a_game(log):
    for time, points in (("01 12:00", 3), ("01 18:00", 2), ("01 23:59", 1), ("02 05:58", 1)):
        with freeze_time(f"2022-06-{time}"):
            match = lose_game(log, points)
    with freeze_time("2022-06-02 11:57"):
        assert query_score(match) == ((0, 4), (0, 7))
    with freeze_time("2022-06-02 11:58"):
        assert query_score(match) == ((0, 0), (0, 7))


def test_score_follows_players_across_colours_and_merges(log):
    match = lose_game(log)
    lose_game(log, 2, ("Bob", "Ann"))
    lose_game(log, 3, ("Bobby", "Ann"))
    assert query_score(match) == ((2, 1), (2, 1))
    players = PlayerRegistry(log)
    merge_players(log, players, players.find_player("Bob"), players.find_player("Bobby"))
    assert query_score(match) == ((5, 1), (5, 1))


def test_removed_undone_and_practice_games_do_not_count(log):
    set_match_removed(log, lose_game(log).id, True)
    lose_game(log).undo_action()
    assert query_score(lose_game(log, position=create_position())) == ((0, 0), (0, 0))
