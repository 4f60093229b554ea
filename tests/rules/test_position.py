import pytest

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
