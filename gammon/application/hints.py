"""The hint for a live match: the analysed position and the recommended command."""

from typing import Callable, NamedTuple, Optional

from gammon.analysis.choices import get_best_choice
from gammon.analysis.models import PositionAnalysis
from gammon.application.tasks import EngineExecutor, Task
from gammon.errors import CommandRejectedError
from gammon.events.settings import Settings
from gammon.i18n import gettext
from gammon.play import commands
from gammon.play.automation import has_no_legal_play
from gammon.play.commands import Command
from gammon.play.decide import PHASE_VIOLATIONS
from gammon.projections.state import MatchState
from gammon.rules.messages import RuleViolationError
from gammon.rules.position_record import PositionRecord
from gammon.rules.turn import Turn, is_complete
from gammon.rules.violations import find_blocked_turn_cause

_CUBE_COMMANDS: dict[str, Command] = {
    "no_double": commands.Roll(),
    "double": commands.Double(),
    "take": commands.AnswerDouble(take=True),
    "beaver": commands.Beaver(),
    "pass": commands.AnswerDouble(take=False),
}


class Hint(NamedTuple):
    record: PositionRecord
    partial_turn: Optional[Turn]  # in mid-turn; the analysis then ranks its completions
    replaces_steps: bool  # the play is complete, so the options start again from the roll
    analysis: Optional[PositionAnalysis] = None
    is_final: bool = False

    @property
    def best_command(self) -> Optional[Command]:
        if not self.analysis:
            return None
        choice = get_best_choice(self.analysis, self.record.is_doubled)
        return commands.Move(choice.steps) if choice.steps else _CUBE_COMMANDS.get(choice.action)


def create_hint(state: MatchState) -> Hint:
    """Return a hint without its analysis. Raises `CommandRejectedError` if there is no decision."""
    if state.phase in ("opening", "over", "resigning"):
        raise RuleViolationError(PHASE_VIOLATIONS[state.phase])
    if state.actor_config.level:
        raise CommandRejectedError(gettext("It is the computer's turn; ask again on yours."))
    if state.phase == "beavered":
        raise CommandRejectedError(
            gettext("Take a beaver as you would a double: with about a quarter of the wins.")
        )
    if state.turn and has_no_legal_play(state):
        raise RuleViolationError(find_blocked_turn_cause(state.turn))
    started_turn = state.turn if state.steps else None
    is_play_complete = started_turn is not None and is_complete(started_turn)
    return Hint(
        PositionRecord(state.position, state.side, state.is_doubled),
        partial_turn=None if is_play_complete else started_turn,
        replaces_steps=is_play_complete,
    )


def search_hint(
    executor: EngineExecutor,
    hint: Hint,
    settings: Settings,
    on_result: Callable[[Hint], object],
    task: Task,
) -> None:
    """Post `hint` with its depth-0 analysis, and then with that of `settings.analysis_level`."""
    engine = executor.get_engine(task)
    from gammon.analysis.positions import analyse_position  # imports numpy

    for is_final in (False, True):
        level = settings.analysis_level if is_final else 0
        analysis = analyse_position(engine, hint.record.position, level, hint.partial_turn)
        task.post_callback(on_result, hint._replace(analysis=analysis, is_final=is_final))
