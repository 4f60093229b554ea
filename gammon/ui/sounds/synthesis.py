"""Generates the sound files: `python -m gammon.ui.sounds.synthesis`."""

import math
import random
import struct
import wave
from typing import Iterable, Sequence

from gammon.ui.sounds.playback import Sound, get_sound_path

SAMPLE_RATE = 22_050
Samples = list[float]
Partial = tuple[float, float, float]  # frequency in Hz, amplitude, decay time in seconds

_CHECKER_PARTIALS = [(310, 0.7, 0.016), (820, 1.0, 0.011), (1730, 0.6, 0.007), (2950, 0.3, 0.004)]
_DIE_PARTIALS = [(420, 0.4, 0.010), (1900, 1.0, 0.006), (3100, 0.8, 0.004), (4600, 0.4, 0.003)]
_DIE_BOUNCE_TIMES = (0.0, 0.03, 0.095, 0.14, 0.18, 0.235, 0.262, 0.3, 0.322, 0.338)


def synthesise_partials(partials: Sequence[Partial], attack_seconds: float) -> Samples:
    """Return the sum of one exponentially decaying sine wave per item of `partials`."""
    sample_count = round(7 * max(decay_seconds for _, _, decay_seconds in partials) * SAMPLE_RATE)
    return [
        min(time_seconds / attack_seconds, 1)
        * sum(
            amplitude
            * math.exp(-time_seconds / decay_seconds)
            * math.sin(math.tau * frequency * time_seconds)
            for frequency, amplitude, decay_seconds in partials
        )
        for time_seconds in (index / SAMPLE_RATE for index in range(sample_count))
    ]


def synthesise_impact(partials: Sequence[Partial], pitch_factor: float = 1.0) -> Samples:
    """Return `partials`, with frequencies multiplied by `pitch_factor`, plus a noise burst."""
    generator = random.Random(pitch_factor)
    shifted_partials = [
        (frequency * pitch_factor, amplitude, decay_seconds)
        for frequency, amplitude, decay_seconds in partials
    ]
    return [
        sample + generator.uniform(-1, 1) * math.exp(-index / (0.002 * SAMPLE_RATE))
        for index, sample in enumerate(synthesise_partials(shifted_partials, attack_seconds=0.0003))
    ]


def synthesise_note(midi_number: int, decay_seconds: float = 0.11) -> Samples:
    """Return the fundamental of `midi_number` plus a short partial two octaves higher."""
    frequency = 440 * 2 ** ((midi_number - 69) / 12)
    partials = [(frequency, 1.0, decay_seconds), (4 * frequency, 0.2, decay_seconds / 5)]
    return synthesise_partials(partials, attack_seconds=0.004)


def mix_tracks(tracks: Iterable[tuple[float, float, Samples]], peak_amplitude: float) -> Samples:
    """Sum `tracks` of (start seconds, gain, samples) and normalise to `peak_amplitude`."""
    mixed_samples: Samples = []
    for start_seconds, gain, samples in tracks:
        offset = round(start_seconds * SAMPLE_RATE)
        mixed_samples += [0.0] * (offset + len(samples) - len(mixed_samples))
        for index, sample in enumerate(samples, offset):
            mixed_samples[index] += gain * sample
    scale_factor = peak_amplitude / max(abs(sample) for sample in mixed_samples)
    return [sample * scale_factor for sample in mixed_samples]


def synthesise_sounds() -> dict[Sound, Samples]:
    generator = random.Random(0)
    dice_tracks = [
        (
            time_seconds,
            1 - 2.4 * time_seconds,
            synthesise_impact(_DIE_PARTIALS, generator.uniform(0.85, 1.2)),
        )
        for time_seconds in _DIE_BOUNCE_TIMES
    ]
    hit_tracks = [
        (0.0, 1.0, synthesise_impact(_CHECKER_PARTIALS, pitch_factor=1.6)),
        (0.06, 0.9, synthesise_impact(_CHECKER_PARTIALS, pitch_factor=0.7)),
    ]
    cube_tracks = [
        (0.0, 1.0, synthesise_impact(_CHECKER_PARTIALS, pitch_factor=0.5)),
        (0.02, 0.5, synthesise_note(62, decay_seconds=0.07)),
        (0.13, 0.6, synthesise_note(74, decay_seconds=0.07)),
    ]
    rising_notes, falling_notes = (67, 72, 76, 79), (67, 64, 60)
    return {
        "dice": mix_tracks(dice_tracks, peak_amplitude=0.45),
        "checker": mix_tracks(
            [(0.0, 1.0, synthesise_impact(_CHECKER_PARTIALS))], peak_amplitude=0.4
        ),
        "hit": mix_tracks(hit_tracks, peak_amplitude=0.65),
        "cube": mix_tracks(cube_tracks, peak_amplitude=0.55),
        "win": mix_tracks(_arrange_notes(rising_notes, interval_seconds=0.11), peak_amplitude=0.4),
        "loss": mix_tracks(
            _arrange_notes(falling_notes, interval_seconds=0.19), peak_amplitude=0.3
        ),
    }


def encode_samples(samples: Samples) -> bytes:
    """Return `samples` as 16-bit little-endian PCM."""
    return struct.pack(f"<{len(samples)}h", *(round(sample * 32_767) for sample in samples))


def write_sound_files() -> None:
    for sound, samples in synthesise_sounds().items():
        with wave.open(str(get_sound_path(sound)), "wb") as file:
            file.setnchannels(1)
            file.setsampwidth(2)
            file.setframerate(SAMPLE_RATE)
            file.writeframes(encode_samples(samples))


def _arrange_notes(
    midi_numbers: Sequence[int], interval_seconds: float
) -> list[tuple[float, float, Samples]]:
    return [
        (index * interval_seconds, 1.0, synthesise_note(midi_number))
        for index, midi_number in enumerate(midi_numbers)
    ]


if __name__ == "__main__":
    write_sound_files()
