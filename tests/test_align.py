import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import orthogonal_procrustes
from sklearn.cross_decomposition import CCA

from lexshift.embeddings.align import Aligned, cca, orthogonal
from lexshift.stats.geometry import cosine_distance


def related(seed, dim):
    random = np.random.default_rng(seed)
    a = random.normal(size=(300, dim)) * random.uniform(0.5, 2, dim)
    b = a @ random.normal(size=(dim, dim)) + random.normal(size=a.shape)
    return a - a.mean(axis=0), b - b.mean(axis=0)


@given(st.integers(0, 999), st.integers(1, 30))
def test_orthogonal_matches_scipy(seed, dim):
    a, b = related(seed, dim)
    assert orthogonal(a, b) == pytest.approx(orthogonal_procrustes(a, b)[0], abs=1e-8)


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_cca_is_the_papers_equation_3_with_scikit_learns_weights(seed, reverse):
    a, b = related(seed, 5)[:: -1 if reverse else 1]
    fitted = CCA(5, scale=False, tol=1e-20, max_iter=50_000).fit(a, b)
    source, target = (
        w / (x @ w).std(axis=0) for x, w in ((a, fitted.x_rotations_), (b, fitted.y_rotations_))
    )
    assert cca(a, b) == pytest.approx(source @ np.linalg.inv(target), abs=1e-4)


@pytest.mark.parametrize(("fit", "symmetric"), [(orthogonal, True), (cca, False)])
def test_direction(fit, symmetric):
    def distances(old, new, reverse):
        aligned = Aligned(old, new, fit, reverse)
        return cosine_distance(aligned.place(0, old), aligned.place(1, new))

    a, b = related(0, 8)
    assert distances(a, b, True) == pytest.approx(distances(b, a, False), abs=1e-5)
    assert np.allclose(distances(a, b, True), distances(a, b, False), atol=1e-5) == symmetric


def test_cca_survives_a_flat_dimension():
    a, _ = related(0, 6)
    a[:, 0] = 0
    assert a @ cca(a, a) == pytest.approx(a, abs=1e-8)
