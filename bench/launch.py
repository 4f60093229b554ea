"""Opens the window as `gammon` does, and reports its start-up times and memory."""

import json
import sys
import time
import tkinter as tk

from bench.common import read_memory_megabytes
from gammon.cli import main

_original_mainloop = tk.Misc.mainloop


def run_measured_mainloop(root):
    app = root.report_callback_exception.__self__
    root.update()
    report = {"usable_s": time.time() - START_TIME, "worst_gap_ms": 0}

    def record_frame(previous_time):
        current_time = time.time()
        report["worst_gap_ms"] = max(report["worst_gap_ms"], 1000 * (current_time - previous_time))
        if app.engine_executor.is_busy or current_time - START_TIME < report["usable_s"] + 0.2:
            root.after(4, record_frame, current_time)
            return
        report["engine_ready_s"] = current_time - START_TIME
        report["megabytes"] = read_memory_megabytes()
        print(json.dumps({key: round(value, 2) for key, value in report.items()}))
        app.close()

    record_frame(time.time())
    _original_mainloop(root)


if __name__ == "__main__":  # worker processes import this module too
    START_TIME = float(sys.argv.pop(1))
    tk.Misc.mainloop = run_measured_mainloop
    main()
