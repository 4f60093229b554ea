"""Logs unhandled exceptions to a file, because a GUI process may have no console."""

import contextlib
import logging
from logging.handlers import RotatingFileHandler

from gammon import __version__
from gammon.paths import get_error_log_path

MAX_LOG_BYTES = 500_000


def log_exception(error: BaseException) -> None:
    log_path = get_error_log_path()
    with contextlib.suppress(OSError):  # a full or read-only disk must not cause a second error
        log_path.parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(
            log_path, maxBytes=MAX_LOG_BYTES, backupCount=1, encoding="utf-8"
        )
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        logger = logging.Logger(__name__)
        logger.addHandler(handler)
        with contextlib.closing(handler):
            logger.error("Gammon %s", __version__, exc_info=error)
