"""The job of learning how two sides of a corpus differ in spelling."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from lexshift.corpus.respelling.learning import Respelling, learn_respelling
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.execution.job import Job, Tick
from lexshift.execution.runner import Runner
from lexshift.io.frames import read_frame


def find_respelling(sides: Sequence[Subcorpus], runs: bool, runner: Runner) -> Respelling:
    (output,) = runner.run("Comparing spellings", [LearnRespelling(sides, runs)])
    frames: dict[str, Any] = {path.stem: read_frame(path) for path in output.glob("*.arrow")}
    return Respelling(**frames, **json.loads((output / "lists.json").read_bytes()))


@dataclass
class LearnRespelling(Job):
    """Its output is a file for each frame of a `Respelling`, and `lists.json` for the rest."""

    sides: Sequence[Subcorpus]
    runs: bool

    def inputs(self) -> object:
        return [(side.key, side.grouping) for side in self.sides], self.runs

    def write(self, folder: Path, tick: Tick) -> None:
        lists = {}
        for name, part in vars(learn_respelling(self.sides, self.runs)).items():
            if isinstance(part, pl.DataFrame):
                part.write_ipc(folder / f"{name}.arrow")
            else:
                lists[name] = part
        (folder / "lists.json").write_text(json.dumps(lists))
