"""Install lexshift into .venv at the locked versions, then run the demo or the tests.

python bootstrap.py demo [OPTIONS]
python bootstrap.py test [PYTEST OPTIONS]
python bootstrap.py check
python bootstrap.py contextual    (adds PyTorch, so that its tests run too)
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = ("", "[dev]", "[dev,contextual]")  # Each holds those before it.
# A file's tests share fixtures, so they stay in one process. Each process takes up to 2 GB.
ON_ALL_CORES = ["--numprocesses=logical", "--maxprocesses=4", "--dist=loadfile"]
TASKS = {
    "demo": ("", [["lexshift", "demo"]]),
    "test": ("[dev]", [["pytest", *ON_ALL_CORES]]),
    "contextual": ("[dev,contextual]", []),
    "check": ("[dev]", [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]]),
}


def run(*arguments: str, cwd: Path | None = ROOT) -> None:
    if status := subprocess.call([PYTHON, "-m", *arguments], cwd=cwd):
        sys.exit(status)


def install(extras: str) -> None:
    wanted = b"".join(
        (ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.lock")
    )
    done = VENV / f"installed-{hashlib.sha256(wanted + bytes(ROOT)).hexdigest()[:12]}"
    if not done.exists() or EXTRAS.index(done.read_text()) < EXTRAS.index(extras):
        print(f"Installing into {VENV}", flush=True)
        if not PYTHON.exists():
            venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        run("pip", "install", "--quiet", "-c", "requirements.lock", "-e", f".{extras}")
        done.write_text(extras)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("lexshift needs Python 3.11 or newer.")
    task, *options = sys.argv[1:] or [""]
    if task not in TASKS:
        sys.exit(__doc__)
    extras, commands = TASKS[task]
    install(extras)
    for command in commands:
        run(*command, *options, cwd=None if task == "demo" else ROOT)


if __name__ == "__main__":
    main()
