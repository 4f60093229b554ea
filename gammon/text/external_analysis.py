"""Describes the verdicts that XG and GNU Backgammon stored in an imported file."""

from gammon.analysis.choices import NEGLIGIBLE_EQUITY
from gammon.analysis.external import ExternalVerdict
from gammon.events.external_analysis import PROGRAM_TITLES
from gammon.i18n import gettext, ngettext
from gammon.text.analysis_names import format_choice


def format_source(verdict: ExternalVerdict) -> str:
    """Return the program and its level of analysis."""
    method, number = verdict.level
    if method == "ply":
        level = gettext("{count}-ply").format(count=number)
    elif method == "roller":
        level = "Roller" + "+" * min(number, 2)
    elif method == "book":
        level = gettext("opening book")
    elif number:
        template = ngettext("rollout of {count} trial", "rollout of {count} trials", number)
        level = template.format(count=number)
    else:
        level = gettext("rollout")
    return f"{PROGRAM_TITLES[verdict.program]}, {level}"


def describe_verdict(verdict: ExternalVerdict) -> str:
    if verdict.loss is None:
        template = gettext("{source}: {best} is best.")
    elif verdict.loss < NEGLIGIBLE_EQUITY:
        template = gettext("{source}: the best choice.")
    else:
        template = gettext("{source}: {best} is better by {loss:.3f}.")
    return template.format(
        source=format_source(verdict), best=format_choice(verdict.best), loss=verdict.loss
    )
