"""The trainers' names and statistics."""

from gammon.events.training import TrainerScore
from gammon.i18n import gettext, pgettext
from gammon.lessons.trainer_progress import TrainerStatistics
from gammon.lessons.trainers import Trainer


def get_trainer_title(trainer: Trainer) -> str:
    return {
        "opening": gettext("Opening plays"),
        "reply": gettext("Opening replies"),
        "pip_count": pgettext("trainer", "Pip counts"),
        "race_cube": gettext("Race cubes"),
        "take_point": gettext("Take points"),
    }[trainer.kind]


def get_score_titles() -> dict[TrainerScore, str]:
    return {
        "money": pgettext("trainer's score", "For money"),
        "double_match_point": pgettext("trainer's score", "Double match point"),
        "gammon_go": pgettext("trainer's score", "Gammon-go"),
        "gammon_save": pgettext("trainer's score", "Gammon-save"),
    }


def format_statistics(trainer: Trainer, statistics: TrainerStatistics) -> str:
    if not statistics.answer_count:
        return ""
    if trainer.kind == "pip_count" and statistics.recent_seconds is not None:
        template = gettext("{correct} of {count} right, {seconds:.0f} s each")
    else:
        template = gettext("{correct} of {count} right")
    return template.format(
        correct=statistics.correct_count,
        count=statistics.answer_count,
        seconds=statistics.recent_seconds,
    )
