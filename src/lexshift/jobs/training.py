"""The job of training one model."""

from pathlib import Path

from lexshift.corpus.selection import Selection
from lexshift.jobs.job import Job, Tick
from lexshift.settings import Training
from lexshift.vectors.train import train, with_defaults


class Train(Job):
    """Its output opens with `Space.load`."""

    def __init__(self, text: Selection, settings: Training) -> None:
        self.text, self.settings = text, with_defaults(settings)
        dim, window, epochs = self.settings.dim, self.settings.window, self.settings.epochs
        assert dim and window and epochs
        self.cost, self.cores = text.words * epochs * dim * (window + 5), settings.threads

    def inputs(self) -> object:
        return self.text.key, self.settings

    def write(self, folder: Path, tick: Tick) -> None:
        train(self.text, self.settings, tick).save(folder)
