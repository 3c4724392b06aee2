"""What a run keeps of the models that it trains."""

from collections.abc import Sequence

import numpy as np

from lexshift.embeddings.align import Aligned
from lexshift.embeddings.space import Space
from lexshift.stats.geometry import unit

_REPLICATES = 6  # enough for a vote on neighbours, at about 1.5 MB each
STEPS = 127  # in the length of a kept vector, whose values 8 bits then hold


class Replicates:
    """The first pair that is aligned, in full; and the words in `ids` from the first few."""

    def __init__(self, ids: Sequence[np.ndarray] = ()) -> None:
        self.ids = ids  # for each period, commonest first
        self.models: list[list[np.ndarray]] = []  # unit vectors, times `STEPS`
        self.aligned: list[Space] = []

    def add(self, spaces: Sequence[Space | None], aligned: Aligned | None = None) -> None:
        """A period that is too thin for a model has None."""
        if not self.ids or len(self.models) == _REPLICATES:
            return
        dim = next(space.vectors.shape[1] for space in spaces if space)
        vectors = (
            unit(space.of(ids)) if space else np.zeros((len(ids), dim))
            for space, ids in zip(spaces, self.ids, strict=True)
        )
        self.models.append([np.rint(STEPS * rows).astype(np.int8) for rows in vectors])
        if aligned and not self.aligned:
            placed = [(s.ids, aligned.place(n, s.vectors)) for n, s in enumerate(spaces) if s]
            self.aligned = [Space(np.array(ids), rows, rows) for ids, rows in placed]
