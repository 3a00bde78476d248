"""Runs a command, and prints its output with its wall time and peak memory, as JSON."""

import json
import resource
import subprocess
import sys
import time


def main() -> None:
    started = time.perf_counter()
    output = subprocess.check_output(sys.argv[1:], text=True)
    wall = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    print(json.dumps({"output": output, "wall": wall, "megabytes": megabytes}))


if __name__ == "__main__":
    main()
