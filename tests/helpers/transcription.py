"""Types matches into the transcription, as a person who watches the list of plays would."""

import contextlib
import time

from gammon.application.tasks import EngineExecutor
from gammon.application.transcription.details import MatchDetails, start_transcription
from gammon.application.transcription.drafts import PlayDraft
from gammon.application.transcription.editor import TranscriptionEditor
from gammon.application.transcription.keys import KeyInterpreter
from gammon.application.transcription.play_filter import Hop, find_hops, format_hops
from gammon.errors import CommandRejectedError
from gammon.play import commands
from gammon.play.aggregate import MatchAggregate
from gammon.projections.actions import list_actions
from gammon.projections.move_list import build_move_list, format_move_list_entry
from gammon.projections.profile import PlayerRegistry
from tests.helpers.matches import choose_random_command

TIMEOUT_SECONDS = 120  # the first wait may include compiling the engine
MAX_ARROW_COUNT = 5  # a play further down the list is typed
_CUBE_KEYS = {"doubled": "d", "double_taken": "t", "double_refused": "p", "beavered": "b"}


class Transcriber:
    """Drives a `KeyInterpreter` without Tk. It is also the scheduler of its executor."""

    def __init__(self, match):
        self._callbacks = []
        self.executor = EngineExecutor(self)
        self.open_match(match)

    def call_later(self, _delay_ms, callback):
        self._callbacks.append(callback)

    def open_match(self, match):
        self.match = MatchAggregate(match.log, match.id)
        self.editor = TranscriptionEditor(self.match, self.executor)
        self.interpreter = KeyInterpreter(
            self.editor, lambda: None, lambda: self._errors.append(self.interpreter.error)
        )
        self.wait_for_engine()

    def wait_for_engine(self):
        deadline = time.perf_counter() + TIMEOUT_SECONDS
        while self.editor.is_waiting:
            assert time.perf_counter() < deadline
            time.sleep(0.0005)
            self._callbacks.pop(0)()

    def press_keys(self, *keys):
        """Press all `keys` ahead of the engine, and return their error messages."""
        self._errors = []
        for key in keys:
            self.interpreter.press_key(key)
        self.wait_for_engine()
        return " ".join(self._errors)

    def list_moves(self):
        return list_moves(self.match.timeline)


def create_transcription(log, variant="backgammon", length=5, **fields):
    details = MatchDetails(("Ann", "Bob"), variant, length, **fields)
    return MatchAggregate(log, start_transcription(log, PlayerRegistry(log), details))


def create_random_transcription(log, length, generator):
    match = create_transcription(log, length=length)
    with log.begin_transaction():
        while not match.state.finished:
            with contextlib.suppress(CommandRejectedError):  # a double as the opening roll
                match.execute_command(choose_random_command(match.state, generator, 0))
    return match


def list_moves(timeline):
    """Return the side and text of each entry of the move lists of `timeline`."""
    return [
        (entry.side, format_move_list_entry(entry))
        for tip in timeline.get_game_tips().values()
        for entry in build_move_list(timeline.get_game_line(tip))
    ]


def generate_match_keys(source_timeline, editor):
    """Yield the keys for `source_timeline`. Each must have its effect before the next is read."""
    for action in list_actions(source_timeline):
        yield from generate_action_keys(action, editor)
    if editor.draft and editor.draft.get_command():
        yield "Return"


def generate_action_keys(action, editor):
    event = next((node.event for node in action.nodes if node.event.type == "rolled"), action.event)
    if event.type in _CUBE_KEYS:
        yield _CUBE_KEYS[event.type]
    elif event.type == "turn_ended":
        yield from ["Return"] * (2 if editor.draft else 1)
    elif event.type == "rolled":
        dice = sorted(event.dice, reverse=not event.side) if event.turn == 1 else event.dice
        yield from map(str, dice)
        if isinstance(editor.draft, PlayDraft):
            if editor.draft.state.side != event.side:
                yield "s"
            yield from _generate_play_keys(action, editor.draft)
    elif (result := action.after.result) and result.ending == "resigned":
        yield "r"
        option_commands = [option.command for option in editor.draft.options]
        yield from ["Down"] * option_commands.index(
            commands.Concede(1 - result.winner, result.size)
        )


def _generate_play_keys(action, draft):
    if action.nodes[-1].event.type == "rolled":
        yield "Up"
        return
    state = action.nodes[-2].state
    if any(node.event.type == "played_illegally" for node in action.nodes):
        yield from [
            "i",
            *format_hops(find_hops(state.board, state.current_board)).strip(),
            "Return",
        ]
        return

    def count_arrows():
        boards = [option.board for option in draft.options]
        return boards.index(state.current_board) - draft.selected_index

    for step in sorted(state.steps, reverse=True):
        if count_arrows() > MAX_ARROW_COUNT:
            yield from format_hops([Hop(step.source, step.target)])
    yield from ["Down" if count_arrows() > 0 else "Up"] * abs(count_arrows())
