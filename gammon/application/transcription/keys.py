"""Interprets the keys of a transcription, in which a digit is either a die or part of a point."""

from collections import deque
from functools import partial
from typing import Callable, NamedTuple, Optional

from gammon.application.tasks import Callback
from gammon.application.transcription.drafts import PlayDraft
from gammon.application.transcription.editor import TranscriptionEditor
from gammon.application.transcription.play_filter import POINT_NAMES, Hop, format_hops, parse_hops
from gammon.errors import CommandRejectedError, GammonError
from gammon.i18n import gettext
from gammon.play import commands
from gammon.rules.movement import BAR, OFF

DIE_FACES = "123456"
PAGE_ACTION_COUNT = 10
_NAMES_BY_INITIAL = {name[0]: name for name in POINT_NAMES.values()}


class _PossiblePoint(NamedTuple):
    """Digits that were read as dice, but are a point of `draft` if a slash follows."""

    digits: str
    draft: PlayDraft


class KeyInterpreter:
    """Keys that are typed before the engine has ranked the plays wait for it, in order.

    A key is a character in lower case, or a Tk keysym such as `Left`.
    """

    def __init__(
        self, editor: TranscriptionEditor, on_change: Callback, on_error: Callback
    ) -> None:
        self.editor, self._on_change, self._on_error = editor, on_change, on_error
        self.first_digit = ""  # of a roll or a point
        self.error = ""  # why the last input was refused
        self._inputs: deque[Callback] = deque()
        self._possible_point: Optional[_PossiblePoint] = None
        self._optional_letters = ""  # the rest of "bar" or "off"
        editor.on_ranked = self._process_inputs
        take, refuse = (commands.AnswerDouble(take=take) for take in (True, False))
        self.actions_by_key: dict[str, Callable[[], object]] = {
            "d": partial(editor.enter_command, commands.Double()),
            "t": partial(editor.enter_command, take),
            "p": partial(editor.enter_command, refuse),
            "-": partial(editor.enter_command, refuse),
            "+": lambda: editor.enter_command(take if self._is_answering else commands.Double()),
            "r": editor.begin_resignation,
            "s": editor.switch_starter,
            "i": lambda: self._get_play_draft().toggle_illegal(),
            "Return": editor.accept_draft,
            "Up": partial(self._move_selection, -1),
            "Down": partial(self._move_selection, 1),
            "Left": partial(editor.move_cursor, -1),
            "Right": partial(editor.move_cursor, 1),
            "Prior": partial(editor.move_cursor, -PAGE_ACTION_COUNT),
            "Next": partial(editor.move_cursor, PAGE_ACTION_COUNT),
            "Home": lambda: editor.move_cursor(-len(editor.actions)),
            "End": editor.select_end,
            "Escape": self._cancel_input,
            "Insert": editor.begin_insertion,
            "n": editor.begin_insertion,  # a Mac has no Insert key
            "Delete": editor.delete_action,
            "Control-z": editor.revert_correction,
        }

    def press_key(self, key: str) -> None:
        self._submit_input(partial(self._interpret_key, key))

    def run_action(self, action: Callback) -> None:
        """Run the `action` of a click or a menu after the keys that were typed before it."""

        def run_without_partial_input() -> None:
            self.first_digit, self._possible_point, self._optional_letters = "", None, ""
            action()

        self._submit_input(run_without_partial_input)

    def click_point(self, point: int) -> None:
        """Type `point` as the source of a move, or as the target if there is a source."""

        def type_point() -> None:
            draft, name = self._get_play_draft(), POINT_NAMES.get(point, point)
            if not draft.text.endswith("/"):
                _set_possible_text(draft, _append_move(draft.text, f"{name}/"))
            elif parse_hops(draft.text)[-1] == Hop(point, None):
                draft.set_text(draft.text.rpartition(" ")[0])
            else:
                _set_possible_text(draft, f"{draft.text}{name} ")

        self.run_action(type_point)

    def drag_checker(self, source: int, target: int) -> None:
        def type_move() -> None:
            draft = self._get_play_draft()
            text = draft.text.rpartition(" ")[0] if draft.text.endswith("/") else draft.text
            _set_possible_text(draft, _append_move(text, format_hops([Hop(source, target)])))

        self.run_action(type_move)

    @property
    def _is_answering(self) -> bool:
        return self.editor.state.phase in ("doubled", "beavered")

    def _submit_input(self, action: Callback) -> None:
        self._inputs.append(action)
        self._process_inputs()

    def _process_inputs(self) -> None:
        while self._inputs and not self.editor.is_waiting:
            self.error = ""
            try:
                self._inputs.popleft()()
                self._check_typed_play()
            except GammonError as error:
                self.error = str(error)
                self._on_error()
                if not isinstance(error, CommandRejectedError):  # the log refused the write
                    self._inputs.clear()
                    self.editor.reload_match()
        self._on_change()

    def _check_typed_play(self) -> None:
        """An impossible play stays typed, to be erased or marked as illegal."""
        draft = self.editor.draft
        if isinstance(draft, PlayDraft) and draft.text and not (draft.options or draft.is_illegal):
            raise CommandRejectedError(draft.explain_mismatch(draft.text))

    def _interpret_key(self, key: str) -> None:
        optional_letters, self._optional_letters = self._optional_letters, ""
        possible_point, self._possible_point = self._possible_point, None
        if key == optional_letters[:1]:
            self._optional_letters = optional_letters[1:]
        elif key.isdecimal():
            self._type_digit(key)
        elif key == "/":
            self._type_slash(possible_point)
        elif self.first_digit:
            self._interpret_key_after_digit(key)
        elif key == "BackSpace":
            self._erase_input()
        elif key == "b" and self._is_answering:
            self.editor.enter_command(commands.Beaver())
        elif key in _NAMES_BY_INITIAL:
            self._type_name(_NAMES_BY_INITIAL[key])
        elif key in (" ", "*", "(", ")"):
            self._type_punctuation(key)
        elif key in self.actions_by_key:
            self.actions_by_key[key]()
        else:
            message = gettext("The key {key} does nothing here.")
            raise CommandRejectedError(message.format(key=key.upper()))

    def _interpret_key_after_digit(self, key: str) -> None:
        if key in ("BackSpace", "Escape"):
            self.first_digit = ""
        elif key not in ("-", " "):  # a roll may be typed as it is written, 3-1
            raise CommandRejectedError(gettext("Type the second die, or Backspace."))

    def _type_digit(self, digit: str) -> None:
        draft = self.editor.draft if isinstance(self.editor.draft, PlayDraft) else None
        if draft and not self.first_digit and _is_move_continued(draft, digit):
            draft.set_text(draft.text + digit)
            return
        digits = self.first_digit + digit
        is_point = OFF < int(digits) <= BAR
        if digit in DIE_FACES and not self.first_digit:
            self.first_digit = digit
        elif digit in DIE_FACES:
            self._possible_point = _PossiblePoint(digits, draft) if draft and is_point else None
            self.first_digit = ""
            self.editor.enter_roll((int(digits[0]), int(digit)))
        elif draft and is_point and draft.find_boards(_append_move(draft.text, digits)):
            self.first_digit = ""
            draft.set_text(_append_move(draft.text, digits))
        else:
            self._possible_point = _PossiblePoint(digits, draft) if draft and is_point else None
            raise CommandRejectedError(gettext("A die shows a number from 1 to 6."))

    def _type_slash(self, possible_point: Optional[_PossiblePoint]) -> None:
        digits, draft = possible_point or (self.first_digit, self._get_play_draft())
        self.first_digit = ""
        if draft is not self.editor.draft:
            self.editor.cancel_roll(draft)
        draft.set_text(
            _append_move(draft.text, f"{digits}/") if digits else draft.text.rstrip("/") + "/"
        )

    def _type_name(self, name: str) -> None:
        draft = self._get_play_draft()
        self._optional_letters = name[1:]
        if draft.text.endswith("/"):
            draft.set_text(draft.text + name)
        else:
            _set_possible_text(
                draft, _append_move(draft.text, f"/{name}" if name == "off" else name)
            )

    def _type_punctuation(self, character: str) -> None:
        """Hits are implied, and a space between rolls means nothing."""
        draft = self.editor.draft
        if isinstance(draft, PlayDraft) and draft.text and character != "*":
            draft.set_text(draft.text.rstrip(character) + character)

    def _erase_input(self) -> None:
        editor, draft = self.editor, self.editor.draft
        if isinstance(draft, PlayDraft) and draft.text:
            is_name = draft.text.endswith(tuple(POINT_NAMES.values()))
            draft.set_text(draft.text[: -3 if is_name else -1])
        elif editor.cursor is not None:
            raise CommandRejectedError(gettext("Delete removes this turn, and Esc leaves it."))
        elif draft and not isinstance(draft, PlayDraft):
            editor.select_end()
        else:
            editor.retract_action()

    def _cancel_input(self) -> None:
        draft = self.editor.draft
        if isinstance(draft, PlayDraft) and draft.text and not draft.is_illegal:
            draft.set_text("")
        else:
            self.editor.select_end()

    def _move_selection(self, offset: int) -> None:
        if not self.editor.draft:
            raise CommandRejectedError(gettext("Enter the two dice, each from 1 to 6."))
        self.editor.draft.move_selection(offset)

    def _get_play_draft(self) -> PlayDraft:
        if not isinstance(self.editor.draft, PlayDraft):
            raise CommandRejectedError(gettext("Enter the two dice, each from 1 to 6."))
        return self.editor.draft


def _append_move(text: str, move_text: str) -> str:
    return f"{text.rstrip()} {move_text}".lstrip()


def _set_possible_text(draft: PlayDraft, text: str) -> None:
    if not draft.is_illegal and not draft.find_boards(text):
        raise CommandRejectedError(draft.explain_mismatch(text))
    draft.set_text(text)


def _is_move_continued(draft: PlayDraft, digit: str) -> bool:
    """Return whether `digit` belongs to the typed play. No roll can follow an impossible one."""
    text = draft.text
    if draft.is_illegal or text.endswith(("/", "(")) or not draft.is_whole_match(text):
        return True
    return text.endswith(("/1", "/2")) and draft.is_whole_match(text + digit)
