"""The display names of the computer's levels and styles."""

from gammon.i18n import pgettext


def get_level_names() -> dict[str, str]:
    return {
        "beginner": pgettext("computer level", "Beginner"),
        "casual": pgettext("computer level", "Casual"),
        "intermediate": pgettext("computer level", "Intermediate"),
        "expert": pgettext("computer level", "Expert"),
        "master": pgettext("computer level", "Master"),
        "grandmaster": pgettext("computer level", "Grandmaster"),
    }


def get_style_names() -> dict[str, str]:
    return {
        "adventurous": pgettext("computer style", "Adventurous"),
        "balanced": pgettext("computer style", "Balanced"),
    }
