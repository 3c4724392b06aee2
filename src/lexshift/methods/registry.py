"""Every method of comparing two periods, by the name that `--method` takes."""

from typing import Any, Protocol

from lexshift.methods.binary import cca_bin, ort_bin
from lexshift.methods.calibrated.pair import calibrated
from lexshift.methods.chance import coin_toss
from lexshift.methods.contextual import contextual
from lexshift.methods.ranking import cca_ranking
from lexshift.methods.study import Findings


class Method(Protocol):
    def __call__(self, study: Any, /) -> Findings:
        """Score and judge the words. Those that read texts take a `Study`, others any `Subject`."""


METHODS: dict[str | None, Method] = {
    "calibrated": calibrated,
    "ort-bin": ort_bin,
    "cca-bin": cca_bin,
    "cca-ranking": cca_ranking,
    "random": coin_toss,
    "contextual": contextual,
}
