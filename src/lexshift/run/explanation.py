"""What `Result.explain` returns."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True, repr=False)
class Explanation:
    """How one word differs between the two sides of a run, which `old` and `new` name."""

    word: str
    verdict: str
    summary: str
    kind: str | None  # gained, lost, gained and lost, shifted or none; None without senses
    old: str
    new: str
    row: dict[str, Any]  # of the run's table
    neighbours: dict[str, Any]  # old, new, lost, kept, gained, respelled, only_spelling
    # labels, phrase, trend, change_point, q_value, examples; and with _old and _new, its uses, its
    # share and that one's low and high. One that the test found has `tested_shares`, across its own
    # cut. Format 1 stored only labels, shares, trend and examples.
    senses: list[dict[str, Any]]
    examples_old: list[dict[str, Any]]  # text, start, end, source, date, sense; most telling first
    examples_new: list[dict[str, Any]]
    timeline: list[dict[str, Any]]  # a row for each bin of time
    dated: bool = True  # the sides are times, and not two groups
    contexts: dict[str, list[str]] | None = None  # the words near it more on one side: old, new
    # For old and new: collocate, phrase, count_old, count_new, log_ratio, q_value; clearest first.
    collocates: dict[str, list[dict[str, Any]]] | None = None
    breadth: dict[str, Any] | None = None  # old, new, uses, p_value, own_p_value, trend

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __repr__(self) -> str:
        from lexshift.report.console import as_text
        from lexshift.report.terminal import explanation_parts

        return as_text(explanation_parts(self.to_dict()))

    def _repr_html_(self) -> str:
        from lexshift.report.notebook import explanation_html

        return explanation_html(self.to_dict())
