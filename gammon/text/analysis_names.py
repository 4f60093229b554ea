"""Formats analysis values: error sizes, ratings, position types and actions."""

from typing import Optional

from gammon.analysis.mistakes import ScoreFilter
from gammon.analysis.models import Choice, CubeAction, CubeAnalysis
from gammon.analysis.position_types import PositionType
from gammon.analysis.ratings import ErrorSize, ErrorStatistics, LuckSize, Rating
from gammon.engine.results import Probabilities
from gammon.i18n import format_number, gettext, ngettext, pgettext
from gammon.rules.notation import format_play
from gammon.rules.variants import Variant

MISSING_VALUE = "-"


def format_error_size(error_size: Optional[ErrorSize]) -> str:
    return {
        None: "",
        "doubtful": pgettext("error size", "doubtful"),
        "bad": pgettext("error size", "bad"),
        "very_bad": pgettext("error size", "very bad"),
    }[error_size]


def format_luck(luck_size: Optional[LuckSize]) -> str:
    return {
        None: "",
        "very_unlucky": pgettext("roll", "very unlucky"),
        "unlucky": pgettext("roll", "unlucky"),
        "lucky": pgettext("roll", "lucky"),
        "very_lucky": pgettext("roll", "very lucky"),
    }[luck_size]


def format_rating(rating: Optional[Rating]) -> str:
    return {
        None: pgettext("rating", "unrated"),
        "world_champion": pgettext("rating", "world champion"),
        "world_class": pgettext("rating", "world class"),
        "expert": pgettext("rating", "expert"),
        "advanced": pgettext("rating", "advanced"),
        "intermediate": pgettext("rating", "intermediate"),
        "casual": pgettext("rating", "casual"),
        "beginner": pgettext("rating", "beginner"),
        "novice": pgettext("rating", "novice"),
    }[rating]


def format_position_type(position_type: PositionType) -> str:
    return {
        "opening": pgettext("position type", "Opening"),
        "blitz": pgettext("position type", "Blitz"),
        "priming": pgettext("position type", "Priming"),
        "holding": pgettext("position type", "Holding"),
        "back_game": pgettext("position type", "Back game"),
        "head_play": pgettext("position type", "Clearing the head"),
        "middle_game": pgettext("position type", "Middle game"),
        "bearing_in": pgettext("position type", "Coming home"),
        "contact_bearoff": pgettext("position type", "Bearing off against contact"),
        "race": pgettext("position type", "Race"),
    }[position_type]


def format_score_filter(score_filter: ScoreFilter) -> str:
    return {
        "money": pgettext("score", "Single games"),
        "leading": pgettext("score", "Leading"),
        "tied": pgettext("score", "Tied"),
        "trailing": pgettext("score", "Trailing"),
        "crawford": pgettext("score", "Crawford game"),
        "post_crawford": pgettext("score", "After Crawford"),
        "double_match_point": pgettext("score", "Double match point"),
    }[score_filter]


def format_cube_action(action: CubeAction) -> str:
    return {
        CubeAction.NO_DOUBLE: gettext("No double"),
        CubeAction.DOUBLE_TAKE: gettext("Double, take"),
        CubeAction.DOUBLE_PASS: gettext("Double, pass"),
        CubeAction.TOO_GOOD: gettext("Too good to double"),
        CubeAction.UNAVAILABLE: pgettext("cube action", "Roll"),
    }[action]


def format_right_action(analysis: CubeAnalysis) -> str:
    """Like `format_cube_action`, but names a beaver where that is the right answer."""
    if not analysis.cube.can_double or not analysis.cube.should_beaver:
        return format_cube_action(analysis.action)
    return (
        gettext("Double, beaver") if analysis.cube.should_double else gettext("No double, beaver")
    )


def format_choice(choice: Choice) -> str:
    if choice.action == "play":
        return format_play(choice.steps)
    return {
        "unplayed": pgettext("choice", "not played"),
        "no_double": pgettext("choice", "no double"),
        "double": pgettext("choice", "double"),
        "take": pgettext("choice", "take"),
        "beaver": pgettext("choice", "beaver"),
        "pass": pgettext("choice", "refuse"),
        "resign": pgettext("choice", "resign"),
        "play_on": pgettext("choice", "play on"),
        "accept": pgettext("choice", "accept resignation"),
        "decline": pgettext("choice", "decline resignation"),
    }[choice.action]


def format_best_choice(best_choice: Choice, cube_action: Optional[CubeAction]) -> str:
    """Format `cube_action`, which includes the correct response, if set; else `best_choice`."""
    return format_cube_action(cube_action).lower() if cube_action else format_choice(best_choice)


def format_precision(depth: int, trial_count: int = 0) -> str:
    if trial_count:
        return ngettext("{count} trial", "{count} trials", trial_count).format(count=trial_count)
    return gettext("Depth {depth}").format(depth=depth)


def format_pr(pr: Optional[float]) -> str:
    return MISSING_VALUE if pr is None else format_number(pr, ".1f")


def format_rated_pr(statistics: ErrorStatistics) -> str:
    if not statistics.rating:
        return gettext("Too few decisions for a rating")
    return gettext("PR {pr}, {rating}").format(
        pr=format_pr(statistics.pr), rating=format_rating(statistics.rating)
    )


def format_equity(equity: float, digit_count: int = 3) -> str:
    return format_number(round(equity, digit_count) or 0, f"+.{digit_count}f")  # never "-0.000"


def format_percentage(fraction: float, is_signed: bool = False) -> str:
    return format_number(round(fraction, 3) or 0, "+.1%" if is_signed else ".1%")


def round_result_value(value: float, is_match: bool) -> float:
    """Round `value` as `format_result_value` does, so that displayed values add up."""
    return round(value, 3 if is_match else 2)


def format_result_value(value: float, is_match: bool) -> str:
    """Format luck, a loss or a result: as MWC if `is_match`, and otherwise as points."""
    return format_percentage(value, is_signed=True) if is_match else format_equity(value, 2)


def format_probabilities(probabilities: Probabilities, variant: Variant) -> str:
    return gettext(
        "Win {win} ({win_name} {win_gammon}), lose {lose} ({win_name} {lose_gammon})"
    ).format(
        win=format_percentage(probabilities.win),
        win_gammon=format_percentage(probabilities.win_gammon),
        lose=format_percentage(probabilities.lose),
        lose_gammon=format_percentage(probabilities.lose_gammon),
        win_name=gettext(variant.win_names[1]),
    )
