"""Degenerate tables, ties and missing scores: never a NaN, and never an unsupported claim."""

import json
import re
from dataclasses import replace
from itertools import combinations
from math import nan

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from trkm_bench.errors import InputError
from trkm_bench.stats import compare, comparisons_json, conclude, read_scores
from trkm_bench.stats.ranks import places
from trkm_bench.stats.scores import Repeats


@pytest.mark.parametrize("n", [2, 13, 14, 40])
def test_all_ties(table_of, n):
    comparison = compare(table_of(np.ones((n, 4))))
    test = comparison.friedman
    assert (test.chi2, test.chi2_tie_corrected, test.f, test.p) == (0, 0, 0, 1)
    assert {(pair.wilcoxon_p, pair.sign.p_exact, pair.ties) for pair in comparison.pairs} == {(1, 1, n)}
    assert "no difference" in conclude(comparison)
    assert "A, B, C and D have the same score on every dataset" in " ".join(comparison.notes)


def test_times_that_tie_within_their_margins_are_not_called_one_model(table_of):
    times = np.array([[1, 1.1], [2.1, 2], [3, 3.1]])
    comparison = compare(replace(table_of(times), margins=np.ones_like(times)))
    assert comparison.pairs[0].ties == 3
    assert "same score" not in " ".join(comparison.notes)


def test_perfect_agreement_is_the_strongest_result(table_of):
    comparison = compare(table_of(np.arange(31 * 9).reshape(31, 9)))
    assert comparison.friedman.f is None
    assert comparison.friedman.p == comparison.friedman.chi2_p < 1e-40
    assert json.loads(comparisons_json([comparison]))[0]["friedman"]["f"] is None


def test_two_models_get_wilcoxon(table_of):
    scores = np.column_stack([np.arange(6), 2 * np.arange(6) + 1])
    six, five = compare(table_of(scores)), compare(table_of(scores[:5]))
    assert six.friedman is None
    assert "B is significantly better than A (Wilcoxon" in conclude(six)
    assert "A is significantly better than B" in conclude(compare(table_of(scores, higher=False)))
    assert "not significant (Wilcoxon test, p = 0.0625" in conclude(five)
    assert any("cannot reach alpha" in note and "takes 6" in note for note in five.notes)
    assert "cannot reach alpha" in conclude(five, advice=False)
    assert "cannot reach alpha" not in conclude(six, advice=False)
    assert not six.notes


@pytest.mark.parametrize(
    ("scores", "why"),
    [
        ([[1, 2, 3]], "one dataset allows no significance test"),
        ([[1], [2]], "needs at least two"),
        ([[1, nan], [nan, 2]], "No dataset has a score for every model"),
        ([[nan, nan]], "no scores yet"),
    ],
)
def test_no_test_and_why(table_of, scores, why):
    comparison = compare(table_of(scores))
    assert comparison.friedman is None
    assert why in conclude(comparison)


def test_a_missing_score_drops_its_dataset_or_ranks_last(table_of):
    table = table_of([[3, 2, 1], [6, 5, 4], [nan, 8, 7]])
    dropped, last = compare(table), compare(table, missing_last=True)
    assert dropped.ranks == {"A": 1, "B": 2, "C": 3}
    assert dropped.means == last.means == {"A": 4.5, "B": 3.5, "C": 2.5}
    assert "missing scores: d2" in dropped.notes[0]
    assert last.ranks == pytest.approx({"A": 5 / 3, "B": 5 / 3, "C": 8 / 3})
    assert last.win_tie_loss()["A"]["C"] == (2, 0, 1)


def test_a_model_with_no_score_does_not_sink_the_others(table_of):
    comparison = compare(table_of([[1, 2, nan], [3, 4, nan]]))
    assert comparison.ranks == {"A": 2, "B": 1}
    assert "no score at all: C" in comparison.notes[0]


def test_accuracies_tie_on_equal_counts_only(table_of):
    correct = np.arange(1, 93)
    scores = np.column_stack([100 * (correct / 92), 100 * correct / 92, 100 * (correct / 92 - 1 / 5e6)])
    assert (scores[:, 0] != scores[:, 1]).any()
    assert compare(table_of(scores)).ranks == {"A": 1.5, "B": 1.5, "C": 3}


def test_errors_tie_within_a_millionth_of_the_best_of_their_group(table_of):
    table = table_of([2 * (1 + np.array([0, 0.7e-6, 1.4e-6, 2.1e-6]))], higher=False, metric="rmse")
    assert list(compare(table).ranks.values()) == [1.5, 1.5, 3.5, 3.5]
    assert places(table).tolist() == [[1, 1, 2, 2]]


def test_one_model_under_two_names_is_ranked_once(table_of):
    comparison = compare(table_of([[3, 3, 1, 2], [6, 6, 5, 4]], same_as={"B": "A"}), control="B")
    assert comparison.ranks == {"A": 1, "C": 2.5, "D": 2.5}
    assert comparison.means["B"] == 4.5
    assert {test.control for test in comparison.control} == {"A"}
    assert "B and A are one model by construction" in comparison.notes[0]
    assert "B" in compare(table_of([[nan, 3, 1], [nan, 6, 5]], same_as={"B": "A"})).ranks


def test_repeated_datasets_are_told_by_content_where_it_is_known(table_of):
    scores = [[1, 2, 3], [1, 2, 3], [100, 100, 100], [100, 100, 100]]
    assert compare(table_of(scores)).repeated_datasets == [["d0", "d1"]]
    assert compare(table_of(scores, fingerprints={"d1": "x", "d2": "x"})).repeated_datasets == [["d1", "d2"]]


def test_repeats_that_never_vary_prove_nothing(table_of):
    repeats = Repeats(np.tile([0.9, 0.8, 0.8], (3, 1)), 0.5)
    comparison = compare(table_of([[0.9, 0.8, 0.8]], repeats={"d0": repeats}))
    assert {(pair.t, pair.p) for pair in comparison.repeated_pairs} == {(None, 1)}
    assert "not significantly better than any other" in conclude(comparison)


def test_bad_options_are_named(table_of):
    table = table_of([[1, 2], [3, 4]])
    for alpha in (0, 1, 5, nan):
        with pytest.raises(InputError, match="alpha"):
            compare(table, alpha)
    with pytest.raises(InputError, match="Did you mean 'A'"):
        compare(table, control="a")


@pytest.mark.filterwarnings("error")
def test_random_tables_keep_every_invariant(table_of):
    rng = np.random.default_rng(0)
    for _ in range(200):
        n, k = rng.integers(1, 30), rng.integers(1, 7)
        scores = rng.integers(0, 4, (n, k)) + rng.integers(0, 2) * np.arange(k, dtype=float)
        scores[rng.random((n, k)) < rng.choice([0, 0.05, 0.6])] = nan
        last = bool(rng.integers(2))
        comparison = compare(table_of(scores), control="A", missing_last=last)
        json.loads(comparisons_json([comparison]), parse_constant=pytest.fail)

        ranked = len(comparison.ranks)
        assert sum(comparison.ranks.values()) == pytest.approx(ranked * (ranked + 1) / 2)
        assert compare(table_of(-scores[::-1], higher=False), missing_last=last).ranks == comparison.ranks
        if comparison.nemenyi:
            different = set(comparison.nemenyi.different)
            assert comparison.friedman.significant or not different
            claims = re.search("(?<!not )significantly (better|worse)", conclude(comparison))
            assert bool(claims) == bool(comparison.different)
            for pair in combinations(comparison.order, 2):
                joined = any(set(pair) <= set(clique) for clique in comparison.nemenyi.cliques)
                assert joined != (pair in different)


def test_no_test_on_errors_depends_on_a_datasets_units(tmp_path):
    errors = (1 + np.arange(10) / 7)[:, None] * np.array([[1, 1.2]] * 8 + [[1, 0.99]] * 2)
    pairs = []
    for units in (1, np.array([[1]] * 8 + [[1000]] * 2)):
        rows = (f"d{i},{a},{b}\n" for i, (a, b) in enumerate(errors * units))
        (tmp_path / "rmse.csv").write_text("dataset,A,B\n" + "".join(rows))
        pairs += compare(*read_scores(tmp_path / "rmse.csv")).pairs
    assert (
        pairs[0].wilcoxon_p
        == pairs[1].wilcoxon_p
        == pytest.approx(
            stats.wilcoxon(
                np.log(errors[:, 0] / errors[:, 1]).round(9), method=stats.PermutationMethod()
            ).pvalue
        )
    )
    assert vars(pairs[0].difference) == pytest.approx(vars(pairs[1].difference))


def seven_models():
    return np.random.default_rng(3).normal(np.arange(7) / 4, size=(20, 7))


def test_with_a_control_the_correction_covers_only_its_pairs(table_of):
    scores = seven_models()
    comparison = compare(table_of(scores), control="F", post_hoc="wilcoxon")
    raw = np.array([stats.wilcoxon(scores[:, 5], scores[:, j]).pvalue for j in (0, 1, 2, 3, 4, 6)])
    expected = multipletests(raw, method="holm")[1]
    assert [pair.wilcoxon_p_holm for pair in comparison.tested_pairs] == pytest.approx(expected)
    assert {*comparison.different} == {("F", m) for m, p in zip("ABCDEG", expected, strict=True) if p < 0.05}
    assert conclude(comparison).startswith("F has a mean rank of")
    assert "Wilcoxon test with Holm's correction for 6 comparisons" in conclude(comparison)

    table = table_of([scores.mean(axis=0)], repeats={"d0": Repeats(scores, 0)})
    over_splits = [pair for pair in compare(table, control="F").repeated_pairs if pair.has("F")]
    raw = [stats.ttest_rel(scores[:, 5], scores[:, j]).pvalue for j in (0, 1, 2, 3, 4, 6)]
    assert [pair.p_holm for pair in over_splits] == pytest.approx(multipletests(raw, method="holm")[1])


def test_the_conclusion_says_where_the_control_loses(table_of):
    table = table_of(np.arange(20)[:, None] + np.array([0, 1, 2]))
    assert (
        "B has a mean rank of 2.00 on 20 datasets (in place 2 of 3) and is significantly better than A, "
        "but significantly worse than C (test on mean ranks" in conclude(compare(table, control="B"))
    )
    assert "A is significantly worse than B" in conclude(compare(table.without(models="C"), control="A"))


def test_wilcoxons_verdict_ignores_where_the_other_models_rank(table_of):
    def verdicts(others):
        table = table_of(np.arange(12)[:, None] + np.array([0, 1, *others]))
        return [("B", "A") in compare(table, post_hoc=test).different for test in ("nemenyi", "wilcoxon")]

    assert verdicts([0.3, 0.6]) == [True, True]
    assert verdicts([2, 3]) == [False, True]


def test_the_rope_gives_all_four_verdicts(table_of):
    rng = np.random.default_rng(0)
    scores = 80 + rng.normal([0, -5, 0, 5, 0], [0.1, 0.1, 0.1, 0.1, 0], size=(12, 5))
    scores[:, 4] += [3, -3] * 6
    comparison = compare(table_of(scores), control="A", rope=1)
    assert "A is better than B; equivalent to C; worse than D; undecided against E" in conclude(comparison)
    assert comparisons_json([comparison]) == comparisons_json(
        [compare(table_of(scores), control="A", rope=1)]
    )


def test_a_rope_in_percent_ignores_the_units_of_errors(table_of):
    errors = np.random.default_rng(0).uniform(1, 1.05, (10, 2))
    plain, rescaled = (
        compare(table_of(errors * units, higher=False, unit_free=False), rope="2%").pairs[0].equivalence
        for units in (1, 10.0 ** np.arange(10)[:, None])
    )
    assert plain == rescaled
    assert 0 < plain.equivalent < 1


@pytest.mark.parametrize("rope", [0, -1, "nan", "wide", "1%"])
def test_a_bad_rope_is_named(table_of, rope):
    with pytest.raises(InputError, match="rope"):
        compare(table_of([[1, 2], [3, 4]]), rope=rope)
