"""The line protocol's replies and error messages."""

import json

import pytest

from gammon.cli.protocol import handle_request
from gammon.rules.movement import OPPONENT
from gammon.rules.variants import NACKGAMMON
from tests.helpers.matches import START, run_cli

VALID_REQUEST = {"ask": "play", "me": START, "opp": START, "dice": [3, 1]}


def send_request(engine, **fields):
    return json.loads(handle_request(engine, json.dumps(VALID_REQUEST | fields)))


def test_process_continues_after_invalid_json_and_opens_no_database(path):
    lines = ["{", "[1]", "", json.dumps(VALID_REQUEST)]
    output = run_cli("--db", path, "engine", input="\n".join(lines)).stdout
    replies = [json.loads(line) for line in output.splitlines()]
    assert [reply.get("error") for reply in replies] == [
        "The request is not valid JSON.",
        "The request is not a JSON object.",
        None,
    ]
    assert replies[2]["move"] == "8/5 6/5" and not path.exists()


def test_moves_lists_each_resulting_position_once(engine):
    reply = send_request(engine, ask="moves", me={6: 1, 5: 1}, opp={1: 1}, dice=[6, 1])
    assert sorted(list(result["me"]) for result in reply["results"]) == [["4"], ["5"]]


def test_cube_reply_doubles_a_last_roll_favourite_but_not_the_opening(engine):
    assert not send_request(engine, ask="cube", level="expert")["double"]
    reply = send_request(engine, ask="cube", me={6: 1}, opp={1: 1})
    assert reply["double"] and reply["no_double"] == pytest.approx(2 * 27 / 36 - 1, abs=1e-3)


@pytest.mark.parametrize(
    "fields, expected_message",
    [
        ({"ask": "dance"}, "ask: unexpected value"),
        ({"dice": None}, "give the dice"),
        ({"dice": [0, 9]}, "dice.0: ensure this value is greater than or equal to 1"),
        ({"dice": [1.5, 2]}, "dice.0: value is not a valid integer"),
        ({"me": {"6": 16}}, "from 0 to 15 checkers"),
        ({"me": {"6": -1}}, "from 0 to 15 checkers"),
        ({"me": {"26": 1}}, "Points run from 1 to 24"),
        ({"me": {"1": 1}}, "Both sides have checkers on point 1"),
        ({"me": {}}, "The game is over"),
        ({"depth": 4}, "The depth runs from 0 to 3"),
        ({"depth": 1, "level": "expert"}, "a depth or a level, not both"),
        ({"cube": {"value": 3}}, "power of two"),
        ({"match": {"length": 3, "score": [3, 0]}}, "one less than the match length"),
        ({"match": {"length": 10**9}}, "at most 64"),
        ({"variant": "chess"}, "variant: unexpected value"),
    ],
)
def test_invalid_field_is_rejected_with_its_cause(engine, fields, expected_message):
    assert send_request(engine)["move"] == "8/5 6/5"
    reply = send_request(engine, **fields)
    assert list(reply) == ["error"] and expected_message in reply["error"]


def test_protocol_lists_ignored_fields(engine):
    assert "ignored" not in send_request(engine, depth=0)
    reply = send_request(engine, dept=0, id=7)
    assert (reply["move"], reply["ignored"]) == ("8/5 6/5", ["dept", "id"])
    reply = send_request(engine, dice=None, dise=[3, 1])
    assert reply == {"error": "To ask for play, give the dice.", "ignored": ["dise"]}


def test_protocol_accepts_nackgammon_and_grandmaster(engine):
    checker_counts = {
        point: count for point, count in enumerate(NACKGAMMON.start[:OPPONENT]) if count
    }
    reply = send_request(
        engine, variant="nackgammon", level="grandmaster", me=checker_counts, opp=checker_counts
    )
    assert reply["move"] == "8/5 6/5"


@pytest.mark.parametrize(
    "checkers", [[6, 5], {"six": 5}, {"6": 5.0}, {"6": True}, {"6": "5"}, {"6": None}, "6"]
)
def test_protocol_rejects_malformed_checker_counts(engine, checkers):
    assert send_request(engine, me=checkers)["error"].startswith("me")


@pytest.mark.parametrize(
    "fields, is_beaver",
    [
        ({"beavers": True}, True),
        ({}, False),
        ({"beavers": True, "match": {"length": 7}}, False),
        ({"beavers": True, "cube": {"value": 2048, "owner": "me"}}, False),
        ({"beavers": True, "me": {5: 1, 2: 1}, "opp": {1: 1}}, False),
    ],
)
def test_underdogs_double_is_beavered_where_allowed(engine, fields, is_beaver):
    reply = send_request(engine, ask="cube", **fields)
    assert reply["beaver"] == is_beaver and reply["take"]


def test_tavla_has_no_cube_and_no_triple_win(engine):
    fields = {"me": {1: 3}, "opp": {23: 8, 6: 7}}
    assert send_request(engine, **fields)["equity"] > 2.9
    assert send_request(engine, variant="tavla", **fields)["equity"] == pytest.approx(2, abs=0.01)
    assert not send_request(engine, ask="cube", variant="tavla", me={6: 1}, opp={1: 1})["double"]
    assert "without the cube" in send_request(engine, variant="tavla", cube={"value": 1})["error"]
