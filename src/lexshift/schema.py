"""Format 2 of the run folder: what run.json holds, and which file holds each other part."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

FORMAT = 2
Command = Literal["compare", "timeline", "index", "stability"]


class Input(TypedDict):
    """One corpus, or one set of vectors."""

    name: str
    path: str | None  # None for an object in Python
    formats: dict[str, int]  # the number of files in each
    fingerprint: str  # a SHA-256 of its text and its own metadata


class Period(TypedDict):
    """A period or a group. Vectors that were trained elsewhere have only a name and a number."""

    name: str
    documents: NotRequired[int]
    groups: NotRequired[int]  # independent witnesses
    sentences: NotRequired[int]
    words: NotRequired[int]
    vectors: NotRequired[int]
    thin: NotRequired[bool]
    years: NotRequired[list[int]]  # of its first and its last text


class IndexPlace(TypedDict):
    """`sample` is an index of some sentences only, which is all that format 1 kept."""

    kept: Literal["run", "cache", "sample", "nowhere"]
    path: NotRequired[str]  # its folder in the cache


class Differences(TypedDict):
    """How a run that was made again differs from the first. Each entry is a sentence."""

    inputs: list[str]
    versions: list[str]
    results: list[str]


class Witnesses(TypedDict):
    """What the tests take as independent: documents, runs of rows, or a column's values."""

    how: Literal["documents", "runs", "column", "given"]
    column: str | None
    count: int


class Strata(TypedDict):
    """The columns and spans of time that all periods were given the same mix of."""

    by: list[str]
    kept: list[float]  # the share of each period's words


class Family(TypedDict):
    """A passage that was printed again."""

    copies: int
    sentences: int
    words: int  # in all the copies
    opening: str | None  # None with --no-text


class Reuse(TypedDict):
    period: str
    sentences: int  # that are copies
    share: float  # of the words
    families: list[Family]  # the largest


class RespellingFacts(TypedDict):
    """The pairs that were applied are in `wording`."""

    found: int
    applied: int
    rules: list[dict[str, Any]]  # letters `written` `for` others `in` some periods, in `words`
    commonest: list[dict[str, Any]]  # a form as `written` and `read as`, `in` those, with `uses`
    replaced: list[list[str]]  # an earlier form, and the later that took its place
    caveats: dict[str, str]  # for each word that collides with another
    tinged: list[str]  # words with a few uses that are misreadings of others
    misleading: list[str]  # colliding words, beside which no use is tested for a sense
    repunctuated: list[str]  # words that differ only in where their sentences end


class Check(TypedDict):
    """One variation of a run, under which its changed words were judged again."""

    kind: Literal["seed", "cut", "sources"]
    name: str  # as in the table's `failed_checks`
    survivors: NotRequired[int]


class Robustness(TypedDict):
    findings: int  # the changed words
    survivors: int  # of every check
    checks: list[Check]
    sources: list[str]  # the columns whose values were sources, beside the witnesses


class Choices(TypedDict, total=False):
    """What a run found in its corpus, and allowed for, without being asked."""

    witnesses: Witnesses
    strata: Strata
    reuse: list[Reuse]
    respelling: RespellingFacts


class Record(Choices):
    """run.json, apart from `format` and `files`."""

    command: Command
    settings: dict[str, Any]  # by keyword
    versions: dict[str, str]
    inputs: list[Input]
    lists: dict[str, str | None]  # the paths of the targets, the metadata and other lists
    fingerprints: dict[str, str]  # a SHA-256 of each such list, and of the `design` that resulted
    wording: dict[str, Any]  # the `Tokenization`, with each file replaced by what it said
    periods: list[Period]
    method: dict[str, Any]  # what the method chose or found
    index: IndexPlace
    notes: list[str]
    headlines: list[str]  # those of the notes that open the report
    robustness: NotRequired[Robustness]  # with --robustness
    differences: NotRequired[Differences]  # in a run that `rerun` made


RESPELLINGS = "respellings.csv"  # for people, and for --normalize
INDEX_PARTS = {
    "text": "index/text.varint",  # rows of `pieces`
    "text_offsets": "index/text_offsets.npy",  # the byte that each sentence starts at, then the end
    "postings": "index/postings.varint",  # for each word, the gaps between its sentences
    "posting_offsets": "index/posting_offsets.npy",
    "status": "index/status.npy",
    "priorities": "index/priorities.npy",
    "pieces": "index/pieces.parquet",
    "vocabulary": "index/vocabulary.parquet",
    "phrases": "index/phrases.npy",
}
# What --no-text leaves out: the text, the metadata, and what serves only to read them.
TEXT_PARTS = INDEX_PARTS | {
    "documents": "data/documents.parquet",
    "contexts": "data/contexts.parquet",  # each context word's `id` and `vector`
    "metric": "data/metric.parquet",  # by axis: its `projection`, and each period's `centres`
    "embeddings": "data/embeddings.parquet",  # from a contextual model: `id`, `use`, `vector`
    "senses": "data/senses.parquet",  # each gained or lost one, with its `direction`
}
PARTS = TEXT_PARTS | {
    "table": "data/table.parquet",
    "explanations": "data/explanations.json",
    "words": "data/words.parquet",  # `word`, `key`, `id`, `counts` by bin, `likely_name`
    "bins": "data/bins.parquet",  # `period`, `name`, `words`
    "neighbours": "data/neighbours.parquet",  # `period`, `id`, and a vector from each model
    "cuts": "data/cuts.parquet",  # with many periods or groups: `id`, and its `stats.sides` cut
    "paths": "data/paths.parquet",  # with those too: `id`, `period`, and the distances
    "old": "vectors/old.bin",
    "new": "vectors/new.bin",
}


def checked_record(record: Any) -> Record:
    """Raises a `ValueError` that names the first entry which does not fit `Record`."""
    from pydantic import TypeAdapter, ValidationError

    try:
        TypeAdapter(Record).validate_python(record, strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg'].lower()}") from None
    return record
