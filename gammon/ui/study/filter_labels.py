"""Option labels of the mistake filter menus on the Review and Mistakes screens."""

from typing import Optional

from gammon.analysis.models import Category
from gammon.analysis.ratings import BAD_THRESHOLD, DOUBTFUL_THRESHOLD, VERY_BAD_THRESHOLD
from gammon.i18n import gettext, pgettext


def get_size_labels() -> dict[float, str]:
    """Return the error size labels, keyed by minimum equity loss."""
    return {
        DOUBTFUL_THRESHOLD: gettext("Any size"),
        BAD_THRESHOLD: pgettext("bad or worse", "Bad +"),
        VERY_BAD_THRESHOLD: gettext("Very bad"),
    }


def get_category_labels() -> dict[Optional[Category], str]:
    return {None: gettext("Any kind"), "checker": gettext("Checkers"), "cube": gettext("Cube")}
