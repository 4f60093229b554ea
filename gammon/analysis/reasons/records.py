"""The records that describe why a choice is right."""

import enum
from typing import Mapping, NamedTuple


class ReasonKind(enum.Enum):
    """The values appear in JSON output. `text.reasons` and `text.cube_reasons` word each kind."""

    # Plays in which checkers can be hit
    HITS = "hits"
    HITS_LOOSE = "hits_loose"
    HITS_MORE = "hits_more"
    HITS_FURTHER = "hits_further"
    POINTS_ON_BLOT = "points_on_blot"
    MAKES_HOME_POINT = "makes_home_point"
    KEEPS_HOME_POINT = "keeps_home_point"
    MAKES_ANCHOR = "makes_anchor"
    KEEPS_ANCHOR = "keeps_anchor"
    NO_SHOTS = "no_shots"
    FEWER_SHOTS = "fewer_shots"
    FEWER_SHOTS_STRONG_BOARD = "fewer_shots_strong_board"
    FEWER_FRONT_SHOTS = "fewer_front_shots"
    FEWER_BLOTS = "fewer_blots"
    FEWER_HOME_BLOTS = "fewer_home_blots"
    SAFER_NEXT_ROLL = "safer_next_roll"
    CLEARS_POINT = "clears_point"
    AVOIDS_ATTACK = "avoids_attack"
    ESCAPES = "escapes"
    ESCAPES_LAST = "escapes_last"
    RUNS_WITH_LEAD = "runs_with_lead"
    BREAKS_CONTACT = "breaks_contact"
    STAYS_BACK = "stays_back"
    SPLITS = "splits"
    STEPS_UP = "steps_up"
    REACHES_EDGE = "reaches_edge"
    MORE_BUILDERS = "more_builders"
    MORE_COVERS = "more_covers"
    MORE_ATTACKERS = "more_attackers"
    SLOTS = "slots"
    UNSTACKS = "unstacks"
    KEEPS_IN_PLAY = "keeps_in_play"
    GUARDS_OUTFIELD = "guards_outfield"
    HITS_AGAIN = "hits_again"
    FREES_SIXES = "frees_sixes"
    HITS_TO_CONTAIN = "hits_to_contain"
    HITS_LAST_CHECKER = "hits_last_checker"
    SLOTS_TO_CONTAIN = "slots_to_contain"
    AIMS_AT_LAST_CHECKER = "aims_at_last_checker"
    RELEASES_SPARE = "releases_spare"
    HOLDS_BACK_POINT = "holds_back_point"
    SAVES_BACKGAMMON = "saves_backgammon"
    # Plays in which a single checker blocks
    LEAVES_HEAD = "leaves_head"
    BLOCKS_HEAD = "blocks_head"
    OPENS_HEAD = "opens_head"
    RESTRICTS_OPPONENT = "restricts_opponent"
    KEEPS_MOBILITY = "keeps_mobility"
    HOLDS_MORE_POINTS = "holds_more_points"
    MOVES_REAR_CHECKER = "moves_rear_checker"
    # Plays in every variant
    MAKES_BLOCKING_POINT = "makes_blocking_point"
    KEEPS_BLOCKING_POINT = "keeps_blocking_point"
    MAKES_LANDING_POINT = "makes_landing_point"
    KEEPS_LANDING_POINT = "keeps_landing_point"
    LONGER_PRIME = "longer_prime"
    LONGER_BLOCK = "longer_block"
    KEEPS_TIMING = "keeps_timing"
    BEARS_OFF_MORE = "bears_off_more"
    BRINGS_MORE_HOME = "brings_more_home"
    MORE_CROSSOVERS = "more_crossovers"
    SAVES_GAMMON = "saves_gammon"
    WASTES_FEWER_PIPS = "wastes_fewer_pips"
    FILLS_GAP = "fills_gap"
    MORE_WINS = "more_wins"
    MORE_GAMMON_WINS = "more_gammon_wins"
    FEWER_GAMMON_LOSSES = "fewer_gammon_losses"
    FEWER_BACKGAMMON_LOSSES = "fewer_backgammon_losses"
    # Cube decisions: the board
    BLOTS_TO_ATTACK = "blots_to_attack"
    RACE_LEAD = "race_lead"
    CLOSE_RACE = "close_race"
    CHECKERS_LEFT = "checkers_left"
    FEWER_CHECKERS = "fewer_checkers"
    HIT_THREAT = "hit_threat"
    CHECKER_ON_BAR = "checker_on_bar"
    PRIME = "prime"
    ANCHOR = "anchor"
    STRONGER_BOARD = "stronger_board"
    ESCAPED = "escaped"
    CHECKERS_BACK = "checkers_back"
    CONTACT = "contact"
    SMALLER_HEAD = "smaller_head"
    # Cube decisions: the verdict
    UNDERDOG = "underdog"
    TOO_EARLY = "too_early"
    DOUBLE_TAKE = "double_take"
    DOUBLE_PASS = "double_pass"
    TOO_GOOD = "too_good"
    FREE_DOUBLE = "free_double"
    TAKE = "take"
    PASS = "pass"
    BEAVER = "beaver"
    # Cube decisions: the score
    DEAD_CUBE = "dead_cube"
    AUTOMATIC_REDOUBLE = "automatic_redouble"
    SMALL_RISK = "small_risk"
    TRAILING = "trailing"
    EASIER_TAKE = "easier_take"
    HARDER_TAKE = "harder_take"
    JACOBY = "jacoby"


class Reason(NamedTuple):
    kind: ReasonKind
    values: Mapping[str, float]  # by the name of the placeholder in the sentence
    is_opposing: bool = False  # a merit of the worse play, or an asset of the decider's opponent


class Finding(NamedTuple):
    """A reason and its importance, roughly in hundredths of a point of equity."""

    weight: float
    reason: Reason


def create_finding(weight: float, kind: ReasonKind, **values: float) -> Finding:
    return Finding(weight, Reason(kind, values))
