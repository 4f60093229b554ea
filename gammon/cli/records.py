"""The commands history, results, player and dice."""

import contextlib
from typing import TYPE_CHECKING, Any, Callable, Optional

import click

from gammon.cli.common import json_option, open_log, print_json, print_table
from gammon.errors import GammonError
from gammon.i18n import gettext, gettext_noop, pgettext, use_source_language
from gammon.rules.board import ROLLS
from gammon.rules.notation import format_dice
from gammon.rules.players import LEVELS, SIDE_NAMES
from gammon.rules.variants import VARIANTS

if TYPE_CHECKING:
    from gammon.analysis.statistics import PlayerProfile
    from gammon.events.log import EventLog
    from gammon.projections.dice import DiceCounts
    from gammon.projections.history import MatchRow
    from gammon.projections.profile import PlayerRegistry
    from gammon.projections.results import GameFilter

NO_GAMES_MESSAGE = gettext_noop(
    "No games yet. Run `gammon` to play, or `gammon import` to bring some in."
)
_UNRATED = (None, None)
_FILTER_OPTIONS = (
    click.option(
        "--variant", type=click.Choice(list(VARIANTS)), help=gettext_noop("Only this game.")
    ),
    click.option("--opponent", help=gettext_noop("Only games against this player.")),
    click.option(
        "--level",
        type=click.Choice(LEVELS),
        help=gettext_noop("Only games with the computer at this level."),
    ),
    click.option("--period", type=click.Choice("all today week month year".split()), default="all"),
    click.option("--origin", type=click.Choice("all played imported".split()), default="all"),
    click.option(
        "--assisted/--unassisted",
        default=True,
        help=gettext_noop("Count or leave out assisted games."),
    ),
)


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
    log, players = _open_history(as_json)  # first: it tunes the garbage collector for the imports
    from gammon.analysis.ratings import MIN_RATED_DECISION_COUNT
    from gammon.analysis.statistics import query_match_prs
    from gammon.projections.history import list_corrupt_matches, list_matches, search_matches
    from gammon.text.analysis_names import format_pr
    from gammon.text.records import format_match_event, format_start_time

    rows = search_matches(list_matches(log), players, query)
    min_decision_count = 1 if as_json else MIN_RATED_DECISION_COUNT
    performance_ratings = query_match_prs(log, min_decision_count=min_decision_count)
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


def add_filter_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add an option for each field of `GameFilter`."""
    for add_option in reversed(_FILTER_OPTIONS):
        command = add_option(command)
    return command


@click.command("results", help=gettext_noop("Show each player's results, in games and in matches."))
@add_filter_options
@json_option
def show_results(as_json: bool, **filters: Any) -> None:
    from gammon.analysis.statistics import query_player_statistics
    from gammon.projections.results import query_results
    from gammon.text.player_figures import build_results_table

    log, players = _open_history(as_json)
    game_filter = _create_filter(players, **filters)
    all_results = query_results(log, players, game_filter)
    statistics_by_player = query_player_statistics(log, players, game_filter)
    if as_json:
        prs = {player: _round_pr(row.pr) for player, row in statistics_by_player.items()}
        print_json([{**results._asdict(), "pr": prs.get(results.id)} for results in all_results])
    else:
        headings, *rows = build_results_table(all_results, statistics_by_player)
        print_table(headings, rows, gettext(NO_GAMES_MESSAGE))


@click.command("player", help=gettext_noop("Show one player's results, PR and cube mistakes."))
@click.argument("name")
@add_filter_options
@json_option
def show_player(name: str, as_json: bool, **filters: Any) -> None:
    from gammon.analysis.statistics import query_player_profile

    log, players = _open_history(as_json=False)  # names are found in the user's language too
    player, game_filter = _find_player(players, name), _create_filter(players, **filters)
    with use_source_language() if as_json else contextlib.nullcontext():
        profile = query_player_profile(log, players, player, game_filter)
        if as_json:
            print_json(_serialise_profile(profile, players))
        else:
            _print_profile(profile, players)


@click.command("dice", help=gettext_noop("Show each player's dice beside fair ones."))
@json_option
def show_dice(as_json: bool) -> None:
    from gammon.projections import fairness
    from gammon.projections.dice import query_dice_counts
    from gammon.text.records import (
        format_dice_owner,
        format_statistic,
        format_verdict,
        list_displayed_statistics,
    )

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
        print_table(
            headings, list(map(format_statistic, list_displayed_statistics(statistics))), ""
        )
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


def _find_player(players: "PlayerRegistry", name: str) -> str:
    if player := players.find_player(name) or players.find_imported_player(name):
        return players.resolve_id(player)
    raise GammonError(gettext("No player is called {name}.").format(name=name))


def _create_filter(
    players: "PlayerRegistry", opponent: Optional[str], **filters: Any
) -> "GameFilter":
    from gammon.projections.results import GameFilter

    return GameFilter(opponent=_find_player(players, opponent) if opponent else None, **filters)


def _print_profile(profile: "PlayerProfile", players: "PlayerRegistry") -> None:
    from gammon.text import player_figures
    from gammon.text.analysis_names import format_position_type

    results, statistics_by_type = profile.results, profile.skill.by_position_type
    figures = [
        player_figures.Figure(gettext("Points"), [f"{results.points} : {results.points_lost}"]),
        *player_figures.list_result_figures([profile]),
        *player_figures.list_skill_figures([profile]),
    ]
    figure_rows = [("  " * figure.is_detail + figure.title, *figure.texts) for figure in figures]
    print_table([results.player, ""], figure_rows, "")
    type_rows = [
        (
            format_position_type(position_type),
            player_figures.format_reliable_pr(statistics_by_type[position_type]),
            statistics_by_type[position_type].pr_decision_count,
        )
        for position_type in player_figures.list_position_types([profile])
    ]
    if type_rows:
        click.echo()
        print_table(
            [gettext("Kind of position"), gettext("PR"), gettext("Decisions")], type_rows, ""
        )
    click.echo()
    print_table(
        [gettext("Opponent"), gettext("Games"), pgettext("games", "Won"), gettext("Points")],
        [
            (players.get_name(opponent), game_count, won_count, f"{points} : {points_lost}")
            for opponent, game_count, won_count, points, points_lost in profile.opponents
        ],
        gettext("No finished games."),
    )


def _serialise_profile(profile: "PlayerProfile", players: "PlayerRegistry") -> dict[str, object]:
    from gammon.analysis.statistics import get_reliable_pr

    results, skill = profile.results, profile.skill
    return {
        "player": results.player,
        "games": results.played,
        "won": results.won,
        "points": results.points,
        "pr": _round_pr(get_reliable_pr(skill.total)),
        "checker_pr": _round_pr(get_reliable_pr(skill.checker)),
        "cube_pr": _round_pr(get_reliable_pr(skill.cube)),
        "cube_errors": skill.cube_errors._asdict(),
        "opponents": [
            {
                "player": players.get_name(tally.id),
                "games": tally.game_count,
                "won": tally.won_count,
                "points": tally.points,
                "points_lost": tally.points_lost,
            }
            for tally in profile.opponents
        ],
    }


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
        "ending": row.ending,
        "transcribed": bool(row.transcribed),
        "practice": bool(row.practice),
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


COMMANDS = (list_history, show_results, show_player, show_dice)
