"""Rollouts in the log: their effect on ratings, their exchange, and those of older releases."""

import shutil

import pytest

from gammon.analysis import rollouts
from gammon.analysis.cache import discard_rollout, load_refinements, store_rollout
from gammon.analysis.positions import analyse_position
from gammon.analysis.projection import query_side_statistics, update_ratings
from gammon.analysis.refinement import apply_rollout
from gammon.analysis.rollout_exchange import import_rollout_events, list_match_rollout_events
from gammon.analysis.rollout_runner import advance_rollout
from gammon.analysis.rollouts import Rollout, list_rollouts, request_rollout
from gammon.application.maintenance import find_integrity_errors
from gammon.engine.version import get_engine_version
from gammon.events.log import EventLog
from gammon.events.rollouts import ROLLOUTS, RolloutSettings
from gammon.play.commands import AnswerDouble, Double
from tests.helpers.analysis import analyse_decisions, create_statistics, execute_commands
from tests.helpers.matches import ROOT, create_blundered_game, create_position, start_match

SETTINGS = RolloutSettings(trial_count=20, truncation=3)


def store_result(match, decision, equities, standard_error, trial_count=324):
    """Store a rollout of the best play and the one made, or of the cube, with this result."""
    boards = [decision.analysis.best.board, decision.played_board] if decision.played_board else []
    rollout = request_rollout(match.log, decision.record.position, boards, SETTINGS, [match.id])
    rollout = rollout._replace(
        statistics=create_statistics(equities, standard_error, trial_count),
        engine_version=get_engine_version(),
        is_pending=False,
    )
    store_rollout(match.log, rollout)
    return rollout


def get_checker_loss(match):
    """Return the loss of the first play, which the tables and the analysis must agree on."""
    play, *_, resignation, _ = analyse_decisions(match)
    total_loss = query_side_statistics(match.log, [(match.id, 0)]).loss
    assert total_loss == pytest.approx(play.loss + resignation.loss)
    return play.loss


@pytest.mark.parametrize(
    "equities, standard_error, expected_loss",
    [
        ((0.0, 0.01), 0.2, None),
        ((0.0, -0.6), 0.2, None),
        ((0.0, 0.01), 0.01, 0.0),
        ((0.0, -0.6), 0.01, 0.6),
    ],
)
def test_rollout_changes_a_verdict_only_if_significant(
    log, equities, standard_error, expected_loss
):
    match = create_blundered_game(log)
    blunder = analyse_decisions(match)[0]
    store_result(match, blunder, equities, standard_error)
    assert get_checker_loss(match) == (blunder.loss if expected_loss is None else expected_loss)


def test_noise_does_not_change_the_losses_of_plays_that_were_not_rolled_out(engine):
    analysis = analyse_position(engine, create_position(dice=(4, 3)), 0)
    boards = tuple(play.board for play in analysis.plays[:2])
    rollout = Rollout(
        analysis.position, boards, SETTINGS, statistics=create_statistics((0.5, 0.6), 1)
    )
    losses = [play.loss for play in apply_rollout(analysis, rollout).plays]
    assert losses == pytest.approx([0, 0.1, *(play.loss + 0.1 for play in analysis.plays[2:])])


def test_cube_rollout_is_judged_for_the_doubler_and_the_taker_separately(log):
    match = start_match(log, create_position(owner="centre"))
    double, take = analyse_decisions(execute_commands(match, Double(), AnswerDouble(True)))
    cube = double.analysis.cube
    store_result(match, double, (cube.no_double + 0.5, cube.double_take + 0.01, 1), 0.02)
    new_double, new_take = analyse_decisions(match)
    assert new_double.loss == pytest.approx(
        double.loss + 0.49, abs=1e-4
    )  # stored values are rounded
    assert new_take == take


def test_rollout_outlasts_the_cache_and_rates_only_its_match_until_discarded(log):
    match, other_match = create_blundered_game(log), create_blundered_game(log)
    blunder = analyse_decisions(match)[0]
    rollout = store_result(match, blunder, (0.0, -0.6), 0.01)
    for table in ("analyses", "ratings", "area_ratings", "mistakes", "checkpoints"):
        log.query_rows(f"DROP TABLE {table}")
    assert (get_checker_loss(match), get_checker_loss(other_match)) == (0.6, blunder.loss)
    refinements = load_refinements(log, blunder.record.position._replace(dice=(1, 3)))
    assert refinements.refine_analysis(blunder.analysis, blunder.choice).best.trial_count == 324
    discard_rollout(log, rollout)
    assert (get_checker_loss(match), list_rollouts(log)) == (blunder.loss, [])
    assert list(find_integrity_errors(log)) == []


def test_equal_settings_extend_a_rollout_to_the_uninterrupted_result(log):
    position = create_position(owner="centre")
    for _ in range(2):
        *_, rollout = advance_rollout(request_rollout(log, position, [], SETTINGS))
        store_rollout(log, rollout)
    *_, expected = advance_rollout(Rollout(position, (), SETTINGS.copy(update={"trial_count": 40})))
    [rollout] = list_rollouts(EventLog(log.path))
    assert (rollout.trial_count, rollout.is_pending) == (40, False)
    assert rollout.statistics.equities == pytest.approx(expected.statistics.equities)
    request_rollout(log, position, [], RolloutSettings(depth=1))
    assert [rollout.trial_count for rollout in list_rollouts(log, position)] == [0, 40]


def test_conclusive_rollout_plays_all_the_trials_of_an_extension(log):
    position, settings = create_position(), RolloutSettings(truncation=2, confidence=0.9)
    position = position._replace(scoring_context=position.scoring_context._replace(owner="centre"))
    trial_counts = []
    for _ in range(2):
        *_, rollout = advance_rollout(request_rollout(log, position, [], settings))
        store_rollout(log, rollout)
        trial_counts.append(rollout.trial_count)
    assert trial_counts[0] < 1296 == trial_counts[1] - trial_counts[0]


def test_trials_of_another_engine_are_labelled_and_never_pooled(log, monkeypatch):
    position = create_position(owner="centre")
    *_, rollout = advance_rollout(request_rollout(log, position, [], SETTINGS))
    store_rollout(log, rollout)
    request_rollout(log, position, [], SETTINGS)
    monkeypatch.setattr(rollouts, "get_engine_version", lambda: "newer")
    [rollout] = list_rollouts(log)
    assert rollout.is_outdated and next(advance_rollout(rollout)).trial_count == 20
    assert request_rollout(log, position, [], SETTINGS).id != rollout.id


def test_exchanges_converge_and_repeat_nothing(log):
    matches = create_blundered_game(log), create_blundered_game(EventLog(None))

    def send_rollouts(source, target):
        events = list_match_rollout_events(source.log, source.id)
        return import_rollout_events(target.log, target.id, events)

    first_match, second_match = matches
    blunder, _ = (analyse_decisions(match)[0] for match in matches)
    store_result(first_match, blunder, (0.0, -0.6), 0.01)
    assert send_rollouts(*matches) and get_checker_loss(second_match) == 0.6
    rollout = store_result(second_match, blunder, (0.0, -0.7), 0.01, trial_count=648)
    assert not send_rollouts(*matches) and send_rollouts(*reversed(matches))
    assert list(map(get_checker_loss, matches)) == [0.7, 0.7]
    assert not send_rollouts(*matches) and not send_rollouts(*reversed(matches))
    discard_rollout(second_match.log, rollout)
    assert not send_rollouts(*matches) and send_rollouts(*reversed(matches))
    assert list(map(get_checker_loss, matches)) == [blunder.loss] * 2


def test_rollouts_cached_by_release_2_move_into_the_log(path):
    """The history has rollouts of a play and of a cube decision, and one deeper search."""
    log = EventLog(shutil.copy(ROOT / "tests/frozen/analysed-2.db", path))
    update_ratings(log)
    update_ratings(log)
    cube_rollout, play_rollout = sorted(list_rollouts(log), key=lambda rollout: rollout.trial_count)
    assert (log.get_stream_version(ROLLOUTS), cube_rollout.trial_count) == (6, 36)
    assert play_rollout.statistics.equities == (0.19662, -0.17072)
    assert play_rollout.statistics.compute_standard_error(0) == pytest.approx(0.03853)
    for rollout in (cube_rollout, play_rollout):
        assert rollout.match_ids == ("4fc095d109",)
        assert rollout.is_outdated and not rollout.is_pending
    assert list(find_integrity_errors(log)) == []
    log.close()
