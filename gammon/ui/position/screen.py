"""The position editor screen, from which a position can be analysed or played."""

import tkinter as tk
from functools import partial
from typing import Optional

from gammon.errors import GammonError
from gammon.formats.position_ids import parse_position_id
from gammon.i18n import gettext
from gammon.projections.history import find_latest_match
from gammon.rules.board import Board, create_board, get_own_points, orient_board
from gammon.rules.editing import convert_point, set_checker_count, shift_checker
from gammon.rules.movement import BAR, OFF
from gammon.rules.players import BLACK, WHITE
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import BACKGAMMON, VARIANTS
from gammon.ui.analysis_panel.panel import AnalysisPanel
from gammon.ui.board.layout import STACK_CAPACITY
from gammon.ui.board.scene import BoardClick, BoardTarget
from gammon.ui.board_screen import create_board_and_panel
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.position.form import PositionForm
from gammon.ui.screen import Screen
from gammon.ui.study.position_tools import PositionSource, PositionTools
from gammon.ui.study.record_scene import build_record_scene, get_side_names
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import create_frame
from gammon.ui.widgets.controls import Button, SegmentedButton
from gammon.ui.widgets.keyboard import has_focus
from gammon.ui.widgets.menu_button import IconMenuButton, MenuAction, MenuItem

PANEL_WIDTH = 390


class EditorScreen(Screen):
    section = ScreenId.EDITOR

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._white_board = BACKGAMMON.start
        self._should_analyse_on_show = self._is_flipped = False
        self._is_edited = False  # until then, the variant follows the last match played
        self._match_id: Optional[str] = None  # the match whose ratings a rollout updates
        self.board, card = create_board_and_panel(self, PANEL_WIDTH)
        self.board.on_click, self.board.on_drop = self._handle_click, self._handle_drop
        self.form = PositionForm(card, self._handle_edit, self._handle_variant_change)
        hint_button = Button(card, gettext("Hint"), self.request_hint, primary=True)
        self.panel = AnalysisPanel(card, app, self._draw_board)
        for row, widget in enumerate(card.winfo_children()):
            padding = scale_pixels(2 if widget is hint_button else 0)
            widget.grid(
                row=row, sticky="nsew", padx=padding, pady=(scale_pixels(8 if row else 0), 0)
            )
        card.rowconfigure(2, weight=1)
        self.tools = PositionTools(
            self,
            self.board,
            lambda: PositionSource(self.record, get_side_names()),
            self.panel,
        )
        self._create_tool_row()
        self.shortcuts = self.panel.shortcuts | self.tools.shortcuts
        self.shortcuts |= {
            "h": self.request_hint,
            "Control-v": self.paste_position,
            "f": self._flip_board,
        }
        self.shortcuts |= {
            str(checker_count): partial(self._set_focused_checker_count, checker_count)
            for checker_count in range(10)
        }
        self.shortcuts |= dict.fromkeys(
            ("Delete", "BackSpace"), partial(self._set_focused_checker_count, increment=-1)
        )

    def _create_tool_row(self) -> None:
        row = create_frame(self)
        labels = {WHITE: gettext("Add white"), BLACK: gettext("Add black")}
        self.colour_selector = SegmentedButton(row, labels, WHITE, self._draw_board)
        self.colour_selector.pack(side="left", padx=(0, scale_pixels(10)))
        Button(row, gettext("Clear"), self._clear_board).pack(side="left")
        self.menu_button = IconMenuButton(row, self._list_menu_items, "menu")
        self.menu_button.pack(side="right")
        row.grid(
            row=1, column=0, sticky="ew", padx=(0, scale_pixels(12)), pady=(scale_pixels(4), 0)
        )
        row.lift(self.board)  # the Tab order follows the stacking order

    def _list_menu_items(self) -> list[MenuItem]:
        return [
            MenuAction(gettext("Starting position"), self._reset_board),
            MenuAction(
                gettext("Paste an XGID or a GNUBG ID"), self.paste_position, key_hint="Ctrl+V"
            ),
            MenuAction(gettext("Flip the board"), self._flip_board, key_hint="F"),
            None,
            MenuAction(gettext("Play it out"), lambda: self.app.play_from_position(self.record)),
            None,
            *self.tools.list_menu_items(),
        ]

    @property
    def record(self) -> PositionRecord:
        return self.form.build_record(self._white_board)

    def set_arguments(
        self,
        position_record: PositionRecord,
        requests_hint: bool = False,
        match_id: Optional[str] = None,
    ) -> None:
        self._white_board = position_record.white_position.board
        self._should_analyse_on_show, self._match_id = requests_hint, match_id
        self.form.load_record(position_record)
        self._handle_edit()

    def on_show(self) -> None:
        if not self._is_edited and (latest_match := find_latest_match(self.app.log)):
            self.form.select_variant(VARIANTS[latest_match.variant])
            self._white_board = self.form.variant.start
        if self._should_analyse_on_show:
            self._should_analyse_on_show = False
            self.request_hint()
        else:
            self._discard_analysis()

    def on_hide(self) -> None:
        self.tools.close_form()

    def get_initial_focus(self) -> tk.Misc:
        return self.board

    def request_hint(self) -> None:
        record = self.record
        record.validate()
        self.panel.request_analysis(record, match_id=self._match_id)

    def paste_position(self) -> None:
        try:
            text = self.clipboard_get()
        except tk.TclError as error:
            raise GammonError(gettext("Copy an XGID or a GNUBG ID first.")) from error
        self.set_arguments(parse_position_id(text, self.form.variant))

    def _flip_board(self) -> None:
        self._is_flipped = not self._is_flipped
        self._draw_board()

    def _reset_board(self) -> None:
        self._replace_board(WHITE, self.form.variant.start)

    def _clear_board(self) -> None:
        self._replace_board(WHITE, create_board({}, {}))

    def _replace_board(self, side: int, board: Board) -> None:
        """Replace the position with `board`, which is in the orientation of `side`."""
        self._white_board = orient_board(side, board)
        self._handle_edit()

    def _handle_variant_change(self) -> None:
        self.form.select_variant(self.form.variant)
        self._reset_board()

    def _handle_edit(self) -> None:
        self._is_edited = True
        self._discard_analysis()

    def _handle_click(self, click: BoardClick) -> None:
        side = self.colour_selector.value
        side = 1 - side if click.button == "right" else side
        if click.button == "key":
            self._set_target_checker_count(side, click.target, increment=1)
        elif click.slot_index > STACK_CAPACITY:
            # Checkers overlap above `STACK_CAPACITY`, so the height does not determine the count.
            self._set_target_checker_count(side, click.target, STACK_CAPACITY + 1, increment=1)
        else:
            self._set_target_checker_count(side, click.target, click.slot_index)

    def _set_focused_checker_count(self, checker_count: int = 0, increment: int = 0) -> None:
        if has_focus(self.board):
            self._set_target_checker_count(
                self.colour_selector.value, self.board.focused_target, checker_count, increment
            )

    def _set_target_checker_count(
        self, side: int, target: Optional[BoardTarget], checker_count: int = 0, increment: int = 0
    ) -> None:
        """Set the number of checkers of `side` on `target` to `checker_count`.

        A non-zero `increment` is added to the current count, with `checker_count` as lower bound.
        `target` is numbered from the active_side of the board's scene.
        """
        if not isinstance(target, int) or target == OFF or not self.board.scene:
            return
        variant, board = self.form.variant, orient_board(side, self._white_board)
        point = convert_point(variant, target, self.board.scene.active_side, side)
        if increment:
            checker_count = max(board[point] + increment, checker_count)
        board = set_checker_count(variant, board, point, checker_count)
        self._replace_board(side, board)
        if board[point] < checker_count:
            self.app.show_message(
                gettext("All 15 checkers are on the board. Remove some first, or drag them.")
            )

    def _handle_drop(self, source: int, target: Optional[BoardTarget]) -> None:
        if isinstance(target, int) and self.board.scene:
            side = self.board.scene.active_side
            board = orient_board(side, self._white_board)
            self._replace_board(side, shift_checker(self.form.variant, board, source, target))

    def _discard_analysis(self) -> None:
        self.panel.show_message(
            gettext(
                "Click a point at the height of its top checker: the left button places the chosen "
                "colour, and the right button the other. Click a point's number to empty it.\n\n"
                "By keyboard, go to a point and type its count."
            )
        )

    def _draw_board(self) -> None:
        record = self.record
        scene = build_record_scene(record, get_side_names(), self.app.settings)
        active_side = record.side if self.panel.is_active else self.colour_selector.value
        max_point = BAR if self.form.variant.has_bar else BAR - 1
        scene = scene._replace(
            active_side=active_side,
            draggable_points=tuple(get_own_points(orient_board(active_side, self._white_board))),
            focus_targets=tuple(range(max_point, OFF, -1)),
        )
        scene = self.panel.decorate_scene(scene)
        self.board.show_scene(scene.flip_sides() if self._is_flipped else scene)
