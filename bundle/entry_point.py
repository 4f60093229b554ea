"""The entry point of both stand-alone executables."""

import multiprocessing
import sys
from pathlib import Path

from gammon.cli import main, main_window

if __name__ == "__main__":
    multiprocessing.freeze_support()
    if Path(sys.executable).stem == "gammon-console":
        main()
    else:
        main_window()
