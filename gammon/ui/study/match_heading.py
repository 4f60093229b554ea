"""Formats the match heading for the Review screen and the match report."""

from gammon.i18n import gettext
from gammon.projections.history import format_match_length
from gammon.projections.timeline import Timeline
from gammon.text.records import format_match_event, format_start_time

SEPARATOR = "  ·  "


def format_match_title(player_names: tuple[str, str]) -> str:
    white_name, black_name = player_names
    return gettext("{white} against {black}").format(white=white_name, black=black_name)


def format_match_details(timeline: Timeline, player_names: tuple[str, str]) -> str:
    """Return the variant, match length, score, start time and imported metadata of `timeline`."""
    state, description = timeline.state, timeline.description
    detail_texts = [
        gettext(state.variant.title),
        format_match_length(state.config.length, state.game),
    ]
    if state.config.length or state.game > 1:
        detail_texts.append("{}-{}".format(*state.score))
    detail_texts.append(format_start_time(timeline.start_time))
    if description:
        detail_texts.append(format_match_event(description))
        detail_texts += (
            gettext("{player} rated {rating}").format(player=name, rating=rating)
            for name, rating in zip(player_names, description.ratings)
            if rating
        )
    return SEPARATOR.join(filter(None, detail_texts))


def format_match_comment(timeline: Timeline) -> str:
    """Return the annotator and comment of `timeline.description`, or "" if it is None."""
    if not (description := timeline.description):
        return ""
    annotator = description.annotator and gettext("Annotated by {name}").format(
        name=description.annotator
    )
    return "\n".join(filter(None, (annotator, description.comment)))


def format_win_labels(player_names: tuple[str, str]) -> tuple[str, str]:
    """Return the chart's top (White) and bottom (Black) axis labels for `player_names`."""
    white_label, black_label = (
        gettext("{player} wins").format(player=name) for name in player_names
    )
    return white_label, black_label
