"""A coded sample of a word's uses: who agrees, and the corrected shares."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import polars as pl

from lexshift.coding.own_senses import OwnSenses
from lexshift.coding.work import Code
from lexshift.errors import LexshiftError
from lexshift.senses.shares import Shares
from lexshift.stats.agreement import cohen_kappa, krippendorff_alpha
from lexshift.stats.corrected_shares import Estimate, corrected_share, sample_share
from lexshift.usages.quoting import use_ids
from lexshift.usages.uses import Uses

UNDECIDED = "cannot tell"  # It counts as a sense, since leaving such uses out would bias the rest.
MODEL = "the model"


def strata(uses: Uses, periods: Sequence[str]) -> list[tuple[str, int]]:
    sizes = np.bincount(uses.rows["period"], minlength=len(periods)).tolist()
    return list(zip(periods, sizes, strict=True))


def vouched(codes: Sequence[Code], own: OwnSenses, periods: Sequence[str]) -> list[Code]:
    """Imported codes, each with its sentence and its stratum, and with names for senses' numbers.

    Bare ids are taken only if all are uses of the word, which no shifted corpus would allow.
    """
    places = own.anchors.find([(code.use, code.sentence) for code in codes])
    strays = [c.use for c, p in zip(codes, places, strict=True) if p < 0 and c.sentence is None]
    if (strays := [use for use in strays if use not in own.uncounted]) or (places < 0).all():
        raise LexshiftError(
            f"The label for {(strays or [codes[0].use])[0]} is not on a use of "
            f"“{own.uses.query.word}” in this run. Check the word. If the corpus has changed, the "
            "labels need their sentences: the columns left, word and right, or context."
        )
    sentences, homes = iter(own.anchors.sentences(places[places >= 0])), strata(own.uses, periods)
    # Coders may number the senses as the table does, unless they have more than it has.
    numbers = {str(number): name for number, name in enumerate(own.names, 1)}
    if not all(code.sense in numbers for code in codes if code.sense.isdecimal()):
        numbers = {code.sense: f"label {code.sense}" for code in codes if code.sense.isdecimal()}
    spellings = {_folded(name): name for name in [*(c.sense for c in codes[::-1]), *own.names]}
    found = []
    for code, place in zip(codes, places.tolist(), strict=True):
        code = replace(code, sense=numbers.get(code.sense, spellings[_folded(code.sense)]))
        if place >= 0:
            stratum = code.stratum or homes[own.uses.rows["period"][place]]
            code = replace(
                code, use=own.anchors.ids[place], sentence=next(sentences), stratum=stratum
            )
        if code.sentence is not None:
            found.append(code)
    return found


class Coded:
    """The codes that stand on this run's uses.

    `names` are the senses: the model's, less those that the coders call otherwise, and the coders'.
    `predicted` is, for every use, the model's sense as a place in `names`.
    """

    def __init__(self, codes: Sequence[Code], own: OwnSenses) -> None:
        self._own, self.notes = own, list[str]()
        places = own.anchors.find([(code.use, code.sentence) for code in codes]).tolist()
        self.by_coder = {(p, c.coder): c for p, c in zip(places, codes, strict=True) if p >= 0}
        if lost := len({(c.use, c.coder) for p, c in zip(places, codes, strict=True) if p < 0}):
            self.notes.append(
                f"{lost:,} codes are set aside: this run does not count their sentences."
            )
        standing = list(self.by_coder.values())
        if outdated := sum(code.outdated for code in standing):
            self.notes.append(
                f"{outdated:,} codes are older than a sense that they might have had, so its "
                "corrected share is too low. The explorer asks for them again."
            )
        self.coders = list(dict.fromkeys(code.coder for code in standing))
        self._places = np.array([place for place, _ in self.by_coder], int)
        called = self._called([code.sense for code in standing])
        names = dict.fromkeys([*called, *sorted({code.sense for code in standing})])
        self.names = sorted(names, key=UNDECIDED.__eq__)
        self.renumbered = np.array([self.names.index(name) for name in called])
        self.predicted = self.renumbered[own.senses]
        self._senses = np.array([self.names.index(code.sense) for code in standing], int)
        self.places, firsts, rows = np.unique(self._places, return_index=True, return_inverse=True)
        self._votes = np.zeros((len(self.places), len(self.names)))
        np.add.at(self._votes, (rows, self._senses), 1)
        self._votes /= self._votes.sum(axis=1, keepdims=True)
        homes = [standing[first].stratum or ("", 1) for first in firsts]
        drawn = Counter(homes)
        self._weights = np.array([home[1] / drawn[home] for home in homes])

    def _called(self, senses: list[str]) -> list[str]:
        """For each of the model's senses, its name among the coders.

        One whose name no coder uses takes the name that they give most of its uses, if that is
        no other sense's. So labels in any terms can be set against the found senses.
        """
        called, own = [], self._own
        theirs = own.senses[self._places]
        taken = {name for number, name in enumerate(own.names) if (own.senses == number).any()}
        for number, name in enumerate(own.names):
            votes = Counter(s for s, t in zip(senses, theirs, strict=True) if t == number)
            votes.pop(UNDECIDED, None)
            best = min(votes, key=lambda sense: (-votes[sense], sense), default=name)
            called.append(name if name in senses or best in taken else best)
        if matched := [f"“{a}” as “{b}”" for a, b in zip(own.names, called, strict=True) if a != b]:
            self.notes.append(
                f"The coders' senses have other names than the model's. By majority, it counts "
                f"{'; '.join(matched)}. That flatters its agreement a little."
            )
        return called

    def table(self) -> pl.DataFrame:
        """A row for each code, with the `model`'s sense for its use."""
        codes, own = self.by_coder.values(), self._own
        columns = {
            "id": use_ids(own.uses[self._places]),
            "coder": [code.coder for code in codes],
            "sense": [code.sense for code in codes],
            "model": [self.names[sense] for sense in self.predicted[self._places]],
            "sentence": [code.sentence for code in codes],
        }
        return pl.DataFrame(columns, dict.fromkeys(columns, pl.String))

    def places_of(self, sense: int) -> np.ndarray:
        """The uses that some coder gave this one of `names`."""
        return np.unique(self._places[self._senses == sense])

    def agreement(self) -> pl.DataFrame:
        """A row for each two coders, for each coder and the model, and for all coders at once."""
        coders = np.array([coder for _, coder in self.by_coder])
        said = {c: (self._places[coders == c], self._senses[coders == c]) for c in self.coders}
        model, rows = (self.places, self.predicted[self.places]), []
        pairs = [*combinations(said.items(), 2), *((each, (MODEL, model)) for each in said.items())]
        for (first, (its, ours)), (second, (others, theirs)) in pairs:
            shared, a, b = np.intersect1d(its, others, return_indices=True)
            if len(shared):
                same, kappa = np.mean(ours[a] == theirs[b]), cohen_kappa(ours[a], theirs[b])
                rows.append((first, second, len(shared), float(same), "Cohen's κ", float(kappa)))
        twice = int(np.sum(np.bincount(self._places) > 1))
        if len(self.coders) > 2 and twice:
            alpha = krippendorff_alpha(self._places, self._senses)
            rows.append(("all coders", None, twice, None, "Krippendorff's α", float(alpha)))  # type: ignore[arg-type]
        schema = {"first": str, "second": str, "uses": int, "agreed": float}
        schema |= {"measure": str, "value": float}
        return pl.DataFrame(rows, schema, orient="row").fill_nan(None)

    def corrected(self, model: Shares, groups: np.ndarray) -> dict[str, np.ndarray]:
        """Arrays [group, sense]. `model` are the shares of `predicted`; `groups` is -1 for none.

        A group's uses in a period with no coded use of the group could be anything.
        """
        found, alone = (np.full((3, *model.share.shape), np.nan) for _ in range(2))
        found[0], found[1], found[2] = model.share, 0, 1
        periods, homes = self._own.uses.rows["period"], groups[self.places]
        for group in np.unique(homes[homes >= 0]):
            sample, members = homes == group, groups == group
            seen = np.isin(periods, periods[self.places[sample]])
            weights, unseen = self._weights[sample], 1 - seen[members].mean()
            for sense, votes in enumerate(self._votes[sample].T):
                whole = Estimate(*(float(each[group, sense]) for each in model[1:]))
                # The model's share among the periods that were seen, with the width of its whole.
                moved = np.mean(self.predicted[members & seen] == sense) - whole.share
                part = Estimate(*np.clip(np.array(whole) + moved, 0, 1))
                predicted = self.predicted[self.places[sample]] == sense
                estimate = np.array(corrected_share(part, predicted, votes, weights))
                beyond = whole.share - (1 - unseen) * part.share, 0, unseen
                found[:, group, sense] = (1 - unseen) * estimate + beyond
                alone[:, group, sense] = (1 - unseen) * np.array(
                    sample_share(votes, weights)
                ) + beyond
        coded = np.bincount(homes[homes >= 0], minlength=len(model.share))[:, None]
        columns = dict(zip(Estimate._fields, found.clip(0, 1), strict=True))
        columns |= {
            f"sample_{name}": each
            for name, each in zip(Estimate._fields, alone.clip(0, 1), strict=True)
        }
        return columns | {"coded": np.broadcast_to(coded, model.share.shape)}


def _folded(name: str) -> str:
    """What the ways of typing one sense's name share."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")
