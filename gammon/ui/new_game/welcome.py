"""The first-launch screen, which links to the lessons and to a new game."""

import tkinter as tk

from PIL import ImageTk

from gammon.i18n import gettext
from gammon.lessons.course import load_courses
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.icons import draw_app_icon
from gammon.ui.screen import Screen
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, configure_equal_columns, create_card, create_frame
from gammon.ui.widgets.controls import Action, Button


class WelcomeScreen(Screen):
    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        container = create_frame(self)
        container.place(relx=0.5, rely=0.46, anchor="center")
        self._logo = ImageTk.PhotoImage(draw_app_icon(scale_pixels(112)), master=self)
        tk.Label(container, image=self._logo, bg=self["bg"]).pack()
        Label(container, gettext("Welcome to Gammon"), 30, bold=True).pack(
            pady=(scale_pixels(16), scale_pixels(4))
        )
        Label(
            container, gettext("Backgammon and long narde. Every move is kept."), 16, muted=True
        ).pack()
        row = create_frame(container)
        row.pack(pady=(scale_pixels(32), 0))
        configure_equal_columns(row, 2, min_width=290)
        learn_action = Action(
            gettext("Start the lessons"),
            lambda: app.show_screen(ScreenId.LESSON, lesson_id=load_courses()[0].lessons[0].id),
        )
        play_action = Action(
            gettext("Play a game"), lambda: app.show_screen(ScreenId.NEW_GAME), primary=True
        )
        card_specs = (
            (
                gettext("New to the game?"),
                gettext("Short lessons on the real board take you to your first game."),
                learn_action,
            ),
            (
                gettext("Ready to play?"),
                gettext("Take on the computer at one of six levels, or a friend."),
                play_action,
            ),
        )
        for column, (title, text, action) in enumerate(card_specs):
            card, content = create_card(row, title)
            card.grid(row=0, column=column, sticky="nsew", padx=scale_pixels(8))
            Label(content, text, muted=True, wrap=True).pack(
                fill="x", padx=scale_pixels(2), pady=(0, scale_pixels(14))
            )
            self._play_button = Button(content, *action)
            self._play_button.pack(side="bottom", fill="x")

    def get_initial_focus(self) -> tk.Misc:
        return self._play_button
