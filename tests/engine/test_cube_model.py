"""Tests of the cube model, and of cube decisions with beavers and a cube limit."""

import numpy as np
import pytest

from gammon.engine import cube_model
from gammon.engine.cube_model import CENTRED, OWNED, UNAVAILABLE
from gammon.engine.match_equity import get_payoff_matrix
from gammon.engine.results import CubeDecision, Probabilities
from gammon.rules.position import ScoringContext
from gammon.rules.variants import BACKGAMMON
from tests.helpers.matches import create_position

MONEY = ScoringContext(1, "centre")
ZEROS = np.zeros(cube_model.CUBE_PARAMETER_COUNT)
GENERATOR = np.random.default_rng(0)
RANDOM_INPUTS = list(zip(GENERATOR.dirichlet([3, 1, 0.1] * 2, 50), GENERATOR.normal(size=(50, 8))))


def compute_equities(probabilities, scoring_context, parameters=ZEROS):
    equities = np.empty((cube_model.CUBE_LEVEL_COUNT, cube_model.OWNERSHIP_COUNT))
    matrix = get_payoff_matrix(BACKGAMMON, scoring_context)
    cube_model.compute_cubeful_equities(probabilities, *matrix[:3], parameters, equities)
    return equities


def create_gammonless_probabilities(win_probability):
    return [win_probability, 0, 0, 1 - win_probability, 0, 0]


@pytest.mark.parametrize("jacoby", [False, True])
@pytest.mark.parametrize("win_probability", [0.3, 0.5, 0.7])
def test_zero_parameters_give_janowskis_equities(win_probability, jacoby):
    probabilities = create_gammonless_probabilities(win_probability)
    equities = compute_equities(probabilities, MONEY._replace(jacoby=jacoby))[0]
    dead_equity = 2 * win_probability - 1
    live_gains = np.array([win_probability / 2, dead_equity * 2 / 3, (win_probability - 1) / 2])
    assert equities == pytest.approx(dead_equity + 0.68 * live_gains, abs=3e-3)


@pytest.mark.parametrize(
    "index, win_probability, changed_ownerships",
    [
        (0, 0.9, [OWNED, CENTRED]),
        (1, 0.5, [OWNED, CENTRED]),
        (1, 0.9, []),
        (2, 0.5, []),
        (2, 0.75, [OWNED, CENTRED]),
        (3, 0.9, [UNAVAILABLE]),
        (4, 0.1, []),
        (5, 0.25, [CENTRED, UNAVAILABLE]),
        (6, 0.5, [CENTRED]),
        (7, 0.5, []),
    ],
)
def test_each_parameter_has_its_own_range(index, win_probability, changed_ownerships):
    probabilities = create_gammonless_probabilities(win_probability)
    equities = compute_equities(probabilities, MONEY, 0.1 * np.eye(len(ZEROS))[index])
    differences = (equities - compute_equities(probabilities, MONEY))[0]
    assert np.flatnonzero(np.abs(differences) > 1e-6).tolist() == changed_ownerships


@pytest.mark.parametrize("scoring_context", [MONEY, ScoringContext(1, "centre", 7, (2, 4))])
def test_owning_the_cube_never_loses_equity(scoring_context):
    for probabilities, parameters in RANDOM_INPUTS:
        assert (np.diff(compute_equities(probabilities, scoring_context, parameters)) < 1e-6).all()


@pytest.mark.parametrize(
    "scoring_context",
    [
        ScoringContext(),
        ScoringContext(1, "centre", 5, (4, 2), crawford=True),
        MONEY._replace(cube_limit=1, jacoby=True),
    ],
)
def test_parameters_do_not_affect_a_dead_cube(scoring_context):
    for probabilities, parameters in RANDOM_INPUTS:
        expected = compute_equities(probabilities, scoring_context)
        assert compute_equities(probabilities, scoring_context, parameters) == pytest.approx(
            expected
        )


@pytest.mark.parametrize(
    "double_take, allows_beaver, should_beaver, double_equity",
    [(-0.3, True, True, -0.6), (-0.3, False, False, -0.3), (0.3, True, False, 0.3)]
    + [(-1.2, True, True, -2), (-2.4, True, False, -2.4)],
)
def test_beaver_doubles_a_negative_take(double_take, allows_beaver, should_beaver, double_equity):
    probabilities = Probabilities(*create_gammonless_probabilities(0.5))
    decision = CubeDecision(-0.5, double_take, True, probabilities, 0, allows_beaver=allows_beaver)
    assert (decision.should_beaver, decision.double_equity) == (should_beaver, double_equity)
    assert decision.should_double == (double_equity > -0.5)


@pytest.mark.parametrize("depth", [0, 2])
def test_cube_at_its_limit_is_dead(engine, depth):
    race = {6: 5, 5: 5, 4: 5}, {7: 3, 6: 5, 5: 4, 4: 3}
    decision = engine.evaluate_cube(create_position(*race, owner="centre", cube_limit=2), depth)
    assert decision.double_take == pytest.approx(4 * decision.probabilities.win - 2, abs=1e-3)
    position = create_position(*race, cube=2, owner="me", cube_limit=2)
    assert not engine.evaluate_cube(position, depth).should_double
