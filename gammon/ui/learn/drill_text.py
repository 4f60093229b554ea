"""Builds the prompt for each stage of a drill and for its result."""

from gammon.application.drill_session import DrillSession
from gammon.i18n import gettext, ngettext
from gammon.lessons.drills import DrillResult, GradedChoice
from gammon.projections.history import format_match_length
from gammon.rules.notation import format_dice
from gammon.text.analysis_names import format_choice
from gammon.ui.prompts import Prompt
from gammon.ui.study.match_heading import SEPARATOR


def build_drill_prompt(session: DrillSession, player_names: tuple[str, str]) -> Prompt:
    record, result = session.record, session.result
    scoring_context = record.position.scoring_context
    remaining_count = len(session.remaining_puzzles)
    caption_parts = (
        gettext("Drill"),
        format_match_length(scoring_context.length),
        gettext("Crawford") if scoring_context.crawford else "",
        gettext("Jacoby") if scoring_context.jacoby else "",
        ngettext("{count} more", "{count} more", remaining_count).format(count=remaining_count),
    )
    caption = SEPARATOR.join(filter(None, caption_parts))
    doubler_name, taker_name = player_names[record.side], player_names[1 - record.side]
    if result:
        title = gettext("Right") if result.is_correct else gettext("Not this time")
        return Prompt(caption, title, _format_result(result))
    if session.stage == "marking":
        return Prompt(caption, gettext("Thinking..."), "")
    if dice := record.position.dice:
        title = gettext("Play {dice}").format(dice=format_dice(dice))
        return Prompt(caption, title, gettext("Find the best play, then end the turn."))
    if session.stage == "double":
        message = gettext("First decide for {player}, who is about to roll.")
        return Prompt(caption, gettext("Double or roll?"), message.format(player=doubler_name))
    message = gettext("Now change sides. If {doubler} doubles, what should {taker} do?")
    return Prompt(
        caption, gettext("Take or refuse?"), message.format(doubler=doubler_name, taker=taker_name)
    )


def _format_result(result: DrillResult) -> str:
    lines = list(map(_format_answer, result.answers))
    if original_choice := result.original:
        template = gettext("In the game: {action}, which lost {loss:.3f}.")
        lines.append(
            template.format(action=format_choice(original_choice.choice), loss=original_choice.loss)
        )
    return "\n".join(lines)


def _format_answer(answer: GradedChoice) -> str:
    template = (
        gettext("Your answer, {action}, is right.")
        if answer.is_correct
        else gettext("Your answer, {action}, loses {loss:.3f}. Best: {best}.")
    )
    return template.format(
        action=format_choice(answer.choice), loss=answer.loss, best=format_choice(answer.best)
    )
