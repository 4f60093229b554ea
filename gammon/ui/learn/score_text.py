"""The sentences about a match score, for the reference tables and the take point trainer."""

from gammon.engine.match_equity import compute_take_point
from gammon.i18n import gettext
from gammon.lessons.score_table import Quantity, compute_quantity, compute_take_outcomes
from gammon.rules.position import ScoringContext
from gammon.rules.variants import Variant
from gammon.text.analysis_names import format_percentage

CUBE_VALUES = (1, 2, 4)


def get_table_titles(variant: Variant) -> dict[tuple[Quantity, int], str]:
    """The keys are a quantity and the cube's value before any double."""
    titles: dict[tuple[Quantity, int], str] = {("match_equity", 1): gettext("Match equity")}
    if not variant.allows_cube:
        return titles | {("gammon_value", 1): gettext("Gammon value")}
    for cube in CUBE_VALUES:
        titles["take_point", cube] = gettext("Take point, doubled to {cube}").format(cube=2 * cube)
    for cube in CUBE_VALUES:
        titles["gammon_value", cube] = gettext("Gammon value, cube at {cube}").format(cube=cube)
    return titles


def describe_table(variant: Variant, quantity: Quantity) -> str:
    definitions = {
        "match_equity": gettext("Your chance of winning the match, in percent."),
        "take_point": gettext(
            "The winning chance that you need to take, in percent, with no gammons and with "
            "perfect redoubles."
        ),
        "gammon_value": gettext(
            "What turning a win into a gammon gains you, as a share of turning a loss into a "
            "win. For money it is 0.5."
        ),
    }
    sentences = [
        definitions[quantity],
        gettext("Rows are the points that you need, and columns those that your opponent needs."),
    ]
    if variant.allows_cube:
        sentences.append(gettext("C is the Crawford game, and PC is after it."))
    return " ".join(sentences)


def describe_score(variant: Variant, context: ScoringContext) -> str:
    match_equity = compute_quantity(variant, context, "match_equity")
    if match_equity is None:
        return gettext("The cube is not used in the Crawford game.")
    own_away, opponent_away = (context.length - score for score in context.score)
    sentences = [
        gettext("At {own} away against {opponent} away, you win {chance} of matches.").format(
            own=own_away, opponent=opponent_away, chance=format_percentage(match_equity)
        ),
        gettext("Your gammon value is {own:.2f}, and your opponent's is {opponent:.2f}.").format(
            own=compute_quantity(variant, context, "gammon_value"),
            opponent=compute_quantity(variant, context.swap_sides(), "gammon_value"),
        ),
    ]
    if not context.swap_sides().find_double_violation():
        take_point = compute_take_point(variant, context)
        template = gettext(
            "To take a double to {cube} you need {live}, or {dead} with no redouble."
        )
        sentences.append(
            template.format(
                cube=2 * context.cube,
                live=format_percentage(take_point.live_cube),
                dead=format_percentage(take_point.dead_cube),
            )
        )
    return " ".join(sentences)


def explain_take_point(variant: Variant, context: ScoringContext) -> str:
    """Derive the take point of the side of `context` from the match equities."""
    after_pass, after_win, after_loss = compute_take_outcomes(variant, context)
    dead, live = map(format_percentage, compute_take_point(variant, context))
    outcomes = gettext(
        "If you refuse, you win {after_pass} of matches. If you take, you have {after_win} after "
        "a win and {after_loss} after a loss."
    ).format(
        after_pass=format_percentage(after_pass),
        after_win=format_percentage(after_win),
        after_loss=format_percentage(after_loss),
    )
    ratio = gettext(
        "So you risk {risk:.1f} to gain {gain:.1f}, and {risk:.1f} / ({risk:.1f} + {gain:.1f}) "
        "is {dead}."
    ).format(risk=100 * (after_pass - after_loss), gain=100 * (after_win - after_pass), dead=dead)
    if live == dead:
        redoubles = gettext("A redouble gains you nothing at this score.")
    else:
        redoubles = gettext("Because you can redouble, {live} is enough.").format(live=live)
    return "\n\n".join((outcomes, ratio, redoubles))
