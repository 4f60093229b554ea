"""The display names of the computer's levels and styles."""

from gammon.i18n import gettext, pgettext


def get_level_names() -> dict[str, str]:
    return {
        "beginner": pgettext("computer level", "Beginner"),
        "casual": pgettext("computer level", "Casual"),
        "intermediate": pgettext("computer level", "Intermediate"),
        "expert": pgettext("computer level", "Expert"),
        "master": pgettext("computer level", "Master"),
        "grandmaster": pgettext("computer level", "Grandmaster"),
    }


def get_level_descriptions() -> dict[str, str]:
    return {
        "beginner": gettext("Makes a newcomer's mistakes."),
        "casual": gettext("Plays like a friend who knows the rules."),
        "intermediate": gettext("A steady club player."),
        "expert": gettext("Rarely goes wrong."),
        "master": gettext("Looks two turns ahead."),
        "grandmaster": gettext("Looks up to six turns ahead, at full strength."),
    }


def get_style_names() -> dict[str, str]:
    return {
        "adventurous": pgettext("computer style", "Adventurous"),
        "balanced": pgettext("computer style", "Balanced"),
    }
