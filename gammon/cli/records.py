"""The commands history, results and dice."""

from typing import TYPE_CHECKING, Any, Optional

import click

from gammon.cli.common import json_option, open_log, print_json, print_table
from gammon.errors import GammonError
from gammon.events.allocation import reduce_collection_frequency
from gammon.i18n import gettext, gettext_noop, pgettext, use_source_language
from gammon.rules.board import ROLLS
from gammon.rules.notation import format_dice
from gammon.rules.players import LEVELS, SIDE_NAMES
from gammon.rules.variants import VARIANTS

if TYPE_CHECKING:
    from gammon.events.log import EventLog
    from gammon.projections.dice import DiceCounts
    from gammon.projections.history import MatchRow
    from gammon.projections.profile import PlayerRegistry

NO_GAMES_MESSAGE = gettext_noop(
    "No games yet. Run `gammon` to play, or `gammon import` to bring some in."
)
_UNRATED = (None, None)


@click.command("history", help=gettext_noop("List the matches, oldest first."))
@click.option(
    "--search",
    "query",
    default="",
    help=gettext_noop(
        "Only matches with these words in a name, the event, the round or the place."
    ),
)
@json_option
def list_history(query: str, as_json: bool) -> None:
    reduce_collection_frequency()  # before the imports, which are half of this command's time
    from gammon.analysis.statistics import query_match_prs
    from gammon.projections.history import list_corrupt_matches, list_matches, search_matches
    from gammon.text.analysis_names import format_pr
    from gammon.text.records import format_match_event, format_start_time

    log, players = _open_history(as_json)
    rows, performance_ratings = search_matches(list_matches(log), players, query), query_match_prs(
        log
    )
    for match_id in list_corrupt_matches(log):
        message = gettext("Match {match_id} is damaged, and is left out.")
        click.echo(message.format(match_id=match_id), err=True)
    if as_json:
        print_json(
            [
                _serialise_match(
                    row, row.get_player_names(players), performance_ratings.get(row.id, _UNRATED)
                )
                for row in rows
            ]
        )
        return
    variant_titles = {name: gettext(variant.title) for name, variant in VARIANTS.items()}
    finished_texts = pgettext("finished", "no"), pgettext("finished", "yes")
    headings = [
        *(gettext("Id"), gettext("Started"), gettext("Game"), *map(gettext, SIDE_NAMES)),
        *(gettext("Length"), gettext("Score"), pgettext("column", "Finished")),
        *(gettext("White's PR"), gettext("Black's PR"), gettext("Event")),
    ]
    table_rows = [
        (
            *(
                row.id,
                format_start_time(row.started),
                variant_titles[row.variant],
                *row.get_player_names(players),
            ),
            *(row.length, f"{row.white_score}-{row.black_score}", finished_texts[row.finished]),
            *map(format_pr, performance_ratings.get(row.id, _UNRATED)),
            format_match_event(row),
        )
        for row in rows
    ]
    print_table(
        headings,
        table_rows,
        gettext("No match fits these filters.") if query else gettext(NO_GAMES_MESSAGE),
    )


@click.command("results", help=gettext_noop("Show each player's results, in games and in matches."))
@click.option("--variant", type=click.Choice(list(VARIANTS)), help=gettext_noop("Only this game."))
@click.option("--opponent", help=gettext_noop("Only games against this player."))
@click.option(
    "--level",
    type=click.Choice(LEVELS),
    help=gettext_noop("Only games with the computer at this level."),
)
@click.option("--period", type=click.Choice("all today week month year".split()), default="all")
@click.option("--origin", type=click.Choice("all played imported".split()), default="all")
@click.option(
    "--assisted/--unassisted", default=True, help=gettext_noop("Count or leave out assisted games.")
)
@json_option
def show_results(as_json: bool, opponent: Optional[str], **filters: Any) -> None:
    from gammon.analysis.statistics import query_player_statistics
    from gammon.projections.results import GameFilter, list_played_variants, query_results
    from gammon.text import records as record_text
    from gammon.text.analysis_names import format_pr

    log, players = _open_history(as_json)
    opponent_id = players.find_player(opponent) if opponent else None
    if opponent and not opponent_id:
        raise GammonError(gettext("No player is called {name}.").format(name=opponent))
    game_filter = GameFilter(opponent=opponent_id, **filters)
    results = query_results(log, players, game_filter)
    performance_ratings = {
        player: statistics.pr
        for player, statistics in query_player_statistics(log, players, game_filter).items()
    }
    if as_json:
        print_json(
            [
                {**result._asdict(), "pr": _round_pr(performance_ratings.get(result.id))}
                for result in results
            ]
        )
        return
    column_titles = {
        **record_text.get_game_count_titles(),
        **record_text.get_win_titles(list_played_variants(log, players, game_filter)),
        **record_text.get_total_titles(),
    }
    table_rows = [
        (
            record_text.format_player_label(result),
            *(getattr(result, field) for field in column_titles),
            record_text.format_match_record(result),
            format_pr(performance_ratings.get(result.id)),
        )
        for result in results
    ]
    headings = [gettext("Player"), *column_titles.values(), gettext("Matches"), gettext("PR")]
    print_table(headings, table_rows, gettext(NO_GAMES_MESSAGE))


@click.command("dice", help=gettext_noop("Show each player's dice beside fair ones."))
@json_option
def show_dice(as_json: bool) -> None:
    from gammon.projections import fairness
    from gammon.projections.dice import query_dice_counts
    from gammon.text.records import format_dice_owner, format_statistic, format_verdict

    all_dice_counts = query_dice_counts(*_open_history(as_json))
    all_statistics = list(map(fairness.compute_fairness_statistics, all_dice_counts))
    threshold = fairness.compute_significance_threshold(all_statistics)
    if as_json:
        verdicts = [format_verdict(statistics, threshold) for statistics in all_statistics]
        print_json(list(map(_serialise_dice, all_dice_counts, verdicts)))
        return
    for dice_counts, statistics in zip(all_dice_counts, all_statistics):
        click.echo(format_dice_owner(dice_counts))
        headings = ["", gettext("Seen"), gettext("Fair dice")]
        print_table(headings, list(map(format_statistic, statistics)), "")
        click.echo(format_verdict(statistics, threshold) + "\n")
    if not all_dice_counts:
        click.echo(gettext(NO_GAMES_MESSAGE))


def _open_history(as_json: bool) -> tuple["EventLog", "PlayerRegistry"]:
    """Return the log and players. `as_json` disables translation until the command exits."""
    from gammon.projections.profile import PlayerRegistry

    log = open_log("empty")
    if as_json:
        click.get_current_context().with_resource(use_source_language())
    return log, PlayerRegistry(log)


def _round_pr(pr: Optional[float]) -> Optional[float]:
    return None if pr is None else round(pr, 2)


def _serialise_match(
    row: "MatchRow",
    player_names: tuple[str, str],
    performance_ratings: tuple[Optional[float], Optional[float]],
) -> dict[str, object]:
    return {
        "id": row.id,
        "variant": row.variant,
        "players": player_names,
        "length": row.length,
        "games": row.games,
        "rolls": row.rolls,
        "score": [row.white_score, row.black_score],
        "finished": bool(row.finished),
        "started": row.started,
        "source": row.source,
        "pr": list(map(_round_pr, performance_ratings)),
        "event": row.event,
        "round": row.round,
        "place": row.place,
    }


def _serialise_dice(dice_counts: "DiceCounts", verdict: str) -> dict[str, object]:
    return {
        "player": dice_counts.player,
        "source": dice_counts.source,
        "rolls": dice_counts.roll_count,
        "doubles": dice_counts.double_count,
        "faces": dice_counts.face_counts,
        "by_roll": dict(zip(map(format_dice, ROLLS), dice_counts.by_roll)),
        "average_pips": dice_counts.average_pips,
        "longest_run_of_doubles": dice_counts.longest_run,
        "entry_tries": dice_counts.entry_attempt_count,
        "entered": dice_counts.entry_count,
        "entries_expected": dice_counts.expected_entry_count,
        "verdict": verdict,
    }


COMMANDS = (list_history, show_results, show_dice)
