"""Run a command some times, with its output discarded, and print each run's cost as JSON.

python measure.py RUNS PROGRAM ARGUMENT...
"""

import json
import os
import subprocess
import sys
import tempfile
import time


def measure(command: list[str]) -> dict[str, float]:
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        if status != 0:
            errors.seek(0)
            sys.exit(errors.read().decode())
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {"wall": wall, "cpu": usage.ru_utime + usage.ru_stime, "megabytes": peak_bytes / 1e6}


print(json.dumps([measure(sys.argv[2:]) for _ in range(int(sys.argv[1]))]))
