"""Plays sound files asynchronously through the operating system's audio player."""

import contextlib
import importlib
import platform
import shutil
import subprocess
import threading
from pathlib import Path
from typing import Literal

Sound = Literal["dice", "checker", "hit", "cube", "win", "loss"]

PLAYER_TIMEOUT_SECONDS = 5
_PLAYER_PROGRAMS = ("afplay", "paplay", "pw-play", "aplay")  # macOS, PulseAudio, PipeWire, ALSA


def get_sound_path(sound: Sound) -> Path:
    return Path(__file__).with_name(f"{sound}.wav")


def play_sound(sound: Sound) -> None:
    """Play `sound` on a daemon thread; a no-op without an audio player or device."""
    threading.Thread(target=play_file, args=(get_sound_path(sound),), daemon=True).start()


def play_file(path: Path) -> None:
    with contextlib.suppress(OSError, RuntimeError, subprocess.SubprocessError):
        if platform.system() == "Windows":
            winsound = importlib.import_module("winsound")  # raises RuntimeError with no device
            flags = winsound.SND_FILENAME | winsound.SND_ASYNC | winsound.SND_NODEFAULT
            winsound.PlaySound(str(path), flags)
        elif programs := [name for name in _PLAYER_PROGRAMS if shutil.which(name)]:
            subprocess.run(
                [programs[0], path],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=PLAYER_TIMEOUT_SECONDS,
            )
