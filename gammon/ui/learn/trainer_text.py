"""The trainers' names and statistics."""

from typing import NamedTuple

from gammon.events.training import TrainerScore
from gammon.i18n import gettext, pgettext
from gammon.lessons.trainer_progress import TrainerStatistics
from gammon.lessons.trainers import Trainer


class TrainerText(NamedTuple):
    title: str
    description: str


def get_trainer_text(trainer: Trainer) -> TrainerText:
    return {
        "opening": TrainerText(gettext("Opening plays"), gettext("How to start a game")),
        "reply": TrainerText(
            gettext("Opening replies"), gettext("Every roll against each opening")
        ),
        "pip_count": TrainerText(pgettext("trainer", "Pip counts"), gettext("Against a stopwatch")),
        "race_cube": TrainerText(
            gettext("Race cubes"), gettext("When to double, and when to take")
        ),
        "take_point": TrainerText(gettext("Take points"), gettext("At each score of a match to 7")),
    }[trainer.kind]


def get_score_titles() -> dict[TrainerScore, str]:
    return {
        "money": pgettext("trainer's score", "For money"),
        "double_match_point": pgettext("trainer's score", "Double match point"),
        "gammon_go": pgettext("trainer's score", "Gammon-go"),
        "gammon_save": pgettext("trainer's score", "Gammon-save"),
    }


def format_tally(correct_count: int, answer_count: int) -> str:
    template = gettext("{correct} of {count} right")
    return template.format(correct=correct_count, count=answer_count) if answer_count else ""


def format_speed(trainer: Trainer, statistics: TrainerStatistics) -> str:
    if trainer.kind != "pip_count" or statistics.recent_seconds is None:
        return ""
    return gettext("{seconds:.0f} s each").format(seconds=statistics.recent_seconds)
