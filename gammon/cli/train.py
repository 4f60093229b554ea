"""The command train."""

import importlib.util
import re
from pathlib import Path
from typing import Any, Optional, Sequence

import click

from gammon.cli.common import show_progress_bar, variant_option
from gammon.errors import GammonError
from gammon.i18n import gettext, gettext_noop
from gammon.rules.variants import VARIANTS, Variant

MAX_SECONDS = 30 * 24 * 3600
# For each stage: its required option, and the other stage-specific options that it accepts.
STAGE_OPTIONS = {
    "self-play": ("--games", "--hidden-sizes"),
    "teacher": ("--seconds",),
    "student": ("--seconds", "--hidden-sizes"),
}


def parse_hidden_sizes(
    _context: Any, _option: Any, option_values: Sequence[str]
) -> list[tuple[int, ...]]:
    from gammon.engine.kernels.memory import BLOCK_WIDTH, MAX_VALUE_WIDTHS

    network_shapes = []
    for option_value in option_values:
        regex_match = re.fullmatch(r"(\d{1,9})-(\d{1,9})-(\d{1,9})", option_value)
        layer_widths = tuple(map(int, regex_match.groups())) if regex_match else (0,)
        if any(
            layer_width % BLOCK_WIDTH or not 0 < layer_width <= max_width
            for layer_width, max_width in zip(layer_widths, MAX_VALUE_WIDTHS)
        ):
            message = gettext(
                "Expected three multiples of {multiple}, at most {maximum}, but got {text}."
            )
            max_widths_text = "-".join(map(str, MAX_VALUE_WIDTHS))
            raise click.BadParameter(
                message.format(multiple=BLOCK_WIDTH, maximum=max_widths_text, text=option_value)
            )
        network_shapes.append(layer_widths)
    return network_shapes


def validate_stage_options(stage: str, values_by_option: dict[str, Any]) -> None:
    required_option = STAGE_OPTIONS[stage][0]
    if not values_by_option[required_option]:
        message = gettext("--stage {stage} requires the option {option}.")
        raise click.UsageError(message.format(stage=stage, option=required_option))
    for option, value in values_by_option.items():
        if value and option not in STAGE_OPTIONS[stage]:
            message = gettext("--stage {stage} does not accept the option {option}.")
            raise click.UsageError(message.format(stage=stage, option=option))


def run_self_play(
    variant: Variant,
    output_directory: Path,
    seed: int,
    thread_count: int,
    game_count: int,
    network_shapes: list[tuple[int, ...]],
) -> None:
    from gammon.engine.training.trainer import Trainer

    if len(network_shapes) > 1:
        raise click.UsageError(gettext("Only --stage student accepts several --hidden-sizes."))
    trainer = Trainer(variant, output_directory, seed, *network_shapes)
    with show_progress_bar(gettext("Training")) as report_progress:
        for progress in trainer.train_network(game_count, thread_count):
            report_progress(min(progress.game_count, game_count), game_count)
    message = gettext(
        "After {game_count:,} games the network scores {points:+.3f} a game against the shipped "
        "one. Weights: {weights_path}. Learning curve: {curve_path}."
    )
    click.echo(
        message.format(
            game_count=trainer.progress.game_count,
            points=trainer.progress.points_against_shipped,
            weights_path=trainer.weights_path,
            curve_path=trainer.curve_path,
        )
    )


@click.command("train", help=gettext_noop("Train a network, resuming from its checkpoint."))
@variant_option
@click.option(
    "--stage",
    type=click.Choice(list(STAGE_OPTIONS)),
    default="self-play",
    show_default=True,
    help=gettext_noop("The stages teacher and student need torch, and use a GPU if there is one."),
)
@click.option(
    "--games",
    "game_count",
    type=click.IntRange(1),
    help=gettext_noop("For self-play: the total number of games, counting earlier runs."),
)
@click.option(
    "--seconds",
    "duration_seconds",
    type=click.IntRange(1, MAX_SECONDS),
    help=gettext_noop("For teacher and student: the training time."),
)
@click.option(
    "--hidden-sizes",
    "network_shapes",
    multiple=True,
    metavar="A-B-C",
    callback=parse_hidden_sizes,
    help=gettext_noop(
        "For self-play and student: the layer widths. Repeat it to train several students."
    ),
)
@click.option(
    "--folder",
    "output_directory",
    type=click.Path(file_okay=False, path_type=Path),
    default="training",
    show_default=True,
    help=gettext_noop("The directory for the weights and the learning curve."),
)
@click.option("--threads", "thread_count", type=click.IntRange(1, 64), default=2, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
def train_network(
    variant: str,
    stage: str,
    game_count: Optional[int],
    duration_seconds: Optional[int],
    network_shapes: list[tuple[int, ...]],
    output_directory: Path,
    thread_count: int,
    seed: int,
) -> None:
    validate_stage_options(
        stage,
        {"--games": game_count, "--seconds": duration_seconds, "--hidden-sizes": network_shapes},
    )
    arguments = VARIANTS[variant], output_directory, seed, thread_count
    if game_count:
        run_self_play(*arguments, game_count, network_shapes)
        return
    assert duration_seconds
    if importlib.util.find_spec("torch") is None:
        message = gettext('--stage {stage} needs torch. Install it with: pip install ".[train]"')
        raise GammonError(message.format(stage=stage))

    from gammon.engine.training.distillation.stages import StudentStage, TeacherStage

    if stage == "teacher":
        output_lines = TeacherStage(*arguments).train_teacher(duration_seconds)
    else:
        output_lines = StudentStage(*arguments).train_students(duration_seconds, network_shapes)
    for line in output_lines:
        click.echo(line)


COMMANDS = (train_network,)
