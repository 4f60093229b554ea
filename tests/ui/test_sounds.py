import sys
import threading
import types
import wave
from array import array

import pytest

from gammon.play import commands
from gammon.ui.sounds import playback
from gammon.ui.sounds.cues import list_sound_cues
from gammon.ui.sounds.synthesis import synthesise_sounds
from tests.helpers.matches import START, create_move, create_position, start_match


@pytest.fixture
def install_audio_player(tmp_path, monkeypatch):
    """Return a function that creates a stub player on PATH and returns its argument log path."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def install_audio_player(program_name, exit_status=0):
        script_path, arguments_path = tmp_path / program_name, tmp_path / "arguments.txt"
        script_path.write_text(
            f'#!/bin/sh\necho "$@" > "{arguments_path}"\necho "no device" >&2\nexit {exit_status}\n'
        )
        script_path.chmod(0o755)
        return arguments_path

    return install_audio_player


def collect_cues(match, command, actor="human"):
    version = match.timeline.version
    match.execute_command(command, actor)
    nodes = [node for node in match.timeline.nodes.values() if node.version > version]
    return list_sound_cues(nodes, seconds_per_checker=1)


def test_packaged_files_match_synthesised_samples():
    for sound, samples in synthesise_sounds().items():
        with wave.open(str(playback.get_sound_path(sound))) as file:
            stored_samples = [
                value / 32_767 for value in array("h", file.readframes(file.getnframes()))
            ]
        assert stored_samples == pytest.approx(samples, abs=1e-4)
        assert 0.2 < max(map(abs, stored_samples)) < 0.9 and abs(stored_samples[-1]) < 0.005


def test_events_map_to_sound_cues(log):
    match = start_match(log, create_position(START, {15: 1, 6: 14}, owner="centre"), dice="typed")
    assert collect_cues(match, commands.Double()) == [(0, "cube")]
    assert collect_cues(match, commands.AnswerDouble(True)) == [(0, "cube")]
    assert collect_cues(match, commands.Roll((3, 3))) == [(0, "dice")]
    play = create_move((13, 3), (10, 3), (8, 3), (6, 3))
    assert collect_cues(match, play) == [(1, "hit"), (2, "checker"), (3, "checker")]


@pytest.mark.parametrize("side, actor, expected", [(0, "human", "win"), (1, "computer", "loss")])
def test_result_cue_follows_last_checker_cue(log, side, actor, expected):
    match = start_match(log, create_position({1: 1}, {1: 1}, (2, 1)), side, level="expert")
    checker_cue, result_cue = collect_cues(match, create_move((1, 1)), actor)
    assert result_cue.sound == expected and result_cue.delay_seconds > checker_cue.delay_seconds


@pytest.mark.posix
@pytest.mark.parametrize(
    "system, program", [("Darwin", "afplay"), ("Linux", "paplay"), ("Linux", "aplay")]
)
def test_system_audio_player_receives_file_path(install_audio_player, monkeypatch, system, program):
    monkeypatch.setattr("platform.system", lambda: system)
    arguments_path, sound_path = install_audio_player(program), playback.get_sound_path("hit")
    playback.play_file(sound_path)
    assert arguments_path.read_text().strip() == str(sound_path)


@pytest.mark.posix
def test_missing_audio_player_or_device_is_ignored(install_audio_player, capfd):
    playback.play_file(playback.get_sound_path("dice"))
    arguments_path = install_audio_player("aplay", exit_status=1)
    playback.play_file(playback.get_sound_path("dice"))
    assert arguments_path.exists() and capfd.readouterr() == ("", "")


def test_windows_plays_asynchronously_and_ignores_a_missing_device(monkeypatch):
    calls = []

    def record_call_and_raise(path, flags):
        calls.append((path, flags))
        raise RuntimeError("Failed to play sound")

    winsound = types.SimpleNamespace(
        PlaySound=record_call_and_raise, SND_ASYNC=1, SND_NODEFAULT=2, SND_FILENAME=0x20000
    )
    monkeypatch.setitem(sys.modules, "winsound", winsound)
    monkeypatch.setattr("platform.system", lambda: "Windows")
    playback.play_file(playback.get_sound_path("cube"))
    assert calls == [(str(playback.get_sound_path("cube")), 0x20003)]


def test_play_sound_is_non_blocking(monkeypatch):
    has_returned, has_ended = threading.Event(), threading.Event()
    monkeypatch.setattr(playback, "play_file", lambda _: has_returned.wait(10) and has_ended.set())
    playback.play_sound("win")
    has_returned.set()
    assert has_ended.wait(10)
