"""Describes a rollout: its settings, its state and its confidence."""

import math

from gammon.analysis.rollouts import Rollout
from gammon.i18n import format_number, gettext, ngettext


def describe_rollout(rollout: Rollout, is_overruled: bool = False) -> str:
    """`is_overruled`: the search's verdict stands, as the rollout's differs too little from it."""
    if not rollout.trial_count:
        return gettext("The rollout is starting.")
    sentences = [describe_trials(rollout), describe_confidence(rollout)]
    if rollout.is_outdated:
        sentences.append(gettext("An earlier version of the engine played them."))
    if is_overruled and not rollout.is_pending:
        sentences.append(gettext("No significant change, so the search's verdict stands."))
    return " ".join(filter(None, sentences))


def describe_trials(rollout: Rollout) -> str:
    settings, trial_count = rollout.settings, rollout.trial_count
    if settings.truncation:
        template = ngettext(
            "{count} trial at depth {depth}, truncated after turn {turn}.",
            "{count} trials at depth {depth}, truncated after turn {turn}.",
            trial_count,
        )
    else:
        template = ngettext(
            "{count} trial at depth {depth}.", "{count} trials at depth {depth}.", trial_count
        )
    return template.format(count=trial_count, depth=settings.depth, turn=settings.truncation)


def describe_confidence(rollout: Rollout) -> str:
    """Return "" if there is no choice to be confident of."""
    if rollout.confidence is None or not rollout.has_alternatives:
        return ""
    if rollout.boards:
        template = gettext("Confidence in the best play: {confidence}.")
    else:
        template = gettext("Confidence in the cube action: {confidence}.")
    confidence = min(math.floor(1000 * rollout.confidence), 999) / 1000  # never overstated
    return template.format(confidence=format_number(confidence, ".1%"))
