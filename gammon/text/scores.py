"""The labels of the grid of scores."""

from gammon.analysis.models import CubeAnalysis
from gammon.analysis.scores import ScoreGrid
from gammon.i18n import gettext, pgettext
from gammon.rules.notation import format_play
from gammon.text.analysis_names import format_cube_action, format_equity


def format_away_score(away: int, is_crawford: bool) -> str:
    if away > 1:
        return str(away)
    if is_crawford:
        return pgettext("1-away in the Crawford game, abbreviated", "1 C")
    return pgettext("1-away after the Crawford game, abbreviated", "1 PC")


def describe_score_cell(grid: ScoreGrid, own_away: int, opponent_away: int) -> str:
    analysis = grid.analyses.get((own_away, opponent_away))
    if not analysis:
        return ""
    if (own_away == 1) == (opponent_away == 1):
        score_template = gettext("{own} away against {opponent} away.")
    elif grid.is_crawford:
        score_template = gettext("{own} away against {opponent} away, in the Crawford game.")
    else:
        score_template = gettext("{own} away against {opponent} away, after the Crawford game.")
    if isinstance(analysis, CubeAnalysis) and not analysis.cube.can_double:
        verdict = gettext("There is no double at this score.")
    elif isinstance(analysis, CubeAnalysis):
        verdict = gettext("{action}: no double is worth {no_double}, and a take {take}.").format(
            action=format_cube_action(analysis.action),
            no_double=format_equity(analysis.cube.no_double),
            take=format_equity(analysis.cube.double_take),
        )
    elif len(analysis.plays) > 1:
        best_play, second_play = analysis.plays[:2]
        verdict = gettext("{play} is best, {loss:.3f} ahead of {other_play}.").format(
            play=format_play(best_play.steps),
            other_play=format_play(second_play.steps),
            loss=second_play.loss,
        )
    else:
        verdict = gettext("There was no choice.")
    return f"{score_template.format(own=own_away, opponent=opponent_away)} {verdict}"
