"""The base class of screens with an interactive board and a side panel."""

import tkinter as tk
from functools import partial
from typing import Optional

from gammon.application import move_input
from gammon.errors import CommandRejectedError
from gammon.i18n import gettext
from gammon.play import commands
from gammon.play.aggregate import MatchAggregate
from gammon.play.commands import Command
from gammon.play.decide import PHASE_VIOLATIONS, find_beaver_violation, find_double_violation
from gammon.projections.state import MatchState
from gammon.projections.timeline import Timeline
from gammon.rules.messages import format_violations
from gammon.rules.movement import OFF
from gammon.rules.notation import format_play
from gammon.rules.turn import Steps, Turn, find_routes, get_legal_steps, is_complete
from gammon.rules.violations import (
    RuleViolation,
    ViolationKind,
    find_move_violations,
    find_selection_violations,
)
from gammon.ui.board.scene import BoardClick, BoardTarget, Scene
from gammon.ui.board.view import BoardView
from gammon.ui.context import AppContext
from gammon.ui.prompts import Prompt
from gammon.ui.scenes import build_match_scene, create_board_theme
from gammon.ui.screen import Screen
from gammon.ui.sounds import playback
from gammon.ui.sounds.cues import list_sound_cues
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, create_card, create_frame, set_visible
from gammon.ui.widgets.controls import Action, ActionBar
from gammon.ui.widgets.keyboard import has_focus
from gammon.ui.widgets.table import Column, Table
from gammon.ui.widgets.tooltip import Tooltip, format_glossary_terms

PANEL_WIDTH = 290
MAX_SOUND_EVENT_COUNT = 6  # one complete play; another process may have appended more events
SECONDS_PER_CHECKER = {"slow": 0.55, "normal": 0.3, "fast": 0.14, "instant": 0.0}
ANSWER_PHASES = ("doubled", "beavered")
_POINT_VIOLATION_KINDS = (ViolationKind.POINT_CLOSED, ViolationKind.POINT_OCCUPIED)


def create_board_and_panel(
    screen: Screen, panel_width: int = PANEL_WIDTH
) -> tuple[BoardView, tk.Frame]:
    screen.configure(padx=scale_pixels(12))
    board = BoardView(screen, create_board_theme(screen.app.settings))
    board.grid(row=0, column=0, sticky="nsew", padx=(0, scale_pixels(12)))

    def get_tooltip_text(x: int, y: int) -> str:
        shows_pips = screen.app.settings.pip_counts and board.has_statistics_at(x, y)
        return format_glossary_terms("pip") if shows_pips else ""

    Tooltip(board, get_tooltip_text)
    card, panel = create_card(screen)
    card.grid(row=0, column=1, rowspan=3, sticky="ns")
    panel.configure(width=scale_pixels(panel_width - 28))
    panel.grid_propagate(False)
    panel.columnconfigure(0, weight=1)
    screen.rowconfigure(0, weight=1)
    screen.columnconfigure(0, weight=1)
    return board, panel


class BoardScreen(Screen):
    """Converts input events to commands. Its only state is the selection and the dice order.

    Subclasses can add widgets to rows 3 and 6 to 8 of `panel`; row 7 expands vertically.
    """

    panel_width = PANEL_WIDTH

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self.match: Optional[MatchAggregate] = None
        self.player_names = gettext("White"), gettext("Black")
        self.selected_point: Optional[int] = None
        self._routes: list[Steps] = []
        self._notice = ""
        self._sound_checkpoint: tuple[Optional[Timeline], int] = None, 0
        self._is_dropping = False
        self._turn_with_swapped_dice: Optional[Turn] = None
        self.board, self.panel = create_board_and_panel(self, self.panel_width)
        self.board.on_click = self.handle_click
        self.board.on_drag_start, self.board.on_drop = self._select_checker, self._handle_drop
        self.caption_label = Label(self.panel, size=12, muted=True, wrap=True)
        self.title_label = Label(self.panel, size=18, bold=True, wrap=True)
        self.message_label = Label(self.panel, wrap=True)
        self.action_bar = ActionBar(self.panel, self.board.focus_set)
        self.route_list = self._create_route_list()
        self.footer = create_frame(self.panel)
        for row, widget in (
            (0, self.caption_label),
            (1, self.title_label),
            (2, self.message_label),
            (4, self.action_bar),
            (5, self.route_list),
        ):
            widget.grid(row=row, sticky="nsew", pady=(0, scale_pixels(5)))
        self.footer.grid(row=9, sticky="ew")
        self.panel.rowconfigure(2, minsize=scale_pixels(60))
        self.panel.rowconfigure(7, weight=1)
        self.shortcuts = {
            "Escape": self.clear_selection,
            "r": partial(self.handle_click, BoardClick("dice", "key")),
            "s": self._swap_dice,
            # Chords, so that a key meant for one's own turn cannot answer a double.
            "Control-t": partial(self.answer_double, commands.AnswerDouble(take=True)),
            "Control-p": partial(self.answer_double, commands.AnswerDouble(take=False)),
            "Control-b": partial(self.answer_double, commands.Beaver()),
        }

    @property
    def state(self) -> MatchState:
        assert self.match
        return self.match.state

    def get_initial_focus(self) -> tk.Misc:
        return self.board

    def can_act(self) -> bool:
        """Return whether the board accepts the player's input."""
        raise NotImplementedError

    def submit_command(self, command: Command) -> None:
        """Execute `command` and call `clear_selection`, or raise `CommandRejectedError`."""
        raise NotImplementedError

    def answer_double(self, command: Command) -> None:
        if self.match and self.state.phase in ANSWER_PHASES and self.can_act():
            self.try_command(command)

    def get_prompt(self) -> Prompt:
        raise NotImplementedError

    def uses_one_click(self) -> bool:
        """Return whether a left click moves a checker, instead of selecting it."""
        return self.app.settings.click_mode == "one_click"

    def get_actions(self) -> list[Action]:
        """Return the buttons for the current decision."""
        state = self.state
        if not self.can_act():
            return []
        if state.phase in ANSWER_PHASES:
            actions = [
                self.create_action(gettext("Take"), commands.AnswerDouble(take=True)),
                self.create_action(gettext("Refuse"), commands.AnswerDouble(take=False)),
            ]
            if find_beaver_violation(state) is None:
                actions.append(self.create_action(gettext("Beaver"), commands.Beaver()))
            return actions
        if state.phase in ("opening", "rolling"):
            actions = [self.create_action(gettext("Roll"), commands.Roll(), is_primary=True)]
            if self._can_double():
                actions.append(self.create_action(gettext("Double"), commands.Double()))
            return actions
        if state.phase == "moving" and state.turn and is_complete(state.turn):
            return [self.create_action(gettext("End turn"), commands.EndTurn(), is_primary=True)]
        return []

    def create_action(self, text: str, command: Command, is_primary: bool = False) -> Action:
        return Action(text, partial(self.try_command, command), is_primary)

    def try_command(self, command: Command) -> None:
        """Submit `command`, showing a rejection as a notice."""
        try:
            self.submit_command(command)
        except CommandRejectedError as error:
            self.show_notice(str(error))

    def show_notice(self, text: str) -> None:
        """Show `text` instead of the prompt's message until the selection changes."""
        self._notice = text
        self.refresh_view()

    def clear_selection(self) -> None:
        self.selected_point, self._routes, self._notice = None, [], ""
        self.refresh_view()

    def handle_click(self, click: BoardClick) -> None:
        if not self.match or not self.can_act():
            return
        state, target = self.state, click.target
        if target == "dice":
            self._handle_dice_click(click)
        elif target == "cube":
            self.try_command(commands.Double())
        elif not isinstance(target, int):
            self.clear_selection()
        elif state.phase != "moving" or not state.turn:
            self.show_notice(format_violations(PHASE_VIOLATIONS[state.phase]))
        else:
            self._handle_point_click(state.turn, target, click)

    def build_scene(self) -> Scene:
        state = self.state
        scene = build_match_scene(state, self.player_names, self.app.settings)
        if not self.can_act():
            return scene
        movable_points, target_points = self._get_movable_points(), self._get_target_points()
        focus_targets: list[BoardTarget] = [*dict.fromkeys(target_points + movable_points)]
        if scene.dice_groups and state.phase not in ("resigning", "over"):
            *previous_groups, dice_group = scene.dice_groups
            if self._are_dice_swapped():
                dice_group = dice_group._replace(dice=dice_group.dice[::-1])
            if not movable_points:
                dice_group = dice_group._replace(is_clickable=True)
                focus_targets.append("dice")
            scene = scene._replace(dice_groups=(*previous_groups, dice_group))
        if self._can_double():
            focus_targets.append("cube")
        return scene._replace(
            movable_points=movable_points,
            draggable_points=movable_points,
            selected_point=self.selected_point,
            target_points=target_points,
            focus_targets=tuple(focus_targets),
        )

    def refresh_view(self) -> None:
        if not self.match:
            return
        if not self.state.dice:  # the same position can recur, as at the start of a game
            self._turn_with_swapped_dice = None
        caption, title, message = self.get_prompt()
        self.caption_label.set_text(caption)
        self.title_label.set_text(title)
        self.message_label.set_text(
            self._notice or message, theme.colours.warning if self._notice else None
        )
        self.action_bar.set_actions(self.get_actions())
        if self._routes != self.route_list.rows:
            if has_focus(self.route_list) and not self._routes:
                self.board.focus_set()
            self.route_list.set_rows(self._routes)
            self.route_list.set_visible_row_count(min(len(self._routes), 5))
        set_visible(self.route_list, self._routes)
        self.refresh_board()

    def refresh_board(self) -> None:
        seconds_per_checker = (
            0 if self._is_dropping else SECONDS_PER_CHECKER[self.app.settings.animation]
        )
        self.board.show_scene(self.build_scene(), seconds_per_checker)
        self._play_new_sounds(seconds_per_checker)

    def _play_new_sounds(self, seconds_per_checker: float) -> None:
        """Play the sounds of the events stored since the last call."""
        assert self.match
        timeline, (previous_timeline, previous_version) = (
            self.match.timeline,
            self._sound_checkpoint,
        )
        self._sound_checkpoint = timeline, timeline.version
        if timeline is not previous_timeline or not self.app.settings.sound:
            return
        versions = range(previous_version + 1, timeline.version + 1)[-MAX_SOUND_EVENT_COUNT:]
        nodes = [timeline.nodes[version] for version in versions if version in timeline.nodes]
        for delay_seconds, sound in list_sound_cues(nodes, seconds_per_checker):
            # At least 1 ms, so that the board is drawn first.
            delay_ms = max(round(1000 * delay_seconds), 1)
            self.app.scheduler.call_later(delay_ms, partial(playback.play_sound, sound))

    def _create_route_list(self) -> Table[Steps]:
        def format_route_dice(route: Steps) -> str:
            return "+".join(str(step.die) for step in route)

        route_list: Table[Steps] = Table(
            self.panel,
            [Column("", format_play, min_width=1), Column("", format_route_dice, align_right=True)],
            on_activate=lambda route: self.try_command(commands.Move(route)),
            get_colour=lambda _: "accent",  # unlike the move list below
            activates_on_click=True,
        )
        route_list.enable_row_tabbing()
        return route_list

    def _can_double(self) -> bool:
        return not self.state.actor_config.level and find_double_violation(self.state) is None

    def _get_movable_points(self) -> tuple[int, ...]:
        turn = self.state.turn if self.state.phase == "moving" else None
        source_points = {step.source for step in get_legal_steps(turn)} if turn else ()
        return tuple(sorted(source_points, reverse=True))

    def _get_target_points(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(route[-1].target for route in self._routes))

    def _are_dice_swapped(self) -> bool:
        return bool(self.state.dice and self.state.position.turn == self._turn_with_swapped_dice)

    def _can_swap_dice(self) -> bool:
        turn = self.state.turn
        return bool(turn and len(set(turn.dice)) == 2 and self._get_movable_points())

    def _swap_dice(self) -> None:
        if self.match and self.can_act() and self._can_swap_dice():
            self._turn_with_swapped_dice = None if self._are_dice_swapped() else self.state.turn
            self.clear_selection()

    def _handle_dice_click(self, click: BoardClick) -> None:
        if self._is_one_click(click) and self._can_swap_dice():
            self._swap_dice()
        else:
            self.try_command(commands.EndTurn() if self.state.dice else commands.Roll())

    def _is_one_click(self, click: BoardClick) -> bool:
        """Return whether `click` moves a checker without a selection step; False for key input."""
        return click.button == "right" or click.button == "left" and self.uses_one_click()

    def _handle_point_click(self, turn: Turn, point: int, click: BoardClick) -> None:
        prefers_lower_die = (click.button == "right") != self._are_dice_swapped()
        is_movable = point in self._get_movable_points()
        if point in self._get_target_points() and click.button != "right":
            self._move_selected_checker(point)
        elif is_movable and self._is_one_click(click):
            steps = move_input.find_one_click_steps(turn, point, prefers_lower_die)
            self.try_command(commands.Move(steps or ()))
        elif point == self.selected_point:
            self.clear_selection()
        elif is_movable:
            self._select_checker(point)
            if self.app.settings.automove and len(target_points := self._get_target_points()) == 1:
                self._move_selected_checker(target_points[0])
        elif self.selected_point is not None:
            self._move_selected_checker(point)
        elif steps := (
            move_input.find_bear_off_steps(turn)
            if point == OFF
            else move_input.find_point_making_steps(turn, point, prefers_lower_die)
        ):
            self.try_command(commands.Move(steps))
        else:
            self._show_violations(find_selection_violations(turn, point))

    def _select_checker(self, point: int) -> None:
        assert self.state.turn
        self.selected_point, self._routes = point, find_routes(self.state.turn, point)
        self._notice = ""
        self.refresh_view()

    def _handle_drop(self, source: int, target: Optional[BoardTarget]) -> None:
        if source != self.selected_point or not isinstance(target, int):
            return
        if target != source:
            self._is_dropping = True  # the checker is at its target, so it is not animated
            try:
                self._move_selected_checker(target)
            finally:
                self._is_dropping = False
        elif self.uses_one_click():  # a fast click during which the pointer moved
            self.handle_click(BoardClick(source))

    def _move_selected_checker(self, target: int) -> None:
        turn, source = self.state.turn, self.selected_point
        assert turn and source is not None
        routes = [route for route in self._routes if route[-1].target == target]
        if len(routes) == 1:
            self.try_command(commands.Move(routes[0]))
        elif routes:
            self._routes = routes
            self.show_notice(gettext("The ways to get there differ in what they hit. Choose one."))
            self.route_list.focus_set()
        else:
            self._show_violations(find_move_violations(turn, source, target))

    def _show_violations(self, violations: list[RuleViolation]) -> None:
        """Show `violations`, naming a closed point by the number that the board prints on it."""
        scene = self.board.scene
        if scene and scene.numbered_side not in (None, scene.active_side):
            violations = [
                RuleViolation(kind, scene.variant.get_opponent_point(value))
                if kind in _POINT_VIOLATION_KINDS
                else RuleViolation(kind, value)
                for kind, value in violations
            ]
        self.show_notice(format_violations(*violations))
