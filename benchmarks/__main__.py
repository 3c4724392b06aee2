"""Run every part of every benchmark once on tiny input, to see that each still works."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def works(name: str) -> bool:
    start, line = time.perf_counter(), [sys.executable, "-m", f"benchmarks.{name}", "--tiny"]
    done = subprocess.run(line, capture_output=True, encoding="utf-8")
    outcome = f"failed\n{done.stderr}" if done.returncode else "works"
    print(f"{name} ({time.perf_counter() - start:.0f} s): {outcome}", flush=True)
    return not done.returncode


if __name__ == "__main__":
    files = sorted(Path(__file__).parent.glob("[!_]*.py"))
    names = [file.stem for file in files if "main(__doc__" in file.read_text("utf-8")]
    with ThreadPoolExecutor(2) as pool:
        sys.exit(not all(list(pool.map(works, sys.argv[1:] or names))))
