"""Schedules automatic actions: the computer's, and those enabled in the settings."""

from functools import partial
from typing import TYPE_CHECKING, Callable, Optional

from gammon.application.tasks import Callback, EngineExecutor, Scheduler, Task
from gammon.events.match import Actor
from gammon.events.settings import Settings
from gammon.play import automation, commands
from gammon.play.aggregate import MatchAggregate
from gammon.play.commands import Command
from gammon.projections.state import MatchState

if TYPE_CHECKING:
    from gammon.engine.search import Engine

# Keyed by `Settings.animation`. `PASS_DELAYS_MS` is the display time of a turn with no legal play.
ACTION_DELAYS_MS = {"slow": 900, "normal": 480, "fast": 200, "instant": 0}
PASS_DELAYS_MS = {"slow": 3000, "normal": 2000, "fast": 1200, "instant": 700}


class AutomaticActionScheduler:
    def __init__(
        self,
        match: MatchAggregate,
        engine_executor: EngineExecutor,
        scheduler: Scheduler,
        submit_command: Callable[[Command, Actor], object],
        on_cube_checked: Callback,
    ) -> None:
        """`on_cube_checked` is called when the computer has decided not to double."""
        self._match, self._engine_executor, self._scheduler = match, engine_executor, scheduler
        self._submit_command, self._on_cube_checked = submit_command, on_cube_checked
        self._search_task: Optional[Task] = None
        self._timer_id: Optional[str] = None
        self._cube_checked_state: Optional[MatchState] = None

    @property
    def is_computer_deciding(self) -> bool:
        return self._needs_search() or bool(self._find_resignation())

    @property
    def is_scheduled(self) -> bool:
        return bool(self._search_task or self._timer_id)

    def has_action(self, settings: Settings) -> bool:
        return self.is_computer_deciding or bool(
            automation.choose_automatic_command(self._match.timeline, settings)
        )

    def schedule_action(self, settings: Settings) -> None:
        """Start the next action, if there is one."""
        if resignation := self._find_resignation():
            self._schedule_command(resignation, "computer", settings)
        elif self._needs_search():
            self._search_task = self._engine_executor.submit_engine_task(
                partial(_choose_command, self._match.state, self._match.id),
                partial(self._handle_search_result, settings),
                on_failure=self.cancel_action,
            )
        elif command := automation.choose_automatic_command(self._match.timeline, settings):
            self._schedule_command(command, "auto", settings)

    def cancel_action(self) -> None:
        if self._search_task:
            self._search_task.cancel()
        if self._timer_id:
            self._scheduler.cancel_timer(self._timer_id)
        self._search_task = self._timer_id = None

    def _needs_search(self) -> bool:
        state = self._match.state
        return automation.has_computer_decision(state) and state is not self._cube_checked_state

    def _find_resignation(self) -> Optional[Command]:
        return automation.choose_computer_resignation(self._match.timeline)

    def _handle_search_result(self, settings: Settings, command: Command) -> None:
        self._search_task = None
        if isinstance(command, commands.Roll):  # `Settings.auto_roll` determines the actor
            self._cube_checked_state = self._match.state
            self._on_cube_checked()
        else:
            self._schedule_command(command, "computer", settings)

    def _schedule_command(self, command: Command, actor: Actor, settings: Settings) -> None:
        delay_ms = ACTION_DELAYS_MS[settings.animation]
        if isinstance(command, commands.Roll):
            delay_ms //= 2
        elif actor == "auto" and automation.has_no_legal_play(self._match.state):
            delay_ms = PASS_DELAYS_MS[settings.animation]

        def submit_command() -> None:
            self._timer_id = None
            self._submit_command(command, actor)

        self._timer_id = self._scheduler.call_later(delay_ms, submit_command)


def _choose_command(state: MatchState, match_id: str, engine: "Engine") -> Command:
    from gammon.play.computer import choose_computer_command  # imports numba

    return choose_computer_command(engine, state, match_id)
