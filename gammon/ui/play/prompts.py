"""The side panel's prompt and tooltips for a `GameViewState`."""

from gammon.analysis.tutor import is_beginner_match
from gammon.application.controller import (
    ClockPause,
    ErrorPause,
    GameViewState,
    ResignationDialog,
    TutorWarning,
)
from gammon.events.match import DoubleTaken, ResignationAnswered
from gammon.events.match_config import MatchConfig
from gammon.i18n import gettext
from gammon.text.advice import explain_blunder, list_glossary_terms
from gammon.ui.prompts import (
    PlayerNames,
    Prompt,
    build_game_prompt,
    format_resignation_costs,
    format_take_message,
)
from gammon.ui.widgets.tooltip import format_glossary_terms


def build_view_prompt(
    view_state: GameViewState, player_names: PlayerNames, uses_one_click: bool, shows_hint: bool
) -> Prompt:
    state, event = view_state.state, view_state.last_event
    caption, title, message = build_game_prompt(state, player_names, uses_one_click)
    match view_state.dialog:
        case TutorWarning(_, blunder):
            title = gettext("Are you sure?")
            message = explain_blunder(blunder, use_plain_language=is_beginner_match(state.config))
        case ResignationDialog():
            title, message = gettext("Resign this game?"), format_resignation_costs(state)
        case ErrorPause():
            title, message = gettext("The game is waiting"), gettext("Nothing was lost.")
        case ClockPause():
            title, message = gettext("The game is waiting"), gettext("The clock is stopped.")
        case _ if shows_hint:
            message = gettext("Press Enter to play the hint, or Esc to close it.")
        case _ if isinstance(
            event, ResignationAnswered
        ) and event.by == "computer" and not state.result:
            message = gettext("The resignation was declined. Play on.")
        case _ if isinstance(event, DoubleTaken):
            message = format_take_message(state, player_names, event.side)
    return Prompt(caption, title, message)


def format_caption_tooltip(config: MatchConfig) -> str:
    term_usage = {
        "crawford": config.length > 1 and config.doubling,
        "jacoby": config.jacoby,
        "beaver": config.allows_beavers,
        "sport_rules": config.sport_rules,
    }
    return format_glossary_terms(*(term for term, is_used in term_usage.items() if is_used))


def format_message_tooltip(view_state: GameViewState) -> str:
    state, dialog = view_state.state, view_state.dialog
    if isinstance(dialog, TutorWarning):
        analysis, choice, _ = dialog.blunder
        uses_plain_language = is_beginner_match(state.config)
        return format_glossary_terms(*list_glossary_terms(analysis, choice, uses_plain_language))
    shows_last_play = state.phase == "rolling" and state.last_play and state.last_play.steps
    if shows_last_play and not dialog and not view_state.hint:
        return format_glossary_terms("notation")
    return ""
