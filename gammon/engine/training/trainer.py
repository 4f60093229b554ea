"""The numpy training loop: concurrent self-play and learning, with checkpoints."""

import time
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from statistics import fmean
from typing import Iterator, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from gammon.engine.evaluator import OUTCOME_POINTS, NetworkEvaluator
from gammon.engine.kernels.memory import FEATURE_COUNT
from gammon.engine.network import (
    PRUNING_LAYERS,
    VALUE_LAYERS,
    Layers,
    get_weights_path,
    load_layers,
    pack_weights,
)
from gammon.engine.training.checkpoint import (
    CurveRow,
    append_curve_row,
    load_checkpoint_layers,
    read_last_curve_row,
    save_verified_layers,
)
from gammon.engine.training.duel import play_against_shipped
from gammon.engine.training.learner import Learner
from gammon.engine.training.model import (
    compute_target_densities,
    create_random_layers,
    get_hidden_sizes,
)
from gammon.engine.training.selfplay import Experience, concatenate_rows, play_games
from gammon.engine.training.starts import repeat_start_board, sample_starts
from gammon.engine.training.widening import widen_layers
from gammon.errors import GammonError
from gammon.i18n import gettext
from gammon.rules.variants import VARIANTS, Variant

MAX_GAMES_PER_TASK = 60
TASKS_PER_ROUND = 4
PEAK_LEARNING_RATE = 2.5e-3
WARMUP_ROUND_COUNT = 16
CHECKPOINT_GAME_COUNT = 10_000
CURVE_PAIR_COUNT = 100
WIDENING_GAME_COUNT = 200


class Trainer:
    """Keeps the weights and the learning curve in `output_directory`, and resumes from them.

    `hidden_sizes` defaults to that of the checkpoint, or else of the shipped weights.
    """

    def __init__(
        self, variant: Variant, output_directory: Path, seed: int, hidden_sizes: Sequence[int] = ()
    ) -> None:
        output_directory.mkdir(parents=True, exist_ok=True)
        variant = VARIANTS[variant.weights_name]
        self.weights_path = output_directory / f"{variant.name}.npz"
        self.curve_path = output_directory / f"{variant.name}.csv"
        self._variant, self._seed = variant, seed
        if self.curve_path.exists():
            self.progress = read_last_curve_row(self.curve_path)
            layers = load_checkpoint_layers(self.weights_path)
            if hidden_sizes and tuple(hidden_sizes) != get_hidden_sizes(layers):
                layers = self._widen_checkpoint(layers, hidden_sizes)
        else:
            self.progress = CurveRow()
            shipped_sizes = get_hidden_sizes(load_layers(get_weights_path(variant)))
            layers = create_random_layers(
                hidden_sizes or shipped_sizes,
                FEATURE_COUNT if variant.has_bar else 0,
                np.random.default_rng(seed),
            )
        densities = compute_target_densities(get_hidden_sizes(layers))
        self._value_learner = Learner(
            layers[VALUE_LAYERS], batch_size=4096, sample_reuse=3, target_densities=densities
        )
        self._pruner_learner = Learner(
            layers[PRUNING_LAYERS], batch_size=256, sample_reuse=2, target_densities=[1]
        )
        self._layers = self._value_learner.averages + self._pruner_learner.averages
        self._experiences: list[Experience] = []
        self._recent_boards = repeat_start_board(variant, 0)
        self._recent_errors = np.empty(0)

    def train_network(self, total_game_count: int, thread_count: int) -> Iterator[CurveRow]:
        """Yield the progress after each round. The learning rate is 0 at `total_game_count`."""
        round_index = 0
        with threadpool_limits(1), ThreadPoolExecutor(thread_count) as executor:
            while (game_count := self.progress.game_count) < total_game_count:
                learning_rate = PEAK_LEARNING_RATE * (1 - game_count / total_game_count)
                self._run_round(executor, learning_rate * min(1, round_index / WARMUP_ROUND_COUNT))
                round_index += 1
                next_checkpoint = (game_count // CHECKPOINT_GAME_COUNT + 1) * CHECKPOINT_GAME_COUNT
                if self.progress.game_count >= min(next_checkpoint, total_game_count):
                    self._save_checkpoint()
                yield self.progress

    def _widen_checkpoint(self, layers: Layers, hidden_sizes: Sequence[int]) -> Layers:
        checkpoint_sizes = get_hidden_sizes(layers)
        if np.less(hidden_sizes, checkpoint_sizes).any():
            message = gettext("The layers of {path} have widths {widths}, and cannot be narrowed.")
            widths_text = "-".join(map(str, checkpoint_sizes))
            raise GammonError(message.format(path=self.weights_path, widths=widths_text))
        generator = np.random.default_rng(self._seed)
        evaluator = NetworkEvaluator(self._variant, pack_weights(layers))
        starts = repeat_start_board(self._variant, WIDENING_GAME_COUNT)
        boards = play_games(evaluator, starts, generator).value_examples.boards[:, 0]
        return widen_layers(layers, hidden_sizes, boards, generator)

    def _run_round(self, executor: Executor, learning_rate: float) -> None:
        """Play new games while the learners fit the previous round's."""
        start_time, game_count = time.process_time(), self.progress.game_count
        weights = pack_weights(self._layers)
        # Early in training, values propagate faster through many short rounds.
        games_per_task = min(4 + game_count // 600, MAX_GAMES_PER_TASK)
        learning_future = executor.submit(self._fit_experiences, learning_rate)
        game_futures = []
        for task_index in range(TASKS_PER_ROUND):
            generator = np.random.default_rng([self._seed, game_count, 1 + task_index])
            starts = sample_starts(
                self._variant,
                self._recent_boards,
                self._recent_errors,
                games_per_task,
                generator,
            )
            evaluator = NetworkEvaluator(self._variant, weights)
            game_futures.append(executor.submit(play_games, evaluator, starts, generator))
        learning_future.result()
        self._experiences = [future.result() for future in game_futures]
        examples = concatenate_rows([examples for examples, _ in self._experiences])
        self._recent_boards = examples.boards[:, 0]
        probabilities = evaluator.evaluate_boards(self._recent_boards).probabilities
        self._recent_errors = (examples.targets[:, 0] - probabilities) @ OUTCOME_POINTS
        self.progress = self.progress._replace(
            game_count=game_count + games_per_task * TASKS_PER_ROUND,
            core_minutes=self.progress.core_minutes + (time.process_time() - start_time) / 60,
        )

    def _fit_experiences(self, learning_rate: float) -> None:
        if self._experiences:
            generator = np.random.default_rng([self._seed, self.progress.game_count])
            value_examples = concatenate_rows([examples for examples, _ in self._experiences])
            ranking_examples = concatenate_rows([examples for _, examples in self._experiences])
            self._value_learner.fit_examples(value_examples, learning_rate, generator)
            self._pruner_learner.fit_examples(ranking_examples, 2 * learning_rate, generator)

    def _save_checkpoint(self) -> None:
        save_verified_layers(
            self._layers, self.weights_path, self._variant.rule_set, self._recent_boards
        )
        scores = play_against_shipped(self._variant, self.weights_path, CURVE_PAIR_COUNT)
        self.progress = CurveRow(
            self.progress.game_count, round(self.progress.core_minutes, 2), round(fmean(scores), 3)
        )
        append_curve_row(self.curve_path, self.progress)
