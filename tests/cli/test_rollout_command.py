"""`gammon rollout`."""

import json
import signal

import pytest

from gammon.analysis import rollout_runner
from gammon.errors import GammonError
from tests.helpers.analysis import invoke_cli, invoke_json

OPENING_XGID = "XGID=-b----E-C---eE---c-e----B-:0:0:1:{dice}:0:0:0:0:10"


def test_plays_are_printed_as_json(path):
    xgid = OPENING_XGID.format(dice=31)
    output = invoke_json(path, "rollout", xgid, "--plays", 2, "--trials", 36)
    best_play, second_play = output["plays"]
    assert (output["trials"], best_play["move"]) == (36, "8/5 6/5")
    assert best_play["equity"] > second_play["equity"] and 0.5 <= output["confidence"] < 1
    assert list(best_play) == ["move", "equity", "standard_error", "probabilities"]
    assert best_play["probabilities"]["win"] == pytest.approx(0.55, abs=0.03)


def test_cube_decision_is_printed(path):
    arguments = "rollout", OPENING_XGID.format(dice="00").removeprefix("XGID="), "--trials", 36
    output = invoke_json(path, *arguments)
    assert output["no_double"]["equity"] > output["double_take"]["equity"]
    assert output["double_take"]["standard_error"] > 0
    text = invoke_cli(path, *arguments).stdout
    assert "Right action: No double" in text and "36 trials at depth 0. Confidence in" in text


def test_confidence_stops_a_truncated_rollout_early(path):
    arguments = "rollout", OPENING_XGID.format(dice=31), "--truncate", 3, "--trials", 400
    stopped_output = invoke_json(path, *arguments, "--confidence", 0.99)
    assert stopped_output["trials"] < 400 and stopped_output["confidence"] >= 0.99
    assert invoke_json(path, *arguments)["trials"] == 400


def test_narde_position_is_accepted_as_json(path):
    position = json.dumps({"me": {"24": 15}, "opp": {"24": 15}, "dice": [6, 5]})
    text = invoke_cli(path, "rollout", position, "--variant", "narde", "--trials", 4).stdout
    assert "24/13" in text and "Confidence" not in text
    with pytest.raises(GammonError, match="has no position ids"):
        invoke_cli(path, "rollout", OPENING_XGID.format(dice=31), "--variant", "narde")


def test_interrupt_prints_partial_result(path, monkeypatch):
    summarise_trials = rollout_runner.summarise_trials

    def interrupt_after_block(block):
        signal.raise_signal(signal.SIGINT)
        return summarise_trials(block)

    monkeypatch.setattr(rollout_runner, "summarise_trials", interrupt_after_block)
    arguments = "--trials", 1_000_000, "--threads", 2, "--truncate", 4
    assert (
        2
        <= invoke_json(path, "rollout", OPENING_XGID.format(dice=31), *arguments)["trials"]
        < 20_000
    )


@pytest.mark.parametrize(
    "option, value",
    [
        ("--trials", 1),
        ("--depth", 4),
        ("--trails", 9),
        ("--truncate", 0),
        ("--confidence", 95),
        ("--confidence", "nan"),
    ],
)
def test_invalid_option_is_rejected(path, option, value):
    result = invoke_cli(path, "rollout", OPENING_XGID.format(dice=31), option, value)
    assert result.exit_code == 2 and option in result.stderr
