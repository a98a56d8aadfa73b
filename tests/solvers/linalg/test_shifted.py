import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg

from trkm_bench.solvers.linalg import shifted
from trkm_bench.solvers.spaces.kernels import gaussian_kernel

SHIFTS = 10.0 ** np.arange(-10, 11, 2)


@pytest.mark.parametrize("n", [1, 2, 5, 40, 300, 1560])  # the largest may end as a band
@pytest.mark.parametrize("sigma", [0.01, 0.3, 1.0, 30.0])
@pytest.mark.parametrize("shifts", [SHIFTS, SHIFTS[:2]], ids=["reduction", "cholesky"])
def test_the_residual_is_at_rounding_level(n, sigma, shifts):
    rng = np.random.default_rng(n)
    X = rng.normal(size=(n + 3, 3))
    K, rows, r = gaussian_kernel(X, X, sigma), rng.permutation(n + 3)[:n], rng.normal(size=n)
    h, bias = shifted.solve_with_bias(K, rows, r, shifts)
    residual = h @ K[np.ix_(rows, rows)] + shifts[:, None] * h + bias[:, None] - r
    assert (np.abs(residual).max(axis=1) <= 1e-13 * (1 + np.abs(h).sum(axis=1))).all()
    assert (np.abs(h.sum(axis=1)) <= 1e-12 * (1e-3 + np.abs(h).sum(axis=1))).all()


@pytest.mark.parametrize("shifts", [SHIFTS, SHIFTS[:1]], ids=["reduction", "cholesky"])
@pytest.mark.parametrize("fast_driver_fails", [False, True])
def test_an_eigenvalue_that_rounding_made_negative_is_clipped(monkeypatch, shifts, fast_driver_fails):
    def eigh(matrix, driver):
        if fast_driver_fails and driver == "evd":
            raise linalg.LinAlgError
        return linalg.eigh(matrix, driver=driver)

    monkeypatch.setattr(shifted, "eigh", eigh)
    solutions = shifted.solve_shifted(np.diag([2.0, -1e-9]), np.ones(2), shifts)
    assert_allclose(solutions, 1 / (np.array([2.0, 0.0]) + shifts[:, None]))


def test_finishing_as_a_band_changes_only_the_rounding(monkeypatch):
    rng = np.random.default_rng(0)
    X, r, shifts = rng.normal(size=(200, 3)), rng.normal(size=200), 10.0 ** np.arange(-3, 2)
    K = gaussian_kernel(X, X, 1.0)
    tridiagonal = shifted.solve_shifted(K, r, shifts)
    monkeypatch.setattr(shifted, "BAND_FROM", 0)
    banded = shifted.solve_shifted(K, r, shifts)
    assert not np.array_equal(banded, tridiagonal)  # so the other way was really taken
    assert_allclose(banded, tridiagonal, atol=1e-7)


def test_the_few_slowest_shifts_get_a_cholesky_factor(monkeypatch):
    rng = np.random.default_rng(0)
    X, r, shifts = rng.normal(size=(600, 12)), rng.normal(size=600), np.array([100, 1e-4, 1e3, 1e-3, 10])
    K, by_cholesky, left = gaussian_kernel(X, X, 3.0), shifted._by_cholesky, []

    def watched(*arguments):
        left.extend(shifts[arguments[-1] > shifted._RESIDUAL])
        return by_cholesky(*arguments)

    monkeypatch.setattr(shifted, "_by_cholesky", watched)
    expected = [linalg.solve(K + shift * np.eye(600), r) for shift in shifts]
    assert_allclose(shifted.solve_shifted(K, r, shifts), expected, rtol=1e-6, atol=1e-12)
    assert left == [1e-4, 1e-3]
