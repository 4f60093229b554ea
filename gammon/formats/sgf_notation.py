"""Backgammon SGF constants shared by the reader and the writer."""

from gammon.rules.movement import BAR, OFF
from gammon.rules.variants import VariantName

BACKGAMMON_GAME_TYPE = "6"
APPLICATION_NAME = "Gammon"
SIDE_LETTERS = ("W", "B")
NAME_PROPERTIES = ("PW", "PB")
RATING_PROPERTIES = ("WR", "BR")
# Fields of `MatchMetadata` by property.
TEXT_PROPERTIES = {"EV": "event", "RO": "round", "PC": "place", "AN": "annotator"}
# Private properties; SGF readers ignore unknown properties.
MATCH_ID_PROPERTY = "XI"
START_TIME_PROPERTY = "XT"
ENDING_PROPERTY = "XE"  # one of `record.IRREGULAR_ENDINGS`
# Words of `RU` that other programs ignore. The cube's limit follows its word.
BEAVERS_RULE, CUBE_LIMIT_RULE = "Beavers", "CubeLimit"
VARIANT_RULES: dict[VariantName, str] = {"nackgammon": "Nackgammon", "tavla": "Tavla"}

# By side, then by point from off (0) to the bar (25). `a` is White's 1 point and Black's 24.
POINT_LETTERS = ("zabcdefghijklmnopqrstuvwxy", "zxwvutsrqponmlkjihgfedcbay")
POINTS_BY_LETTER = tuple(dict(zip(letters, range(OFF, BAR + 1))) for letters in POINT_LETTERS)
