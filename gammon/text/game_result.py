"""Describes how a game ended and was scored."""

from gammon.events.match import GameEnded
from gammon.i18n import gettext, gettext_noop, ngettext
from gammon.projections.state import MatchState
from gammon.rules.scoring import add_points, is_crawford_game
from gammon.rules.variants import Variant

_BEAR_OFF_TEMPLATES = {  # by the size of the win
    1: gettext_noop("Result: {win_name}. {winner} bore off every checker first."),
    2: gettext_noop("Result: {win_name}. {loser} bore off no checker, which counts double."),
    3: gettext_noop(
        "Result: {win_name}. {loser} bore off no checker and still had one on the bar or in the "
        "winner's home board, which counts triple."
    ),
}


def get_win_titles(variant: Variant) -> dict[int, str]:
    """Return the capitalised, translated win names of `variant` by win size."""
    return {
        win_size: gettext(name).capitalize() for win_size, name in enumerate(variant.win_names, 1)
    }


def has_match_winner(state: MatchState) -> bool:
    """False for a single game, and for a play-out that stops short of the match's length."""
    return 0 < state.config.length <= max(state.score)


def format_result_title(state: MatchState, names: tuple[str, str]) -> str:
    result = state.result
    assert result
    if has_match_winner(state):
        return gettext("{name} wins the match").format(name=names[result.winner])
    return ngettext(
        "{name} wins {count:,} point", "{name} wins {count:,} points", result.points
    ).format(name=names[result.winner], count=result.points)


def format_result_scoring(state: MatchState, names: tuple[str, str]) -> str:
    """Return sentences on the kind of win, the cube, the stake and the match score."""
    result, config = state.result, state.config
    assert result
    if result.ending == "refused":
        template = gettext("{loser} refused the double.")
    elif result.ending == "timeout":
        template = gettext("{loser} ran out of time.")
    elif result.ending == "settled":
        template = gettext("The players settled the game.")
    elif result.ending == "resigned":
        template = gettext("Result: {win_name}. {loser} resigned.")
    else:
        template = gettext(_BEAR_OFF_TEMPLATES[result.size])
    sentences = [
        template.format(
            win_name=gettext(state.variant.win_names[result.size - 1]),
            winner=names[result.winner],
            loser=names[1 - result.winner],
        )
    ]
    if config.jacoby and state.cube == 1 and result.points < result.size:
        sentences.append(gettext("Nobody doubled, so the Jacoby rule makes it a single win."))
    elif state.cube > 1 and result.points == result.size * state.cube:
        sentences.append(
            gettext("With the cube at {cube}, that is {size} × {cube} = {points}.").format(
                cube=state.cube, size=result.size, points=result.points
            )
        )
    if config.length:
        sentences += _list_match_score_sentences(state, result)
    elif config.stake > 1:
        sentences.append(
            gettext("At a stake of {stake:,} it is worth {amount:,}.").format(
                stake=config.stake, amount=result.points * config.stake
            )
        )
    return " ".join(sentences)


def _list_match_score_sentences(state: MatchState, result: GameEnded) -> list[str]:
    match_length, score = state.config.length, state.score
    sentences = [
        gettext("The score is {winner_score}-{loser_score} in a match to {length}.").format(
            winner_score=score[result.winner],
            loser_score=score[1 - result.winner],
            length=match_length,
        )
    ]
    previous_score = add_points(score, result.winner, -result.points)
    if state.config.doubling and not state.finished:
        if is_crawford_game(match_length, score, previous_score):
            sentences.append(gettext("Next is the Crawford game, in which nobody may double."))
    return sentences
