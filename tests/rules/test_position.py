import pytest

from gammon.errors import GammonError
from gammon.rules.position import ScoringContext
from gammon.rules.violations import ViolationKind


@pytest.mark.parametrize(
    "cube, own_score, is_dead", [(1, 5, False), (1, 6, True), (2, 4, False), (2, 5, True)]
)
def test_cube_is_dead_once_a_single_win_gives_the_match(cube, own_score, is_dead):
    violation = ScoringContext(cube, "me", 7, (own_score, 0)).find_double_violation()
    assert (violation and violation.kind) == (ViolationKind.DEAD_CUBE if is_dead else None)


def test_cube_may_reach_its_limit_but_not_exceed_it():
    assert ScoringContext(4, "me", cube_limit=8).find_double_violation() is None
    violation = ScoringContext(8, "me", cube_limit=8).find_double_violation()
    assert violation == (ViolationKind.CUBE_LIMIT, 8)


def test_beaver_may_reach_the_cube_limit_but_not_exceed_it():
    context = ScoringContext(2, "me", allows_beavers=True, cube_limit=8)
    assert context.can_beaver and not context._replace(cube=4).can_beaver


@pytest.mark.parametrize(
    "context, expected_kind",
    [
        (ScoringContext(), ViolationKind.CUBE_DISABLED),
        (ScoringContext(1, "centre", 5, (0, 4), crawford=True), ViolationKind.CRAWFORD_GAME),
        (ScoringContext(2, "opp"), ViolationKind.NOT_CUBE_OWNER),
    ],
)
def test_double_is_refused_with_its_cause(context, expected_kind):
    assert context.find_double_violation().kind == expected_kind


@pytest.mark.parametrize(
    "cube, owner, is_jacoby, expected_points",
    [(1, "centre", True, 1), (1, "centre", False, 3), (2, "opp", True, 6), (1, None, True, 3)],
)
def test_jacoby_rule_applies_only_to_a_centred_cube(cube, owner, is_jacoby, expected_points):
    assert ScoringContext(cube, owner, jacoby=is_jacoby).compute_points(3) == expected_points


def test_swapping_sides_swaps_the_owner_and_the_score():
    context = ScoringContext(2, "me", 7, (3, 1)).swap_sides()
    assert context == ScoringContext(2, "opp", 7, (1, 3)) and context.get_owning_side(1) == 0


@pytest.mark.parametrize(
    "fields",
    [
        {"cube": 3},
        {"cube": 8192},
        {"cube": 2, "owner": None},
        {"length": 65},
        {"score": (7, 0)},
        {"score": (0, -1)},
        {"score": (5, 0), "crawford": True},
    ],
)
def test_impossible_cube_or_score_is_invalid(fields):
    context = ScoringContext(1, "centre", 7, (6, 0))
    context._replace(cube=4096, length=64, score=(0, 63), crawford=True).validate()
    with pytest.raises(GammonError):
        context._replace(**fields).validate()
