"""Tests of events that are neither play nor help, and of their forms in format 2."""

import pytest

from gammon.events import match as events
from gammon.play.commands import AnswerResignation, Resign, Roll, Settle
from gammon.play.profile import append_event
from gammon.projections.attempts import list_first_attempts
from gammon.projections.move_list import build_move_list
from gammon.projections.tables import update_summaries
from gammon.projections.timeline import Timeline
from tests.helpers.matches import create_move, create_position, create_won_game, start_match


def append_events(match, *new_events):
    for event in new_events:
        append_event(match.log, match.id, event)
    match.load_new_events()


def query_rows(log, sql):
    update_summaries(log)
    return log.query_rows(sql)


@pytest.mark.parametrize("is_format_2", [False, True])
def test_line_left_by_an_import_is_neither_help_nor_an_attempt(log, is_format_2):
    match = create_won_game(log)
    undo = events.Undone(to=match.timeline.head, take_back=False)
    append_events(
        match, *([undo, events.Redone(to=2)] if is_format_2 else [events.HeadMoved(to=2)])
    )
    for command in (Resign(2), AnswerResignation(True)):
        match.execute_command(command)
    attempts = list_first_attempts(match.timeline, 1)
    assert [(attempt.choice, attempt.is_assisted) for attempt in attempts] == [
        ("resign", False),
        ("accept", False),
    ]
    assert query_rows(log, "SELECT assisted, size, points FROM games WHERE won") == [(0, 2, 2)]


def test_first_attempt_of_merged_copies_is_the_earliest_in_time(log):
    match = start_match(log, create_position(owner="centre"))
    for choice, time in [("roll", "2022-06-30T19:00:00Z"), ("double", "2022-06-30T18:00:00Z")]:
        new_events = [events.HeadMoved(to=2), events.RetryOffered(choice=choice)]
        log.append_events(match.id, log.get_stream_version(match.id), new_events, time)
    [attempt] = list_first_attempts(Timeline.load_match(log, match.id), 1)
    assert attempt.choice == "double"


@pytest.mark.parametrize("is_format_2", [False, True])
def test_absorbed_match_has_no_rows(log, is_format_2):
    match = create_won_game(log)
    format_2_events = [
        events.MatchCorrected(config=match.state.config),
        events.GameStarted(by="auto", game=1, score=(0, 0), crawford=False),
        events.MatchRemoved(),
    ]
    append_events(match, *(format_2_events if is_format_2 else [events.MatchAbsorbed(into="a")]))
    assert query_rows(log, "SELECT match FROM matches UNION SELECT match FROM games") == []


def test_removed_match_without_a_move_is_not_absorbed(log):
    append_events(start_match(log), events.MatchRemoved())
    assert query_rows(log, "SELECT removed FROM matches") == [(1,)]


def test_take_at_four_times_the_cube_is_a_beaver(log):
    match = start_match(log, create_position(owner="centre"), dice="imported")
    take = events.DoubleTaken(by="human", side=1, cube=4)
    append_events(match, events.Doubled(by="human", side=0), take)
    entries, attempts = build_move_list(match.timeline.get_game_line()), list_first_attempts(
        match.timeline, 1
    )
    assert [entry.kind for entry in entries] == [attempt.choice for attempt in attempts]
    assert entries[-1].kind == "beaver"


def test_undone_roll_and_play_with_real_dice_are_corrections(log):
    match = start_match(log, dice="typed", first_side=0, doubling=False)
    match.execute_command(Roll((6, 5)))
    match.execute_command(create_move((24, 6), (18, 5), end_turn=True))
    while match.state.dice or match.state.side:
        match.undo_action()
    match.execute_command(Roll((3, 1)))
    match.execute_command(create_move((8, 3), (6, 1), end_turn=True))
    plays = [
        attempt for attempt in list_first_attempts(match.timeline, 1) if attempt.choice == "play"
    ]
    assert [(play.faced.state.dice, play.is_assisted) for play in plays] == [((3, 1), False)]
    sql = "SELECT assisted, roll_65, roll_31 FROM matches JOIN dice USING (match)"
    assert query_rows(log, sql) == [(0, 0, 1)]


def test_play_that_the_tutor_stopped_stays_the_attempt_with_real_dice(log):
    match = start_match(log, create_position(dice=(3, 1)), dice="typed")
    match.execute_command(create_move((6, 3), (6, 1)))
    stopped_board = match.state.current_board
    match.record_retry_offer(create_move())
    match.undo_turn_steps()
    match.execute_command(create_move((8, 3), (6, 1), end_turn=True))
    [attempt] = list_first_attempts(match.timeline, 1)
    assert attempt.before.state.current_board == stopped_board


def test_neither_side_wins_a_settlement_for_no_points(log):
    match = start_match(log, dice="imported")
    match.execute_command(Settle(0, 0))
    assert query_rows(log, "SELECT won, points FROM games") == [(0, 0), (0, 0)]


def test_moving_the_head_ends_the_redo(log):
    match = create_won_game(log)
    match.undo_action()
    append_events(match, events.HeadMoved(to=2))
    assert match.timeline.redo_stack == []
