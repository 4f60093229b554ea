import random
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings, strategies
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from gammon.application.maintenance import find_integrity_errors
from gammon.errors import CommandRejectedError
from gammon.events.log import EventLog
from gammon.play.aggregate import MatchAggregate
from gammon.play.commands import EndTurn, Move, Roll
from gammon.projections.tables import update_projections
from gammon.rules.movement import OPPONENT
from gammon.rules.turn import generate_plays
from tests.helpers.matches import (
    choose_random_command,
    create_move,
    create_position,
    play_random_match,
    start_match,
)


class MatchMachine(RuleBasedStateMachine):
    @initialize(
        variant=strategies.sampled_from(["backgammon", "narde"]),
        match_length=strategies.sampled_from([0, 3]),
        seed=strategies.integers(0, 999),
    )
    def start_match(self, variant, match_length, seed):
        self.directory = tempfile.TemporaryDirectory()
        self.path = Path(self.directory.name) / "gammon.db"
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("gammon.play.aggregate.generate_seed", lambda: f"{seed:064x}")
            self.match = start_match(EventLog(self.path), variant=variant, length=match_length)
        self.initial_state, self.generator, self.dice_by_turn = (
            self.match.state,
            random.Random(seed),
            {},
        )

    @rule(command_count=strategies.integers(1, 80))
    def play_commands(self, command_count):
        with self.match.log.begin_transaction():
            for _ in range(command_count):
                if not self.match.state.finished:
                    self.match.execute_command(
                        choose_random_command(self.match.state, self.generator, 0.06)
                    )
                    self.check_dice_are_unchanged()

    @precondition(lambda self: self.match.timeline.create_undo_event())
    @rule(undo_count=strategies.integers(1, 30), should_redo=strategies.booleans())
    def undo_actions(self, undo_count, should_redo):
        states = []
        while len(states) < undo_count and self.match.timeline.create_undo_event():
            states.append(self.match.state)
            self.match.undo_action()
        for state in reversed(states if should_redo else []):
            self.match.redo_action()
            assert self.match.state == state

    @precondition(lambda self: self.match.timeline.redo_stack)
    @rule()
    def redo_action(self):
        self.match.redo_action()

    @rule()
    def reopen_log(self):
        previous_match = self.match
        update_projections(previous_match.log)
        previous_match.log.close()
        self.match = MatchAggregate(EventLog(self.path), previous_match.id)
        assert self.match.state == previous_match.state
        assert self.match.timeline.redo_stack == previous_match.timeline.redo_stack

    @invariant()
    def check_checker_counts(self):
        board = self.match.state.current_board
        assert sum(board[:OPPONENT]) == sum(board[OPPONENT:]) == 15

    @invariant()
    def check_dice_are_unchanged(self):
        state = self.match.state
        if state.dice:
            assert (
                self.dice_by_turn.setdefault((state.game, state.turn_number), state.dice)
                == state.dice
            )

    def teardown(self):
        with self.match.log.begin_transaction():
            while self.match.timeline.create_undo_event():
                self.match.undo_action()
        assert self.match.state == self.initial_state
        assert list(find_integrity_errors(self.match.log)) == []
        self.match.log.close()
        self.directory.cleanup()


TestMatch = MatchMachine.TestCase
TestMatch.settings = settings(max_examples=12, stateful_step_count=20)


def test_undo_reverts_computer_reply_and_redo_restores_it(log):
    match = start_match(log, create_position(dice=(3, 1)), level="expert")
    match.execute_command(create_move((8, 3), (6, 1)))
    state_before_reply = match.state
    match.execute_command(EndTurn())
    match.execute_command(Roll())
    match.execute_command(
        Move(next(generate_plays(match.state.turn))[0], end_turn=True), by="computer"
    )
    state_after_reply = match.state
    match.undo_action()
    assert match.state == state_before_reply
    match.redo_action()
    assert match.state == state_after_reply


def test_undo_marks_game_assisted_only_after_turn_ends(log):
    match = start_match(log, create_position(dice=(3, 1)))
    match.execute_command(create_move((8, 3)))
    match.undo_action()
    assert not match.timeline.assisted_games
    match.execute_command(create_move((8, 3), (6, 1), end_turn=True))
    match.undo_action()
    assert match.timeline.assisted_games == {1}
    assert len(match.timeline.list_abandoned_branch_heads(1)) == 1


def test_hint_preserves_redo_stack_and_move_clears_it(log):
    match = start_match(log, create_position(dice=(3, 1)))
    match.execute_command(create_move((8, 3)))
    match.undo_action()
    match.record_hint()
    assert match.timeline.redo_stack
    match.execute_command(create_move((13, 3)))
    with pytest.raises(CommandRejectedError):
        match.redo_action()
    assert match.timeline.list_abandoned_branch_heads(1) == []


def test_undo_reverts_game_result(log, seeded_dice):
    match = play_random_match(start_match(log), random.Random(1))
    match.undo_action()
    assert not match.state.result and match.state.score == (0, 0)
