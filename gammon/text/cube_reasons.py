"""Explains the right cube action, and the right answer to a double."""

from gammon.analysis.models import CubeAction, CubeAnalysis
from gammon.analysis.reasons.cubes import CubeReasons, find_cube_reasons
from gammon.analysis.reasons.records import Reason, ReasonKind
from gammon.i18n import gettext
from gammon.rules.movement import BAR
from gammon.rules.variants import Variant
from gammon.text.reason_templates import CUBE_REASONS, OPPOSING_CUBE_REASONS, PLAIN_CUBE_REASONS
from gammon.text.reasons import format_values


def explain_cube(analysis: CubeAnalysis, is_doubled: bool, use_plain_language: bool) -> str:
    if analysis.action is CubeAction.UNAVAILABLE and not is_doubled:
        return gettext("There is no cube decision here.")
    return " ".join(
        sentence for _, sentence in list_cube_sentences(analysis, is_doubled, use_plain_language)
    )


def list_cube_sentences(
    analysis: CubeAnalysis, is_doubled: bool, use_plain_language: bool = False
) -> list[tuple[ReasonKind, str]]:
    """Return a sentence each for the board, the verdict and, where it matters, the score."""
    variant, reasons = analysis.position.variant, find_cube_reasons(analysis, is_doubled)
    sentences = [
        ((*reasons.assets, reasons.race)[0].kind, _describe_board(reasons, variant)),
        (reasons.verdict.kind, _format_reason(reasons.verdict, variant, use_plain_language)),
    ]
    if reasons.score and not use_plain_language:
        sentences.append((reasons.score.kind, _format_reason(reasons.score, variant)))
    return sentences


def _describe_board(reasons: CubeReasons, variant: Variant) -> str:
    race = _format_reason(reasons.race, variant)
    assets = [_format_reason(asset, variant) for asset in reasons.assets]
    if not assets:
        leader_pips, trailer_pips = sorted(reasons.race.values.values())
        if leader_pips == trailer_pips:
            return f"{race}."
        return gettext("{race}, a difference of {difference}.").format(
            race=race, difference=f"{trailer_pips / leader_pips - 1:.0%}"
        )
    if reasons.assets[0].is_opposing != reasons.assets[-1].is_opposing:
        return gettext("{race}; {first}, but {last}.").format(
            race=race, first=assets[0], last=assets[1]
        )
    if reasons.race.is_opposing != reasons.assets[0].is_opposing:
        templates = gettext("{race}, but {first}."), gettext("{race}, but {first}, and {last}.")
    else:
        templates = gettext("{race}, and {first}."), gettext("{race}; {first}, and {last}.")
    return templates[len(assets) - 1].format(race=race, first=assets[0], last=assets[-1])


def _format_reason(reason: Reason, variant: Variant, use_plain_language: bool = False) -> str:
    templates = CUBE_REASONS | (OPPOSING_CUBE_REASONS if reason.is_opposing else {})
    values = format_values(reason, variant)
    # Only the two sides of a take decision need a decimal place.
    precise_names = () if use_plain_language else ("taker_wins", "take_point", "risk", "gain")
    values |= {
        name: f"{value:.0%}" if value >= 0.01 else "<1%"
        for name, value in reason.values.items()
        if isinstance(value, float) and name not in precise_names
    }
    if use_plain_language:
        templates |= PLAIN_CUBE_REASONS
    gammon_note = gettext(", raised by a {win_name} risk of {gammons}")
    if reason.kind is ReasonKind.TOO_EARLY:
        market_note = gettext(", as only {market_losers} of the next exchanges lose your market")
    else:
        market_note = gettext(", as {market_losers} of the next exchanges lose your market")
    return gettext(templates[reason.kind]).format(
        gammon_note=gammon_note.format(**values) if "gammons" in values else "",
        market_note=market_note.format(**values) if "market_losers" in values else "",
        opposite_point=BAR - reason.values.get("point", 0),
        **values,
    )
