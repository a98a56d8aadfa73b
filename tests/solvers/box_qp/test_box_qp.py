"""The duality gap, recomputed here from scratch, proves an answer optimal whatever found it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.literal.trkm_paper import box_qp, kernel
from trkm_bench.solvers.box_qp import Hessian, solve_box_qp

PENALTIES = 10.0 ** np.arange(-5, 6)[:, None]


def factor(kind, rng, n=70):
    X = rng.normal(size=(n, 2))
    if kind == "tall":
        return rng.normal(size=(n, 4))
    if kind == "repeated":
        X = X[rng.integers(12, size=n)]
    return kernel(X, X, {"easy": 0.02, "hard": 1.0, "repeated": 1.0, "nearly constant": 30.0}[kind])


def relative_gap(Q, v, a, bias, lower, upper, epsilon):
    t = v - Q @ a - bias
    loss = np.maximum(0, np.maximum(upper * (t - epsilon), lower * (t + epsilon)))
    gap = (loss - (a * t - epsilon * np.abs(a))).sum()
    return gap / (a @ Q @ a / 2 + loss.sum() + np.maximum(upper, -lower).max())


@pytest.mark.parametrize("kind", ["easy", "hard", "repeated", "nearly constant", "tall"])
@pytest.mark.parametrize("loss", ["hinge", "pinball", "svm", "svr"])
@pytest.mark.parametrize("seed", range(4))
def test_every_box_is_solved_walked_or_alone(kind, loss, seed):
    rng = np.random.default_rng(seed)
    W = factor(kind, rng)
    Q, v = W @ W.T, rng.normal(size=len(W))
    lower, upper = (
        np.zeros((11, len(v))) - PENALTIES * {"hinge": 0, "pinball": 0.3}.get(loss, 1),
        PENALTIES + 0 * v,
    )
    if loss == "svm":
        v = np.sign(v)
        lower, upper = lower * (v < 0), upper * (v > 0)
    options = {"epsilon": 0.1 * (loss == "svr"), "has_bias": loss in ("svm", "svr")}

    walked = solve_box_qp(Hessian.from_factor(W), v, lower, upper, **options)
    for box in range(len(PENALTIES)):
        alone = solve_box_qp(Hessian.from_factor(W), v, lower[[box]], upper[[box]], **options)
        for solved, row in ((walked, box), (alone, 0)):
            a = solved.a[row]
            assert solved.converged[row]
            assert ((lower[box] <= a) & (a <= upper[box])).all()
            assert not options["has_bias"] or abs(a.sum()) <= 1e-8 * np.abs(a).sum()
            assert relative_gap(Q, v, a, solved.bias[row], lower[box], upper[box], options["epsilon"]) < 1e-6


def test_it_agrees_with_cvxopt():
    rng = np.random.default_rng(0)
    W, v = factor("hard", rng), rng.normal(size=70)
    ours = solve_box_qp(Hessian.from_factor(W), v, np.array([[-2.0]]), np.array([[5.0]])).a[0]
    assert_allclose(ours @ W, box_qp(W @ W.T, v, -2.0, 5.0) @ W, atol=1e-6)


def test_a_zero_matrix_sends_every_variable_to_a_bound():
    solved = solve_box_qp(
        Hessian(np.zeros((3, 3))), np.array([1.0, -1.0, 2.0]), np.array([[-1.0]]), np.array([[4.0]])
    )
    assert solved.a.tolist() == [[4, -1, 4]]


@pytest.mark.parametrize("seed", range(4))
def test_a_box_of_no_width_has_a_bias_and_spoils_no_later_box(seed):
    rng = np.random.default_rng(seed)
    W, v, C = factor("tall", rng, n=10), rng.normal(size=10), np.array([[0.0], [100.0], [10.0]])
    solved = solve_box_qp(Hessian.from_factor(W), v, -C, C, 0.1, has_bias=True)
    assert solved.converged.all()
    assert np.isfinite(solved.bias).all()
    for box in (1, 2):
        assert relative_gap(W @ W.T, v, solved.a[box], solved.bias[box], -C[box], C[box], 0.1) < 1e-6


def test_an_unsolvable_problem_is_reported_not_hidden():
    solved = solve_box_qp(Hessian(np.full((3, 3), np.nan)), np.ones(3), np.zeros((1, 1)), np.ones((1, 1)))
    assert not solved.converged[0]
