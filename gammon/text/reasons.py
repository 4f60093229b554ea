"""Formats each `Reason` as a sentence, in which "It" refers to the better play."""

from typing import Iterable

from gammon.analysis.reasons import Reason, ReasonKind
from gammon.i18n import gettext, ngettext
from gammon.rules.variants import Variant
from gammon.text.analysis_names import format_percentage


def format_reasons(
    reasons: tuple[Reason, ...], variant: Variant, use_plain_language: bool = False
) -> str:
    return " ".join(format_reason(reason, variant, use_plain_language) for reason in reasons)


def format_reason(reason: Reason, variant: Variant, use_plain_language: bool = False) -> str:
    """Format `reason`; `use_plain_language` omits shot counts and percentages."""
    kind, values = reason
    reason_value, comparison_value, *_ = (*map(int, values), 0, 0)
    match kind:
        case ReasonKind.HITS if reason_value == 1:
            template = (
                gettext("It hits a blot, sending it to the bar.")
                if use_plain_language
                else gettext("It hits.")
            )
        case ReasonKind.HITS:
            template = ngettext(
                "It hits {count} checker.", "It hits {count} checkers.", reason_value
            )
        case ReasonKind.BEARS_OFF_MORE:
            template = ngettext(
                "It bears off {count} checker instead of {other_count}.",
                "It bears off {count} checkers instead of {other_count}.",
                reason_value,
            )
        case ReasonKind.BRINGS_MORE_HOME:
            template = gettext("It brings more checkers home.")
        case ReasonKind.MAKES_POINT if use_plain_language:
            template = gettext("It closes your {point} point, so your opponent cannot land there.")
        case ReasonKind.MAKES_POINT:
            template = gettext("It makes the {point} point.")
        case ReasonKind.KEEPS_POINT if use_plain_language:
            template = gettext("It keeps your {point} point closed.")
        case ReasonKind.KEEPS_POINT:
            template = gettext("It keeps the {point} point.")
        case ReasonKind.FEWER_SHOTS:
            template = _get_shot_template(reason_value, use_plain_language)
        case ReasonKind.LEAVES_HEAD:
            template = gettext("It takes a checker off the head.")
        case ReasonKind.LONGER_PRIME:
            template = ngettext(
                "It holds {count} point in a row.",
                "It holds {count} points in a row.",
                reason_value,
            )
        case _:
            return _get_probability_template(kind, use_plain_language).format(
                gain=format_percentage(values[0]), win_name=gettext(variant.win_names[1])
            )
    return template.format(count=reason_value, other_count=comparison_value, point=reason_value)


def list_reason_terms(
    reasons: Iterable[Reason], variant: Variant, use_plain_language: bool
) -> list[str]:
    """Return the ids of the glossary terms that `format_reasons` uses."""
    term_ids = {
        ReasonKind.HITS: "hit",
        ReasonKind.BEARS_OFF_MORE: "bear_off",
        ReasonKind.FEWER_SHOTS: "blot" if use_plain_language else "shot",
        ReasonKind.LEAVES_HEAD: "head",
        ReasonKind.MORE_GAMMON_WINS: variant.win_names[1],
        ReasonKind.FEWER_GAMMON_LOSSES: variant.win_names[1],
    }
    return list(dict.fromkeys(term_ids[kind] for kind, _ in reasons if kind in term_ids))


def _get_shot_template(shot_count: int, use_plain_language: bool) -> str:
    if use_plain_language and shot_count:
        return gettext("It makes you less likely to be hit.")
    if use_plain_language:
        return gettext("It leaves no blot that can be hit.")
    if not shot_count:
        return gettext("It leaves no shots instead of {other_count}.")
    return ngettext(
        "It leaves {count} shot instead of {other_count}.",
        "It leaves {count} shots instead of {other_count}.",
        shot_count,
    )


def _get_probability_template(kind: ReasonKind, use_plain_language: bool) -> str:
    plain_template, template = {
        ReasonKind.MORE_WINS: (
            gettext("It wins more often."),
            gettext("It wins {gain} more games."),
        ),
        ReasonKind.MORE_GAMMON_WINS: (
            gettext("It wins a {win_name} more often."),
            gettext("It wins a {win_name} in {gain} more games."),
        ),
        ReasonKind.FEWER_GAMMON_LOSSES: (
            gettext("It loses a {win_name} less often."),
            gettext("It loses a {win_name} in {gain} fewer games."),
        ),
    }[kind]
    return plain_template if use_plain_language else template
