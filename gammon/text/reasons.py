"""Formats the reasons for a play as sentences, in which "It" is the better play."""

from typing import Iterable, Optional, Sequence

from gammon.analysis.reasons.plays import SHOT_KINDS
from gammon.analysis.reasons.records import Reason, ReasonKind
from gammon.i18n import gettext
from gammon.rules.variants import Variant
from gammon.text.analysis_names import format_percentage
from gammon.text.reason_templates import MERITS, PLAIN_MERITS, SHORT_MERITS

# Keyed by a word of the English templates.
_GLOSSARY_TERMS = {
    "hit": "hit",
    "blot": "blot",
    "shot": "shot",
    "anchor": "anchor",
    "builder": "builder",
    "prime": "prime",
    "pips": "pip",
    "head": "head",
    "bear": "bear_off",
}


def list_reason_sentences(
    reasons: Sequence[Reason],
    variant: Variant,
    worse_play_text: Optional[str],
    use_plain_language: bool = False,
) -> list[str]:
    """Return one sentence for each of `reasons`. Without `worse_play_text`, it is "Your play"."""
    frames = gettext("It {merit}."), gettext("It also {merit}."), gettext("And it {merit}.")
    sentences: list[str] = []
    for frame, reason in zip(frames, reasons):
        template = _get_template(reason, use_plain_language)
        if sentences and reason.kind is reasons[0].kind:  # its purpose has just been given
            template = SHORT_MERITS.get(reason.kind, template)
        if reason.is_opposing:
            frame = _get_cost_frame(reason, worse_play_text, use_plain_language)
        values = format_values(reason, variant)
        merit = gettext(template).format(**values)
        note = _get_risk_note(reason)
        sentences.append(frame.format(merit=merit, play=worse_play_text, note=note, **values))
    return sentences


def format_values(reason: Reason, variant: Variant) -> dict[str, str]:
    """Return the text of each placeholder. Every float is a probability."""
    return {"win_name": gettext(variant.win_names[1])} | {
        name: format_percentage(value) if isinstance(value, float) else str(value)
        for name, value in reason.values.items()
    }


def list_reason_terms(
    reasons: Iterable[Reason], variant: Variant, use_plain_language: bool
) -> list[str]:
    """Return the ids of the glossary terms that `list_reason_sentences` uses."""
    text = " ".join(_get_template(reason, use_plain_language) for reason in reasons)
    terms = _GLOSSARY_TERMS | {"{win_name}": variant.win_names[1]}
    return [term for word, term in terms.items() if f" {word}" in f" {text}"]


def _get_template(reason: Reason, use_plain_language: bool) -> str:
    if reason.is_opposing and reason.kind in SHORT_MERITS:
        return SHORT_MERITS[reason.kind]
    return use_plain_language and PLAIN_MERITS.get(reason.kind) or MERITS[reason.kind]


def _get_risk_note(reason: Reason) -> str:
    if "opponent_has_home_blot" in reason.values:
        return gettext(", while the opponent has a blot at home")
    return (
        gettext(", with the stronger home board") if "has_stronger_board" in reason.values else ""
    )


def _get_cost_frame(reason: Reason, play_text: Optional[str], use_plain_language: bool) -> str:
    kind = reason.kind
    if kind in SHOT_KINDS and use_plain_language:
        return gettext("That is worth the greater risk of being hit.")
    if kind is ReasonKind.FEWER_FRONT_SHOTS:
        return gettext(
            "That justifies more shots at blots outside the opponent's home, "
            "{other} instead of {count}{note}."
        )
    if kind in SHOT_KINDS:
        return gettext("That justifies leaving {other} shots instead of {count}{note}.")
    if play_text is None:
        return gettext("Your play {merit}, but that is worth less here.")
    return gettext("{play} {merit}, but that is worth less here.")
