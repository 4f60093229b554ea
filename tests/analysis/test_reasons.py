"""The reasons why one play is better than another."""

import random
import re

import pytest

from gammon.analysis.comparison import compare_plays
from gammon.analysis.positions import analyse_position
from gammon.analysis.reasons import ReasonKind
from gammon.rules.board import has_won, swap_sides
from gammon.rules.movement import BAR, OPPONENT
from gammon.rules.position import Position
from gammon.rules.turn import begin_turn, generate_plays
from gammon.rules.variants import BACKGAMMON, NARDE
from gammon.text.reasons import format_reasons


def generate_sample_positions(engine, variant, seed):
    generator, position = random.Random(seed), Position(variant, variant.start)
    while not has_won(swap_sides(position.board)):
        position = position._replace(dice=(generator.randint(1, 6), generator.randint(1, 6)))
        yield position
        position = position.pass_turn(engine.find_best_play(position, 0).board)


def count_shots_by_brute_force(board):
    return sum(
        any(result_board[OPPONENT + BAR] > board[BAR] for _, result_board in generate_plays(turn))
        for first_die in range(1, 7)
        for second_die in range(1, 7)
        for turn in [begin_turn(BACKGAMMON.rule_set, swap_sides(board), (first_die, second_die))]
    )


@pytest.mark.parametrize("variant", [BACKGAMMON, NARDE])
def test_reasons_match_boards_and_plain_language_omits_jargon(engine, variant):
    reason_kinds = set()
    for position in generate_sample_positions(engine, variant, seed=5):
        plays = analyse_position(engine, position, 0, play_count=30).plays
        best_play, worst_play = plays[0], plays[-1]
        reasons = compare_plays(engine, position, best_play, worst_play)
        assert not re.search("shot|%|{", format_reasons(reasons, variant, use_plain_language=True))
        assert "{" not in format_reasons(reasons, variant)
        for kind, values in reasons:
            reason_kinds.add(kind)
            if kind is ReasonKind.HITS:
                assert best_play.board[OPPONENT + BAR] > worst_play.board[OPPONENT + BAR]
            elif kind is ReasonKind.MAKES_POINT:
                assert best_play.board[values[0]] > max(
                    position.board[values[0]], worst_play.board[values[0]]
                )
            elif kind is ReasonKind.FEWER_SHOTS:
                assert values == tuple(
                    count_shots_by_brute_force(play.board) for play in (best_play, worst_play)
                )
    assert {ReasonKind.MAKES_POINT, ReasonKind.MORE_WINS} <= reason_kinds
    assert (ReasonKind.FEWER_SHOTS in reason_kinds) == variant.rule_set.allows_hits
