"""The events and results that a file's games become."""

import random

import pytest

from gammon.formats.plays import apply_hops
from gammon.formats.record import (
    ClaimedResult,
    CubeAction,
    GameRecord,
    MatchRecord,
    Play,
    PositionSetup,
    RecordConfig,
    UnplayedRoll,
)
from gammon.importing.conversion import convert_record
from gammon.play.decide import create_roll_event
from gammon.projections.timeline import Timeline
from gammon.rules.board import create_board, has_won, swap_sides
from gammon.rules.position import MAX_CUBE_VALUE
from gammon.rules.turn import begin_turn, generate_plays
from gammon.rules.variants import BACKGAMMON
from tests.helpers.exchange import import_records
from tests.helpers.formats import generate_records
from tests.helpers.importing import (
    PLAIN,
    SAMPLE_DIRECTORY,
    format_game,
    get_messages,
    get_only_record,
    import_content,
    invoke_command,
    query_json,
    write_file,
)
from tests.helpers.matches import START

RIGHT_INDENT = " " * 30
# Ann bears off her last checker, and Bob has borne none off: a gammon.
GAMMON_ROWS = (
    "1) 31: Illegal play (5;0;1;0;0;Bob;Ann;0;0;0;1;0;0;0;0;0;0;0;0;0;15;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;-1;0;3;1;)   21: 8/5",  # noqa: E501
    "2) 21: 1/off",
)
OPENING_PLAY = Play(0, (3, 1), ((8, 5), (6, 5)))
SECOND_PLAY = Play(1, (3, 1), ((8, 5), (6, 5)))


def convert_game(*actions, result=None, score=(0, 0), **config):
    game = GameRecord(1, score, [OPENING_PLAY, *actions], result)
    return convert_record(MatchRecord(("Ann", "Bob"), RecordConfig(**config), [game]))


def list_cube_actions(*kinds):
    return [CubeAction((index + 1) % 2, kind) for index, kind in enumerate(kinds)]


@pytest.mark.parametrize(
    "length, ending, expected_score, expected_warning",
    [
        (5, "      Wins 2 points", (2, 0), None),
        (1, "      Wins 1 point", (1, 0), None),
        (5, "      Wins 1 point", (2, 0), "scores game 1 as 1, but it is worth 2 points"),
        (5, RIGHT_INDENT + "Wins 2 points", (2, 0), "gives game 1 to Bob, but the play shows"),
        (0, "      Wins 1 point", (1, 0), "the Jacoby rule is assumed"),
    ],
)
def test_claimed_result_is_validated_against_board(
    log, tmp_path, length, ending, expected_score, expected_warning
):
    messages = get_messages(
        import_content(log, tmp_path, format_game(*GAMMON_ROWS, ending, length=length))
    )
    assert get_only_record(log).source.timeline.state.score == expected_score
    assert expected_warning in messages if expected_warning else "The file" not in messages


@pytest.mark.parametrize(
    "length, score, claimed_points, expected_points",
    [(7, 0, 4, 3), (7, 0, 6, 3), (7, 0, 7, 7), (7, 3, 4, 4), (7, 2, 4016, 5), (0, 0, 4016, 3)],
)
def test_resignation_never_scores_more_than_claimed(length, score, claimed_points, expected_points):
    match = convert_game(result=ClaimedResult(1, claimed_points), score=(0, score), length=length)
    assert match.events[-1].points == expected_points
    assert bool(match.warnings) == (claimed_points != expected_points)


@pytest.mark.parametrize(
    "ending, claimed_points, length, expected_points",
    [("settled", 0, 0, 0), ("settled", 5, 0, 5), ("timeout", 0, 7, 7)],
)
def test_settlement_and_timeout_are_not_resignations(
    ending, claimed_points, length, expected_points
):
    result = convert_game(result=ClaimedResult(1, claimed_points, ending), length=length).events[-1]
    assert (result.ending, result.winner, result.points) == (ending, 1, expected_points)


@pytest.mark.parametrize(
    "kinds, expected_events, expected_points",
    [
        (["beaver"], [("beavered", 0, 2), ("double_taken", 1, 4)], 4),
        (["double", "take"], [("beavered", 0, 2), ("double_taken", 1, 4)], 4),
        (["beaver", "drop"], [("beavered", 0, 2), ("double_refused", 1, None)], 2),
        (["beaver", "beaver"], [("beavered", 0, 2), ("beavered", 1, 4), ("double_taken", 0, 8)], 8),
    ],
)
def test_beaver_is_an_event_of_its_own(kinds, expected_events, expected_points):
    match = convert_game(*list_cube_actions("double", *kinds), result=ClaimedResult(0))
    *answers, result = match.events[6:]
    assert [(each.type, each.side, vars(each).get("cube")) for each in answers] == expected_events
    assert (result.winner, result.points, match.config.allows_beavers) == (0, expected_points, True)


@pytest.mark.parametrize(
    "cube_limit, answer, expected_limit",
    [(2, "take", 2), (2, "beaver", None), (4, "beaver", 4), (MAX_CUBE_VALUE, "take", None)],
)
def test_cube_limit_is_kept_unless_the_cube_passes_it(cube_limit, answer, expected_limit):
    match = convert_game(*list_cube_actions("double", answer), cube_limit=cube_limit)
    assert match.config.cube_limit == expected_limit
    assert bool(match.warnings) == ((cube_limit, answer) == (2, "beaver"))


@pytest.mark.parametrize("tag, is_reported", [("On", True), ("Off", False)])
def test_double_in_the_crawford_game_is_reported(log, tmp_path, tag, is_reported):
    text = (SAMPLE_DIRECTORY / "crawford-double.mat").read_text(encoding="ascii")
    messages = get_messages(import_content(log, tmp_path, text.replace('"On"', f'"{tag}"')))
    assert ("Game 2 has a double, which contradicts" in messages) == is_reported


def test_tavla_has_no_opening_roll_and_no_triple_win():
    match = convert_game(SECOND_PLAY, result=ClaimedResult(0, 3), variant="tavla", doubling=False)
    assert not match.events[1].opening and match.events[-1].points == 2


@pytest.mark.parametrize("cube, expected_count", [(1, 0), (2, 1)])
def test_setup_that_changes_nothing_is_no_event(cube, expected_count):
    board = swap_sides(create_board({24: 2, 13: 5, 8: 2, 6: 4, 5: 2}, START))
    match = convert_game(PositionSetup(1, board, cube), SECOND_PLAY)
    assert [event.type for event in match.events].count("position_set") == expected_count


def test_converted_rolls_equal_those_of_play(log, tmp_path):
    report = import_records(log, tmp_path, *generate_records(1, seed=3))
    timeline = Timeline.load_match(log, *report.added_ids)
    rolls = [node for node in timeline.nodes.values() if node.event.type == "rolled"]
    assert any(node.event.entries for node in rolls)
    for node in rolls:
        event = node.event
        assert event == create_roll_event(node.state, event.dice, "human", bool(event.opening))


def test_overpaid_drop_scores_the_cube_and_is_reported(path):
    result = invoke_command(path, "import", SAMPLE_DIRECTORY / "drop-overpaid.mat")
    assert "Game 1 ends at 1-0, but the file begins the next game at 3-0" in result.stderr
    assert {row["player"]: row["points"] for row in query_json(path, "results")}["Ann"] == 1


def test_score_gap_from_missing_game_is_reported(log, tmp_path):
    text = PLAIN.replace("Game 2", "Game 3").replace("Ann : 2", "Ann : 3")
    assert "begins the next game at 3-0" in get_messages(import_content(log, tmp_path, text))


def test_resigned_match_scores_at_least_cube_value(log, tmp_path):
    text = PLAIN[: PLAIN.index("Wins 2")].replace("Ann : 0", "Ann : 4") + "Wins 4016 points"
    import_content(log, tmp_path, text)
    assert get_only_record(log).games[0].result[:2] == (0, 2)


def test_results_mark_an_imported_player_with_the_computers_name(path, tmp_path):
    invoke_command(path, "import", write_file(tmp_path, PLAIN.replace("Ann", "Computer")))
    output = invoke_command(path, "results").stdout
    assert output.count("(imported)") == output.count("Computer (imported)") == 1


@pytest.mark.parametrize("seed", range(3))
def test_hops_convert_like_the_board_that_they_give(seed):
    """A play that has only a result always takes the full search for its steps."""
    rng, rule_set, board = random.Random(seed), BACKGAMMON.rule_set, BACKGAMMON.start
    plays_with_hops, plays_with_results = [], []
    for index in range(100):
        dice = rng.randint(1, 6), rng.randint(1, 6)
        steps, _ = rng.choice(list(generate_plays(begin_turn(rule_set, board, dice))))
        hops = tuple((step.source, step.target) for step in steps)
        if rng.random() < 0.2:
            hops = hops[:-1]  # an illegal play
        board = apply_hops(rule_set, board, hops)
        if has_won(board):
            break
        plays_with_hops.append(Play(index % 2, dice, hops))
        plays_with_results.append(Play(index % 2, dice, result=board))
        board = swap_sides(board)
    games = (
        GameRecord(1, (0, 0), [*plays, UnplayedRoll(len(plays) % 2, (2, 1))])
        for plays in (plays_with_hops, plays_with_results)
    )
    actual, expected = (
        convert_record(MatchRecord(("Ann", "Bob"), RecordConfig(), [game])) for game in games
    )
    assert actual == expected
