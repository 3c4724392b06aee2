"""One word's senses as they stand, and the actions that change them or code its uses."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from lexshift.coding.anchors import Anchors
from lexshift.coding.carrying import carried, marks
from lexshift.coding.coded import UNDECIDED, Coded, strata, vouched
from lexshift.coding.definitions import Definition, as_content, parsed
from lexshift.coding.editing import Edit
from lexshift.coding.imported_codes import Imported
from lexshift.coding.journal import Journal, stamped
from lexshift.coding.own_senses import OwnSenses, found_names, sense_named
from lexshift.coding.work import Action, Code, Work
from lexshift.errors import LexshiftError
from lexshift.senses.assignment import SenseModel, WordSenses
from lexshift.usages.concordance import queue
from lexshift.usages.surroundings import USE_ID
from lexshift.usages.uses import Uses

_REMEMBERED = 4  # sets of definitions whose assignments are kept, so that an undo is quick


class Codebook:
    """`journal` is None for a run that is not saved. Making an action changes nothing yet."""

    def __init__(
        self, model: SenseModel, found: WordSenses, periods: Sequence[str], journal: Journal | None
    ) -> None:
        self.found, self.word, self.periods = found, found.uses.query.word, periods
        self._model, self._journal, self._anchors = model, journal, Anchors(found.uses)
        self._assigned: dict[tuple[Definition, ...], OwnSenses] = {}

    def work(self) -> Work:
        """It is read anew each time, since another tab or program may have added to it."""
        return self._journal.work(self.word) if self._journal else Work()

    def own(self, work: Work) -> OwnSenses:
        given = [self._relocated(each, work.sentences) for each in work.definitions]
        return self._own(carried(given, work.marks, self.found) if self._has_moved(work) else given)

    def coded(self, work: Work) -> Coded | None:
        return Coded(work.codes, self.own(work)) if work.codes else None

    def names(self, work: Work) -> list[str]:
        """What each of the `own` senses is called in results, where the coders' names prevail."""
        coded = self.coded(work)
        return [coded.names[n] for n in coded.renumbered] if coded else self.own(work).names

    def members(self, uses: Uses, sense: str | int) -> np.ndarray:
        """Marks the uses with a sense, which is given by its name or by its number in results."""
        own, names = self.own(work := self.work()), self.names(work)
        if sense in own.names:
            return own.of(uses)[0] == own.names.index(sense)
        name = sense_named(sense, list(dict.fromkeys(names)), self.word)
        return np.isin(own.of(uses)[0], [n for n, each in enumerate(names) if each == name])

    def notes(self, work: Work) -> list[str]:
        notes = list(self.own(work).problems)
        if self._has_moved(work):
            notes.append(
                "Your senses were defined on a run that found other groups of uses. Each was "
                "matched to this run's by its sentences, so read some. Codes are not affected."
            )
        if work.damaged:
            notes.append(f"{work.damaged} lines of the journal are damaged, and were passed over.")
        return notes

    def editing(self, work: Work, edit: Edit) -> Action:
        """Raises if the senses cannot be assigned."""
        before, own = self.own(work), self._own(parsed(as_content(edit.definitions), "The senses"))
        for problem in (each for each in own.problems if each not in before.problems):
            raise LexshiftError(problem)
        action = {"said": edit.said, "renamed": edit.renamed} | self._definitions(own)
        action |= {} if edit.definitions else {"senses": {}}
        # A sense that a coder adds on first meeting it casts no doubt on earlier codes.
        modelled = {each.name for each in own.definitions if each.senses or each.seeded}
        if modelled - {*before.names, *edit.renamed.values()}:
            action["reopened"] = [edit.divided] if edit.divided else [*before.names, UNDECIDED]
        return stamped(self.word, action)

    def importing(self, work: Work, files: Sequence[Imported], alone: bool) -> Action:
        """The codes take the place of their coders' earlier imports or, if `alone`, of all."""
        own = self.own(work)
        codes = [code for each in files for code in vouched(each.codes, own, self.periods)]
        coders = list(dict.fromkeys(code.coder for code in codes))
        action = {"said": f"Imported {len(codes):,} codes by {', '.join(coders)}"}
        action |= {"replaces": alone or coders, "notes": [n for f in files for n in f.notes]}  # type: ignore[dict-item]
        return self._coding(work, [replace(code, imported=True) for code in codes], action)

    def coding(self, work: Work, use: str, coder: str, sense: str) -> Action:
        own, (place,) = self.own(work), self._anchors.find([(use, None)])
        if place < 0 or sense not in (*own.names, UNDECIDED):
            raise LexshiftError(
                "Not saved: the senses or the run have changed since this page was made, perhaps "
                "in another tab. Choose again."
            )
        stratum = strata(own.uses, self.periods)[own.uses.rows["period"][place]]
        code = Code(use, self._anchors.sentences([place])[0], coder, sense, stratum)
        return self._coding(work, [code], {"said": f"Coded a use as “{sense}”", "coder": coder})

    def tried(self, work: Work, action: Action) -> list[Action]:
        """Apply an action in memory. It is returned unless it changed nothing."""
        before = work.definitions, set(work.codes)
        work.apply(action)
        return [action] * (before != (work.definitions, set(work.codes)))

    def next_use(self, work: Work, coder: str) -> int | None:
        """The place of the first use in the queue that this coder has yet to code."""
        coded, waiting = self.coded(work), queue(self.found.uses)
        standing = coded.by_coder.items() if coded else ()
        done = [place for (place, by), code in standing if by == coder and not code.outdated]
        return next(iter(waiting[~np.isin(waiting, done)][:1].tolist()), None)

    def check(self, version: str) -> None:
        if version != self.work().version:
            raise LexshiftError(
                "Not saved: the senses were changed meanwhile, perhaps in another tab. Look at "
                "them as they are now, and try again."
            )

    def keep(self, action: Action, version: str | None = None) -> None:
        """Save an action. It is refused if the senses are no longer those of `version`."""
        if not self._journal:
            raise LexshiftError("This run has no folder to keep senses in. Save it, and load it.")
        with self._journal.held():
            if version is not None:
                self.check(version)
            self._journal.add(action)

    def undo(self, id: str | None = None) -> str:
        """Take back this action, or the last. Returns what it had done."""
        actions = self.work().actions
        places = [n for n, action in enumerate(actions) if id in (None, action["id"])]
        if not places:
            raise LexshiftError(f"There is nothing to undo for “{self.word}”.")
        action, later = actions[places[-1]], actions[places[-1] + 1 :]
        if "senses" in action and later:
            raise LexshiftError(
                "Later work rests on that step, perhaps from another tab. Undo that first."
            )
        self.keep(stamped(self.word, {"undo": action["id"]}))
        return action["said"]

    def _coding(self, work: Work, codes: list[Code], action: Action) -> Action:
        """The first code fixes the senses' names, which another run would choose anew."""
        if not work.definitions:
            action = action | self._definitions(self.own(work))
        return stamped(self.word, action | {"codes": list(map(asdict, codes))})

    def _definitions(self, own: OwnSenses) -> dict[str, Any]:
        ids = [s for each in own.definitions for s in each.sentences if USE_ID.fullmatch(s)]
        sentences = self._anchors.sentences(self._anchors.find([(id, None) for id in ids]))
        self._remember(own.definitions, own)
        return {
            "senses": as_content(own.definitions),
            "found": found_names(self.found),
            "marks": marks(own),
            "sentences": dict(zip(ids, sentences, strict=True)),
        }

    def _has_moved(self, work: Work) -> bool:
        return bool(work.definitions) and work.found != found_names(self.found)

    def _relocated(self, sense: Definition, quoted: Mapping[str, str]) -> Definition:
        """With the ids that its seeds have in this run. One that has gone is given as its text."""
        ids = [each for each in sense.sentences if each in quoted]
        places = self._anchors.find([(id, quoted[id]) for id in ids])
        now = {
            id: self._anchors.ids[place] if place >= 0 else quoted[id]
            for id, place in zip(ids, places, strict=True)
        }
        return replace(sense, sentences=tuple(now.get(each, each) for each in sense.sentences))

    def _own(self, given: list[Definition]) -> OwnSenses:
        if (own := self._assigned.get(tuple(given))) is None:
            self._remember(given, own := OwnSenses(self._model, self.found, self._anchors, given))
        return own

    def _remember(self, given: list[Definition], own: OwnSenses) -> None:
        self._assigned = dict([*self._assigned.items(), (tuple(given), own)][-_REMEMBERED:])
