"""Tests of decision rating and of the aggregation of ratings and luck."""

import random
from collections import Counter

import pytest

from gammon.analysis.choices import rate_decision
from gammon.analysis.models import Choice, CubeAction, CubeAnalysis, DecisionAnalysis
from gammon.analysis.positions import analyse_position
from gammon.analysis.ratings import ErrorStatistics, classify_error
from gammon.engine.results import CubeDecision, Probabilities
from gammon.events.log import EventLog
from gammon.play.commands import (
    AnswerDouble,
    AnswerResignation,
    Beaver,
    Double,
    EndTurn,
    Move,
    Resign,
    Roll,
)
from gammon.play.decide import find_double_violation
from gammon.rules.notation import format_play
from gammon.rules.position_record import PositionRecord
from gammon.rules.turn import generate_plays
from gammon.text.advice import format_luck_summary
from gammon.text.match_report import build_report_rows, format_player_luck
from tests.helpers.analysis import (
    LOST_RACE,
    TRAILING_RACE,
    analyse_decisions,
    analyse_report,
    execute_commands,
    resign_game,
)
from tests.helpers.matches import (
    create_blundered_game,
    create_move,
    create_position,
    play_random_match,
    start_match,
)

BAD_OPENING_PLAY = create_move((6, 3), (6, 1))
BEST_OPENING_PLAY = create_move((8, 3), (6, 1), end_turn=True)


def test_blunder_is_reported_with_best_play(log):
    report = analyse_report(create_blundered_game(log))
    blunder, (ann, bob) = report.mistakes[0], report.players
    assert (classify_error(blunder.loss), blunder.side) == ("very_bad", 0)
    assert (format_play(blunder.best.steps), blunder.position_type) == ("8/5 6/5", "opening")
    assert ann.checker.error_rate == pytest.approx(1000 * blunder.loss)
    assert ann.checker.pr == pytest.approx(500 * blunder.loss)
    assert (bob.overall.pr, ann.luck > 0.1) == (0, True)
    assert "better play gave Bob" in format_luck_summary(report.players, ("Ann", "Bob"))


def test_doubler_and_taker_are_rated_separately(log):
    match = start_match(log, create_position(owner="centre"))
    report = analyse_report(execute_commands(match, Double(), AnswerDouble(False)))
    double, refusal = report.mistakes
    assert (double.side, double.cube_action) == (0, CubeAction.NO_DOUBLE)
    assert (refusal.side, refusal.best.action) == (1, "take")
    assert double.loss > 0.12 and refusal.loss > 1
    assert [player.cube_errors for player in report.players] == [(0, 1, 0, 0), (0, 0, 0, 1)]


def test_missed_double_has_separate_record_and_probabilities(log):
    match = start_match(log, create_position({2: 1, 3: 1}, {1: 1}, owner="centre"), dice="typed")
    cube, play = analyse_decisions(
        execute_commands(match, Roll((6, 5)), create_move((3, 6), (2, 5)))
    )
    assert cube.loss == pytest.approx(14 / 36, abs=0.001)
    assert cube.white_win_probability == pytest.approx(25 / 36, abs=0.001)
    assert (play.loss, play.white_win_probability) == (0, 1)


@pytest.mark.parametrize("keeps_double", [True, False])
def test_double_intercepted_by_tutor_is_rated_once(log, keeps_double):
    match = start_match(log, create_position(**LOST_RACE), dice="typed")
    match.record_retry_offer(Double())
    match.execute_command(Double() if keeps_double else Roll((2, 1)))
    [double] = [decision for decision in analyse_decisions(match) if decision.is_rated]
    assert (double.choice.action, double.is_on_main_line) == ("double", keeps_double)
    assert double.loss > 0.5


@pytest.mark.parametrize("correction", ["tutor", "undo"])
def test_undone_play_is_rated_and_retry_is_excluded(log, correction):
    match = start_match(log, create_position(dice=(3, 1)))
    match.execute_command(BAD_OPENING_PLAY)
    if correction == "tutor":
        match.record_retry_offer(EndTurn())
    else:
        match.execute_command(EndTurn())
        match.undo_action()
    match.undo_turn_steps()
    statistics = analyse_report(execute_commands(match, BEST_OPENING_PLAY)).players[0].overall
    assert (statistics.decision_count, statistics.excluded_count) == (1, 1)
    assert statistics.pr > 60


def test_slip_with_real_dice_is_not_rated(log):
    match = start_match(log, create_position(dice=(3, 1)), dice="typed")
    execute_commands(match, BAD_OPENING_PLAY, EndTurn()).undo_action()
    match.undo_turn_steps()
    statistics = analyse_report(execute_commands(match, BEST_OPENING_PLAY)).players[0].overall
    assert statistics == ErrorStatistics(1, 1, 0.0, 0.0, 0)


@pytest.mark.parametrize(
    "allows_beavers, answer, expected_best",
    [
        (True, Beaver(), "beaver"),
        (True, AnswerDouble(True), "beaver"),
        (False, AnswerDouble(True), "take"),
    ],
)
def test_beaver_is_rated_and_its_answer_is_not(log, allows_beavers, answer, expected_best):
    position = create_position(**TRAILING_RACE, allows_beavers=allows_beavers)
    match = execute_commands(start_match(log, position), Double(), answer)
    if answer == Beaver():
        match.execute_command(AnswerDouble(False))
    double, reply = analyse_decisions(match)
    assert reply.best.action == expected_best and reply.is_rated
    assert (reply.loss > 0.1) == (reply.choice.action != expected_best)
    assert double.equity == pytest.approx(-reply.equity - reply.loss)


def test_hint_excludes_only_current_decision(log):
    match = start_match(log, create_position(owner="centre"), dice="typed")
    match.execute_command(Double())
    match.record_hint()
    execute_commands(match, AnswerDouble(True), Roll((3, 1)), BEST_OPENING_PLAY)
    assert [decision.is_rated for decision in analyse_decisions(match)] == [True, False, True]


def test_pending_roll_of_live_game_is_not_analysed(log):
    match = start_match(log, create_position(owner="centre"), dice="typed")
    match.execute_command(Roll((3, 1)))
    assert [decision.kind for decision in analyse_decisions(match)] == ["double"]


def test_pending_double_is_rated_without_exposing_cube_analysis(log):
    match = execute_commands(start_match(log, create_position(**LOST_RACE)), Double())
    [double] = analyse_decisions(match)
    assert (double.loss > 0.5, double.analysis, double.cube_action) == (True, None, None)


def choose_random_decision(state, generator):
    """Return a random command that completes a decision in `state`, and its `Choice.action`."""
    if state.is_doubled:
        should_take = generator.random() < 0.9
        return AnswerDouble(should_take), "take" if should_take else "pass"
    if state.dice:
        steps, _ = generator.choice(list(generate_plays(state.position.turn)))
        return Move(steps, end_turn=True), "play"
    may_double = find_double_violation(state) is None
    if may_double and generator.random() < 0.2:
        return Double(), "double"
    typed_dice = generator.randint(1, 6), generator.randint(1, 6)
    return Roll(None if state.config.seed else typed_dice), may_double and "no_double"


@pytest.mark.parametrize("seed", range(25))
def test_rated_decisions_equal_unassisted_first_attempts(seed, seeded_dice):
    generator = random.Random(seed)
    position = create_position({9: 2, 6: 2, 4: 2}, {10: 1, 6: 3, 3: 2}, owner="centre")
    match = start_match(EventLog(None), position)
    seen_decisions, expected_counts, last_rolled_turn = set(), Counter(), 0
    while not match.state.finished:
        state, random_value = match.state, generator.random()
        last_rolled_turn = max(last_rolled_turn, state.turn_number if state.dice else 0)
        knows_later_roll = last_rolled_turn > state.turn_number - (not state.dice)
        if random_value < 0.15 and state.turn_number > 1:
            match.undo_action()
        elif random_value < 0.2 and match.timeline.redo_stack:
            match.redo_action()
        elif state.steps:
            match.undo_turn_steps()
        elif random_value < 0.3:
            match.record_hint()
            seen_decisions.add(state.decision)
        else:
            command, action = choose_random_decision(state, generator)
            board = state.turn.apply_steps(command.steps).board if state.dice else None
            if action and state.decision not in seen_decisions and not knows_later_roll:
                expected_counts[state.position, action, board] += 1
            seen_decisions.add(state.decision)
            if random_value < 0.45 and action and not state.dice:
                match.record_retry_offer(command)
            else:
                match.execute_command(command)
    rated_decisions = [
        decision for decision in analyse_decisions(match, depth=0) if decision.is_rated
    ]
    actual_counts = Counter(
        (decision.record.position, decision.choice.action, decision.played_board)
        for decision in rated_decisions
    )
    assert actual_counts == expected_counts


@pytest.mark.parametrize("match_length", [0, 1, 5])
@pytest.mark.parametrize("dice", [None, (3, 1)])
def test_resignation_in_even_position_is_rated_very_bad(log, match_length, dice):
    match = start_match(log, create_position(dice=dice, owner="centre", length=match_length))
    report = analyse_report(resign_game(match))
    [offer] = report.mistakes
    assert (offer.side, offer.best.action) == (0, "play_on")
    assert 1 < offer.loss < 1.3
    assert report.players[0].overall.pr == pytest.approx(
        offer.loss * (750 if match_length == 1 else 500)
    )


def test_resignation_loss_in_lost_position_equals_excess_points(log):
    position = create_position({6: 10}, {1: 1})
    losses = [
        analyse_decisions(resign_game(start_match(log, position), resignation_size))[0].loss
        for resignation_size in (1, 2, 3)
    ]
    assert losses == pytest.approx([0, 1, 2], abs=0.001)


def test_resignation_answers_are_rated(log):
    certain_gammon = create_position({13: 15}, {1: 1})
    offer, answer = analyse_decisions(resign_game(start_match(log, certain_gammon)))
    assert (offer.loss, offer.counts_for_pr) == (0, False)
    assert (answer.side, answer.best.action, answer.loss) == (
        1,
        "decline",
        pytest.approx(1, abs=0.01),
    )
    match = start_match(log, create_position())
    answer = analyse_decisions(execute_commands(match, Resign(1), AnswerResignation(False)))[1]
    assert answer.best.action == "accept" and answer.loss > 0.9


@pytest.mark.parametrize(
    "action, no_double, double_take, expected_counts_for_pr",
    [
        ("no_double", 0.5, 0.31, True),
        ("no_double", 0.5, 0.29, False),
        ("no_double", 1.19, 2.0, True),
        ("no_double", 1.21, 2.0, False),
        ("no_double", -0.95, -1.0, False),
        ("no_double", -0.95, -0.92, True),
        ("no_double", 0.5, 0.4995, True),
        ("double", 0.1, -0.5, True),
        ("take", 0.9, 1.0005, False),
        ("pass", 0.9, 1.5, True),
    ],
)
def test_counts_for_pr_follows_extreme_gammon_cube_rules(
    action, no_double, double_take, expected_counts_for_pr
):
    position, choice = create_position(owner="centre"), Choice(action)
    cube = CubeDecision(no_double, double_take, True, Probabilities(0.5, 0, 0, 0.5, 0, 0), 2)
    decision = DecisionAnalysis(3, 2, 1, 1, 0, PositionRecord(position), "opening", choice, choice)
    assert (
        rate_decision(decision, CubeAnalysis(position, cube, None)).counts_for_pr
        == expected_counts_for_pr
    )


def test_rating_is_none_below_ten_decisions():
    assert ErrorStatistics(9, 9, 0.0, 0.0).rating is None
    assert ErrorStatistics(10, 10, 0.0, 0.0).rating == "world_champion"


@pytest.mark.parametrize(
    "pr, expected",
    [
        (2.54, "world_champion"),
        (3.1, "world_class"),
        (7.5, "expert"),
        (8.0, "advanced"),
        (13.3, "intermediate"),
        (22.5, "casual"),
        (30.0, "beginner"),
        (30.1, "novice"),
    ],
)
def test_rating_is_extreme_gammons_word_for_the_pr(pr, expected):
    assert ErrorStatistics(100, 500, 0.0, pr).rating == expected


@pytest.mark.parametrize("equity_range, expected", [(0.00005, False), (0.0005, True)])
def test_play_counts_for_pr_if_its_options_differ(engine, equity_range, expected):
    analysis = analyse_position(engine, create_position(dice=(3, 1)), 0)
    choice, record = Choice("play", analysis.best.steps), PositionRecord(analysis.position)
    decision = DecisionAnalysis(3, 2, 1, 1, 0, record, "opening", choice, choice)
    decision = rate_decision(decision, analysis._replace(equity_range=equity_range))
    assert decision.counts_for_pr == expected


def test_worst_mistake_includes_decisions_made_after_a_hint(log):
    match = start_match(log, create_position(dice=(3, 1)))
    match.record_hint()
    ann, _ = analyse_report(execute_commands(match, BAD_OPENING_PLAY, EndTurn())).players
    assert (ann.overall.pr, ann.worst_mistake.loss > 0.2) == (None, True)


@pytest.mark.parametrize("match_length", [0, 7])
@pytest.mark.parametrize("seed", range(5))
def test_luck_and_errors_sum_to_bearoff_result(engine, match_length, seed):
    """Bearoff evaluation is exact, so luck and errors account for the entire equity change."""
    score = (3, 1) if match_length else (0, 0)
    position = create_position({5: 2, 3: 2}, {4: 3, 2: 2}, length=match_length, score=score)
    match, generator = start_match(EventLog(None), position, dice="typed"), random.Random(seed)
    while not match.state.result:
        match.execute_command(choose_random_decision(match.state, generator)[0])
    report = analyse_report(match)
    white, black = report.players
    equity_change = white.luck - black.luck - white.loss + black.loss
    initial_analysis = analyse_position(engine, position)
    initial_value = (
        initial_analysis.scale.convert_equity(initial_analysis.equity)
        if match_length
        else initial_analysis.equity
    )
    assert white.result == pytest.approx(equity_change, abs=0.001)
    assert initial_value + equity_change == pytest.approx(report.chart[-1].value, abs=0.001)


def test_match_report_aggregates_all_games(log):
    match = play_random_match(start_match(log, dice="typed", length=5), random.Random(5), 0.1)
    report = analyse_report(match, depth=0)
    white, black = report.players
    assert [game.game for game in report.games] == [*range(1, match.state.game + 1)] != [1]
    assert report.chart[-1].value == 1 - match.state.result.winner
    assert white.result == pytest.approx(report.chart[-1].value - 0.5)
    assert white.luck_adjusted_result == pytest.approx(white.result - white.luck + black.luck)
    assert white.luck == pytest.approx(sum(game.players[0].luck for game in report.games))


@pytest.mark.parametrize("seed", range(3))
def test_displayed_luck_adds_up_with_a_turned_cube(log, seed):
    position = create_position({9: 2, 6: 2}, {10: 1, 6: 3}, cube=4, owner="me")
    match = play_random_match(start_match(log, position, dice="typed"), random.Random(seed), 0)
    players = analyse_report(match, depth=0).players
    white_luck, black_luck = (float(format_player_luck(player)) for player in players)
    values = {row.label: row.white for row in build_report_rows(players)}
    assert white_luck == float(values["Luck"])
    assert abs(players[0].luck) > abs(players[0].normalised_luck)
    assert float(values["Luck-adjusted result"]) == pytest.approx(
        float(values["Result"]) - white_luck + black_luck
    )
    assert f" {abs(white_luck - black_luck):.2f} points" in format_luck_summary(players, "AB")
