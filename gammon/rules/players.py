"""The sides, and the kinds of computer opponent."""

from typing import Literal, get_args

from gammon.i18n import gettext_noop

WHITE, BLACK = 0, 1
SIDE_NAMES = (gettext_noop("White"), gettext_noop("Black"))

Level = Literal["beginner", "casual", "intermediate", "expert", "master", "grandmaster"]
Style = Literal["adventurous", "balanced"]
LEVELS: tuple[Level, ...] = get_args(Level)
STYLES: tuple[Style, ...] = get_args(Style)
