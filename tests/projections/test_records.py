import random
from collections import Counter, defaultdict, namedtuple

import numpy as np
import pytest
from freezegun import freeze_time

from gammon.application.maintenance import rebuild_tables
from gammon.events.log import EventLog
from gammon.events.match import GameEnded, GameStarted, MatchCorrected, MatchDescribed, Rolled
from gammon.formats.spreadsheet import save_csv
from gammon.play.commands import AnswerResignation, Concede, Resign, Roll, Settle, StartNextGame
from gammon.play.profile import append_event, record_import, set_match_removed
from gammon.projections import fairness
from gammon.projections.dice import build_dice_counts, query_dice_counts
from gammon.projections.history import list_matches, list_unfinished_matches, search_matches
from gammon.projections.profile import PlayerRegistry
from gammon.projections.results import GameFilter, query_results, query_tallies
from gammon.projections.summary import SummaryProjection, count_dice
from gammon.projections.tables import SUMMARIES, update_projections
from gammon.projections.timeline import Timeline
from gammon.rules.movement import BAR
from gammon.rules.turn import get_legal_steps
from gammon.text.records import format_start_time
from tests.helpers.matches import (
    create_move,
    create_position,
    create_won_game,
    play_random_match,
    start_match,
)

RollStub = namedtuple("RollStub", "side dice opening entries")


@pytest.fixture
def matches(log, seeded_dice):
    """Matches with every win type, with undo and redo, projected as they are played."""
    rng, matches = random.Random(5), []
    for index in range(24):
        match = start_match(
            log,
            names=rng.sample(["Ann", "Bob", "Cy"], 2),
            variant=rng.choice(["backgammon", "backgammon", "narde"]),
            length=rng.choice([0, 0, 3]),
            stake=rng.choice([1, 5]),
            jacoby=rng.random() < 0.5,
            dice=rng.choice(["app", "app", "typed"]),
        )
        play_random_match(match, rng, rng.choice([0.002, 0.05]), rng.choice([0, 0.01]))
        update_projections(log)
        if index % 6 == 0:
            match.undo_action()
        matches.append(match)
    return matches


def get_results(log, game_filter=GameFilter()):
    return {
        result.player: result for result in query_results(log, PlayerRegistry(log), game_filter)
    }


def test_results_equal_an_independent_count(log, matches):
    expected, players = defaultdict(Counter), PlayerRegistry(log)
    for match in matches:
        config = match.state.config
        for node in match.timeline.iterate_ancestors():
            if isinstance(end_event := node.event, GameEnded):
                winner, loser = (
                    players.get_player_names(config)[side]
                    for side in (end_event.winner, 1 - end_event.winner)
                )
                win_field = {"refused": "refused_doubles", "resigned": "resignations"}.get(
                    end_event.ending, ["", "singles", "gammons", "backgammons"][end_event.size]
                )
                stakes = 0 if config.length else end_event.points * config.stake
                is_assisted = node.state.game in match.timeline.assisted_games
                shared_counts = {"played": 1, "assisted": is_assisted}
                expected[winner].update(
                    shared_counts, won=1, points=end_event.points, stakes=stakes, **{win_field: 1}
                )
                expected[loser].update(
                    shared_counts, lost=1, points_lost=end_event.points, stakes=-stakes
                )
    totals = sum(expected.values(), Counter())
    assert all(totals[field] for field in ("singles", "gammons", "refused_doubles", "resignations"))
    for name, result in get_results(log).items():
        assert {key: getattr(result, key) for key in totals} == {
            field: expected[name][field] for field in totals
        }
        assert result.stakes == expected[name]["stakes"]


def test_history_equals_an_independent_count(log, matches):
    for row, match in zip(list_matches(log), matches, strict=True):
        line = list(match.timeline.iterate_ancestors())
        assert (row.id, row.finished) == (match.id, match.state.finished)
        assert (row.white_score, row.black_score) == match.state.score
        assert row.games == match.state.game
        assert row.rolls == sum(isinstance(node.event, Rolled) for node in line)
    assert len(list_unfinished_matches(log)) == 4


def test_dice_equal_an_independent_count(log, matches):
    expected, players = defaultdict(Counter), PlayerRegistry(log)
    for match in matches:
        config, first_roll_states = match.state.config, {}
        nodes = match.timeline.nodes.values() if config.seed else match.timeline.iterate_ancestors()
        for node in nodes:
            if isinstance(node.event, Rolled):
                first_roll_states.setdefault((node.state.game, node.state.turn_number), node.state)
        for state in first_roll_states.values():
            counts = expected[players.get_player_names(config)[state.side], config.dice]
            counts.update(state.dice, rolls=1, doubles=state.dice[0] == state.dice[1])
            counts.update(entered=bool(state.board[BAR] and get_legal_steps(state.turn)))
    all_counts = query_dice_counts(log, players)
    assert len(all_counts) == len(expected) == 6
    for dice in all_counts:
        counts = expected[dice.player, dice.source]
        assert dice.face_counts == [counts[face] for face in range(1, 7)]
        assert dice.roll_count == counts["rolls"] and dice.double_count == counts["doubles"]
        assert dice.entry_count == counts["entered"]


def test_rebuild_produces_identical_tables(log, matches):
    def read_tables():
        update_projections(log)
        return {
            name: sorted(log.query_rows(f"SELECT * FROM {name}")) for name in SUMMARIES.row_models
        }

    expected_tables = read_tables()
    rebuild_tables(log)
    assert read_tables() == expected_tables
    log.query_rows("DROP TABLE games")
    assert read_tables() == expected_tables
    log.query_rows("UPDATE checkpoints SET version = 0")
    log.query_rows("DELETE FROM dice")
    assert read_tables() == expected_tables


def test_rows_built_before_another_connections_update_are_discarded(log, path, monkeypatch):
    match, build_rows = create_won_game(log), SummaryProjection.build_rows

    def build_rows_with_concurrent_update(*arguments):
        rows = build_rows(*arguments)
        monkeypatch.undo()
        other_log = EventLog(path)
        set_match_removed(other_log, match.id, True)
        update_projections(other_log)
        return rows

    monkeypatch.setattr(SummaryProjection, "build_rows", build_rows_with_concurrent_update)
    assert list_matches(log) == []


def test_repeatedly_undone_roll_is_counted_once(log):
    match = start_match(log, first_side=0)
    for _ in range(3):
        match.execute_command(Roll())
        match.undo_action()
    set_match_removed(log, match.id, True)
    assert [dice.roll_count for dice in query_dice_counts(log, PlayerRegistry(log))] == [1]


def test_removed_match_is_excluded_from_results_until_restored(log):
    match = create_won_game(log)
    set_match_removed(log, match.id, True)
    assert not get_results(log) and not list_matches(log) and list_matches(log, removed=True)
    set_match_removed(log, match.id, False)
    assert get_results(log)["Ann"].won == 1


def test_filters_select_games(log):
    create_won_game(log, level="expert")
    create_won_game(log, winner=1)
    assisted_match = create_won_game(log)
    assisted_match.undo_action()
    assisted_match.redo_action()
    bob = PlayerRegistry(log).find_player("Bob")
    assert get_results(log, GameFilter(level="expert"))["Ann"].played == 1
    assert get_results(log, GameFilter(opponent=bob))["Ann"].played == 2
    assert get_results(log, GameFilter(opponent=bob, assisted=False))["Ann"].won == 0
    assert not get_results(log, GameFilter(variant="narde")) and not get_results(
        log, GameFilter(origin="imported")
    )


@pytest.mark.parametrize(
    "variant, size, expected_kind",
    [("backgammon", 2, "gammon"), ("backgammon", 3, "backgammon"), ("narde", 2, "mars")],
)
def test_resignation_counts_as_a_win_of_its_size(log, variant, size, expected_kind):
    match = start_match(log, variant=variant, dice="imported")
    match.execute_command(Concede(1, size))
    ann = get_results(log)["Ann"]
    assert +Counter(ann.wins_by_kind) == {expected_kind: 1}
    assert (ann.resignations, ann.gammons, ann.points) == (1, 0, size)


def test_settlement_of_no_points_is_neither_won_nor_lost(log):
    for points in (2, 0):
        start_match(log, dice="imported").execute_command(Settle(0, points))
    ann, bob = get_results(log)["Ann"], get_results(log)["Bob"]
    assert (ann.played, ann.won, ann.lost, ann.streak, bob.streak) == (2, 1, 0, 1, -1)
    assert (ann.settlements, ann.wins_by_kind["settled"], ann.resignations) == (1, 1, 0)


def test_practice_is_listed_but_not_counted(log):
    match = start_match(log, create_position({1: 1}, {6: 1}, (2, 1)))
    match.execute_command(create_move((1, 2), end_turn=True))
    assert [(row.finished, row.practice) for row in list_matches(log)] == [(True, True)]
    assert not get_results(log) and not query_tallies(log, PlayerRegistry(log))


def test_tallies_equal_results(log, matches):
    players, results = PlayerRegistry(log), get_results(log).values()
    expected = [(row.id, row.played, row.won, row.points, row.points_lost) for row in results]
    assert sorted(query_tallies(log, players)) == sorted(expected)
    for player, *totals in expected:
        _, *columns = zip(*query_tallies(log, players, player=player))
        assert list(map(sum, columns)) == totals


@pytest.mark.parametrize("zone", ["JST-9", "EST5"])
@pytest.mark.parametrize("started", ["2022-07-01", "2022-07-01T00:30:00", "2022-07-01T23:30:00"])
def test_time_without_a_zone_is_shown_and_filtered_as_written(log, time_zone, zone, started):
    describe_match(log, create_won_game(log, dice="imported"), started=started)
    time_zone(zone)
    assert format_start_time(list_matches(log)[0].started) == started.replace("T", " ")[:16]
    for now, expected_count in (("06-30", 0), ("07-01", 2), ("07-02", 0)):
        with freeze_time(f"2022-{now} 12:00"):
            assert len(get_results(log, GameFilter(period="today"))) == expected_count


def describe_match(log, match, **fields):
    append_event(log, match.id, MatchDescribed(**fields))


def test_streaks_use_log_order_after_backward_clock_change(log):
    for day, winner in (("2022-07-01", 0), ("2022-07-02", 0), ("2001-01-01", 1)):
        with freeze_time(day):
            create_won_game(log, winner)
    assert (get_results(log)["Ann"].streak, get_results(log)["Ann"].best_streak) == (-1, 2)


def test_streaks_order_imported_matches_by_date(log):
    for day in ("2022-07-01", "2022-07-03"):
        with freeze_time(day):
            create_won_game(log)
    describe_match(log, create_won_game(log, 1, dice="imported"), started="2022-06-01T12:00:00Z")
    assert get_results(log)["Ann"].streak == 2
    with freeze_time("2022-07-02"):
        record_import(log, create_won_game(log, 1).id)
    assert get_results(log)["Ann"].streak == 1


@freeze_time("2022-07-01 12:00")
@pytest.mark.parametrize("period", ["today", "week", "month", "year"])
def test_period_filter_excludes_undated_and_future_matches(log, period):
    for started in (None, "2099-01-01T12:00:00Z", "2022-07-01T09:00:00Z"):
        match = create_won_game(log, dice="imported")
        describe_match(log, match, started="2022-07-01T08:00:00Z")
        describe_match(log, match, started=started)
    assert [row.started and row.started[:4] for row in list_matches(log)] == [None, "2022", "2099"]
    assert get_results(log, GameFilter(period=period))["Ann"].played == 1
    assert get_results(log)["Ann"].played == 3


def test_correction_replaces_game_rows_and_preserves_old_events(log):
    match = start_match(log, create_position(), dice="imported")
    for command in (Roll((6, 6)), Resign(1), AnswerResignation(True)):
        match.execute_command(command)
    assert get_results(log)["Bob"].won == 1
    old_events = list(log.read_stream(match.id))
    correction = [
        MatchCorrected(config=match.state.config.copy(update={"length": 1})),
        GameStarted(by="auto", game=1, score=(0, 0), crawford=False),
        GameEnded(by="auto", winner=0, ending="resigned", size=1, points=1),
    ]
    log.append_events(match.id, len(old_events), correction)
    ann, bob = get_results(log)["Ann"], get_results(log)["Bob"]
    assert (ann.won, ann.matches_won, ann.assisted, bob.won, bob.matches_lost) == (1, 1, 0, 0, 1)
    assert [(row.length, row.games, row.rolls) for row in list_matches(log)] == [(1, 1, 0)]
    assert query_dice_counts(log, PlayerRegistry(log)) == []
    timeline = Timeline.load_match(log, match.id)
    assert timeline.state.score == (1, 0) and timeline.list_abandoned_branch_heads(1) == []
    assert list(log.read_stream(match.id))[: len(old_events)] == old_events


def test_only_finished_matches_of_a_set_length_count_as_won_or_lost(log):
    create_won_game(log)
    match = start_match(log, length=2, dice="typed", first_move="white")
    match.record_hint()
    for command in (Resign(1), AnswerResignation(True), StartNextGame()):
        match.execute_command(command)
    assert get_results(log)["Ann"].matches_lost == 0
    for command in (Resign(1), AnswerResignation(True)):
        match.execute_command(command)
    ann, bob = get_results(log)["Ann"], get_results(log)["Bob"]
    assert (ann.matches_won, ann.matches_lost, bob.matches_won) == (0, 1, 1)
    assert get_results(log, GameFilter(assisted=False))["Bob"].matches_won == 0


@pytest.mark.parametrize(
    "query, expected_count",
    [
        ("", 2),
        ("BOB", 2),
        ("zoe\u0308", 1),
        ("nordic final", 1),
        ("копенгаген", 1),
        ("ann open", 0),
        ("%", 0),
    ],
)
def test_search_covers_names_event_round_and_place(log, query, expected_count):
    create_won_game(log)
    match = create_won_game(log, names=("Zoë", "Bob"))
    describe_match(log, match, event="Nordic Open", round="Final", place="Копенгаген")
    assert len(search_matches(list_matches(log), PlayerRegistry(log), query)) == expected_count


@pytest.mark.parametrize(
    "zone, today, month", [("UTC", 1, 1), ("JST-9", 3, 3), ("EST5", 4, 4), ("CET-1", 2, 2)]
)
def test_periods_and_streaks_use_local_time_zone(log, time_zone, zone, today, month):
    for timestamp, winner in (("06-30 12:00", 1), ("06-30 16:00", 0), ("06-30 23:30", 0)):
        with freeze_time(f"2022-{timestamp}"):
            create_won_game(log, winner)
    time_zone(zone)
    offset = {"UTC": 0, "JST-9": 9, "EST5": -5, "CET-1": 1}[zone]
    with freeze_time("2022-07-01 00:30"):
        create_won_game(log)
    with freeze_time("2022-07-01 00:40", tz_offset=offset):
        assert get_results(log, GameFilter(period="today"))["Ann"].played == today
        assert get_results(log, GameFilter(period="month"))["Ann"].played == month
        assert get_results(log, GameFilter(period="today"))["Ann"].streak == min(today, 3)
        assert get_results(log, GameFilter(period="week"))["Bob"].streak == -3


def is_any_test_significant(rng, roll_count, six_probability=1 / 6):
    all_statistics = []
    probabilities = [(1 - six_probability) / 5] * 5 + [six_probability]
    for _ in range(2):
        all_dice = rng.choice(6, (roll_count, 2), p=probabilities) + 1
        rolls = [
            RollStub(0, tuple(dice), None, None if index % 5 else (1, 2, 4))
            for index, dice in enumerate(all_dice.tolist())
        ]
        counts = build_dice_counts("", "", "app", count_dice(rolls)[0])
        all_statistics.append(fairness.compute_fairness_statistics(counts))
    threshold = fairness.compute_significance_threshold(all_statistics)
    return any(
        statistic.is_significant(threshold) for player in all_statistics for statistic in player
    )


def test_fair_dice_are_rarely_flagged():
    rng = np.random.default_rng(1)
    roll_counts = [3, 30, 100, 400, 1500] * 99 + [40_000] * 5
    assert sum(
        is_any_test_significant(rng, roll_count) for roll_count in roll_counts
    ) <= 0.02 * len(roll_counts)


def test_biased_dice_are_flagged():
    rng = np.random.default_rng(2)
    assert all(is_any_test_significant(rng, 5000, six_probability=0.2) for _ in range(20))


def test_csv_export_escapes_formula_prefixes(tmp_path):
    save_csv(tmp_path / "match.csv", [["=1+1", "@x", "Аня", -3]])
    assert (tmp_path / "match.csv").read_text("utf-8-sig") == "'=1+1,'@x,Аня,-3\n"
