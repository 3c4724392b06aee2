"""Check that lexshift installs from wheels alone, since its users have no compiler.

For each system and Python: at the locked versions, at the newest, which is what `pip install`
takes, and at the lowest that pyproject.toml allows. Nothing is installed.
"""

import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
SYSTEMS = {
    "Linux": "x86_64-manylinux_2_28",
    "Windows": "x86_64-pc-windows-msvc",
    "Apple silicon": "aarch64-apple-darwin",
    "Intel Mac": "x86_64-apple-darwin",
}
PYTHONS = ("3.11", "3.13")  # the oldest allowed, and the newest with a Numba for Intel Macs
MACOS = "14.0"
WITHOUT = {"Intel Mac": {"contextual"}}  # Its last PyTorch, 2.2, cannot work with NumPy 2.
VERSIONS = {
    "locked": ["--constraint", "requirements.lock"],
    "newest": [],
    "lowest": ["--resolution", "lowest-direct"],
}


def resolve(*arguments: str, given: str = "") -> str:
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--no-header", *arguments]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": MACOS}
    return subprocess.run(
        command, input=given, capture_output=True, text=True, check=True, cwd=ROOT, env=environment
    ).stdout


def check(system: str, python: str, versions: str) -> None:
    # The tools in `dev` have no lowest versions.
    unwanted = WITHOUT.get(system, set()) | ({"dev"} if versions == "lowest" else set())
    extras = [f"--extra={name}" for name in PROJECT["optional-dependencies"].keys() - unwanted]
    target = "--python-platform", SYSTEMS[system], "--python-version", python
    # Told to take only wheels, uv would step back to a version that has one. pip would not.
    chosen = resolve("pyproject.toml", *target, *extras, *VERSIONS[versions])
    resolve("-", *target, "--no-deps", "--only-binary", ":all:", given=chosen)


def main() -> int:
    # The lowest versions are older than the newer Python, and have no wheels for it.
    cases = [*product(SYSTEMS, PYTHONS, ("locked", "newest"))]
    cases += product(SYSTEMS, PYTHONS[:1], ["lowest"])
    with ThreadPoolExecutor(4) as pool:  # The time goes in waiting for the index.
        errors = [done.exception() for done in [pool.submit(check, *case) for case in cases]]
    for case, error in zip(cases, errors, strict=True):
        outcome = f"FAILED\n{getattr(error, 'stderr', error)}" if error else "wheels alone"
        print("{}, Python {}, {}: {}".format(*case, outcome))
    return any(errors)


if __name__ == "__main__":
    sys.exit(main())
