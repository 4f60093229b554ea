"""Checks a reason against the boards by brute force, without the code that found it."""

from itertools import groupby, product

from gammon.rules.board import count_pips, swap_sides
from gammon.rules.turn import begin_turn, generate_plays

THROWS = [(high, low) for high, low in product(range(1, 7), repeat=2) if high >= low]


class Side:
    def __init__(self, variant, board):
        self.variant, self.board = variant, board
        self.checkers = [point for point in range(1, 26) for _ in range(board[point])]
        self.rear = max(self.checkers, default=0)
        self.pips = count_pips(board)
        self.points = {point for point in range(1, 25) if board[point] > variant.has_bar}
        self.home_count = len(self.points & set(range(1, 7)))

    @property
    def opponent(self):
        return Side(self.variant, swap_sides(self.board))

    def mirror_point(self, point):
        return 25 - point if self.variant.has_bar else (point + 11) % 24 + 1

    def is_reachable(self, point):
        return any(checker > self.mirror_point(point) for checker in self.opponent.checkers)

    def is_closed(self, point):
        return self.mirror_point(point) in self.opponent.points

    def count_checkers(self, low, high):
        return sum(low <= checker <= high for checker in self.checkers)

    def count_blots(self):
        return sum(self.board[point] == 1 and self.is_reachable(point) for point in range(1, 25))

    def measure_prime(self):
        route = (self.mirror_point(point) in self.points for point in range(1, self.opponent.rear))
        return max((len(list(run)) for is_held, run in groupby(route) if is_held), default=0)

    def count_rolls(self, predicate):
        """`predicate` receives the boards after every legal play of a roll."""
        rule_set = self.variant.rule_set
        return sum(
            len(set(dice))
            for dice in THROWS
            if predicate(
                board for _, board in generate_plays(begin_turn(rule_set, self.board, dice))
            )
        )

    def count_shots_at_rear(self):
        return self.count_shots(self.rear, self.rear)

    def count_shots(self, max_point=24, min_point=1):
        blots = [point for point in range(min_point, max_point + 1) if self.board[point] == 1]
        return self.opponent.count_rolls(
            lambda boards: any(not board[26 + point] for board in boards for point in blots)
        )

    def count_blotting_rolls(self):
        return self.count_rolls(
            lambda boards: all(Side(self.variant, board).count_blots() for board in boards)
        )

    def count_playable_dice(self, checkers=None):
        return len(
            {
                die
                for checker, die in product(checkers or self.checkers, range(1, 7))
                if checker > die and not self.is_closed(checker - die)
            }
        )

    def count_builders(self, target):
        return len(
            {point for point in self.checkers if 0 < point - target <= 6 and self.board[point] != 2}
        )

    def count_outside_pips(self, max_point=25):
        return sum(checker - 6 for checker in self.checkers if 6 < checker <= max_point)


def is_true_of_plays(reason, start, play, other):
    """Return whether the sentence of `reason` is true of `play`, compared with `other`."""
    kind, values = reason.kind.value, reason.values
    point = values.get("point")

    def is_hit(side, hit_point):
        slot = 26 + start.mirror_point(hit_point)
        return start.board[slot] == 1 and not side.board[slot]

    # The measure that the sentence quotes for both plays, and the sign of an improvement.
    measures = {
        "hits_more": (lambda side: side.board[51] - start.board[51], 1),
        "no_shots": (Side.count_shots, -1),
        "fewer_shots": (Side.count_shots, -1),
        "fewer_shots_strong_board": (Side.count_shots, -1),
        "fewer_front_shots": (lambda side: side.count_shots(18), -1),
        "fewer_blots": (Side.count_blots, -1),
        "fewer_home_blots": (lambda side: side.board[1:7].count(1), -1),
        "safer_next_roll": (Side.count_blotting_rolls, -1),
        "escapes": (lambda side: side.count_checkers(18, 25), -1),
        "more_builders": (lambda side: side.count_builders(point), 1),
        "more_covers": (lambda side: side.count_builders(point), 1),
        "more_attackers": (lambda side: side.count_checkers(1, 11), 1),
        "guards_outfield": (lambda side: len(set(side.checkers) & set(range(9, 19))), 1),
        "blocks_head": (lambda side: 6 - side.opponent.count_playable_dice([24]), 1),
        "restricts_opponent": (lambda side: side.opponent.count_playable_dice(), -1),
        "keeps_mobility": (Side.count_playable_dice, 1),
        "holds_more_points": (lambda side: sum(map(side.is_reachable, side.points)), 1),
        "longer_prime": (Side.measure_prime, 1),
        "longer_block": (Side.measure_prime, 1),
        "keeps_timing": (lambda side: side.count_outside_pips(side.rear - 1), 1),
        "bears_off_more": (lambda side: side.board[0] - start.board[0], 1),
        "brings_more_home": (lambda side: side.count_checkers(7, 25), -1),
        "more_crossovers": (lambda side: sum((at - 1) // 6 for at in side.checkers), -1),
        "saves_gammon": (Side.count_outside_pips, -1),
        "wastes_fewer_pips": (Side.count_outside_pips, -1),
        "frees_sixes": (
            lambda side: sum(18 < at < 25 and not side.is_closed(at - 6) for at in side.checkers),
            1,
        ),
        "saves_backgammon": (lambda side: sum(max(at - 18, 0) for at in side.checkers), -1),
        "aims_at_last_checker": (lambda side: side.opponent.count_shots_at_rear(), 1),
        "leaves_head": (lambda side: side.board[24], -1),
    }
    if kind in measures:
        measure, sign = measures[kind]
        count, other_count = measure(play), measure(other)
        return (
            sign * count > sign * other_count
            and (values.get("count", count), values.get("other", other_count))
            == (count, other_count)
            and values.get("points", play.opponent.home_count) == play.opponent.home_count
            and (kind != "no_shots" or not count)
            and (kind != "more_covers" or play.board[point] == 1)
            and (kind != "saves_gammon" or not start.board[0])
        )
    if "pips" in values and (values["pips"], values["opponent_pips"]) != (
        play.pips,
        play.opponent.pips,
    ):
        return False
    if kind.startswith(("makes_", "keeps_")) and kind != "keeps_in_play":
        may_hit = start.variant.has_contact(play.board) or start.variant.has_contact(other.board)
        return (
            point in play.points - other.points
            and (point in start.points) == kind.startswith("keeps")
            and (point <= 6 and may_hit if "home" in kind else play.is_reachable(point))
            and ("anchor" not in kind or point >= 18)
            and ("landing" not in kind or play.rear > point)
        )
    has_contact, is_ahead = start.variant.has_contact, play.pips < play.opponent.pips
    is_race_lost = start.pips > start.opponent.pips or start.opponent.board[0] > start.board[0]
    back_gain = other.count_checkers(18, 25) - play.count_checkers(18, 25)
    return {
        "hits": lambda: is_hit(play, point) and other.board[51] == start.board[51],
        "hits_loose": lambda: is_hit(play, point) and other.board[51] == start.board[51],
        "hits_again": lambda: is_hit(play, point) and start.opponent.rear == 25,
        "hits_to_contain": lambda: is_hit(play, point) and is_race_lost,
        "hits_last_checker": lambda: is_hit(play, point)
        and start.opponent.count_checkers(19, 25) == 1,
        "slots_to_contain": lambda: play.board[point] == 1 == play.opponent.count_checkers(19, 25),
        "releases_spare": lambda: back_gain > 0 and is_race_lost,
        "holds_back_point": lambda: point in play.points - other.points
        and play.is_reachable(point),
        "hits_further": lambda: is_hit(play, point) and is_hit(other, values["other"]),
        "points_on_blot": lambda: is_hit(play, point) and point in play.points,
        "clears_point": lambda: start.rear == point > play.rear and not play.count_blots(),
        "avoids_attack": lambda: (play.board[point], other.board[point]) == (0, 1)
        and other.is_reachable(point),
        "escapes_last": lambda: play.rear < 18 and back_gain == 1,
        "runs_with_lead": lambda: is_ahead and back_gain > 0,
        "breaks_contact": lambda: is_ahead and has_contact(other.board) > has_contact(play.board),
        "stays_back": lambda: play.pips > play.opponent.pips
        and has_contact(play.board)
        and (play.rear > other.rear or back_gain < 0),
        "splits": lambda: play.board[point] == play.board[24] == 1 < other.board[24],
        "steps_up": lambda: play.board[point] > start.board[point] and point >= 18,
        "reaches_edge": lambda: play.board[point] > other.board[point]
        and [play.is_closed(point - die) for die in (1, 2, 3, 6)] == [True, True, True, False],
        "slots": lambda: (start.board[point], play.board[point], other.board[point]) == (0, 1, 0),
        "unstacks": lambda: play.board[point] < min(start.board[point], other.board[point]),
        "keeps_in_play": lambda: other.board[point] > max(start.board[point], play.board[point]),
        "opens_head": lambda: point in play.points - other.points
        and point + values["die"] == 24 == play.rear,
        "moves_rear_checker": lambda: start.rear == point
        and play.board[point] < other.board[point]
        and values["count"] == 6 - play.count_playable_dice([point]),
        "fills_gap": lambda: point <= 6
        and other.count_checkers(point + 1, 6)
        and play.board[point] > 0 == other.board[point],
    }[kind]()


def is_true_of_side(reason, side):
    """Return whether `side` has the asset that the cube reason `reason` gives it."""
    values, opponent = reason.values, side.opponent
    count, counts = values.get("count"), (values.get("count"), values.get("other"))
    return {
        "fewer_checkers": lambda: counts == (len(side.checkers), len(opponent.checkers))
        and counts[0] < counts[1],
        "hit_threat": lambda: count == opponent.count_shots(*[25 - values["point"]] * 2),
        "blots_to_attack": lambda: count == opponent.board[19:25].count(1),
        "checker_on_bar": lambda: opponent.rear == 25 and count == side.home_count,
        "prime": lambda: count == side.measure_prime(),
        "anchor": lambda: values["point"] in side.points and side.is_reachable(values["point"]),
        "stronger_board": lambda: counts == (side.home_count, opponent.home_count)
        and counts[0] > counts[1],
        "escaped": lambda: side.rear < 18 < opponent.rear,
        "checkers_back": lambda: opponent.rear > 18,
        "contact": lambda: side.rear > 18 and side.variant.has_contact(side.board),
        "smaller_head": lambda: counts == (side.board[24], opponent.board[24])
        and counts[0] < counts[1],
    }[reason.kind.value]()
