"""The texts of a drill: the prompt of each stage, the verdict and the explanation of a number."""

from gammon.application.drill_session import DrillSession, Result, TrainerSession
from gammon.i18n import gettext, ngettext
from gammon.lessons.drills import DrillResult, GradedChoice
from gammon.lessons.puzzles import Puzzle
from gammon.projections.history import format_match_length
from gammon.rules.board import Board, count_pips, get_own_points, swap_sides
from gammon.rules.notation import format_dice, format_play
from gammon.text.analysis_names import format_choice
from gammon.ui.learn.score_text import explain_take_point
from gammon.ui.learn.trainer_text import format_tally, get_trainer_text
from gammon.ui.prompts import PlayerNames, Prompt
from gammon.ui.study.match_heading import SEPARATOR


def build_drill_prompt(session: DrillSession, player_names: PlayerNames) -> Prompt:
    return Prompt(_format_caption(session), *_format_question(session, player_names))


def list_field_titles(puzzle: Puzzle, player_names: PlayerNames) -> list[str]:
    if puzzle.question == "take_point":
        return [gettext("Take point, %")]
    return list(player_names) if puzzle.question == "pip_count" else []


def format_result(puzzle: Puzzle, result: Result, seconds: float) -> str:
    if isinstance(result, DrillResult):
        lines = list(map(_format_answer, result.answers))
        if original := result.original:
            template = gettext("In the game: {action}, which lost {loss:.3f}.")
            lines.append(template.format(action=format_choice(original.choice), loss=original.loss))
        return "\n".join(lines)
    if puzzle.question == "take_point":
        return gettext("The take point is {expected:.1f}%, and you answered {answer:g}%.").format(
            expected=result.expected_values[0], answer=result.answers[0]
        )
    if result.is_correct:
        template = gettext("{white} and {black}, counted in {seconds:.1f} s.")
    else:
        template = gettext(
            "The counts are {white} and {black}, and you answered {first} and {second}."
        )
    (white, black), (first, second) = result.expected_values, result.answers
    return template.format(white=white, black=black, first=first, second=second, seconds=seconds)


def explain_numbers(puzzle: Puzzle, player_names: PlayerNames) -> str:
    variant, board, _, scoring_context = puzzle.record.white_position
    if puzzle.question == "take_point":
        return explain_take_point(variant, scoring_context)
    return "\n\n".join(
        f"{name}\n{_format_pip_sum(side_board)}"
        for name, side_board in zip(player_names, (board, swap_sides(board)))
    )


def _format_pip_sum(board: Board) -> str:
    terms = (
        f"{checker_count}×{point}" if checker_count > 1 else str(point)
        for point, checker_count in get_own_points(board).items()
    )
    return f"{' + '.join(terms)} = {count_pips(board)}"


def _format_caption(session: DrillSession) -> str:
    scoring_context = session.record.position.scoring_context
    if isinstance(session, TrainerSession):
        parts = [get_trainer_text(session.trainer).title]
        counter = format_tally(session.correct_count, session.answer_count)
    else:
        parts = [gettext("Drill"), format_match_length(scoring_context.length)]
        count = len(session.remaining_puzzles)
        counter = ngettext("{count} more", "{count} more", count).format(count=count)
    parts += [
        gettext("Crawford") if scoring_context.crawford else "",
        gettext("Jacoby") if scoring_context.jacoby else "",
        counter,
    ]
    return SEPARATOR.join(filter(None, parts))


def _format_question(session: DrillSession, player_names: PlayerNames) -> tuple[str, str]:
    """Return the title and the message."""
    puzzle, record = session.drill.puzzle, session.record
    own_name, opponent_name = player_names[record.side], player_names[1 - record.side]
    if session.stage in ("loading", "grading"):
        return gettext("Thinking..."), ""
    if puzzle.question == "pip_count":
        return gettext("Count the pips"), gettext("Type each side's count, and press Enter.")
    if puzzle.question == "take_point":
        context = record.position.scoring_context
        opponent_away, own_away = (context.length - score for score in context.score)
        title = gettext("{own} away against {opponent} away")
        message = gettext(
            "You are doubled to {cube} in a race, with no gammons. What winning chance do you "
            "need to take at this score?"
        )
        return (
            title.format(own=own_away, opponent=opponent_away),
            message.format(cube=2 * context.cube),
        )
    if dice := record.position.dice:
        message = gettext("Find the best play, then end the turn.")
        if opening := puzzle.opening_play:
            opening_text = gettext("Black opened with {dice}: {play}.").format(
                dice=format_dice(opening.dice), play=format_play(opening.steps)
            )
            message = f"{opening_text}\n{message}"
        return gettext("Play {dice}").format(dice=format_dice(dice)), message
    if session.stage == "take":
        message = gettext("Now change sides. If {doubler} doubles, what should {taker} do?")
        return gettext("Take or refuse?"), message.format(doubler=own_name, taker=opponent_name)
    message = gettext("First decide for {player}, who is about to roll.")
    return gettext("Double or roll?"), message.format(player=own_name)


def _format_answer(answer: GradedChoice) -> str:
    if not answer.is_correct and answer.choice.kind == "play":
        template = gettext("You played {action}.")  # the analysis panel compares it with the best
    elif not answer.is_correct:
        template = gettext("Your answer, {action}, loses {loss:.3f}. Best: {best}.")
    elif round(answer.loss, 3):
        template = gettext("Your answer, {action}, is within {loss:.3f} of the best.")
    else:
        template = gettext("Your answer, {action}, is right.")
    return template.format(
        action=format_choice(answer.choice), loss=answer.loss, best=format_choice(answer.best)
    )
