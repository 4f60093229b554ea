import random

import pytest

from gammon.errors import CommandRejectedError, GammonError
from gammon.events.log import EventLog
from gammon.events.match import TurnEnded
from gammon.play.aggregate import MatchAggregate
from gammon.play.commands import (
    AnswerDouble,
    Concede,
    Double,
    PlayIllegally,
    Roll,
    Settle,
    StartNextGame,
)
from gammon.play.profile import append_event
from gammon.play.rebase import find_misfit
from gammon.projections.actions import list_actions, list_pending_actions
from gammon.projections.attempts import list_first_attempts
from gammon.projections.tables import update_summaries
from gammon.rules.board import create_board
from tests.helpers.matches import (
    START,
    create_move,
    create_position,
    play_random_match,
    start_match,
)


def create_turn(dice, *steps):
    return [Roll(dice), create_move(*steps, end_turn=True)]


TURNS = [
    create_turn((3, 1), (8, 3), (6, 1)),
    create_turn((4, 2), (8, 4), (6, 2)),
    create_turn((2, 1), (13, 2), (5, 1)),  # needs the 5 point of the first turn
    create_turn((6, 1), (13, 6), (8, 1)),
]
OTHER_FIRST_TURN = create_turn((3, 1), (13, 3), (24, 1))


def transcribe_match(log, actions=TURNS, is_transcribed=True, **config):
    match = start_match(log, dice="imported", is_transcribed=is_transcribed, **config)
    for command in (command for action in actions for command in action):
        match.execute_command(command)
    return match


def list_line_events(match):
    return [node.event for action in list_actions(match.timeline) for node in action.nodes]


def list_notes(match):
    return [match.timeline.notes.get(action.version) for action in list_actions(match.timeline)]


def test_corrected_match_equals_one_that_was_entered_correctly(log):
    wrong_turn = create_turn((5, 2), (13, 5), (13, 2))
    match = transcribe_match(log, [TURNS[0], wrong_turn, *TURNS[2:], [Concede(1, 1)]])
    assert match.rebase_line(2, 3, [TURNS[1]]) is None
    expected_match = transcribe_match(log, [*TURNS, [Concede(1, 1)]])
    assert list_line_events(match) == list_line_events(expected_match)
    attempts, expected_attempts = (
        [attempt.before.state[1:] for attempt in list_first_attempts(each.timeline, 1)]
        for each in (match, expected_match)
    )
    assert attempts == expected_attempts and len(attempts) == 7
    assert not match.timeline.assisted_games and not match.timeline.list_abandoned_branch_heads(1)
    update_summaries(log)
    rows = [row[1:] for row in log.query_rows("SELECT * FROM dice ORDER BY side")]
    assert rows[0] == rows[1] and rows[2] == rows[3]


def test_turns_from_the_misfit_on_return_after_a_second_correction(log):
    match = transcribe_match(log)
    expected_events = list_line_events(match)
    match.write_note(list_actions(match.timeline)[4].version, "last")
    misfit = match.rebase_line(1, 2, [OTHER_FIRST_TURN])
    assert (misfit.action_index, misfit.reason) == (3, "You have no checker there.")
    match = MatchAggregate(log, match.id)
    assert find_misfit(match.timeline) == misfit and len(list_pending_actions(match.timeline)) == 2
    with pytest.raises(CommandRejectedError, match="no longer fits"):
        match.rebase_line(4, 5, [])
    assert match.rebase_line(1, 2, [TURNS[0]]) is None
    assert list_line_events(match) == expected_events
    assert list_notes(match) == [None, None, None, None, "last"]


def test_two_missed_turns_are_inserted_one_at_a_time(log):
    match = transcribe_match(log, [TURNS[0], TURNS[3]])
    assert "other player's turn" in match.rebase_line(2, 2, [TURNS[1]]).reason
    assert match.rebase_line(3, 3, [TURNS[2]]) is None
    assert list_line_events(match) == list_line_events(transcribe_match(log))


def test_deleting_the_last_pending_action_clears_the_misfit(log):
    match = transcribe_match(log, TURNS[:3])
    assert match.rebase_line(1, 2, [OTHER_FIRST_TURN])
    assert match.rebase_line(3, 4, []) is None and len(list_actions(match.timeline)) == 3


def test_notes_follow_replaced_and_kept_moves_and_outlive_deleted_ones(log):
    match = transcribe_match(log)
    old_versions = [action.version for action in list_actions(match.timeline)]
    for index, version in enumerate(old_versions[1:], 1):
        match.write_note(version, f"note {index}")
    match.rebase_line(2, 3, [create_turn((5, 2), (13, 5), (13, 2))])
    assert list_notes(match) == [None, "note 1", "note 2", "note 3", "note 4"]
    new_versions = [action.version for action in list_actions(match.timeline)]
    assert list(map(match.timeline.resolve_version, old_versions)) == new_versions
    match.rebase_line(4, 5, [])
    match.write_note(old_versions[2], "edited through its old version")
    assert list_notes(match)[2:] == ["edited through its old version", "note 3\nnote 4"]


def test_later_games_get_the_corrected_score_and_crawford_game(log):
    game = [TURNS[0], [Concede(1, 1)], [StartNextGame()]]
    match = transcribe_match(log, [*game, *game, TURNS[0]], length=4)
    assert (match.state.score, match.state.crawford) == ((2, 0), False)
    assert match.rebase_line(2, 3, [[Concede(1, 2)]]) is None
    assert (match.state.score, match.state.crawford, match.state.turn_number) == ((3, 0), True, 2)
    assert match.rebase_line(2, 3, [[Concede(1, 3)]]).reason == "The match is over."


def test_inserted_double_changes_the_points_of_the_game(log):
    match = transcribe_match(log, [*TURNS, [Concede(1, 2)]])
    assert match.rebase_line(2, 2, [[Double()], [AnswerDouble(True)]]) is None
    assert match.state.score == (4, 0)


def test_inserted_double_changes_the_points_of_a_game_that_was_borne_off(log):
    position = create_position({1: 1}, {1: 1}, owner="centre")
    match = transcribe_match(log, [create_turn((2, 1), (1, 2))], position=position)
    assert match.rebase_line(1, 1, [[Double()], [AnswerDouble(True)]]) is None
    assert match.state.score == (2, 0)


def test_note_follows_an_action_that_is_replaced_by_another_kind(log):
    match = transcribe_match(log, TURNS[:2])
    match.write_note(list_actions(match.timeline)[2].version, "second")
    match.rebase_line(2, 3, [[Double()]])
    assert list_notes(match) == [None, None, "second"]


def test_corrected_length_keeps_the_line_and_its_notes(log):
    match = transcribe_match(log, [*TURNS, [Concede(1, 1)], [StartNextGame()]], length=5)
    match.write_note(list_actions(match.timeline)[1].version, "first")
    assert match.rebase_line(0, 0, [], match.state.config.copy(update={"length": 2})) is None
    assert match.state.crawford and list_notes(match)[1] == "first"


def test_illegal_play_is_kept_only_while_the_position_before_it_is(log):
    board = create_board({24: 2, 13: 4, 8: 4, 6: 5}, {24: 2, 13: 5, 8: 2, 6: 4, 5: 2})
    match = transcribe_match(log, [TURNS[0], [Roll((2, 1)), PlayIllegally(board)]])
    assert match.rebase_line(1, 2, [create_turn((3, 1), (6, 1), (8, 3))]) is None
    assert "illegal play" in match.rebase_line(1, 2, [OTHER_FIRST_TURN]).reason


@pytest.mark.parametrize(
    "start, replacement",
    [
        (1, create_turn((3, 1), (8, 3))),
        (1, create_turn((3, 3), (8, 3))),
        (0, TURNS[0]),
        (2, [Roll((2, 1)), PlayIllegally(create_board({**START, 6: 4, 19: 1}, START))]),
    ],
)
def test_replacement_that_does_not_fit_changes_nothing(log, start, replacement):
    match = transcribe_match(log)
    version = match.timeline.version
    with pytest.raises(GammonError):
        match.rebase_line(start, start + 1, [replacement])
    assert log.get_stream_version(match.id) == version


def test_match_with_the_apps_dice_is_not_corrected(log):
    with pytest.raises(CommandRejectedError, match="app's dice"):
        start_match(log).rebase_line(1, 1, [])


def test_recording_commands_need_a_recorded_match(log):
    with pytest.raises(CommandRejectedError, match="transcribed"):
        start_match(log, first_side=0).execute_command(Concede(1, 3))


def test_money_session_continues_after_a_settlement_for_nothing(log):
    transcribe_match(log, [TURNS[0], [Settle(0, 0)], [StartNextGame()], TURNS[0], [Settle(1, 3)]])
    update_summaries(log)
    rows = log.query_rows("SELECT won, points FROM games ORDER BY game, side")
    assert rows == [(0, 0), (0, 0), (0, -3), (1, 3)]


@pytest.mark.parametrize("seed", range(12))
def test_deleting_any_action_and_restoring_it_restores_the_line(seed):
    generator, log = random.Random(seed), EventLog(None)
    variant = ["backgammon", "narde", "tavla"][seed % 3]
    match = start_match(
        log, dice="typed", variant=variant, length=3 * (seed % 2), allows_beavers=True
    )
    play_random_match(match, generator, 0.1)
    expected_events, actions = list_line_events(match), list_actions(match.timeline)
    match.write_note(actions[-1].version, "last")
    for index in generator.sample(range(1, len(actions) - 1), min(len(actions) - 2, 5)):
        match.rebase_line(index, index + 1, [])
        assert match.rebase_line(index, index, [actions[index]]) is None
        assert list_line_events(match) == expected_events
    assert list_notes(MatchAggregate(log, match.id))[-1] == "last"


@pytest.mark.parametrize("is_transcribed", [None, True])
def test_turn_without_a_roll_is_checked_again_only_if_it_was_transcribed(log, is_transcribed):
    match = transcribe_match(log, TURNS[:1], is_transcribed)
    append_event(log, match.id, TurnEnded(by="auto", side=1))
    match.load_new_events()
    assert bool(match.rebase_line(1, 2, [OTHER_FIRST_TURN])) == bool(is_transcribed)
