"""For an explanation: the collocates that set a word's two sides apart, and its breadth on each."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

import numpy as np

from lexshift.corpus.design.selection import Cut, Selection
from lexshift.corpus.design.sides import side_names
from lexshift.corpus.documents import PERIOD, WITNESS
from lexshift.corpus.index import Index
from lexshift.errors import LexshiftError
from lexshift.questions.breadth import quick_breadth
from lexshift.questions.cooccurrence import WINDOW, Company
from lexshift.questions.measures import measured_model
from lexshift.questions.model import Model
from lexshift.questions.source import Source
from lexshift.questions.tally import Comparison, Tally, compared
from lexshift.schema import Record
from lexshift.stats.sides import later_side
from lexshift.usages.query import Query
from lexshift.usages.static_vectors import ContextModel
from lexshift.usages.uses import Uses

_LISTED = 6  # collocates of each side
_SURE = 0.01  # an own p-value; stricter than a question's, since every explained word is tested


class Companies:
    """What `collocates` and `breadth` would say across a word's cut, at a part of the cost."""

    def __init__(self, index: Index, record: Record, parts: Mapping[str, Any]) -> None:
        model = cache(lambda: ContextModel.of_run(parts, len(index.vocabulary)))
        self._source = Source(index, record, parts, partial(Query.typed, index), model)
        self._parts, self._names = parts, [period["name"] for period in record["periods"]]
        self._models: dict[int, Model] = {}

    def of(self, uses: Uses, sample: np.ndarray, cut: int) -> dict[str, Any]:
        """`uses` are all the word's counted uses, and `sample` the places of some."""
        later = later_side(uses.rows["period"], cut)
        if min(len(np.unique(uses.rows["group"][side])) for side in (later, ~later)) < 2:
            return {}
        model = self._model(cut)
        return {
            "collocates": self._collocates(uses, model.selection, cut),
            "breadth": self._breadth(uses[sample], model) if "metric" in self._parts else None,
        }

    def _model(self, cut: int) -> Model:
        if cut not in self._models:
            documents = self._source.index.documents
            later = later_side(documents[PERIOD].to_numpy(), cut)
            sides = Cut("period", list(side_names(self._names, cut)), later.astype(np.int64))
            chosen, witnesses = documents[PERIOD].to_numpy() >= 0, documents[WITNESS].to_numpy()
            selection = Selection(documents, chosen, None, sides, witnesses, "witness", False)
            self._models[cut] = measured_model(selection)
        return self._models[cut]

    def _collocates(self, uses: Uses, selection: Selection, cut: int) -> dict[str, list[dict]]:
        try:
            company = Company(self._source, uses, WINDOW)
        except LexshiftError:  # No word is beside it often enough.
            return {"old": [], "new": []}
        words, bins, second = self._parts["words"], self._parts["bins"], np.array([False, True])
        sides = later_side(bins["period"].to_numpy(), cut)[:, None] == second
        # The run has counts of single words only, so a pair goes by its first.
        rows = np.searchsorted(words["id"].to_numpy(), company.members[:, 0]).clip(
            0, len(words) - 1
        )
        known = words["id"].to_numpy()[rows] == company.members[:, 0]
        everywhere = (words["counts"].to_numpy()[rows] @ sides) * known[:, None]
        sizes = np.tile(bins["words"].to_numpy() @ sides, (len(rows), 1))
        tally = Tally(company, selection, everywhere, sizes)
        tally.outside = np.maximum(everywhere - tally.counts, 0)
        found = compared(tally, [Comparison(~second, second, ("", ""))], intervals=False)
        found = {name: values[0] for name, values in found.items()}
        order = np.argsort(found["rank"], kind="stable")
        order = order[((found["scope"] == "own") & company.telling)[order]]
        rose = found["log_ratio"][order] > 0
        names, phrases = company.names, company.phrases
        return {
            side: [
                {"collocate": names[n], "phrase": phrases[n]}
                | {"count_old": int(tally.counts[n, 0]), "count_new": int(tally.counts[n, 1])}
                | {"log_ratio": round(float(found["log_ratio"][n]), 2)}
                | {"q_value": float(f"{found['q_value'][n]:.2g}")}
                for n in best[:_LISTED].tolist()
            ]
            for side, best in (("old", order[~rose]), ("new", order[rose][::-1]))
        }

    def _breadth(self, uses: Uses, model: Model) -> dict[str, Any] | None:
        if not (found := quick_breadth(self._source, model, uses)):
            return None
        (old, new), test = found
        own, p = (test[name] for name in ("own_effect", "own_p_value"))
        clear = p < _SURE and test["p_value"] < _SURE and own * (new - old) > 0
        return {
            "old": round(float(old), 3),
            "new": round(float(new), 3),
            "uses": test["uses"],
            "p_value": float(f"{test['p_value']:.2g}"),
            "own_p_value": float(f"{p:.2g}") if np.isfinite(p) else None,
            "trend": ("narrowed", "broadened")[bool(own > 0)] if clear else None,
        }
