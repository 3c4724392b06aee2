"""Are lexshift's vectors as good as gensim's? Both train on the same tokens, over three seeds."""

from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from scipy.stats import spearmanr

import lexshift
from benchmarks import peer
from benchmarks.common import Data, encoded, heading, main, row, sized, spread, write_lines
from lexshift.io.lists import read_gold

SEEDS = sized((1, 2, 3), (1,))


def spaces(data: Data, corpus: object) -> dict[str, list[KeyedVectors]]:
    with encoded(corpus) as text:
        lines = write_lines(text, data.scratch / "lines.txt")
    with peer.two_processes() as pool:
        theirs = pool.map(peer.train, [lines] * len(SEEDS), SEEDS)
        found: dict[str, list[KeyedVectors]] = {"gensim": list(theirs)}
    for name, threads in (("lexshift", 1), ("lexshift, 2 threads", 2)):
        for seed in SEEDS:
            ours = lexshift.train(corpus, seed=seed, threads=threads, quiet=True)
            found.setdefault(name, []).append(space := KeyedVectors(ours.vectors.shape[1]))
            space.add_vectors(ours.words, ours.vectors)
    return found


def similarity(data: Data) -> None:
    heading("Word similarity, Spearman, later UN period", "trainer", "WordSim-353", "SimLex-999")
    for name, models in spaces(data, data.un[1]).items():
        files = datapath("wordsim353.tsv"), datapath("simlex999.txt")
        row(name, *(spread([m.evaluate_word_pairs(f)[1][0] for m in models]) for f in files))


def gold(data: Data) -> None:
    heading("Graded change, Spearman, orthogonal alignment", "corpus", "trainer", "Spearman")
    for corpus in ("english_lemmas", "latin"):
        old, new = (spaces(data, period) for period in getattr(data, corpus))
        words, values = zip(*read_gold(data.gold(corpus, "graded")), strict=True)
        for name in old:
            moved = map(peer.distances, old[name], new[name])
            row(
                corpus,
                name,
                spread([spearmanr([d.get(w, 0) for w in words], values)[0] for d in moved]),
            )


if __name__ == "__main__":
    main(__doc__, {"similarity": similarity, "gold": gold})
