import os
import subprocess
import sys

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from language import TOPICS
from scipy.special import expit

import lexshift
from lexshift.embeddings import sgns, tile
from lexshift.embeddings.simd import WIDTH
from lexshift.embeddings.trainer import _Model, with_defaults
from lexshift.settings import Training


def splitmix(state):
    while True:
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        bits = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        yield bits ^ bits >> 31


def textbook_sgns(weights, sentence, words, window, negatives, rate, seed):
    """The gradient steps in plain NumPy, with the kernel's random choices."""
    random = splitmix(seed)
    reaches = [1 + (next(random) % 2**32 * window >> 32) for _ in sentence]
    draws, lag = ((bits >> 32) * words >> 32 for bits in random), 2 * window + 1
    queue = [next(draws) for _ in range(len(sentence) + lag * (negatives - 1))]
    for i, (centre, reach) in enumerate(zip(sentence, reaches, strict=True)):
        outputs = [centre]
        for drawn in queue[i::lag][:negatives][::-1]:
            outputs.append(drawn if drawn != centre else next(d for d in draws if d != centre))
        outputs, labels = words + np.array(outputs), np.arange(negatives + 1) == 0
        contexts = np.r_[sentence[max(i - reach, 0) : i], sentence[i + 1 : i + reach + 1]]
        for group in range(0, len(outputs), 6):
            for begin in range(0, len(contexts), 10):
                c, o = contexts[begin : begin + 10], outputs[group : group + 6]
                steps = rate * (labels[group : group + 6] - expit(weights[c] @ weights[o].T))
                moves = steps @ weights[o], steps.T @ weights[c]
                np.add.at(weights, c, moves[0])
                np.add.at(weights, o, moves[1])


@given(
    st.integers(1, 70),
    st.integers(1, 14),
    st.integers(1, 20),
    st.integers(1, 30),
    st.integers(0, 99),
)
def test_kernel_takes_the_textbook_steps(dim, window, negatives, length, seed):
    random, words = np.random.default_rng(seed), 12
    weights = np.zeros((2 * words + 1, -(-dim // WIDTH) * WIDTH), np.float32)
    weights[:-1, :dim] = random.normal(size=(2 * words, dim)) / dim**0.25
    sentence = random.integers(words, size=length, dtype=np.int32)
    before, expected = weights.copy(), weights.astype(np.float64)
    textbook_sgns(expected, sentence, words, window, negatives, 1e-4, seed)
    keep = np.c_[np.arange(words), np.full(words, 2**31)].astype(np.uint32)
    sgns.train_sentences(
        weights, sentence, np.array([0]), np.array([length]), keep,
        sgns.alias_table(np.ones(words)), window, negatives, 1e-4, 1e-4, np.uint64(seed), 0, 0,
    )  # fmt: skip
    assert np.abs(weights - expected).max() <= 0.005 * np.abs(expected - before).max()
    assert not weights[-1].any()
    assert not weights[:, dim:].any()


@pytest.mark.parametrize("cpu", ["generic", "haswell"])
def test_kernel_on_narrower_vectors(cpu):
    if cpu == "haswell" and WIDTH < 16:
        pytest.skip("this CPU has no wider vectors than AVX2's")
    features = {"generic": "", "haswell": "+avx,+avx2,+fma"}[cpu]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", f"{__file__}::test_kernel_takes_the_textbook_steps"],
        env=os.environ | {"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": features},
        capture_output=True,
        encoding="utf-8",
    )
    assert "1 passed" in done.stdout, done.stdout


def test_sigmoid_matches_scipy_everywhere():
    @numba.njit
    def step(weights, steps, goals):
        tile.score(weights, (0,), (1, 1, 1, 1, 1, 1), steps, 0, goals, 0)

    weights, steps = np.zeros((2, WIDTH), np.float32), np.zeros(16, np.float32)
    for x in [*np.linspace(-12, 12, 200), -1e30, 1e30]:
        weights[:, 0] = x, 1
        step(weights, steps, np.repeat(np.float32([0, 1]), 16))
        assert -steps[0] == pytest.approx(expit(x), abs=1e-3)


@given(st.lists(st.floats(0.01, 1e6), min_size=1, max_size=50))
def test_alias_table_keeps_the_distribution(chances):
    table = sgns.alias_table(np.array(chances))
    stay = table[:, 0] / 2**31
    drawn = stay + np.bincount(table[:, 1], 1 - stay, len(chances))
    assert drawn / len(chances) == pytest.approx(np.array(chances) / sum(chances), abs=1e-8)


def test_vocabulary_and_subsampling_match_gensim(periods, encode, sentences):
    text, peer = encode(periods[0]), pytest.importorskip("gensim.models").Word2Vec()
    peer.build_vocab([sentence.split() for sentence in sentences(periods[0])])
    model = _Model(text, with_defaults(Training()))
    words = text.store.vocabulary["word"].gather(model.ids)
    assert set(words) == set(peer.wv.index_to_key)
    expected = [peer.wv.get_vecattr(word, "sample_int") / 2**32 for word in words]
    assert model.keep[model.ids, 1] / 2**31 == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("runs", [2**20, 77])
def test_an_epoch_visits_each_sentence_once(periods, encode, monkeypatch, runs):
    monkeypatch.setattr("lexshift.embeddings.trainer._RUNS", runs)
    model = _Model(text := encode(periods[0]), with_defaults(Training(threads=3)))
    order = np.concatenate([model._order(1, chunk) for chunk in range(model.per_epoch)])
    assert model.per_epoch > 1
    assert sorted(order) == list(range(len(text)))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"dim": 17, "window": 1, "negatives": 13},
        {"window": 40, "negatives": 1},
        {"threads": 2},
        {"threads": 8},
    ],
)
def test_neighbours_share_a_topic(periods, settings, monkeypatch):
    monkeypatch.setattr("lexshift.embeddings.training_job._FOR_THREADS", 0)
    vectors = lexshift.train(periods[0], **settings)
    matrix = np.array([vectors[word] for topic in TOPICS for word in topic])
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    nearest = np.argsort(matrix @ matrix.T)[:, -2]
    assert np.mean(nearest // 20 == np.arange(400) // 20) > 0.98


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.txt.gz"])
def test_gensim_opens_the_vectors(periods, tmp_path, name):
    vectors = lexshift.train(periods[0], dim=9, epochs=1)
    vectors.save(tmp_path / name)
    peer = pytest.importorskip("gensim.models").KeyedVectors
    loaded = peer.load_word2vec_format(tmp_path / name, binary=name == "v.bin")
    assert loaded.index_to_key == vectors.words
    assert np.array_equal(loaded.vectors, vectors.vectors)
    with pytest.raises(lexshift.LexshiftError, match="overwrite=True"):
        vectors.save(tmp_path / name)


def test_a_small_text_gets_one_thread(periods):
    one, four = (lexshift.train(periods[0], threads=n, no_cache=True).vectors for n in (1, 4))
    assert np.array_equal(one, four)
