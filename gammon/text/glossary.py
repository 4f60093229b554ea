"""The game's terms, for tooltips and the glossary screen."""

from typing import NamedTuple

from gammon.i18n import gettext, pgettext


class GlossaryEntry(NamedTuple):
    title: str
    definition: str


def get_glossary() -> dict[str, GlossaryEntry]:
    """Return the translated entries by term id."""
    return {
        "anchor": GlossaryEntry(
            pgettext("glossary", "Anchor"),
            gettext(
                "A point that you hold in your opponent's home board. It gives you a safe place "
                "to enter, and a chance to hit later."
            ),
        ),
        "backgammon": GlossaryEntry(
            pgettext("glossary", "Backgammon (the win)"),
            gettext(
                "A gammon in which the loser still has a checker on the bar or in the winner's "
                "home board. It counts triple."
            ),
        ),
        "bar": GlossaryEntry(
            pgettext("glossary", "Bar"),
            gettext(
                "The ridge down the middle of the board. A checker that is hit waits there, and "
                "must enter before any other moves."
            ),
        ),
        "bear_off": GlossaryEntry(
            pgettext("glossary", "Bearing off"),
            gettext(
                "Taking your checkers off the board. You may start once all of them are in your "
                "home board."
            ),
        ),
        "beaver": GlossaryEntry(
            pgettext("glossary", "Beaver"),
            gettext(
                "Taking a double and doubling again at once, while keeping the cube. It is an "
                "option of single games."
            ),
        ),
        "blot": GlossaryEntry(
            pgettext("glossary", "Blot"),
            gettext("A checker that stands alone on a point. In backgammon it can be hit."),
        ),
        "blunder": GlossaryEntry(
            pgettext("glossary", "Blunder"),
            gettext(
                "A very bad play or cube decision. The tutor can stop one and offer you a second "
                "try."
            ),
        ),
        "builder": GlossaryEntry(
            pgettext("glossary", "Builder"),
            gettext("A spare checker placed where it can help to make a new point next turn."),
        ),
        "clock": GlossaryEntry(
            pgettext("glossary", "Clock"),
            gettext(
                "Each side has a bank of time, which runs only after a delay at each move. A "
                "player whose bank runs out loses the match."
            ),
        ),
        "crawford": GlossaryEntry(
            pgettext("glossary", "Crawford rule"),
            gettext(
                "When a player first comes within one point of winning the match, the next game "
                "is played without doubling."
            ),
        ),
        "cube": GlossaryEntry(
            pgettext("glossary", "Cube"),
            gettext(
                "The marker that shows what the game is worth. Before rolling you may offer to "
                "double it; your opponent takes and plays on, or refuses and loses the present "
                "value."
            ),
        ),
        "double_match_point": GlossaryEntry(
            pgettext("glossary", "Double match point"),
            gettext(
                "A game whose winner wins the match, so that gammons and the cube do not matter."
            ),
        ),
        "equity": GlossaryEntry(
            pgettext("glossary", "Equity"),
            gettext(
                "What a position is worth on average, in points: +1 is a sure single win, and 0 "
                "an even game."
            ),
        ),
        "error_rate": GlossaryEntry(
            pgettext("glossary", "Error rate"),
            gettext(
                "The equity lost in an average decision, in thousandths of a point. Lower is "
                "better."
            ),
        ),
        "gammon": GlossaryEntry(
            pgettext("glossary", "Gammon"),
            gettext("A win before the loser has borne off any checker. It counts double."),
        ),
        "gammon_go": GlossaryEntry(
            pgettext("glossary", "Gammon-go and gammon-save"),
            gettext(
                "Scores at which only one side's gammons count, such as 2 away against 1 away in "
                "the Crawford game. The trailer plays for a gammon, and the leader avoids one."
            ),
        ),
        "head": GlossaryEntry(
            pgettext("glossary", "Head"),
            gettext(
                "In narde, the point on which all your checkers start. Only one may leave it in a "
                "turn."
            ),
        ),
        "hit": GlossaryEntry(
            pgettext("glossary", "Hit"),
            gettext(
                "Landing on an opposing blot, which sends it to the bar. It is written with a "
                "star: 8/5*."
            ),
        ),
        "home_board": GlossaryEntry(
            pgettext("glossary", "Home board"),
            gettext("Your points 6 to 1. All your checkers must be there before you can bear off."),
        ),
        "jacoby": GlossaryEntry(
            pgettext("glossary", "Jacoby rule"),
            gettext(
                "In a single game, a gammon or backgammon counts as a plain win unless somebody "
                "has doubled."
            ),
        ),
        "luck": GlossaryEntry(
            pgettext("glossary", "Luck"),
            gettext(
                "How much better or worse each roll was than the average roll in that position, "
                "added up."
            ),
        ),
        "mars": GlossaryEntry(
            pgettext("glossary", "Mars"),
            gettext(
                "In narde, a win before the loser has borne off any checker. It counts double."
            ),
        ),
        "mwc": GlossaryEntry(
            pgettext("glossary", "Match-winning chances (MWC)"),
            gettext(
                "The chance of winning the whole match from here, with best play on both sides."
            ),
        ),
        "nackgammon": GlossaryEntry(
            pgettext("glossary", "Nackgammon"),
            gettext(
                "Backgammon from another starting position, with four checkers at the back "
                "instead of two."
            ),
        ),
        "notation": GlossaryEntry(
            pgettext("glossary", "Notation"),
            gettext(
                "13/8 means that a checker moved from point 13 to point 8. A star marks a hit, "
                "and (2) means that two checkers made the same move."
            ),
        ),
        "oin": GlossaryEntry(
            pgettext("glossary", "Oin"),
            gettext("In narde, a plain win: the loser has borne off at least one checker."),
        ),
        "pip": GlossaryEntry(
            pgettext("glossary", "Pip"),
            gettext(
                "One point of distance. Your pip count is how far all your checkers still have to "
                "go; the lower count leads the race."
            ),
        ),
        "ply": GlossaryEntry(
            pgettext("glossary", "Ply"),
            gettext(
                "One turn of looking ahead. At depth 2 the computer tries every roll and reply "
                "for the next two turns before it judges a play."
            ),
        ),
        "point": GlossaryEntry(
            pgettext("glossary", "Point"),
            gettext(
                "One of the 24 triangles on the board. To make a point is to close it to your "
                "opponent: with two checkers in backgammon, and with one in narde."
            ),
        ),
        "pr": GlossaryEntry(
            pgettext("glossary", "PR"),
            gettext(
                "Performance rating: the equity lost in an average decision, times 500. Lower is "
                "better; under 5 is an expert's."
            ),
        ),
        "prime": GlossaryEntry(
            pgettext("glossary", "Prime"),
            gettext(
                "Several points in a row held by one side; in narde, a block. Six in a row cannot "
                "be passed."
            ),
        ),
        "race": GlossaryEntry(
            pgettext("glossary", "Race"),
            gettext(
                "A position in which the two sides have passed each other, so that only the dice "
                "and the pip counts matter."
            ),
        ),
        "rollout": GlossaryEntry(
            pgettext("glossary", "Rollout"),
            gettext(
                "The computer plays a position out many times, to measure its worth more exactly "
                "than by looking ahead."
            ),
        ),
        "shot": GlossaryEntry(
            pgettext("glossary", "Shot"),
            gettext(
                "A roll that hits a lone checker. Two dice can fall in 36 ways, so 12 shots are "
                "one chance in three."
            ),
        ),
        "sport_rules": GlossaryEntry(
            pgettext("glossary", "Sport rules"),
            gettext(
                "A way to play narde in which the two dice that decide who starts are also the "
                "first roll, and the cube is used."
            ),
        ),
        "take_point": GlossaryEntry(
            pgettext("glossary", "Take point"),
            gettext(
                "The lowest chance of winning at which you should take a double: about one in "
                "four in a single game."
            ),
        ),
        "tavla": GlossaryEntry(
            pgettext("glossary", "Tavla"),
            gettext(
                "Backgammon with no cube and no triple win, also called portes and short narde."
            ),
        ),
        "too_good": GlossaryEntry(
            pgettext("glossary", "Too good to double"),
            gettext(
                "So likely to win a gammon that playing on is worth more than the point you would "
                "get by doubling."
            ),
        ),
        "xgid": GlossaryEntry(
            pgettext("glossary", "XGID and GNUBG ID"),
            gettext(
                "A position written as one line of text, which other backgammon programs can "
                "read."
            ),
        ),
    }


def search_glossary(query: str) -> list[GlossaryEntry]:
    """Return the entries that contain `query`, sorted by title, with title matches first."""
    query = query.strip().casefold()
    entries = (entry for entry in get_glossary().values() if query in "\n".join(entry).casefold())
    return sorted(
        entries, key=lambda entry: (query not in entry.title.casefold(), entry.title.casefold())
    )
