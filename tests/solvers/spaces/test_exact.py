import numpy as np
from numpy.testing import assert_allclose

from trkm_bench.solvers.spaces.kernel_cache import KernelCache


def test_a_kernel_dual_keeps_the_order_of_the_rows_that_it_is_given():
    rng = np.random.default_rng(0)
    X, rows = rng.normal(size=(12, 2)), rng.permutation(12)
    dual = KernelCache(X).space(np.arange(12), sigma=1.0, landmarks=None).kernel_dual(rows)
    # The function with a single coefficient of 1 takes the values of that row of Q.
    assert_allclose(dual.functions(np.eye(12), np.ones(12, bool))(X[rows]), np.array(dual.Q), atol=1e-12)
