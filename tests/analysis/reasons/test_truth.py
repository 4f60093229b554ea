"""No reason is false in its position: seeded games of every variant, against an oracle."""

import random
import re

import pytest

from gammon.analysis.positions import analyse_position
from gammon.analysis.reasons.cubes import find_cube_reasons
from gammon.analysis.reasons.layout import Layout
from gammon.analysis.reasons.plays import compare_plays, list_findings
from gammon.analysis.reasons.records import ReasonKind
from gammon.rules.board import has_won, swap_sides
from gammon.rules.position import Position, ScoringContext
from gammon.rules.variants import BACKGAMMON, NARDE, VARIANTS
from gammon.text.cube_reasons import explain_cube
from gammon.text.reason_templates import CUBE_REASONS, MERITS
from gammon.text.reasons import list_reason_sentences
from tests.analysis.reasons.oracle import Side, is_true_of_plays, is_true_of_side


def generate_positions(engine, variant, seeds):
    for seed in seeds:
        generator, position = random.Random(seed), Position(variant, variant.start)
        while not has_won(swap_sides(position.board)):
            position = position._replace(dice=(generator.randint(1, 6), generator.randint(1, 6)))
            yield position
            position = position.pass_turn(engine.find_best_play(position, 0).board)


def check_plays(position, best_play, other_play):
    """Check every finding in both directions, shown or not, and return their kinds."""
    variant, kinds = position.variant, set()
    for play, other in ((best_play, other_play), (other_play, best_play)):
        boards = position.board, play.board, other.board
        for _, reason in list_findings(*(Layout(variant, board) for board in boards)):
            kinds.add(reason.kind)
            sides = (Side(variant, board) for board in boards)
            assert is_true_of_plays(reason, *sides), (reason, [list(board) for board in boards])
    reasons = compare_plays(position, best_play, other_play)
    assert len(list_reason_sentences(reasons, variant, "24/13")) == len(reasons) <= 3
    assert not re.search("shot|%", " ".join(list_reason_sentences(reasons, variant, None, True)))
    return kinds


@pytest.mark.parametrize("seed, variant", list(enumerate(VARIANTS.values())), ids=list(VARIANTS))
def test_every_finding_about_a_play_is_true(engine, variant, seed):
    kinds, generator = set(), random.Random(seed)
    for position in generate_positions(engine, variant, [seed]):
        best_play, *other_plays = analyse_position(engine, position, 0).plays
        if other_plays:
            kinds |= check_plays(position, best_play, generator.choice(other_plays))
    assert len(kinds) >= 10


@pytest.mark.parametrize("variant", [BACKGAMMON, NARDE], ids=lambda variant: variant.name)
def test_every_cube_reason_is_true(engine, variant):
    generator = random.Random(1)
    for position in generate_positions(engine, variant, [4]):
        score = generator.randrange(5), generator.randrange(6)
        context = ScoringContext(1, "centre", generator.choice([0, 6]), score, allows_beavers=True)
        position = position._replace(dice=None, scoring_context=context)
        analysis, is_doubled = analyse_position(engine, position, 0), generator.random() < 0.5
        doubler = Side(variant, position.board)
        decider = doubler.opponent if is_doubled else doubler
        race, assets, verdict, _ = find_cube_reasons(analysis, is_doubled)
        assert list(race.values.values()) == [decider.pips, decider.opponent.pips]
        assert race.is_opposing == (decider.pips > decider.opponent.pips)
        for asset in assets:
            if asset.kind is ReasonKind.CHECKERS_LEFT:
                assert asset.values["count"] == len(decider.checkers)
            else:
                assert is_true_of_side(asset, decider.opponent if asset.is_opposing else decider)
        margin = verdict.values["taker_wins"] - verdict.values["take_point"]
        if verdict.kind.value in ("take", "too_early", "double_take"):
            assert margin >= 0
        elif verdict.kind.value in ("pass", "double_pass", "too_good"):
            assert margin <= 0
        assert "{" not in explain_cube(analysis, is_doubled, False)
        assert not re.search(r"\d\.\d|{", explain_cube(analysis, is_doubled, True))


def test_every_kind_has_one_template():
    assert sorted(kind.value for kind in (*MERITS, *CUBE_REASONS)) == sorted(
        kind.value for kind in ReasonKind
    )
