"""Checks a human's decision before it becomes final."""

from typing import TYPE_CHECKING, NamedTuple, Optional

from gammon.analysis.choices import compute_loss
from gammon.analysis.models import Choice, PositionAnalysis
from gammon.analysis.ratings import ERROR_THRESHOLDS
from gammon.events.match import Actor
from gammon.events.match_config import MatchConfig
from gammon.events.settings import Settings
from gammon.play import commands
from gammon.play.commands import Command
from gammon.play.decide import find_double_violation
from gammon.projections.state import MatchState
from gammon.rules.turn import find_forced_play

if TYPE_CHECKING:
    from gammon.engine.search import Engine

BEGINNER_LEVELS = ("beginner", "casual")


class Blunder(NamedTuple):
    analysis: PositionAnalysis
    choice: Choice
    loss: float


def is_beginner_match(config: MatchConfig) -> bool:
    """Return whether `config` has a computer player at one of `BEGINNER_LEVELS`."""
    return any(player.level in BEGINNER_LEVELS for player in config.seats)


def is_tutor_enabled(settings: Settings, *levels: Optional[str]) -> bool:
    """Return whether the tutor is on in a match whose computer players have `levels`."""
    if settings.tutor == "by_level":
        return any(level in BEGINNER_LEVELS for level in levels)
    return settings.tutor == "on"


def should_check_command(
    state: MatchState, command: Command, actor: Actor, settings: Settings
) -> bool:
    """Return whether the tutor analyses `command` before it is committed."""
    is_enabled = is_tutor_enabled(settings, *(player.level for player in state.config.seats))
    if state.actor_config.level or not is_enabled or state.phase == "beavered":
        return False
    if isinstance(command, commands.EndTurn):
        return find_forced_play(state.position.turn) is None
    if isinstance(command, commands.Roll):
        return actor == "human" and find_double_violation(state) is None
    return isinstance(command, (commands.Double, commands.AnswerDouble, commands.Beaver))


def find_blunder(
    engine: "Engine", state: MatchState, command: Command, settings: Settings
) -> Optional[Blunder]:
    """Return a `Blunder` if the loss of `command` reaches `settings.tutor_threshold`."""
    from gammon.analysis.positions import analyse_choice

    choice = _get_choice(state, command)
    analysis = analyse_choice(engine, state.position, choice)
    loss = compute_loss(analysis, choice)
    if loss < ERROR_THRESHOLDS[settings.tutor_threshold]:
        return None
    return Blunder(analysis, choice, loss)


def _get_choice(state: MatchState, command: Command) -> Choice:
    if state.dice:
        return Choice("play", state.steps)
    if isinstance(command, commands.Beaver):
        return Choice("beaver")
    if isinstance(command, commands.AnswerDouble):
        return Choice("take" if command.take else "pass")
    return Choice("double" if isinstance(command, commands.Double) else "no_double")
