"""After any operations and a full exchange, two histories agree; no text is lost or repeated."""

import contextlib
import random
import re
from collections import Counter

import pytest
from freezegun import freeze_time

from gammon.application.exporter import export_match
from gammon.application.maintenance import find_integrity_errors
from gammon.errors import CommandRejectedError
from gammon.events.log import EventLog
from gammon.play.aggregate import MatchAggregate
from gammon.play.profile import get_or_create_player, merge_players, set_match_removed
from gammon.projections.actions import list_actions
from gammon.projections.attempts import list_first_attempts
from gammon.projections.profile import PlayerRegistry
from gammon.projections.rows import DICE_COLUMNS
from gammon.projections.tables import update_projections
from tests.helpers.exchange import (
    change_last_play,
    change_last_result,
    correct_play,
    create_record,
    play_actions,
    select_games,
    swap_record_sides,
    write_record,
)
from tests.helpers.importing import import_content
from tests.helpers.matches import start_match

OPERATION_COUNT = 30
OPERATION_WEIGHTS = {
    "import_file": 3,
    "send_match": 5,
    "send_stale_export": 2,
    "continue_match": 4,
    "undo_action": 1,
    "show_hint": 1,
    "correct_match": 3,
    "edit_note": 4,
    "merge_alias": 1,
    "toggle_removal": 1,
}


def list_archive_files():
    """Return copies, parts and corrections of one match. Maria is another name of Ann."""
    record = create_record([22, 22])
    commented_record = create_record([22, 22], names=("Maria", "Bob"))
    play = commented_record.games[0].actions[5]
    commented_record.games[0].actions[5] = play._replace(comment="<file>")
    return [
        write_record(record),
        write_record(swap_record_sides(commented_record), "sgf"),
        write_record(select_games(record, 0, 1), "xg"),
        write_record(change_last_result(record, 1)),
        write_record(change_last_play(record), "sgf"),
    ]


def load_matches(log):
    update_projections(log)
    rows = log.query_rows("SELECT match FROM matches ORDER BY source")
    return [MatchAggregate(log, match_id) for match_id, in rows]


class Scenario:
    """Each operation receives one history and a random match of it."""

    def __init__(self, directory, rng):
        self.directory, self.rng = directory, rng
        self.logs = EventLog(None), EventLog(None)
        self.archive_files, self.exports, self.tokens = list_archive_files(), [], set()
        for log, dice in zip(self.logs, ("app", "typed")):
            play_actions(start_match(log, names=("Cy", dice), length=2, dice=dice), rng, 20, 0)
        self.import_file(self.logs[0], None)

    def import_text(self, log, text):
        report = import_content(log, self.directory, text)
        assert not report.failures
        return report

    def import_file(self, log, match):
        self.import_text(log, text := self.rng.choice(self.archive_files))
        self.tokens.update(re.findall("<file>", str(text)))

    def send_match(self, log, match):
        self.exports.append(export_match(log, match.id, "jsonl"))
        return self.import_text(self.logs[log is self.logs[0]], self.exports[-1])

    def send_stale_export(self, log, match):
        if self.exports:
            self.import_text(log, self.rng.choice(self.exports))

    def continue_match(self, log, match):
        if not match.state.config.is_recorded:
            play_actions(match, self.rng, self.rng.randrange(25), 0.25)

    def undo_action(self, log, match):
        for _ in range(self.rng.randrange(4) * (not match.state.config.is_recorded)):
            with contextlib.suppress(CommandRejectedError):
                match.undo_action()

    def show_hint(self, log, match):
        if not match.state.config.is_recorded:
            match.record_hint()

    def correct_match(self, log, match):
        if not match.state.config.seed:  # 20 common actions still identify an imported match
            correct_play(match, self.rng, min_index=21 * match.state.config.is_recorded)

    def edit_note(self, log, match):
        actions = list_actions(match.timeline)
        version = self.rng.choice(actions[5:7] + actions[-2:]).version
        self.tokens.add(token := f"<{len(self.tokens)}>")
        match.write_note(version, f"{match.timeline.notes.get(version, '')}\n{token}".strip())

    def merge_alias(self, log, match):
        players = PlayerRegistry(log)
        if players.find_player("Ann"):
            maria_id = get_or_create_player(log, players, "Maria")
            merge_players(log, players, players.find_player("Ann"), maria_id)

    def toggle_removal(self, log, match):
        set_match_removed(log, match.id, not match.timeline.is_removed)

    def exchange_all(self):
        """Return whether either history changed."""
        reports = [self.send_match(log, match) for log in self.logs for match in load_matches(log)]
        return any(report.has_changes for report in reports)


def describe_history(log):
    """Return the results, the dice, and all that ratings are computed from, by player name."""
    matches, players = load_matches(log), PlayerRegistry(log)
    queries = (
        "SELECT player, game, won, points, size, assisted, removed FROM games",
        f"SELECT player, {', '.join(DICE_COLUMNS)} FROM dice",
    )
    tables = [
        Counter((players.get_name(player), *values) for player, *values in log.query_rows(query))
        for query in queries
    ]
    attempts = Counter(
        (
            players.get_name(attempt.before.state.actor_config.player),
            attempt.choice,
            attempt.faced.state.position,
            attempt.before.state.current_board,
            attempt.is_assisted,
        )
        for match in matches
        for game in match.timeline.get_game_tips()
        for attempt in list_first_attempts(match.timeline, game)
    )
    return *tables, attempts


@pytest.mark.parametrize("seed", range(12))
def test_histories_converge(tmp_path, seeded_dice, seed):
    rng = random.Random(seed)
    with freeze_time("2022-06-30", auto_tick_seconds=0.002):
        scenario = Scenario(tmp_path, rng)
        for name in rng.choices(*zip(*OPERATION_WEIGHTS.items()), k=OPERATION_COUNT):
            log = rng.choice(scenario.logs)
            getattr(scenario, name)(log, rng.choice(load_matches(log)))
        for log in scenario.logs:
            scenario.merge_alias(log, None)
        for _ in range(2):  # a merge of players can reveal copies, which the first round joins
            scenario.exchange_all()
        assert not scenario.exchange_all()
    for log in scenario.logs:
        matches = load_matches(log)
        assert len(matches) == 3 and list(find_integrity_errors(log)) == []
        notes = [note for match in matches for note in match.timeline.notes.values()]
        assert Counter(re.findall(r"<\w+>", " ".join(notes))) == Counter(scenario.tokens)
    for first, second in zip(*map(describe_history, scenario.logs)):
        assert first == second
