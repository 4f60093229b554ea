import json
import os
import random
from functools import partial

import pytest

from gammon.events.match import MatchDescribed
from gammon.play.profile import append_event
from tests.helpers.history import invoke_cli, invoke_json_command
from tests.helpers.matches import (
    create_blundered_game,
    create_won_game,
    play_random_match,
    run_cli,
    start_match,
)


def test_simulated_games_appear_in_output_of_every_command(path, tmp_path):
    run_command = partial(invoke_cli, path)
    match_ids = run_command("simulate", "--games", 3).split()
    match_ids += run_command(
        "simulate", "--games", 1, "--variant", "narde", "--level", "beginner"
    ).split()
    matches = json.loads(run_command("history", "--json"))
    assert [match["id"] for match in matches] == match_ids and all(
        match["finished"] for match in matches
    )
    result_rows = json.loads(run_command("results", "--json"))
    assert [row["played"] for row in result_rows] == [4, 4]
    assert sum(row["points"] for row in result_rows) == sum(
        sum(match["score"]) for match in matches
    )
    dice_rows = json.loads(run_command("dice", "--json"))
    assert sum(row["rolls"] for row in dice_rows) == sum(match["rolls"] for match in matches)
    assert all(sum(row["faces"]) == 2 * row["rolls"] for row in dice_rows)
    assert match_ids[0] in run_command("history") and "Doubles" in run_command("dice")
    assert "Computer White" in run_command("results", "--variant", "narde", "--period", "year")
    assert "Rebuilt" in run_command("rebuild") and "sound" in run_command("verify")
    run_command("backup", tmp_path / "copy.db")
    assert invoke_json_command(tmp_path / "copy.db", "history") == matches
    run_command("export", match_ids[0], "-o", tmp_path / "one.mat")
    assert (tmp_path / "one.mat").read_text() == run_command("export", match_ids[0][:8])
    assert "1 already here" in run_command("import", tmp_path / "one.mat")


def test_analysis_adds_pr_to_history_and_results(log, path):
    match_id = create_blundered_game(log).id
    assert invoke_json_command(path, "history")[0]["pr"] == [None, None]
    environment = os.environ | {"GAMMON_DB": str(path)}
    ann, bob = json.loads(run_cli("analyse", match_id, "--json", env=environment).stdout)["players"]
    assert ann["pr"] > 60 > bob["pr"]
    expected_prs = pytest.approx([ann["pr"], bob["pr"]], abs=0.051)
    assert invoke_json_command(path, "history")[0]["pr"] == expected_prs
    assert [row["pr"] for row in invoke_json_command(path, "results")] == expected_prs
    for command in (["history"], ["results"], ["player", "Ann"]):  # too few decisions to show
        assert f"{ann['pr']:.1f}" not in invoke_cli(path, *command)
    assert invoke_json_command(path, "player", "Ann")["pr"] is None


def test_player_figures_equal_those_of_the_analysis(log, path, monkeypatch):
    match = start_match(log, length=15)
    play_random_match(match, random.Random(3), 0.1)
    create_won_game(log, names=("Cy", "Ann"))
    ann, _ = invoke_json_command(path, "analyse", match.id)["players"]
    report = invoke_json_command(path, "player", "ann", "--opponent", "Bob")
    assert report["pr"] == pytest.approx(ann["pr"], abs=0.051) and any(
        report["cube_errors"].values()
    )
    assert report["opponents"] == [
        {
            "player": "Bob",
            "games": match.state.game,
            "won": report["won"],
            "points": match.state.score[0],
            "points_lost": match.state.score[1],
        }
    ]
    report = invoke_json_command(path, "player", "Ann")
    assert (
        list(report)
        == "player games won points pr checker_pr cube_pr cube_errors opponents".split()
    )
    assert (report["games"], len(report["opponents"])) == (match.state.game + 1, 2)
    assert "Wrong takes" in invoke_cli(path, "player", "Ann")
    monkeypatch.setenv("GAMMON_LANGUAGE", "ru")
    assert invoke_json_command(path, "player", "Ann") == report


def test_history_search_lists_undated_match(log, path):
    create_won_game(log)
    match = create_won_game(log, names=("Cy", "Di"), dice="imported")
    append_event(log, match.id, MatchDescribed(event="Nordic Open", round="3", place="Copenhagen"))
    [line] = invoke_cli(path, "history", "--search", "copenhagen").splitlines()[2:]
    assert "Undated" in line and line.endswith("Nordic Open, round 3, Copenhagen")
    [row] = invoke_json_command(path, "history", "--search", "di")
    assert (row["id"], row["started"], row["event"]) == (match.id, None, "Nordic Open")


def test_narde_results_have_oin_and_mars_headings(log, path):
    create_won_game(log, variant="narde")
    headings = invoke_cli(path, "results").splitlines()[0].split()
    assert headings[6:9] == ["Oin", "Mars", "Points"]


@pytest.mark.parametrize(
    "arguments, expected_message",
    [
        (["restore", "/no/such/copy.db"], "no history at"),
        (["export", "nothing"], "No match has the id"),
        (["results", "--opponent", "Nobody"], "No player"),
        (["player", "Nobody"], "No player"),
        (["backup", "/no/such/directory/copy.db"], "cannot be opened"),
        pytest.param([], "cannot open its window", marks=pytest.mark.posix),
    ],
)
def test_error_writes_one_stderr_line_and_exits_with_code_1(log, path, arguments, expected_message):
    process = run_cli("--db", path, *arguments, env=os.environ | {"DISPLAY": ""})
    assert (
        process.returncode == 1
        and expected_message in process.stderr
        and process.stderr.count("\n") == 1
    )


def test_simulate_rejects_default_history_path():
    process = run_cli("simulate", "--games", 1)
    assert process.returncode == 1 and "--db" in process.stderr
