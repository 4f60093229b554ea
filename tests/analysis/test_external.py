"""The comparison with the analysis that another program stored in a file."""

import pytest

from gammon.analysis.external import list_disagreements, list_verdicts
from gammon.events.external_analysis import (
    ExternalAnalysisImported,
    collect_external_analyses,
    compute_decision_key,
)
from gammon.play.commands import AnswerDouble, Double
from gammon.play.profile import append_event
from gammon.rules.notation import format_play
from gammon.text.external_analysis import describe_verdict
from tests.helpers.analysis import analyse_decisions, execute_commands, invoke_cli, invoke_json
from tests.helpers.matches import create_blundered_game, create_position, start_match

EVALUATION = "ply:4 0.500 0.100 0.010 0.100 0.010"
HOP_LETTERS = {"8/5 6/5": "hefe", "6/5 6/3": "fefc", "24/20": "xuut"}


def store_line(match, decision, text, program="xg"):
    position = decision.record.position
    context = position.scoring_context
    key = compute_decision_key(position.board, position.dice, context.score, context.cube)
    event = ExternalAnalysisImported(program=program, decisions=f"{key},{text}\n")
    append_event(match.log, match.id, event)
    return collect_external_analyses(stored.event for stored in match.log.read_stream(match.id))


def format_candidates(equities):
    return ",".join(
        f"{HOP_LETTERS[play]} {EVALUATION} {equity:.4f}" for play, equity in equities.items()
    )


@pytest.mark.parametrize(
    "equities, expected_text, disagrees",
    [
        ({"8/5 6/5": 0.2, "6/5 6/3": 0.1}, "8/5 6/5 is better by 0.100.", False),
        ({"6/5 6/3": 0.2, "8/5 6/5": 0.199}, "the best choice.", True),
        ({"24/20": 0.2, "8/5 6/5": 0.1}, "24/20 is best.", True),
        ({"24/20": 0.2, "8/5 6/5": 0.199}, "24/20 is best.", False),
    ],
)
def test_verdict_on_a_play(log, equities, expected_text, disagrees):
    match = create_blundered_game(log)
    blunder, *other_decisions = analyse_decisions(match)
    externals = store_line(match, blunder, format_candidates(equities))
    [verdict] = list_verdicts(externals, blunder)
    assert describe_verdict(verdict) == f"XG, 4-ply: {expected_text}"
    assert format_play(verdict.best.steps) == next(iter(equities))
    disagreements = list_disagreements(externals, [blunder, *other_decisions])
    assert disagreements == [(blunder, verdict)] * disagrees


def test_match_winning_chances_are_converted_for_both_sides(log):
    match = start_match(log, create_position(owner="centre", length=5, score=(2, 0)))
    double, take = analyse_decisions(execute_commands(match, Double(), AnswerDouble(True)))
    no_double_mwc, take_mwc = map(double.scale.convert_equity, (0.9, 1.2))
    externals = store_line(
        match, double, f"mwc {EVALUATION} {no_double_mwc:.4f} {take_mwc:.4f}", "gnubg"
    )
    (_, double_verdict), (_, take_verdict) = list_disagreements(externals, [double, take])
    assert (double_verdict.best.action, double_verdict.loss) == ("double", 0)
    assert (take_verdict.best.action, take_verdict.loss) == ("pass", pytest.approx(0.2, abs=0.002))


def test_analyse_lists_the_disagreements(log, path):
    match = create_blundered_game(log)
    assert invoke_json(path, "analyse", match.id)["disagreements"] == []
    store_line(match, analyse_decisions(match)[0], format_candidates({"6/5 6/3": 0.2}))
    [row] = invoke_json(path, "analyse", match.id)["disagreements"]
    assert (row["best"], row["program_best"], row["program_loss"]) == ("8/5 6/5", "6/5 6/3", 0)
    assert "XG, 4-ply: the best choice." in invoke_cli(path, "analyse", match.id).stdout
