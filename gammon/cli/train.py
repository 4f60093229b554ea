"""The command train."""

import re
from pathlib import Path
from typing import Any, Optional

import click

from gammon.cli.common import show_progress_bar, variant_option
from gammon.i18n import gettext, gettext_noop
from gammon.rules.variants import VARIANTS


def parse_hidden_sizes(_context: Any, _option: Any, text: Optional[str]) -> tuple[int, ...]:
    from gammon.engine.kernels.memory import BLOCK_WIDTH, MAX_VALUE_WIDTHS

    if text is None:
        return ()
    regex_match = re.fullmatch(r"(\d{1,9})-(\d{1,9})-(\d{1,9})", text)
    hidden_sizes = tuple(map(int, regex_match.groups())) if regex_match else (0,)
    if any(
        size % BLOCK_WIDTH or not 0 < size <= max_size
        for size, max_size in zip(hidden_sizes, MAX_VALUE_WIDTHS)
    ):
        message = gettext(
            "Expected three multiples of {multiple}, at most {maximum}, but got {text}."
        )
        max_sizes_text = "-".join(map(str, MAX_VALUE_WIDTHS))
        raise click.BadParameter(
            message.format(multiple=BLOCK_WIDTH, maximum=max_sizes_text, text=text)
        )
    return hidden_sizes


@click.command("train", help=gettext_noop("Train a network, resuming from its checkpoint."))
@variant_option
@click.option(
    "--games",
    "game_count",
    type=click.IntRange(1),
    required=True,
    help=gettext_noop("The total number of games, counting earlier runs."),
)
@click.option(
    "--hidden-sizes",
    metavar="A-B-C",
    callback=parse_hidden_sizes,
    help=gettext_noop("The widths of the three hidden layers."),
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
    game_count: int,
    hidden_sizes: tuple[int, ...],
    output_directory: Path,
    thread_count: int,
    seed: int,
) -> None:
    from gammon.engine.training.trainer import Trainer

    trainer = Trainer(VARIANTS[variant], output_directory, seed, hidden_sizes)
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


COMMANDS = (train_network,)
