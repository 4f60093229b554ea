import ctypes
import os
import shutil
import sys
import tempfile

import pytest
from hypothesis import settings

# Set before `gammon` is imported, so all tests share a temporary home directory and cache.
HOME = tempfile.mkdtemp(prefix="gammon-tests-")
os.environ.update(HOME=HOME, OPENBLAS_NUM_THREADS="1", TZ="UTC", LANGUAGE="en", LC_ALL="C.UTF-8")
os.environ.update(USERPROFILE=HOME, LOCALAPPDATA=HOME)
for variable_name in (
    "XDG_DATA_HOME",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "GAMMON_DB",
    "GAMMON_LANGUAGE",
):
    os.environ.pop(variable_name, None)

# The C library of Windows knows no zone names.
POSIX_TIME_ZONES = {"UTC": "UTC0", "America/Los_Angeles": "PST8PDT", "Asia/Tokyo": "JST-9"}

IS_SUPPORTED_BY_MARKER = {"posix": os.name == "posix", "windows": os.name == "nt"}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_sessionstart():
    if sys.platform == "win32":  # under emulation, compiling exceeds the timeouts of the tests
        from gammon.engine.warmup import compile_in_subprocess

        compile_in_subprocess()


def pytest_runtest_setup(item):
    for marker_name, is_supported in IS_SUPPORTED_BY_MARKER.items():
        if item.get_closest_marker(marker_name) and not is_supported:
            pytest.skip(f"needs {marker_name}")


def pytest_unconfigure():
    shutil.rmtree(HOME, ignore_errors=True)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "gammon.db"


@pytest.fixture
def log(path):
    from gammon.events.log import EventLog

    log = EventLog(path)
    yield log
    log.close()


@pytest.fixture(scope="session")
def engine():
    from gammon.engine.search import Engine

    return Engine()


@pytest.fixture
def seeded_dice(monkeypatch):
    """Replace `generate_seed` with a deterministic counter."""
    seeds = (f"{index:064x}" for index in range(10**6))
    monkeypatch.setattr("gammon.play.aggregate.generate_seed", lambda: next(seeds))


@pytest.fixture
def time_zone(monkeypatch):
    def set_time_zone(zone_name):
        if sys.platform == "win32":
            monkeypatch.setenv("TZ", POSIX_TIME_ZONES.get(zone_name, zone_name))
            ctypes.cdll.ucrtbase._tzset()
        else:
            monkeypatch.setenv("TZ", zone_name)
            ctypes.CDLL(None).tzset()  # not every Python is built with time.tzset

    yield set_time_zone
    set_time_zone("UTC")


@pytest.fixture(autouse=True)
def reset_language():
    from gammon.i18n import SOURCE_LANGUAGE, set_language

    yield
    set_language(SOURCE_LANGUAGE)
    os.environ["LANGUAGE"] = SOURCE_LANGUAGE
