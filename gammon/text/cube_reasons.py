"""Explains the right cube action, and the right answer to a double."""

from gammon.analysis.models import CubeAction, CubeAnalysis
from gammon.i18n import gettext
from gammon.text.analysis_names import format_equity


def explain_double(analysis: CubeAnalysis, use_plain_language: bool) -> str:
    cube_evaluation, action = analysis.cube, analysis.action
    if action is CubeAction.UNAVAILABLE:
        return gettext("There is no cube decision here.")
    if not use_plain_language:
        template = gettext("With {wins} wins, doubling is worth {double} and waiting {no_double}.")
    elif action is CubeAction.TOO_GOOD:
        template = gettext(
            "You win about {wins} of games from here, many of them by double the points, "
            "so play on instead of doubling."
        )
    elif action is CubeAction.NO_DOUBLE:
        template = gettext(
            "You win about {wins} of games from here, which is not enough to double."
        )
    else:
        template = gettext(
            "You win about {wins} of games from here, so this is the time to double."
        )
    return template.format(
        wins=f"{cube_evaluation.probabilities.win:.0%}",
        double=format_equity(cube_evaluation.double_equity, 2),
        no_double=format_equity(cube_evaluation.no_double, 2),
    )


def explain_answer(analysis: CubeAnalysis, use_plain_language: bool) -> str:
    cube_evaluation = analysis.cube
    if not use_plain_language:
        template = gettext("With {wins} wins, taking is worth {take}, against -1.00 for refusing.")
    elif cube_evaluation.should_take:
        template = gettext("You win about {wins} of games from here, which is enough to take.")
    else:
        template = gettext(
            "You win about {wins} of games from here, and refusing costs less than playing on."
        )
    return template.format(
        wins=f"{cube_evaluation.probabilities.lose:.0%}",
        take=format_equity(-cube_evaluation.double_take, 2),
    )
