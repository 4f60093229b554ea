import itertools

import pytest

from gammon.engine.match_equity import compute_take_point
from gammon.lessons.score_table import (
    AwayScore,
    compute_quantity,
    compute_take_outcomes,
    create_scoring_context,
    list_away_scores,
)
from gammon.rules.variants import BACKGAMMON, VARIANTS

CRAWFORD, POST_CRAWFORD = AwayScore(1, is_crawford=True), AwayScore(1)


@pytest.mark.parametrize(
    "own, opponent, cube, quantity, expected",
    [
        (AwayScore(2), CRAWFORD, 1, "match_equity", 0.323),
        (AwayScore(2), POST_CRAWFORD, 1, "match_equity", 0.488),
        (AwayScore(2), AwayScore(4), 1, "match_equity", 0.669),
        (AwayScore(2), AwayScore(2), 1, "take_point", 0.323),
        (AwayScore(4), AwayScore(2), 1, "take_point", 0.186),
        (AwayScore(4), AwayScore(3), 2, "take_point", 0.186),
        (AwayScore(4), AwayScore(2), 2, "take_point", None),
        (CRAWFORD, AwayScore(4), 1, "take_point", None),
        (AwayScore(2), CRAWFORD, 1, "gammon_value", 1),
        (AwayScore(2), CRAWFORD, 2, "gammon_value", None),
        (AwayScore(4), AwayScore(2), 2, "gammon_value", 1),
        (AwayScore(2), AwayScore(4), 2, "gammon_value", 0),
    ],
)
def test_quantity_has_the_known_value(own, opponent, cube, quantity, expected):
    context = create_scoring_context(BACKGAMMON, own, opponent, cube)
    assert compute_quantity(BACKGAMMON, context, quantity) == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_tables_are_consistent(variant):
    scores = list_away_scores(variant, 7)
    assert len(scores) == 7 + variant.allows_cube
    for own, opponent in itertools.product(scores, repeat=2):
        context = create_scoring_context(variant, own, opponent)
        assert compute_quantity(variant, context, "match_equity") == pytest.approx(
            1 - compute_quantity(variant, context.swap_sides(), "match_equity")
        )
        if compute_quantity(variant, context, "take_point") is not None:
            after_pass, after_win, after_loss = compute_take_outcomes(variant, context)
            dead_cube, live_cube = compute_take_point(variant, context)
            expected = (after_pass - after_loss) / (after_win - after_loss)
            assert dead_cube == pytest.approx(expected, abs=1e-5) and live_cube <= dead_cube + 1e-5
