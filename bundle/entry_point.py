"""The entry point of the stand-alone executable."""

import multiprocessing

from gammon.cli import main

if __name__ == "__main__":
    multiprocessing.freeze_support()
    main()
