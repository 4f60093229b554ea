from gammon.play.commands import AnswerResignation, Resign, Roll
from gammon.play.profile import set_match_removed
from gammon.projections.practice import query_practice_tally
from gammon.rules.position_record import PositionRecord
from tests.helpers.matches import create_position, start_match

POSITION = create_position({6: 5}, {5: 5}, owner="centre", length=7, score=(2, 1))


def resign_play_out(log, side, size, position=POSITION):
    """The human is White. `side` is on turn in `position`, and resigns."""
    match = start_match(log, position, side, level="expert", is_play_out=True)
    for command in (Roll(), Resign(size), AnswerResignation(True)):
        match.execute_command(command, "computer")
    return match


def test_play_out_ends_after_one_game_and_has_no_dice_rows(log):
    assert resign_play_out(log, 0, 1).state.finished
    query_practice_tally(log, PositionRecord(POSITION))
    assert log.query_rows("SELECT finished, practice FROM matches") == [(1, 1)]
    assert log.query_rows("SELECT * FROM dice") == []


def test_tally_is_by_position_and_by_the_humans_side(log):
    matches = [resign_play_out(log, side, size) for side, size in [(0, 1), (0, 2), (1, 2), (1, 1)]]
    set_match_removed(log, matches[3].id, True)
    resign_play_out(log, 0, 1, create_position({6: 5}, {5: 5}, owner="centre", length=7))
    assert query_practice_tally(log, PositionRecord(POSITION)) == (
        (2, 0, -3, (matches[0].id, matches[1].id)),
        (1, 1, 2, (matches[2].id,)),
    )
