"""Rows that belong together are found unasked, and groups are compared at like dates."""

import numpy as np
import polars as pl
import pytest

import lexshift
from lexshift.corpus.opening import Opened
from lexshift.execution.runner import Runner
from lexshift.notes import Headline
from lexshift.settings import INSPECT, Machine, Options


@pytest.fixture(scope="module")
def periods_of():
    with Runner(Machine(quiet=True, no_cache=True)) as runner:
        yield lambda *corpora, **given: Opened(
            corpora, None, Options(given, *INSPECT), runner
        ).periods()


@pytest.fixture(scope="module")
def paragraphs():
    """40 books of 60 paragraphs. A book, an author and a genre each favour some words.

    Each author wrote two books, in one period. Each genre is as common in both periods.
    """
    random, rows = np.random.default_rng(0), []
    for book in range(40):
        author, genre = book // 2, book % 10
        pools = [
            np.arange(4000),
            *(start + np.arange(40) for start in (40 * book, 2000 + 40 * author)),
        ]
        pools.append(3000 + 40 * genre + np.arange(40))
        for _ in range(60):
            words = np.concatenate(
                [random.choice(p, n) for p, n in zip(pools, (44, 8, 4, 4), strict=True)]
            )
            text = " ".join(f"w{word}" for word in random.permutation(words))
            rows.append((text, 1850 + 100 * (book >= 20), f"b{book}", f"a{author}", f"g{genre}"))
    table = pl.DataFrame(rows, ["text", "year", "opus", "quill", "kind"], orient="row")
    return table.with_columns(batch=pl.col("year") + random.integers(30, size=len(table)))


def shuffled(table):
    return table.sample(fraction=1, shuffle=True, seed=1)


@pytest.mark.parametrize(
    ("dropped", "column", "count"),
    [([], "quill", 20), (["quill"], "opus", 40), (["quill", "opus"], None, 2400)],
)
def test_the_column_is_found_by_its_text_and_not_its_name(
    periods_of, paragraphs, dropped, column, count
):
    found = periods_of(shuffled(paragraphs).drop(dropped), split=1900)
    assert (found.facts["witnesses"]["column"], found.facts["witnesses"]["count"]) == (
        column,
        count,
    )
    assert sum(text.group_count for text in found.texts) == count
    assert any(f"same {column} " in note for note in found.notes) == bool(column)


def test_an_author_who_spans_the_periods_costs_no_power(periods_of, paragraphs):
    dealt = paragraphs.with_columns(year=1850 + 100 * (pl.int_range(pl.len()) // 60 % 2))
    assert periods_of(dealt.drop("kind"), split=1900).facts["witnesses"]["column"] == "opus"


def test_two_tables_may_number_their_books_alike(periods_of, paragraphs):
    table = paragraphs.select("text", "year", n=pl.int_range(pl.len()) // 60 % 20)
    table = table.with_columns(n=pl.when(year=1950).then((pl.col("n") + 3) % 20).otherwise("n"))
    found = periods_of(*shuffled(table).partition_by("year"))
    assert [text.group_count for text in found.texts] == [20, 20]


def test_without_a_column_runs_of_rows_are_found(periods_of, paragraphs):
    found = periods_of(paragraphs.select("text", "year"), split=1900)
    assert found.facts["witnesses"]["how"] == "runs"
    assert 16 <= found.facts["witnesses"]["count"] <= 60
    homes = found.documents.with_columns(paragraphs["quill"]).group_by("quill", "@block").len()
    assert homes.group_by("@block").agg(pl.max("len"))["len"].sum() > 0.75 * len(paragraphs)


@pytest.mark.parametrize(("block_by", "count"), [("none", 2400), ("kind", 20)])
def test_the_user_has_the_last_word(periods_of, paragraphs, block_by, count):
    found = periods_of(paragraphs, split=1900, block_by=block_by)
    assert sum(text.group_count for text in found.texts) == count


def speeches(years_a, years_b):
    random = np.random.default_rng(0)
    rows = [
        (group, year, ". ".join(f"Era{year // 10} w{n}" for n in random.integers(999, size=200)))
        for group, years in (("a", years_a), ("b", years_b))
        for year in years
    ]
    return pl.DataFrame(rows, ["group", "year", "text"], orient="row")


def era_shares(text):
    eras = text.store.vocabulary["word"].str.starts_with("era").to_numpy()
    return text.counts[eras] / text.counts[eras].sum()


def headlines(found):
    return " ".join(note for note in found.notes if isinstance(note, Headline))


def test_groups_are_compared_where_their_dates_overlap(periods_of):
    table = speeches([*range(1800, 1900), *range(1850, 1870)], range(1850, 1950))
    found = periods_of(table, by="group")
    assert "median is 1854 for a and 1899 for b" in headlines(found)
    assert found.facts["strata"]["by"] == ["decade"]
    assert np.abs(era_shares(found.texts[0]) - era_shares(found.texts[1])).max() < 0.01
    assert found.documents["@year"].is_between(1850, 1899).all()
    whole = periods_of(table, by="group", control="none")
    assert len(whole.documents) == len(table) and "only their dates" in headlines(whole)


def test_groups_that_never_overlap_are_compared_whole_with_a_warning(periods_of):
    found = periods_of(speeches(range(1800, 1850), range(1900, 1950)), by="group")
    assert len(found.documents) == 100 and "overlap too little" in headlines(found)


@pytest.mark.parametrize("seed", range(3))
def test_groups_dealt_at_random_lose_nothing(periods_of, seed):
    years = np.random.default_rng(seed).permutation(np.arange(1800, 1920)).tolist()
    found = periods_of(speeches(years[:60], years[60:]), by="group")
    assert not headlines(found) and sum(text.words for text in found.texts) == 120 * 400


def test_groups_that_take_turns_are_matched_in_spans_of_years(periods_of):
    years = np.arange(1800, 1960)
    table = speeches(years[years // 4 % 2 == 0].tolist(), years[years // 4 % 2 == 1].tolist())
    strata = periods_of(table, by="group", control="year").facts["strata"]
    assert strata["by"] == ["span of 5 years"] and min(strata["kept"]) > 0.25


def test_control_takes_columns_and_spans_of_time(periods_of):
    table = speeches(range(1800, 1900), range(1850, 1950)).with_columns(odd=pl.col("year") % 2)
    found = periods_of(table, by="group", control="odd,decade")
    assert found.facts["strata"]["by"] == ["odd", "decade"] and len(found.documents) == 100
    with pytest.raises(lexshift.LexshiftError, match="needs the documents' dates"):
        periods_of(table.drop("year"), by="group", control="decade")


def test_copied_posts_do_not_make_runs_of_whole_works(periods_of, paragraphs):
    books = paragraphs.group_by("opus", "year", maintain_order=True).agg(pl.col("text").str.join())
    posts = paragraphs.tail(10).sort("text").select(pl.all().repeat_by(40).explode())
    table = pl.concat([part.select("text", "year") for part in (books, posts)])
    assert periods_of(table, split=1900).facts["witnesses"]["how"] == "documents"
