"""Every setting, once: its default, its range and its help.

A field `keep_case` is the keyword `keep_case=` in Python and the option `--keep-case`.
"""

import codecs
import difflib
import math
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields
from typing import Any, TypeVar

from lexshift.errors import LexshiftError

UNITS = ("token", "lemma", "token+pos", "lemma+pos")
FORMATS = ("text", "csv", "excel", "json", "parquet", "conllu", "vertical", "tei", "vectors")
BATCH_SYSTEMS = ("slurm", "pbs", "sge", "lsf")
METHODS = ("calibrated", "ort-bin", "cca-bin", "cca-ranking", "random", "contextual")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def setting(
    default: Any,
    help: str,
    *,
    within: tuple[float, float] | None = None,
    choices: Sequence[str] = (),
    methods: Sequence[str] = (),
) -> Any:
    """A field. Integer bounds in `within` ask for a whole number; `methods` are those it serves."""
    rules = {"help": help, "within": within, "choices": choices, "methods": methods}
    return field(default=default, metadata=rules)


@dataclass(frozen=True)
class Settings:
    """A group of settings, checked when it is made."""

    def __post_init__(self) -> None:
        for item in fields(self):
            value = getattr(self, item.name)
            if value is not None or item.default is not None:
                object.__setattr__(self, item.name, _checked(item, value))


def _checked(item: Field, value: Any) -> Any:
    choices, within = item.metadata["choices"], item.metadata["within"]
    if choices:
        if str(value).lower() not in choices:
            raise LexshiftError(f"{flag(item.name)} is {value!r}. Choose {', '.join(choices)}.")
        return str(value).lower()
    if within:
        low, high = within
        whole = isinstance(low, int)
        number = isinstance(value, numbers.Integral if whole else numbers.Real)
        if not number or math.isnan(value) or not low <= value <= high:
            kind = "a whole number" if whole else "a number"
            raise LexshiftError(
                f"{flag(item.name)} is {value!r}. Give {kind} from {low:,} to {high:,}."
            )
        return int(value) if whole else float(value)
    return value


@dataclass(frozen=True)
class Reading(Settings):
    """Reading the corpus"""

    encoding: str = setting("utf-8", "Character encoding of the corpus files.")
    format: str | None = setting(None, "Default: by each file's name and start.", choices=FORMATS)
    text_column: str | None = setting(None, "The column or field that holds the text.")
    columns: str | None = setting(None, "A vertical file's columns, as in word,lemma,pos.")

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            "".encode(codecs.lookup(self.encoding).name)
        except LookupError:
            raise LexshiftError(
                f"--encoding {self.encoding!r} is unknown. Try utf-8, utf-16, cp1252 or latin-1."
            ) from None


@dataclass(frozen=True)
class Wording(Settings):
    """What counts as a word"""

    unit: str | None = setting(
        None, "Default: lemma where the corpus has lemmas, else token.", choices=UNITS
    )
    tokenizer: str = setting(
        "words",
        "words drops punctuation; whitespace takes the text as already tokenised.",
        choices=("words", "whitespace"),
    )
    keep_case: bool = setting(False, "Tell capitals from small letters.")
    phrases: str | os.PathLike | Sequence[str] | None = setting(
        None, "File of phrases, one a line, that each count as one word."
    )
    normalize: str | os.PathLike | Mapping[str, str] | None = setting(
        None, "File with a spelling, and the form to read it as, on each line."
    )
    lemmatize: str | None = setting(None, "Lemmatise in this language, such as en or de.")


@dataclass(frozen=True)
class Design(Settings):
    """Choosing the documents and the periods"""

    split: str | int | None = setting(None, "The year or date that opens the later period.")
    periods: str | Sequence | None = setting(None, "Ranges, as in 1810-1860,1960-2010.")
    every: int | None = setting(None, "Years in each period.", within=(1, 10_000))
    by: str | None = setting(None, "Compare the two groups in this column.")
    groups: str | Sequence[str] | None = setting(None, "With --by, the two values, as in A,B.")
    where: list[str] | str | None = setting(
        None, "Keep documents that meet this, as in genre=news or 'year>=1950'. Repeatable."
    )
    block_by: str | None = setting(None, "Count each value of this column as one witness.")
    balance: str | None = setting(None, "Give all periods the same mix of this column.")
    metadata: str | os.PathLike | Any = setting(None, "Table that describes the files.")
    name_pattern: str | None = setting(
        None, "Columns from file paths, as in '(?P<country>[A-Z]+)_'."
    )
    date_column: str | None = setting(None, "The column with the dates, or file.")
    date_order: str | None = setting(None, "How to read 01/02/1850.", choices=("dmy", "mdy"))

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.cuts) > 1:
            raise LexshiftError(f"{' and '.join(self.cuts)} both set the periods. Give only one.")
        if self.groups and not self.by:
            raise LexshiftError("--groups needs the column that holds them. Give --by too.")

    @property
    def cuts(self) -> list[str]:
        """The options given that cut a corpus into periods."""
        return [flag(n) for n in ("split", "periods", "every", "by") if vars(self)[n] is not None]


@dataclass(frozen=True)
class Training(Settings):
    """Training the vectors"""

    dim: int | None = setting(None, "Dimensions. Default: 100; cca-bin 150.", within=(1, 4096))
    window: int | None = setting(
        None, "Context words on each side. Default: 5; calibrated 2, 5 and 10.", within=(1, 1000)
    )
    epochs: int | None = setting(
        None, "Passes over the text. Default: 5; calibrated 3 to 12, by size.", within=(1, 10_000)
    )
    negatives: int = setting(5, "Negative samples for each word.", within=(1, 100))
    min_count: int = setting(5, "Fewest uses of a word that is trained.", within=(1, 10**9))
    sample: float = setting(1e-3, "Subsampling of frequent words; 0 is none.", within=(0.0, 1.0))
    learning_rate: float = setting(0.025, "Learning rate at the start.", within=(1e-6, 0.2))
    final_learning_rate: float = setting(1e-4, "Learning rate at the end.", within=(0.0, 0.2))
    seed: int = setting(0, "Seed of every random choice.", within=(0, 2**63 - 1))
    threads: int = setting(
        1,
        "Cores for one model of 5M words or more. Above 1, it is not bit-repeatable.",
        within=(1, 256),
    )


_TESTED, _CONTEXTUAL = ("calibrated", "contextual"), ("contextual",)
_ALIGNED = ("ort-bin", "cca-bin", "cca-ranking")


@dataclass(frozen=True)
class Alignment(Settings):
    """Aligning the vectors (the paper's systems)"""

    reverse: bool = setting(False, "Map the later space into the earlier.", methods=_ALIGNED)
    dictionary_size: int | None = setting(
        None,
        "Align on this many random shared words. Default: all; cca-ranking 5000.",
        within=(2, 10**9),
        methods=_ALIGNED,
    )
    dims: str | Sequence[int] | None = setting(
        None,
        "Dimensions of the trained pairs, such as 100-105,150. Default: the paper's 72.",
        methods=("cca-ranking",),
    )
    runs: int = setting(
        40, "Alignments of each pair.", within=(2, 10_000), methods=("cca-ranking",)
    )


@dataclass(frozen=True)
class Judging(Settings):
    """Judging change"""

    method: str | None = setting(
        None, "Default: calibrated; ort-bin for files of vectors.", choices=METHODS
    )
    effort: str = setting(
        "normal",
        "More effort trains more models, for a steadier ranking.",
        choices=("low", "normal", "high"),
        methods=("calibrated",),
    )
    false_discoveries: float = setting(
        0.05, "`changed` needs a q-value below this.", within=(1e-9, 0.5), methods=_TESTED
    )
    stable_below: float = setting(
        0.15,
        "`stable` rules out a distance above this.",
        within=(0.0, 1.0),
        methods=_TESTED,
    )
    hide_names: bool = setting(False, "Without targets, leave likely names out of the table.")
    min_uses: int = setting(
        20, "Without targets, the fewest uses in each period to be listed.", within=(1, 10**9)
    )
    threshold: float | None = setting(
        None,
        "A score above this is changed. Default: the mean; cca-ranking the widest gap.",
        within=(0.0, 1e9),
        methods=(*_ALIGNED, "random"),
    )


@dataclass(frozen=True)
class Opinion(Settings):
    """A second opinion (--method contextual)"""

    model: str | os.PathLike = setting(
        "pierluigic/xl-lexeme", "A name on Hugging Face, or a folder.", methods=_CONTEXTUAL
    )
    pooling: str | None = setting(
        None,
        "marked is XL-LEXEME's way; target takes the word's own vectors. Default: by the model.",
        choices=("marked", "target"),
        methods=_CONTEXTUAL,
    )
    uses: int = setting(
        100, "Uses of a word to embed, in each period.", within=(5, 300), methods=_CONTEXTUAL
    )
    earlier: str | os.PathLike | Any = setting(
        None,
        "A run to set beside this one. Its top words are the default targets.",
        methods=_CONTEXTUAL,
    )
    top: int = setting(
        20, "How many of the earlier run's words.", within=(1, 10**6), methods=_CONTEXTUAL
    )


@dataclass(frozen=True)
class Keeping(Settings):
    """What the run keeps"""

    no_text: bool = setting(False, "Keep no quotations, for a corpus that may not be shared.")


@dataclass(frozen=True)
class Machine(Settings):
    """Using the machine"""

    workers: int | None = setting(
        None, "Cores to use, or jobs to ask a cluster for. Default: all; 4.", within=(1, 4096)
    )
    quiet: bool = setting(False, "Show no progress.")
    cache: str | os.PathLike | None = setting(
        None, "Folder for finished work. Default: $LEXSHIFT_CACHE, or the user's cache."
    )
    cache_size: float = setting(20.0, "Gigabytes that the cache keeps.", within=(0.0, 1e6))
    no_cache: bool = setting(False, "Reuse nothing, and leave nothing in the cache.")
    cluster: str | None = setting(None, "A Dask scheduler's address, or slurm, pbs, sge or lsf.")
    cluster_option: list[str] | Mapping[str, Any] | None = setting(
        None, "A dask-jobqueue setting, as in queue=short or memory=16GB. Repeatable."
    )
    executor: Any = setting(None, "In Python, a Dask client or any executor to run the jobs.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cluster and self.executor:
            raise LexshiftError("cluster and executor both say where to run. Give only one.")
        if self.cluster_option and (self.cluster or "").lower() not in BATCH_SYSTEMS:
            raise LexshiftError("--cluster-option is for --cluster slurm, pbs, sge or lsf.")


INSPECT = (Design, Reading, Wording, Machine)
TRAIN = (Design, Reading, Wording, Training, Machine)
STABILITY = (Design, Reading, Wording, Training, Alignment, Machine)
COMPARE = (Judging, Opinion, Keeping, *STABILITY)
TIMELINE = (Judging, Keeping, *TRAIN)

Group = TypeVar("Group", bound=Settings)


class Options:
    """The keywords of one call, sorted into their groups."""

    def __init__(self, given: Mapping[str, Any], *groups: type[Settings]) -> None:
        known = {item.name: item for group in groups for item in fields(group)}
        for name in given.keys() - known.keys():
            close = difflib.get_close_matches(name, known, n=1, cutoff=0)[0]
            raise LexshiftError(f"There is no setting {name!r} here. Did you mean {close!r}?")
        self._groups = {
            group: group(**{f.name: given[f.name] for f in fields(group) if f.name in given})
            for group in groups
        }
        method = self[Judging].method if Judging in groups else None
        for name, value in given.items():
            served = known[name].metadata["methods"]
            if method and served and method not in served and value != known[name].default:
                raise LexshiftError(
                    f"{flag(name)} does not apply to --method {method}. "
                    f"Leave it out, or use --method {' or '.join(served)}."
                )

    def __getitem__(self, group: type[Group]) -> Group:
        chosen = self._groups[group]
        assert isinstance(chosen, group)
        return chosen

    def record(self) -> dict[str, Any]:
        """The settings that bear on a result."""
        groups = (chosen for group, chosen in self._groups.items() if group is not Machine)
        return {name: _plain(value) for chosen in groups for name, value in vars(chosen).items()}


def _plain(value: Any) -> Any:
    """A value as JSON can hold it."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return (
        f"a {type(value).__name__}"
        if isinstance(value, Iterable) or hasattr(value, "lazy") or hasattr(value, "table")
        else str(value)
    )
