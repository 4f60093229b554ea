"""The indicator for the dice seed's hash, and the card that displays the hash."""

import tkinter as tk
from typing import Callable

from PIL import ImageTk

from gammon.events.dice import hash_seed
from gammon.i18n import gettext
from gammon.projections.state import MatchState
from gammon.ui.board.view import BoardView
from gammon.ui.drawing import AntialiasedImage, PilImage
from gammon.ui.play.board_card import BoardCard
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label
from gammon.ui.widgets.controls import Action
from gammon.ui.widgets.keyboard import bind_activation


class DiceSealMark(Label):
    def __init__(self, parent: tk.Misc, on_press: Callable[[], object]) -> None:
        super().__init__(parent, gettext("Dice seal"), size=12, muted=True)
        self._icon = ImageTk.PhotoImage(_draw_padlock(scale_pixels(14)), master=self)
        self.configure(image=self._icon, compound="left", padx=scale_pixels(4), cursor="hand2")
        self.configure(takefocus=True, highlightthickness=scale_pixels(2))
        self.configure(highlightbackground=self["bg"], highlightcolor=theme.colours.focus)
        self.bind("<Button-1>", lambda _: on_press())
        bind_activation(self, on_press)


class DiceSealCard(BoardCard):
    def __init__(self, board: BoardView) -> None:
        super().__init__(board)
        self.title_label.set_text(gettext("The dice are sealed"))
        self.values_label = Label(self, size=12, muted=True, wrap=True)
        self.values_label.grid(row=2, sticky="ew")

    def show_seal(
        self, state: MatchState, on_copy: Callable[[str], object], on_close: Callable[[], object]
    ) -> None:
        seed = state.config.seed
        assert seed
        explanation = gettext(
            "Every roll of this match was fixed by a secret number, the seed, before the first "
            "move. The computer cannot see or change the rolls, and undo brings the same ones."
        )
        templates_and_values = [(gettext("Seal:\n{value}"), hash_seed(seed))]
        if state.finished:
            verification_text = gettext(
                "The seal is the seed's fingerprint, so anyone can now check the rolls."
            )
            templates_and_values.append((gettext("Seed:\n{value}"), seed))
        else:
            verification_text = gettext(
                "The seal is the seed's fingerprint. The seed appears here when the match ends, "
                "so that anyone can check the rolls."
            )
        self.message_label.set_text(f"{explanation}\n\n{verification_text}")
        self.values_label.set_text(
            "\n".join(
                template.format(value=_group_digits(value))
                for template, value in templates_and_values
            )
        )
        copied_text = "\n".join(
            template.format(value=value) for template, value in templates_and_values
        )
        self.open_card(
            [
                Action(gettext("Close"), on_close, primary=True),
                Action(gettext("Copy"), lambda: on_copy(copied_text)),
            ]
        )


def _group_digits(digits: str) -> str:
    digit_groups = [digits[index : index + 8] for index in range(0, len(digits), 8)]
    return f"{' '.join(digit_groups[:4])}\n{' '.join(digit_groups[4:])}"


def _draw_padlock(pixel_size: int) -> PilImage:
    image, colours = AntialiasedImage((1, 1), pixel_size), theme.colours
    image.draw_box((0.25, 0.03, 0.75, 0.7), 0.24, None, colours.accent, 0.11)
    image.draw_box((0.12, 0.42, 0.88, 0.98), 0.12, colours.accent)
    image.draw_disc((0.5, 0.7), 0.1, colours.card)
    return image.to_image()
