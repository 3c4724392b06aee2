"""What a user names -> a store, cut into periods."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexshift.corpus.design.cuts import date_spans
from lexshift.corpus.design.periods import Periods, find_periods
from lexshift.corpus.encoding import Scanned
from lexshift.corpus.respelling import applying as respelling
from lexshift.corpus.respelling.job import find_respelling
from lexshift.errors import LexshiftError
from lexshift.execution.runner import Runner
from lexshift.io.guard import named_files
from lexshift.io.lists import read_entries
from lexshift.io.source import Corpus, Source
from lexshift.notes import SourceNote, some
from lexshift.settings import Design, Options, Reading, Tokenization
from lexshift.text.normalizing import resolved

Targets = str | os.PathLike | Iterable[str]


class Opened:
    """Corpora that have been read, with the targets that go with them."""

    def __init__(
        self,
        corpora: Sequence[Corpus],
        targets: Targets | None,
        options: Options,
        runner: Runner,
        ignored: Iterable[Any] = (),
    ) -> None:
        self.design, given = options[Design], options[Tokenization]
        date_spans(self.design)  # A typing error should not wait for the reading.
        self.entries = [] if targets is None else read_entries(targets)
        self.tokenization, self._notes = resolved(given, self.entries)
        # The files that go with the corpus, and are no part of it.
        self.lists = named_files({"targets": targets} | options.by_keyword())
        beside = [*self.lists.values(), *ignored]
        self.sources = [Source(corpus, options[Reading], beside) for corpus in corpora]
        self.scanned, self.runner = Scanned(self.sources, runner), runner

    def periods(self, tokenization: Tokenization | None = None) -> Periods:
        settings = tokenization or self.tokenization
        several = len(self.sources) > 1 or self.design.cuts
        found = self._respelled(settings) if several else self._cut(settings)
        skipped = [reason for source in self.sources for reason in source.skipped]
        if skipped:
            more = f" `lexshift inspect` lists {len(skipped) - 1:,} more." * (len(skipped) > 1)
            found.notes.insert(0, SourceNote(f"Skipped: {skipped[0]}{more}"))
        found.notes += dict.fromkeys(note for source in self.sources for note in source.notes)
        found.notes += self._notes
        return found

    def _cut(self, settings: Tokenization) -> Periods:
        names = short_names([source.name for source in self.sources])
        return find_periods(self.scanned.encode(settings), names, self.design)

    def _respelled(self, settings: Tokenization) -> Periods:
        """The periods, with the spellings that they differ in read as one word."""
        found = self._cut(plain := respelling.as_written(settings))
        if len(found.texts) < 2:
            return found if plain == settings else self._cut(settings)
        sides, names = respelling.two_sides(found.texts, found.names)
        learnt = find_respelling(sides, "pos" not in (settings.unit or ""), self.runner)
        if added := respelling.added_spellings(learnt, settings):
            own = settings.normalize if isinstance(settings.normalize, Mapping) else {}
            listed = {old: added.get(new, new) for old, new in own.items()} | added
            settings = resolved(replace(settings, normalize=listed), [])[0]
        if settings != plain:
            del sides, found  # They take 12 bytes a sentence.
            found = self._cut(settings)
        found.facts["respelling"] = facts = respelling.facts(learnt, added, names, settings)
        found.notes += respelling.notes(added, facts["caveats"])
        return found


def short_names(names: Sequence[str]) -> list[str]:
    """The least of the corpora's paths that tells them apart. A report should not show more."""
    paths = [Path(name).parts for name in names]
    for depth in range(1, max(map(len, paths)) + 1):
        if len(set(short := ["/".join(path[-depth:]) or "." for path in paths])) == len(names):
            return short
    return [f"corpus {number + 1}" for number in range(len(names))]


def two_corpora(old: Corpus, new: Corpus | None, design: Design) -> list[Corpus]:
    """What to read, if it makes two periods."""
    spans = list(date_spans(design))
    if design.every or len(spans) > 2:
        raise LexshiftError("A comparison has two periods. For more, use `timeline`.")
    if len(spans) == 1:
        raise LexshiftError(
            f"--periods has only {some(spans)}. Give two ranges, with a comma between."
        )
    if new is None and not design.cuts:
        raise LexshiftError(
            "One corpus needs cutting in two. Give --split, --periods, --by or a second corpus."
        )
    return [old] if new is None else [old, new]
