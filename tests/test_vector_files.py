import numpy as np
import pytest
from language import CHANGED, GRAMMAR, STEADY
from scipy.stats import ortho_group

import lexshift
from lexshift import LexshiftError

KeyedVectors = pytest.importorskip("gensim.models").KeyedVectors
WORDS = ["Plane", "plane", *(f"wörd{n}" for n in range(200))]


def spaces():
    """A space, and a rotated copy in which `Plane` moved and the last word is another."""
    vectors = np.random.default_rng(0).normal(size=(len(WORDS), 12))
    old, new = KeyedVectors(12), KeyedVectors(12)
    old.add_vectors(WORDS, vectors)
    vectors[0] *= -1
    new.add_vectors([*WORDS[:-1], "novel"], vectors @ ortho_group.rvs(12, random_state=0))
    return old, new


@pytest.mark.parametrize("method", [None, "cca-bin", "cca-ranking"])
@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("a.txt", {}),
        ("a.vec.gz", {}),
        ("a.bin", {"binary": True}),
        ("glove.txt", {"write_header": False}),
    ],
)
def test_files_that_gensim_wrote(tmp_path, name, layout, method):
    paths = [tmp_path / f"{side}{name}" for side in "01"]
    for space, path in zip(spaces(), paths, strict=True):
        space.save_word2vec_format(str(path), **layout)
    targets = ["plane", "wörd1", "wörd2", "wörd3", "novel", WORDS[-1], "absent"]
    table = lexshift.compare(*paths, targets=targets, method=method).table
    assert table["word"][0] == "plane"
    assert table["distance"][0] > 1.9
    assert table["distance"][1] < 0.02
    assert table["verdict"][4:].to_list() == ["new", "gone", "rare"]
    assert table["count_old"].is_null().all()


def test_what_vectors_cannot_do_is_refused(tmp_path, periods):
    old, new = spaces()
    assert lexshift.compare(old, new).table["word"][0] == "plane"
    old.save_word2vec_format(str(cut := tmp_path / "cut.bin"), binary=True)
    cut.write_bytes(cut.read_bytes()[:-60])
    for inputs, settings, message in [
        ((old, new), {"method": "calibrated"}, "needs the texts"),
        ((old, new), {"window": 3}, "already trained"),
        ((old, periods[1]), {}, "Only one"),
        ((cut, new), {}, "cut.bin is damaged"),
    ]:
        with pytest.raises(LexshiftError, match=message):
            lexshift.compare(*inputs, **settings)


def test_gensim_opens_the_aligned_spaces(tmp_path, periods):
    phrase = " ".join(GRAMMAR[:2])
    result = lexshift.compare(*periods, targets=[phrase, *CHANGED, *STEADY], method="ort-bin")
    result.save(tmp_path)
    old, new = (
        KeyedVectors.load_word2vec_format(tmp_path / f"vectors/{n}.bin", binary=True)
        for n in ("old", "new")
    )
    for word, distance in result.table.select("word", "distance").rows():
        key = word.replace(" ", "_")
        assert 1 - old.cosine_similarities(old[key], [new[key]])[0] == pytest.approx(
            distance, abs=1e-5
        )


def test_a_row_of_zeros_is_an_absent_word(tmp_path):
    old, new = spaces()
    old.vectors[2] = new.vectors[3] = old.vectors[4] = new.vectors[4] = 0
    new.save_word2vec_format(str(tmp_path / "new.vec"))
    table = lexshift.compare(old, tmp_path / "new.vec", targets=WORDS[2:9]).table
    verdicts = dict(table.select("word", "verdict").rows())
    assert [verdicts[word] for word in WORDS[2:5]] == ["new", "gone", "rare"]
