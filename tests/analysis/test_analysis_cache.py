"""The cache of analyses, its projections, and analyses by older engines."""

import json
import shutil

import pytest

from gammon import __version__
from gammon.analysis import version
from gammon.analysis.batch import analyse_match, list_pending_games
from gammon.analysis.cache import (
    is_current,
    load_game_analysis,
    store_deep_search,
    store_game_analysis,
)
from gammon.analysis.collections import list_saved_positions, save_position
from gammon.analysis.decision_list import create_game_snapshot
from gammon.analysis.games import analyse_game
from gammon.analysis.mistakes import search_mistakes
from gammon.analysis.refinement import deepen_analysis
from gammon.analysis.statistics import query_match_prs, query_player_statistics, query_skill_report
from gammon.application.maintenance import find_integrity_errors
from gammon.events.log import EventLog
from gammon.lessons.puzzles import list_own_puzzles
from gammon.play.commands import AnswerDouble, Double, EndTurn
from gammon.play.profile import merge_players, set_match_removed
from gammon.projections.profile import PlayerRegistry
from gammon.projections.timeline import Timeline
from tests.helpers.analysis import (
    LOST_RACE,
    analyse_decisions,
    analyse_report,
    execute_commands,
    invoke_cli,
)
from tests.helpers.matches import (
    ROOT,
    create_blundered_game,
    create_move,
    create_position,
    start_match,
)

FROZEN_DIRECTORY = ROOT / "tests/frozen"


def read_derived_data(log):
    players = PlayerRegistry(log)
    return (
        query_match_prs(log),
        query_skill_report(log, players, players.find_player("Ann")),
        search_mistakes(log, players),
        list_own_puzzles(log, players),
    )


def test_stored_analysis_round_trips(log, engine):
    match = create_blundered_game(log)
    computed_analysis = analyse_game(
        engine, create_game_snapshot(match.timeline, match.timeline.head)
    )
    stored_analysis = store_game_analysis(log, computed_analysis)
    assert load_game_analysis(log, match.timeline, match.timeline.head) == stored_analysis
    for expected, actual in zip(
        computed_analysis.decisions, stored_analysis.decisions, strict=True
    ):
        assert (actual.record, actual.choice, actual.best) == (
            expected.record,
            expected.choice,
            expected.best,
        )
        assert actual.loss == pytest.approx(expected.loss, abs=1e-5)


def test_undo_removes_ratings_and_redo_restores_them(log):
    match = create_blundered_game(log)
    analyse_decisions(match)
    derived_data = read_derived_data(log)
    while match.timeline.create_undo_event():
        match.undo_action()
    assert (query_match_prs(log), read_derived_data(log)[2]) == ({}, [])
    while match.timeline.redo_stack:
        match.redo_action()
    assert read_derived_data(log) == derived_data
    cached_report = analyse_report(match)
    log.query_rows("DROP TABLE analyses")
    assert analyse_report(match) == cached_report


def test_unfinished_game_is_reanalysed_after_undo(log):
    match = start_match(log, create_position(dice=(3, 1)))
    match.execute_command(create_move((6, 3), (6, 1)))
    assert analyse_decisions(match) == []
    match.execute_command(EndTurn())
    match.undo_action()
    [attempt] = analyse_decisions(match)
    assert attempt.is_rated and [mistake.loss for mistake in read_derived_data(log)[2]] == [
        attempt.loss
    ]


@pytest.mark.parametrize("table_name", ["ratings", "area_ratings", "mistakes"])
def test_dropped_derived_table_is_rebuilt_and_verify_reports_missing_rows(log, path, table_name):
    analyse_decisions(create_blundered_game(log))
    derived_data = read_derived_data(log)
    log.query_rows(f"DROP TABLE {table_name}")
    assert read_derived_data(log) == derived_data
    log.query_rows(f"DELETE FROM {table_name}")
    [error] = find_integrity_errors(log)
    assert table_name in error
    invoke_cli(path, "rebuild")
    assert (read_derived_data(log), list(find_integrity_errors(log))) == (derived_data, [])


def test_dropping_cache_tables_preserves_notes_and_saved_positions(log, engine):
    match = create_blundered_game(log)
    match.write_note(5, "Why not the five point?")
    blunder = analyse_decisions(match)[0]
    saved_position = save_position(log, blunder.record, "Openings", "Make the point", ["3-1"])
    derived_data = read_derived_data(log)
    store_deep_search(log, deepen_analysis(engine, blunder.analysis))
    for table_name in ("analyses", "deep_searches"):
        log.query_rows(f"DROP TABLE {table_name}")
    assert (query_match_prs(log), len(list_pending_games(log))) == ({}, 1)
    analyse_decisions(match)
    assert read_derived_data(log) == derived_data
    assert list_saved_positions(EventLog(log.path)) == [saved_position]
    assert Timeline.load_match(log, match.id).notes == {5: "Why not the five point?"}


@pytest.mark.parametrize("findings", [b"", b"not zlib", "[[1]]", "{", None])
def test_corrupt_cache_row_is_recomputed(log, findings):
    match = create_blundered_game(log)
    decisions = analyse_decisions(match)
    log.query_rows("UPDATE analyses SET findings = ?", [findings])
    assert analyse_decisions(match) == decisions


def test_statistics_reflect_removed_matches_and_merged_players(log):
    match = create_blundered_game(log)
    analyse_decisions(match)
    analyse_decisions(create_blundered_game(log, names=("Anna", "Bob")))
    players = PlayerRegistry(log)
    ann = players.find_player("Ann")
    merge_players(log, players, players.find_player("Anna"), ann)
    assert query_player_statistics(log, players.load_new_events())[ann].decision_count == 4
    set_match_removed(log, match.id, True)
    assert query_skill_report(log, players, ann).total.decision_count == 2
    assert match.id not in {mistake.match_id for mistake in search_mistakes(log, players)}


def test_analysis_from_older_engine_is_retained_until_replaced(log, monkeypatch):
    match = create_blundered_game(log)
    analyse_decisions(match)
    derived_data = read_derived_data(log)
    assert list_pending_games(log) == []
    monkeypatch.setattr(version, "get_engine_version", lambda: "newer")
    assert list_pending_games(log) == [(match.id, match.timeline.head)]
    assert not is_current(
        load_game_analysis(log, match.timeline, match.timeline.head), match.timeline
    )
    assert read_derived_data(log) == derived_data
    analyse_decisions(match)
    assert list_pending_games(log) == []


def test_analyses_of_release_1_are_cache_misses(path):
    expected = json.loads((FROZEN_DIRECTORY / "analysed-1.json").read_text())
    log = EventLog(shutil.copy(FROZEN_DIRECTORY / "analysed-1.db", path))
    assert (query_match_prs(log), list(find_integrity_errors(log))) == ({}, [])
    for match_id in {game.match_id for game in list_pending_games(log, includes_live_games=True)}:
        analyse_match(log, Timeline.load_match(log, match_id))
    # Release 1.0.0 did not record which cube action the tutor had intercepted.
    assert query_match_prs(log)[expected["tutored_match"]][0] > 60
    puzzle_ids = {puzzle.id for puzzle in list_own_puzzles(log, PlayerRegistry(log))}
    assert puzzle_ids >= set(expected["puzzles"])


def test_all_matches_in_frozen_log_are_analysed(path):
    """The log includes a tutor warning for a turn without steps."""
    log = EventLog(shutil.copy(FROZEN_DIRECTORY / "format-1.db", path))
    for match_id in {
        game.match_id for game in list_pending_games(log, 0, includes_live_games=True)
    }:
        analyse_match(log, Timeline.load_match(log, match_id), depth=0)
    assert query_match_prs(log) and list_pending_games(log, 0, includes_live_games=True) == []


def test_deeper_search_rates_its_match_until_the_engine_changes(log, engine, monkeypatch):
    match = create_blundered_game(log)
    blunder = analyse_decisions(match)[0]
    store_deep_search(
        log, deepen_analysis(engine, blunder.analysis, [blunder.played_board]), match.id
    )
    deep_blunder = analyse_decisions(match)[0]
    assert deep_blunder.analysis.best.depth == 3 and deep_blunder.loss != blunder.loss
    assert deep_blunder.loss in {mistake.loss for mistake in read_derived_data(log)[2]}
    monkeypatch.setattr(version, "get_engine_version", lambda: "newer")
    assert analyse_decisions(match)[0] == blunder


def test_analysis_version_does_not_depend_on_the_release():
    assert __version__ not in version.get_analysis_version()


def test_rating_rows_separate_cube_errors_from_checker_play(log):
    match = start_match(log, create_position(**LOST_RACE))
    double, refusal = analyse_decisions(execute_commands(match, Double(), AnswerDouble(False)))
    assert log.query_rows(
        "SELECT missed_doubles, wrong_doubles, wrong_takes, wrong_passes, cube_pr_decision_count, "
        "cube_pr_loss, luck_points, luck_mwc FROM ratings ORDER BY side"
    ) == [(0, 1, 0, 0, 1, double.loss, 0, None), (0, 0, 0, 1, 1, refusal.loss, 0, None)]
