"""Learn's card of the drills that are made from a player's own mistakes."""

import tkinter as tk

from gammon.i18n import gettext, ngettext
from gammon.lessons.progress import LearningProgress
from gammon.lessons.puzzles import PuzzleCounts, count_own_puzzles, list_own_puzzles
from gammon.projections.history import list_likely_users
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.screen import pack_horizontally
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, create_frame, get_background_colour, set_visible
from gammon.ui.widgets.controls import Button, Dropdown

LEARNED_STREAK_LENGTH = 3  # consecutive correct answers after which a puzzle counts as learned


class OwnDrills(tk.Frame):
    def __init__(self, parent: tk.Misc, app: AppContext) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self._app, self._progress = app, LearningProgress(app.log)
        self._puzzle_counts: dict[str, PuzzleCounts] = {}
        self.columnconfigure(0, weight=1)
        self._label = Label(self, size=13, muted=True, wrap=True)
        self._label.grid(row=0, sticky="ew", padx=scale_pixels(2))
        self._controls = row = create_frame(self)
        row.grid(row=1, sticky="ew", pady=(scale_pixels(8), 0))
        self._player_dropdown: Dropdown[str] = Dropdown(row, {"": ""}, self._show_status, 200)
        self._practise_button = Button(row, gettext("Practise"), self._start_drill)
        pack_horizontally(self._player_dropdown, self._practise_button)

    def load_counts(self) -> None:
        players = self._app.players
        self._puzzle_counts = count_own_puzzles(self._app.log, players, self._progress)
        player_ids = sorted(self._puzzle_counts, key=players.get_name)
        dropdown = self._player_dropdown
        candidates = [dropdown.value]
        if player_ids and candidates[0] not in player_ids:
            candidates = list_likely_users(self._app.log, players)
        dropdown.set_options({key: players.get_name(key) for key in player_ids} or {"": ""})
        dropdown.set_value(next((key for key in candidates if key in player_ids), dropdown.value))
        self._show_status()

    def _show_status(self) -> None:
        counts = self._puzzle_counts.get(self._player_dropdown.value)
        set_visible(self._controls, counts)
        if counts is None:
            text = gettext("Once a game has been analysed, each bad play becomes a puzzle here.")
        else:
            self._practise_button.set_enabled(counts.due_count)
            text = f"{self._format_counts(counts)} {self._format_answer_statistics()}".rstrip()
        self._label.set_text(text)

    def _format_counts(self, counts: PuzzleCounts) -> str:
        due_count, count, due_time = counts.due_count, counts.total_count, counts.next_due_time
        if due_count:
            return ngettext(
                "{count} puzzle, {due} due now.", "{count} puzzles, {due} due now.", count
            ).format(count=count, due=due_count)
        return ngettext(
            "{count} puzzle, none due before {time}.",
            "{count} puzzles, none due before {time}.",
            count,
        ).format(count=count, time=f"{due_time:%Y-%m-%d %H:%M}")

    def _format_answer_statistics(self) -> str:
        progress = self._progress
        if not progress.answer_count:
            return ""
        return ngettext(
            "In all drills: {correct} of {count} answer right, and {learned} learned.",
            "In all drills: {correct} of {count} answers right, and {learned} learned.",
            progress.answer_count,
        ).format(
            correct=progress.correct_count,
            count=progress.answer_count,
            learned=sum(
                repetition.streak_length >= LEARNED_STREAK_LENGTH
                for repetition in progress.repetitions.values()
            ),
        )

    def _start_drill(self) -> None:
        app = self._app
        if puzzles := list_own_puzzles(app.log, app.players, self._player_dropdown.value):
            app.show_screen(ScreenId.DRILL, puzzles=puzzles)
