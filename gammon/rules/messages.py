"""The error message for each rule violation."""

from gammon.errors import CommandRejectedError
from gammon.i18n import gettext, gettext_noop, ngettext
from gammon.rules.violations import RuleViolation, ViolationKind

_MESSAGES = {
    ViolationKind.DIE_UNAVAILABLE: gettext_noop("There is no {value} left to play."),
    ViolationKind.NO_DICE_LEFT: gettext_noop(
        "All your dice are played. Pick them up to end the turn."
    ),
    ViolationKind.NO_CHECKER_SELECTED: gettext_noop("Select the checker to bear off first."),
    ViolationKind.NO_CHECKER: gettext_noop("You have no checker there."),
    ViolationKind.BACKWARD_MOVE: gettext_noop(
        "Checkers only move forwards, towards their home board."
    ),
    ViolationKind.CHECKER_ON_BAR: gettext_noop(
        "A checker on the bar must enter before any other moves."
    ),
    ViolationKind.ENTRY_CLOSED: gettext_noop("The bar comes first, and the entry is closed."),
    ViolationKind.ALL_MOVES_BLOCKED: gettext_noop("Every move is blocked."),
    ViolationKind.POINT_CLOSED: gettext_noop(
        "Point {value} is closed by two or more opposing checkers."
    ),
    ViolationKind.POINT_OCCUPIED: gettext_noop("Point {value} is closed by an opposing checker."),
    ViolationKind.HEAD_LIMIT: gettext_noop("No more checkers may leave the head this turn."),
    ViolationKind.ILLEGAL_PRIME: gettext_noop(
        "Six points in a row need an opposing checker ahead of them."
    ),
    ViolationKind.HIGHER_DIE_REQUIRED: gettext_noop(
        "When only one die can be played, it must be the higher."
    ),
    ViolationKind.MORE_DICE_PLAYABLE: gettext_noop(
        "You must play as many dice as possible, and that move would waste one."
    ),
    ViolationKind.NOT_ALL_HOME: gettext_noop(
        "Bearing off needs all your checkers in your home board."
    ),
    ViolationKind.NOT_FARTHEST_CHECKER: gettext_noop(
        "A larger die bears off only the farthest checker."
    ),
    ViolationKind.CUBE_DISABLED: gettext_noop("This game is played without the cube."),
    ViolationKind.CRAWFORD_GAME: gettext_noop("Nobody may double in the Crawford game."),
    ViolationKind.NOT_CUBE_OWNER: gettext_noop("Only the owner of the cube may redouble."),
    ViolationKind.DEAD_CUBE: gettext_noop("A win at this cube already gives you the match."),
    ViolationKind.CUBE_LIMIT: gettext_noop("The cube stops at {value}."),
    ViolationKind.BEAVERS_DISABLED: gettext_noop("This game is played without beavers."),
    ViolationKind.NO_DOUBLE_PENDING: gettext_noop("Nobody has doubled."),
    ViolationKind.DOUBLE_AFTER_ROLL: gettext_noop("A double is offered before rolling."),
    ViolationKind.DOUBLE_BEFORE_FIRST_PLAY: gettext_noop("Nobody doubles before the first play."),
    ViolationKind.OPENING_THROW_PENDING: gettext_noop("Throw the dice to see who starts."),
    ViolationKind.ROLL_PENDING: gettext_noop("Roll the dice first."),
    ViolationKind.ALREADY_ROLLED: gettext_noop("The dice are already rolled."),
    ViolationKind.DOUBLE_PENDING: gettext_noop("The double must be taken or refused first."),
    ViolationKind.RESIGNATION_PENDING: gettext_noop(
        "The resignation must be accepted or declined first."
    ),
    ViolationKind.GAME_OVER: gettext_noop("This game is over."),
}


class RuleViolationError(CommandRejectedError):
    def __init__(self, violation: RuleViolation) -> None:
        super().__init__(format_violations(violation))
        self.violation = violation


def format_violations(*violations: RuleViolation) -> str:
    return " ".join(
        _get_template(violation).format(value=violation.value) for violation in violations
    )


def _get_template(violation: RuleViolation) -> str:
    if violation.kind is ViolationKind.WRONG_DISTANCE:
        return ngettext(
            "That is {value} pip away, which your dice do not give.",
            "That is {value} pips away, which your dice do not give.",
            violation.value,
        )
    return gettext(_MESSAGES[violation.kind])
