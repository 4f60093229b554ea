""".mat constants shared by the reader and the writer."""

# These characters terminate a name in other programs' parsers.
NAME_SEPARATORS = str.maketrans(':;,"', "   '")
# Gammon's own additions, for what the format has no notation. The tag has a game's number.
UNPLAYED_ROLL_COMMENT = "Last roll {dice} by player {player}, not played"
ENDING_TAG = "Ending {game}"  # its value is one of `record.IRREGULAR_ENDINGS`
