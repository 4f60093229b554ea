import pytest

from gammon.engine.match_equity import (
    compute_take_point,
    convert_equity_to_mwc,
    get_match_equity,
    get_mwc_per_equity,
)
from gammon.rules.position import MAX_MATCH_LENGTH, ScoringContext
from gammon.rules.variants import BACKGAMMON, NACKGAMMON, NARDE


@pytest.mark.parametrize("variant", [BACKGAMMON, NACKGAMMON], ids=lambda variant: variant.name)
@pytest.mark.parametrize(
    "own_away, opponent_away, is_post_crawford, expected",
    [
        (1, 2, False, 0.67736),
        (2, 4, False, 0.66870),
        (3, 2, False, 0.40053),
        (1, 25, False, 0.99905),
        (2, 1, True, 0.48803),
        (1, 4, True, 1 - 0.31002),
    ],
)
def test_backgammon_uses_kazaross_xg2(variant, own_away, opponent_away, is_post_crawford, expected):
    actual = get_match_equity(variant, own_away, opponent_away, is_post_crawford)
    assert actual == pytest.approx(expected)


def test_narde_uses_its_own_gammon_rate():
    # The trailer wins the Crawford game, and then the match by a mars or with probability 0.5.
    expected = (NARDE.gammon_rate + (1 - NARDE.gammon_rate) / 2) / 2
    assert get_match_equity(NARDE, 2, 1, False) == pytest.approx(expected)


@pytest.mark.parametrize("has_cube", [True, False])
@pytest.mark.parametrize("variant", [BACKGAMMON, NARDE], ids=lambda variant: variant.name)
def test_match_equity_increases_with_the_lead(variant, has_cube):
    away_scores = range(1, MAX_MATCH_LENGTH + 1)
    for own_away in away_scores:
        row = [get_match_equity(variant, own_away, away, False, has_cube) for away in away_scores]
        assert row == sorted(set(row)) and row[own_away - 1] == 0.5


def test_equity_converts_to_mwc():
    scoring_context = ScoringContext(1, "centre", 5, (3, 2))  # 2-away/3-away
    assert convert_equity_to_mwc(BACKGAMMON, scoring_context, 1) == pytest.approx(0.75076)
    assert convert_equity_to_mwc(BACKGAMMON, scoring_context, -1) == pytest.approx(0.5)
    assert get_mwc_per_equity(BACKGAMMON, scoring_context) == pytest.approx(0.25076 / 2)


@pytest.mark.parametrize(
    "scoring_context, expected",
    [
        (ScoringContext(1, "centre"), (0.25, 0.2)),
        (ScoringContext(1, "centre", 2), (0.32264, 0.32264)),
        (ScoringContext(1, "centre", 4, (0, 2)), (0.18564 / 0.5, 0.18564)),
    ],
)
def test_take_points_match_expected_values(scoring_context, expected):
    assert compute_take_point(BACKGAMMON, scoring_context) == pytest.approx(expected, abs=1e-3)
