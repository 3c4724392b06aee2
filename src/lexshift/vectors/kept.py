"""What a run keeps of the models that it trains."""

from collections.abc import Sequence

import numpy as np

from lexshift.vectors.align import Aligned
from lexshift.vectors.space import Space, unit

_REPLICATES = 6


class Kept:
    """One pair in full, aligned; and from the first few replicates, the words in `ids`."""

    def __init__(self, ids: Sequence[np.ndarray] = ()) -> None:
        self.ids = ids  # for each period
        self.replicates: list[list[np.ndarray]] = []  # unit vectors, in steps of 1/127
        self.aligned: list[Space] = []

    def add(self, spaces: Sequence[Space], aligned: Aligned | None = None) -> None:
        if not self.ids or len(self.replicates) == _REPLICATES:
            return
        vectors = (unit(space.of(ids)) for space, ids in zip(spaces, self.ids, strict=True))
        self.replicates.append([np.rint(127 * rows).astype(np.int8) for rows in vectors])
        if aligned and len(self.replicates) <= 2:  # The calibrated method's second has window 5.
            placed = [aligned.place(side, space.vectors) for side, space in enumerate(spaces)]
            self.aligned = [
                Space(np.array(s.ids), v, v) for s, v in zip(spaces, placed, strict=True)
            ]
