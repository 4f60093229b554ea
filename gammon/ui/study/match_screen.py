"""The layout that Review and the transcription share: a board, and two cards beside it."""

import tkinter as tk
from typing import Iterable

from gammon.application.transcription.play_filter import Hop
from gammon.projections.state import MatchState
from gammon.projections.timeline import Timeline
from gammon.rules.variants import BACKGAMMON
from gammon.ui.board.scene import Arrow, Scene
from gammon.ui.board.view import BoardView
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.scenes import build_match_scene, build_position_scene, create_board_theme
from gammon.ui.screen import Screen
from gammon.ui.study.match_heading import (
    format_match_comment,
    format_match_details,
    format_match_title,
)
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, create_card, create_frame
from gammon.ui.widgets.tooltip import Tooltip

MIN_CARD_WIDTH, MAX_CARD_WIDTH = 390, 480
CARD_WIDTH_FRACTION = 0.36
PADDING = 12
GAP = 10


def build_hop_arrows(side: int, hops: Iterable[Hop]) -> tuple[Arrow, ...]:
    """Return the arrows of an illegal play, which has no steps."""
    return tuple(
        Arrow(side, source, target, "played")
        for source, target in hops
        if source is not None and target is not None
    )


class MatchScreen(Screen):
    """A subclass fills `upper_frame`, `lower_frame`, `heading_buttons` and `board_footer`."""

    section = ScreenId.HISTORY

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self.configure(padx=scale_pixels(PADDING), pady=scale_pixels(PADDING))
        self.player_names = ("", "")
        self._is_flipped = False
        self._comment = ""
        self._applied_geometries: object = None
        self._upper_card, self.upper_frame = create_card(self)
        self._lower_card, self.lower_frame = create_card(self)
        column = self._board_column = create_frame(self)
        heading = create_frame(column)
        self._title_label = Label(heading, size=16, bold=True, wrap=True)
        self._details_label = Label(heading, size=12, muted=True, wrap=True)
        self.heading_buttons = create_frame(heading)
        self._title_label.grid(row=0, column=0, sticky="ew")
        self.heading_buttons.grid(row=0, column=1)
        self._details_label.grid(row=1, column=0, columnspan=2, sticky="ew")
        heading.columnconfigure(0, weight=1)
        Tooltip(self._details_label, lambda x, y: self._comment)
        self.board = BoardView(column, create_board_theme(app.settings))
        # The screen is built while the window is idle, and the board's image is then cached.
        self.board.show_scene(build_position_scene(BACKGAMMON, BACKGAMMON.start, app.settings))
        self.board_footer = create_frame(column)
        for row, widget in enumerate(column.winfo_children()):
            widget.grid(row=row, sticky="nsew")
        column.columnconfigure(0, weight=1)
        column.rowconfigure(1, weight=1)
        self.bind("<Configure>", lambda _: self.update_layout())

    def get_lower_card_height(self, available_height: int) -> int:
        raise NotImplementedError

    def draw_board(self) -> None:
        raise NotImplementedError

    def show_heading(self, timeline: Timeline) -> None:
        self.player_names = self.app.players.get_player_names(timeline.state.config)
        self._comment = format_match_comment(timeline)
        self._title_label.set_text(format_match_title(self.player_names))
        self._details_label.set_text(format_match_details(timeline, self.player_names))

    def build_scene(self, state: MatchState) -> Scene:
        """Return the scene of `state`, numbered for the side on turn as its play is written."""
        scene = build_match_scene(state, self.player_names, self.app.settings)
        return scene._replace(
            active_side=state.side,
            numbered_side=None,
            last_play=(),
            dice_groups=scene.dice_groups[-1:],
        )

    def show_scene(self, scene: Scene) -> None:
        self.board.show_scene(scene.flip_sides() if self._is_flipped else scene)

    def flip_board(self) -> None:
        self._is_flipped = not self._is_flipped
        self.draw_board()

    def update_layout(self) -> None:
        """Apply fixed card sizes, so that a change of their content causes no layout shift."""
        margin, gap = 2 * scale_pixels(PADDING), scale_pixels(GAP)
        width, height = self.winfo_width() - margin, self.winfo_height() - margin
        card_width = min(
            max(round(width * CARD_WIDTH_FRACTION), scale_pixels(MIN_CARD_WIDTH)),
            scale_pixels(MAX_CARD_WIDTH),
        )
        lower_height = self.get_lower_card_height(height)
        card_x, lower_y = width - card_width, height - lower_height
        geometries: dict[tk.Frame, tuple[int, ...]] = {
            self._board_column: (0, 0, card_x - gap, height),
            self._upper_card: (card_x, 0, card_width, lower_y - gap),
            self._lower_card: (card_x, lower_y, card_width, lower_height),
        }
        if width > 1 and geometries != self._applied_geometries:
            self._applied_geometries = geometries
            for widget, geometry in geometries.items():
                tk.Place.place_configure(widget, dict(zip(("x", "y", "width", "height"), geometry)))
