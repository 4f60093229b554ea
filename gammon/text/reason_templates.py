"""The wording of each `ReasonKind`. A merit is a predicate, whose subject is a play."""

from gammon.analysis.reasons.records import ReasonKind
from gammon.i18n import gettext_noop

MERITS = {
    ReasonKind.HITS: gettext_noop(
        "hits on the {point} point, which sets the opponent back {point} pips"
    ),
    ReasonKind.HITS_LOOSE: gettext_noop(
        "hits on the {point} point, so the opponent must enter before doing anything else"
    ),
    ReasonKind.HITS_MORE: gettext_noop(
        "hits {count} checkers, which keeps the opponent busy entering"
    ),
    ReasonKind.HITS_FURTHER: gettext_noop(
        "hits on the {point} point, which gains {point} pips in the race instead of {other}"
    ),
    ReasonKind.POINTS_ON_BLOT: gettext_noop("hits and makes the {point} point at once"),
    ReasonKind.MAKES_HOME_POINT: gettext_noop("makes the {point} point, for a stronger home board"),
    ReasonKind.KEEPS_HOME_POINT: gettext_noop("keeps the {point} point in the home board"),
    ReasonKind.MAKES_ANCHOR: gettext_noop(
        "makes an anchor on the {point} point, where the back checkers cannot be attacked"
    ),
    ReasonKind.KEEPS_ANCHOR: gettext_noop("keeps the anchor on the {point} point"),
    ReasonKind.NO_SHOTS: gettext_noop("leaves no shots instead of {other}"),
    ReasonKind.FEWER_SHOTS: gettext_noop("leaves fewer shots, {count} instead of {other}"),
    ReasonKind.FEWER_SHOTS_STRONG_BOARD: gettext_noop(
        "leaves fewer shots, {count} instead of {other}, against a {points}-point board"
    ),
    ReasonKind.FEWER_FRONT_SHOTS: gettext_noop(
        "leaves fewer shots at blots outside the opponent's home, {count} instead of {other}"
    ),
    ReasonKind.FEWER_BLOTS: gettext_noop(
        "leaves fewer blots to be picked up, {count} instead of {other}"
    ),
    ReasonKind.FEWER_HOME_BLOTS: gettext_noop(
        "leaves fewer blots at home, {count} instead of {other}, which matters in an exchange of "
        "hits"
    ),
    ReasonKind.SAFER_NEXT_ROLL: gettext_noop(
        "leaves fewer rolls that expose a blot next turn, {count} instead of {other}"
    ),
    ReasonKind.CLEARS_POINT: gettext_noop(
        "clears the {point} point from the rear while that can be done safely"
    ),
    ReasonKind.AVOIDS_ATTACK: gettext_noop(
        "leaves no blot on the {point} point, where the opponent would like to attack it"
    ),
    ReasonKind.ESCAPES: gettext_noop(
        "gets out from the back while it can, leaving {count} there instead of {other}"
    ),
    ReasonKind.ESCAPES_LAST: gettext_noop(
        "runs the last back checker before it is shut in or attacked"
    ),
    ReasonKind.RUNS_WITH_LEAD: gettext_noop(
        "runs from the back while ahead in the race, {pips} pips to {opponent_pips}"
    ),
    ReasonKind.BREAKS_CONTACT: gettext_noop(
        "breaks contact while ahead in the race, {pips} pips to {opponent_pips}"
    ),
    ReasonKind.STAYS_BACK: gettext_noop(
        "stays back for a chance to hit, being behind in the race, {pips} pips to {opponent_pips}"
    ),
    ReasonKind.SPLITS: gettext_noop(
        "splits the back checkers to the {point} point, for more ways to anchor or escape"
    ),
    ReasonKind.STEPS_UP: gettext_noop(
        "moves a back checker up to the {point} point, closer to getting out"
    ),
    ReasonKind.REACHES_EDGE: gettext_noop(
        "has a checker on the {point} point, at the edge of the blockade and ready to jump it"
    ),
    ReasonKind.MORE_BUILDERS: gettext_noop(
        "aims more builders at the {point} point, {count} instead of {other}"
    ),
    ReasonKind.MORE_COVERS: gettext_noop(
        "has more builders to cover the blot on the {point} point, {count} instead of {other}"
    ),
    ReasonKind.MORE_ATTACKERS: gettext_noop(
        "has more checkers in range for the attack, {count} instead of {other}"
    ),
    ReasonKind.SLOTS: gettext_noop("starts the {point} point, to make it next turn"),
    ReasonKind.UNSTACKS: gettext_noop("puts a checker from the stack on the {point} point to work"),
    ReasonKind.KEEPS_IN_PLAY: gettext_noop(
        "keeps checkers in play instead of going deep, to the {point} point"
    ),
    ReasonKind.GUARDS_OUTFIELD: gettext_noop(
        "guards the outfield from more points, {count} instead of {other}, in case the opponent "
        "runs"
    ),
    ReasonKind.LEAVES_HEAD: gettext_noop(
        "takes a checker off the head, a chance that comes only once a turn"
    ),
    ReasonKind.BLOCKS_HEAD: gettext_noop(
        "blocks more numbers from the opponent's head, {count} instead of {other}"
    ),
    ReasonKind.OPENS_HEAD: gettext_noop(
        "holds the {point} point, so that a {die} can always be played from the head"
    ),
    ReasonKind.RESTRICTS_OPPONENT: gettext_noop(
        "leaves the opponent fewer playable numbers, {count} of the six instead of {other}"
    ),
    ReasonKind.KEEPS_MOBILITY: gettext_noop(
        "keeps more numbers playable next turn, {count} of the six instead of {other}"
    ),
    ReasonKind.HOLDS_MORE_POINTS: gettext_noop(
        "holds more points in the opponent's way, {count} instead of {other}"
    ),
    ReasonKind.MOVES_REAR_CHECKER: gettext_noop(
        "frees a rear checker from the {point} point, where {count} of its six numbers are "
        "blocked"
    ),
    ReasonKind.MAKES_BLOCKING_POINT: gettext_noop(
        "makes the {point} point, which blocks the opponent"
    ),
    ReasonKind.KEEPS_BLOCKING_POINT: gettext_noop(
        "keeps the {point} point, which blocks the opponent"
    ),
    ReasonKind.MAKES_LANDING_POINT: gettext_noop(
        "makes the {point} point, a landing place for the checkers behind it"
    ),
    ReasonKind.KEEPS_LANDING_POINT: gettext_noop(
        "keeps the {point} point as a landing place for the checkers behind it"
    ),
    ReasonKind.LONGER_PRIME: gettext_noop("holds a {count}-point prime in front of the opponent"),
    ReasonKind.LONGER_BLOCK: gettext_noop(
        "holds a block of {count} points in a row in front of the opponent"
    ),
    ReasonKind.KEEPS_TIMING: gettext_noop(
        "keeps more spare pips outside home to wait with, {count} instead of {other}"
    ),
    ReasonKind.BEARS_OFF_MORE: gettext_noop("bears off more checkers, {count} instead of {other}"),
    ReasonKind.BRINGS_MORE_HOME: gettext_noop(
        "brings more checkers home, so that bearing off starts sooner"
    ),
    ReasonKind.MORE_CROSSOVERS: gettext_noop(
        "leaves fewer crossovers to get home, {count} instead of {other}"
    ),
    ReasonKind.SAVES_GAMMON: gettext_noop(
        "hurries home to save the {win_name}, with fewer pips to go, {count} instead of {other}"
    ),
    ReasonKind.WASTES_FEWER_PIPS: gettext_noop(
        "wastes fewer pips inside the home board, leaving {count} to get home instead of {other}"
    ),
    ReasonKind.FILLS_GAP: gettext_noop(
        "leaves no gap on the {point} point, where a roll would miss in the bear-off"
    ),
    ReasonKind.MORE_WINS: gettext_noop("wins {rate} of games instead of {other}"),
    ReasonKind.MORE_GAMMON_WINS: gettext_noop(
        "wins a {win_name} in {rate} of games instead of {other}"
    ),
    ReasonKind.FEWER_GAMMON_LOSSES: gettext_noop(
        "loses a {win_name} in {rate} of games instead of {other}"
    ),
    ReasonKind.HITS_TO_CONTAIN: gettext_noop(
        "hits on the {point} point: with the race lost, catching a checker and holding it is the "
        "way to win"
    ),
    ReasonKind.HITS_LAST_CHECKER: gettext_noop(
        "hits on the {point} point, so that the opponent's last back checker cannot simply run"
    ),
    ReasonKind.SLOTS_TO_CONTAIN: gettext_noop(
        "starts the {point} point, because containing the opponent's last back checker comes "
        "before safety"
    ),
    ReasonKind.AIMS_AT_LAST_CHECKER: gettext_noop(
        "keeps more rolls aimed at the opponent's last checker, {count} instead of {other}"
    ),
    ReasonKind.RELEASES_SPARE: gettext_noop(
        "releases a spare checker from the back, which gives pips to play while waiting for a hit"
    ),
    ReasonKind.HOLDS_BACK_POINT: gettext_noop(
        "holds the {point} point, which obstructs the opponent's way home and may force a blot"
    ),
    ReasonKind.SAVES_BACKGAMMON: gettext_noop(
        "hurries out of the opponent's home board, to avoid losing a backgammon"
    ),
    ReasonKind.HITS_AGAIN: gettext_noop(
        "hits on the {point} point, putting another checker on the bar before the opponent can "
        "anchor there"
    ),
    ReasonKind.FREES_SIXES: gettext_noop(
        "has more back checkers that can leave with a 6, {count} instead of {other}"
    ),
    ReasonKind.FEWER_BACKGAMMON_LOSSES: gettext_noop(
        "loses a backgammon in {rate} of games instead of {other}"
    ),
}
# For beginners, these replace the merits that have shot counts or percentages.
PLAIN_MERITS = {
    ReasonKind.NO_SHOTS: gettext_noop("leaves no blot that can be hit"),
    ReasonKind.FEWER_SHOTS: gettext_noop("makes a hit by the opponent less likely"),
    ReasonKind.FEWER_SHOTS_STRONG_BOARD: gettext_noop(
        "makes a hit less likely, and the opponent's home is hard to enter"
    ),
    ReasonKind.FEWER_FRONT_SHOTS: gettext_noop("makes a costly hit by the opponent less likely"),
    ReasonKind.MORE_WINS: gettext_noop("wins more often"),
    ReasonKind.MORE_GAMMON_WINS: gettext_noop("wins a {win_name} more often"),
    ReasonKind.FEWER_GAMMON_LOSSES: gettext_noop("loses a {win_name} less often"),
    ReasonKind.FEWER_BACKGAMMON_LOSSES: gettext_noop("loses a backgammon less often"),
}
# For the worse play, these replace the merits that argue for it.
SHORT_MERITS = {
    ReasonKind.HITS: gettext_noop("hits on the {point} point"),
    ReasonKind.HITS_LOOSE: gettext_noop("hits on the {point} point"),
    ReasonKind.HITS_MORE: gettext_noop("hits {count} checkers"),
    ReasonKind.MAKES_HOME_POINT: gettext_noop("makes the {point} point"),
    ReasonKind.MAKES_BLOCKING_POINT: gettext_noop("makes the {point} point"),
    ReasonKind.MAKES_LANDING_POINT: gettext_noop("makes the {point} point"),
    ReasonKind.KEEPS_HOME_POINT: gettext_noop("keeps the {point} point"),
    ReasonKind.KEEPS_BLOCKING_POINT: gettext_noop("keeps the {point} point"),
    ReasonKind.KEEPS_LANDING_POINT: gettext_noop("keeps the {point} point"),
    ReasonKind.MAKES_ANCHOR: gettext_noop("makes an anchor on the {point} point"),
    ReasonKind.OPENS_HEAD: gettext_noop("holds the {point} point"),
    ReasonKind.CLEARS_POINT: gettext_noop("clears the {point} point"),
    ReasonKind.ESCAPES: gettext_noop("runs from the back"),
    ReasonKind.ESCAPES_LAST: gettext_noop("runs from the back"),
    ReasonKind.RUNS_WITH_LEAD: gettext_noop("runs from the back"),
    ReasonKind.REACHES_EDGE: gettext_noop("stands at the edge of the blockade"),
    ReasonKind.SAFER_NEXT_ROLL: gettext_noop("is safer next turn"),
    ReasonKind.BREAKS_CONTACT: gettext_noop("breaks contact"),
    ReasonKind.SPLITS: gettext_noop("moves up to the {point} point"),
    ReasonKind.STEPS_UP: gettext_noop("moves up to the {point} point"),
    ReasonKind.LEAVES_HEAD: gettext_noop("takes a checker off the head"),
    ReasonKind.BRINGS_MORE_HOME: gettext_noop("brings more checkers home"),
    ReasonKind.HITS_TO_CONTAIN: gettext_noop("hits on the {point} point"),
    ReasonKind.HITS_LAST_CHECKER: gettext_noop("hits on the {point} point"),
    ReasonKind.HOLDS_BACK_POINT: gettext_noop("holds the {point} point"),
    ReasonKind.SLOTS_TO_CONTAIN: gettext_noop("starts the {point} point"),
    ReasonKind.SAVES_BACKGAMMON: gettext_noop("runs from the back"),
    ReasonKind.HITS_AGAIN: gettext_noop("hits on the {point} point"),
}
# The race begins a sentence, an asset continues it, and the others are whole sentences.
CUBE_REASONS = {
    ReasonKind.CHECKERS_LEFT: gettext_noop("the checkers left are {count} to {other}"),
    ReasonKind.CONTACT: gettext_noop("you may yet get a shot from the back"),
    ReasonKind.RACE_LEAD: gettext_noop("You lead the race, {pips} to {opponent_pips}"),
    ReasonKind.FEWER_CHECKERS: gettext_noop("you have fewer checkers left, {count} to {other}"),
    ReasonKind.HIT_THREAT: gettext_noop(
        "{count} of your 36 rolls hit the blot on the {point} point"
    ),
    ReasonKind.CHECKER_ON_BAR: gettext_noop(
        "your opponent is on the bar against a {count}-point board"
    ),
    ReasonKind.PRIME: gettext_noop("you block with {count} points in a row"),
    ReasonKind.ANCHOR: gettext_noop("you have an anchor on your {point} point"),
    ReasonKind.STRONGER_BOARD: gettext_noop("you have more home points, {count} to {other}"),
    ReasonKind.ESCAPED: gettext_noop("your back checkers are out while your opponent's are not"),
    ReasonKind.CHECKERS_BACK: gettext_noop("your opponent has yet to escape from your home board"),
    ReasonKind.SMALLER_HEAD: gettext_noop(
        "you have fewer checkers on the head, {count} to {other}"
    ),
    ReasonKind.UNDERDOG: gettext_noop(
        "You win only {wins} of games, so a double would raise the stake for your opponent."
    ),
    ReasonKind.TOO_EARLY: gettext_noop(
        "Wait{market_note}; your opponent has a take, with {taker_wins} wins against a take point"
        " of {take_point}{gammon_note}."
    ),
    ReasonKind.DOUBLE_TAKE: gettext_noop(
        "Double now{market_note}; it is still a take, with {taker_wins} wins against a take point"
        " of {take_point}{gammon_note}."
    ),
    ReasonKind.DOUBLE_PASS: gettext_noop(
        "Double, and your opponent should refuse, with {taker_wins} wins against a take point of "
        "{take_point}{gammon_note}."
    ),
    ReasonKind.TOO_GOOD: gettext_noop(
        "You are too good to double: your opponent would refuse, and by playing on you win a "
        "{win_name} in {gammons} of games."
    ),
    ReasonKind.FREE_DOUBLE: gettext_noop(
        "A loss costs you the match anyway, so doubling risks nothing."
    ),
    ReasonKind.TAKE: gettext_noop(
        "Take: your {taker_wins} wins are above the take point of {take_point}{gammon_note}."
    ),
    ReasonKind.PASS: gettext_noop(
        "Refuse: your {taker_wins} wins are below the take point of {take_point}{gammon_note}."
    ),
    ReasonKind.BEAVER: gettext_noop(
        "With {taker_wins} wins and the cube you are the favourite, so beaver: redouble at once "
        "and keep the cube."
    ),
    ReasonKind.DEAD_CUBE: gettext_noop(
        "At this score a win at {cube} gives you the match, so you could never redouble."
    ),
    ReasonKind.AUTOMATIC_REDOUBLE: gettext_noop(
        "At this score a loss at {cube} costs you the match anyway, so after a take you redouble "
        "for free."
    ),
    ReasonKind.JACOBY: gettext_noop(
        "Under the Jacoby rule your gammons count only once the cube is turned."
    ),
    ReasonKind.EASIER_TAKE: gettext_noop("At this score a take needs fewer wins than for money."),
    ReasonKind.HARDER_TAKE: gettext_noop("At this score a take needs more wins than for money."),
    ReasonKind.CLOSE_RACE: gettext_noop("The race is close, {pips} to {opponent_pips}"),
    ReasonKind.SMALL_RISK: gettext_noop(
        "Trailing in the match, you risk {risk} of it to gain {gain}."
    ),
    ReasonKind.TRAILING: gettext_noop(
        "Trailing by {count} points, you double with fewer wins than for money."
    ),
    ReasonKind.BLOTS_TO_ATTACK: gettext_noop("you have {count} blots to attack in your home board"),
}
OPPOSING_CUBE_REASONS = {
    ReasonKind.CONTACT: gettext_noop("your opponent may yet get a shot from the back"),
    ReasonKind.RACE_LEAD: gettext_noop("You trail in the race, {pips} to {opponent_pips}"),
    ReasonKind.FEWER_CHECKERS: gettext_noop(
        "your opponent has fewer checkers left, {count} to {other}"
    ),
    ReasonKind.HIT_THREAT: gettext_noop(
        "{count} of your opponent's 36 rolls hit your blot on the {opposite_point} point"
    ),
    ReasonKind.CHECKER_ON_BAR: gettext_noop("you are on the bar against a {count}-point board"),
    ReasonKind.PRIME: gettext_noop("your opponent blocks with {count} points in a row"),
    ReasonKind.ANCHOR: gettext_noop("your opponent has an anchor on your {opposite_point} point"),
    ReasonKind.STRONGER_BOARD: gettext_noop(
        "your opponent has more home points, {count} to {other}"
    ),
    ReasonKind.ESCAPED: gettext_noop("your opponent's back checkers are out while yours are not"),
    ReasonKind.CHECKERS_BACK: gettext_noop(
        "you have yet to escape from your opponent's home board"
    ),
    ReasonKind.SMALLER_HEAD: gettext_noop(
        "your opponent has fewer checkers on the head, {count} to {other}"
    ),
    ReasonKind.DEAD_CUBE: gettext_noop(
        "At this score a win at {cube} gives your opponent the match, so the cube could never "
        "come back."
    ),
    ReasonKind.AUTOMATIC_REDOUBLE: gettext_noop(
        "At this score a double makes your {win_name} worthless, and your opponent would redouble"
        " for the match."
    ),
    ReasonKind.EASIER_TAKE: gettext_noop(
        "At this score your opponent can take with fewer wins than for money."
    ),
    ReasonKind.HARDER_TAKE: gettext_noop(
        "At this score your opponent needs more wins to take than for money."
    ),
    ReasonKind.BLOTS_TO_ATTACK: gettext_noop(
        "your opponent can attack {count} blots of yours at the back"
    ),
}
PLAIN_CUBE_REASONS = {
    ReasonKind.TOO_EARLY: gettext_noop(
        "You win about {wins} of games from here, which is not enough to double."
    ),
    ReasonKind.DOUBLE_TAKE: gettext_noop(
        "You win about {wins} of games from here, so this is the time to double."
    ),
    ReasonKind.DOUBLE_PASS: gettext_noop(
        "You win about {wins} of games from here, so this is the time to double."
    ),
    ReasonKind.TAKE: gettext_noop(
        "You win about {taker_wins} of games from here, which is enough to take."
    ),
    ReasonKind.PASS: gettext_noop(
        "You win about {taker_wins} of games from here, and refusing costs less than playing on."
    ),
}
