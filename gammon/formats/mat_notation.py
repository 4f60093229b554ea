""".mat constants shared by the reader and the writer."""

from gammon.events.match import Ending

# These characters terminate a name in other programs' parsers.
NAME_SEPARATORS = str.maketrans(':;,"', "   '")
# Gammon's own comment lines, for what the format has no notation.
UNPLAYED_ROLL_COMMENT = "Last roll {dice} by player {player}, not played"
ENDING_COMMENTS: dict[Ending, str] = {
    "settled": "This game was settled",
    "timeout": "This game was lost on time",
}
