"""Collections of saved positions, and the search of mistakes by score."""


import pytest

from gammon.analysis.collections import (
    compute_position_id,
    list_collections,
    list_saved_positions,
    parse_tags,
    remove_position,
    rename_collection,
    save_position,
)
from gammon.analysis.mistakes import MistakeFilter, count_mistakes, search_mistakes
from gammon.errors import CommandRejectedError
from gammon.events.log import EventLog
from gammon.play.commands import AnswerDouble, Double
from gammon.projections.history import list_matches
from gammon.projections.profile import PlayerRegistry
from gammon.rules.position import Position
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import NARDE
from tests.helpers.analysis import analyse_decisions, execute_commands
from tests.helpers.matches import create_position, start_match

OPENING_RECORD = PositionRecord(create_position(dice=(3, 1)))
LAST_ROLL_RECORD = PositionRecord(create_position({2: 1, 3: 1}, {1: 1}, owner="centre"))


@pytest.mark.parametrize(
    "record",
    [
        OPENING_RECORD,
        PositionRecord(create_position(cube=2, owner="me", length=7, score=(1, 4)), 1, True),
        PositionRecord(
            create_position(dice=(1, 6), owner="centre", length=3, score=(2, 0), crawford=True)
        ),
        PositionRecord(create_position(cube=4, owner="opp", jacoby=True), 1),
        PositionRecord(Position(NARDE, NARDE.start, (5, 5)), 1),
    ],
)
def test_saved_position_survives_round_trip(log, record):
    saved_position = save_position(
        log, record, " Мои  позиции", "a\n'note'", parse_tags("prime, ,Prime,б")
    )
    assert list_saved_positions(EventLog(log.path)) == [saved_position]
    assert saved_position[1:5] == ("Мои позиции", record, "a\n'note'", ("Prime", "б"))
    assert list_matches(log) == []


def test_collections_are_edited_searched_and_renamed(log):
    save_position(log, OPENING_RECORD, "Openings", "old", match_id="abc", version=4)
    edited_position = save_position(log, OPENING_RECORD, "openings", "The five point", ["easy"])
    race_position = save_position(log, LAST_ROLL_RECORD, "Races")
    assert (edited_position.match_id, list_collections(log)) == ("abc", {"Openings": 1, "Races": 1})
    assert (
        list_saved_positions(log, tag="EASY")
        == list_saved_positions(log, text="five")
        == [edited_position]
    )
    with pytest.raises(CommandRejectedError, match="already a collection"):
        rename_collection(log, "Openings", "races")
    rename_collection(log, "Openings", "First rolls")
    remove_position(log, race_position)
    assert list_saved_positions(log) == [edited_position._replace(collection="First rolls")]


@pytest.mark.parametrize(
    "arguments", [("",), ("x" * 61,), ("A", "x" * 5001), ("A", "", list(map(str, range(21))))]
)
def test_input_exceeding_limit_is_rejected(log, arguments):
    with pytest.raises(CommandRejectedError):
        save_position(log, OPENING_RECORD, *arguments)
    assert list_collections(log) == {}


def test_position_id_is_stable():
    assert compute_position_id(OPENING_RECORD) == "position-775c57bff6a978cba6d2"


def test_score_filters_are_relative_to_side_of_mistake(log):
    match = start_match(log, create_position(owner="centre", length=7, score=(1, 3)))
    analyse_decisions(execute_commands(match, Double(), AnswerDouble(False)))
    players = PlayerRegistry(log)

    def find_actions(**fields):
        mistakes = search_mistakes(log, players, MistakeFilter(**fields))
        assert len(mistakes) == count_mistakes(log, players, MistakeFilter(**fields))
        return [mistake.choice.action for mistake in mistakes]

    assert find_actions(score="trailing") == find_actions(away=(6, 4)) == ["double"]
    assert find_actions(score="leading") == ["pass"]
    assert find_actions(score="money") == find_actions(score="crawford") == []
