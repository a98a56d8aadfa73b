"""Runs the Python and YAML examples of the manual, in a folder that holds the files that they name."""

import re
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest
from cvxopt import matrix, solvers
from scipy.linalg import block_diag
from sklearn.datasets import dump_svmlight_file
from sklearn.model_selection import GridSearchCV

from tests.experiment.study import make_table
from tests.literal import trkm_paper as literal
from tests.studies import InlinePool, invoke
from trkm_bench import PathSearchCV
from trkm_bench.config.schema import load_config
from trkm_bench.experiment.plan.cells import plan_run
from trkm_bench.store import open_run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEW_MODEL = ROOT / "docs" / "new-model.md"
DEFAULTS = {"task": "classification", "datasets": "[haberman]", "models": "[RKM]"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def examples(language):
    return [
        pytest.param(text, id=f"{page.name}-{number}")
        for page in PAGES
        for number, text in enumerate(blocks(page, language), start=1)
    ]


def sample(seed=0):
    table = make_table(rows=60, seed=seed)
    return (table.drop(columns="y").to_numpy() - 20) / 5, np.where(table.y == "ill", 1, -1)


@pytest.fixture(autouse=True)
def readers_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("trkm_bench.api._start_workers", lambda *_: InlinePool())
    assert invoke("init").exit_code == 0
    Path("fuzzy_twin.py").write_text(*blocks(NEW_MODEL, "python"))


@pytest.fixture
def readers_data():
    table = make_table()
    Path("data/keel").mkdir(parents=True)
    for file in ("mine.csv", "data/first.csv", "data/keel/second.dat"):
        table.rename(columns={"y": "label"}).to_csv(file, index=False)
    table.rename(columns={"y": "outcome"}).to_excel("study.xlsx", index_label="patient")
    for seed, file in enumerate(("a9a.libsvm", "a9a.t")):
        dump_svmlight_file(*sample(seed), file, zero_based=False)
    shutil.copytree("data/keel", "glass4-5-fold")
    for name in ("a", "first", "second"):
        table[:90].to_csv(f"{name}_train.csv", index=False)
        table[90:].to_csv(f"{name}_test.csv", index=False)
        table = table.sample(frac=1, random_state=0)
    table.to_csv("all_rows.csv", index=False)
    np.savetxt("positions.txt", np.arange(120).reshape(2, 60))
    subjects = make_table("regression").rename(columns={"y": "age"})
    subjects.assign(diagnosis=["healthy", "healthy", "AD"] * 40).to_csv("subjects.csv", index_label="subject")


@pytest.fixture
def fuzzy_twin():
    return runpy.run_path("fuzzy_twin.py")["FuzzyTwin"]


@pytest.mark.parametrize("example", examples("yaml"))
def test_each_config_can_be_planned(example, readers_data):
    """Planning reads the data, imports the models and checks each value. An excerpt is completed first."""
    missing = [f"{key}: {value}\n" for key, value in DEFAULTS.items() if f"\n{key}:" not in f"\n{example}"]
    if "compare_with:" not in example:
        example = "".join(missing) + example
    Path("example.yaml").write_text(example)
    assert plan_run(load_config("example.yaml")).cells


@pytest.mark.parametrize("example", examples("python"))
def test_each_python_example_runs(example):
    if "dask_jobqueue" in example:
        compile(example, "example", "exec")
        pytest.skip("it would submit jobs to a SLURM cluster")
    if "results/quick" in example:
        assert invoke("run", "quick", "--datasets", "haberman", "--models", "RKM").exit_code == 0
    X, y = sample()
    exec(example, {"X": X, "y": y, "X_more": sample(seed=1)[0]})


def literal_fuzzy_twin(X, y, new, c1, c2, sigma):
    """The primal problems, in z and a slack for each row, by a general solver."""
    Z, distances = literal.features(X, X, sigma), []
    metric = np.eye(X.shape[1]) if sigma is None else literal.kernel(X, X, sigma)
    for sign, c in ((1, c1), (-1, c2)):
        H, G, B = Z[y == sign], sign * Z[y != sign], X[y != sign]
        spread = np.sqrt(((B - B.mean(axis=0)) ** 2).sum(axis=1))
        width, slack = Z.shape[1], np.eye(len(G))
        P = block_diag(H.T @ H + 0.05 * np.eye(width), 0 * slack)
        q = np.append(np.zeros(width), c * (1 - 0.9 * spread / spread.max()))
        constraints, limits = np.block([[G, -slack], [0 * G, -slack]]), np.repeat([-1.0, 0.0], len(G))
        options = {"show_progress": False, "abstol": 1e-11, "reltol": 1e-11}
        z = np.ravel(solvers.qp(*map(matrix, (P, q, constraints, limits)), options=options)["x"])[:width]
        distances.append(np.abs(literal.features(new, X, sigma) @ z) / np.sqrt(z[:-1] @ metric @ z[:-1]))
    return distances[1] - distances[0]


@pytest.mark.parametrize("sigma", [None, 1.5])
@pytest.mark.parametrize(("c1", "c2"), [(0.1, 0.1), (2, 0.3)])
def test_the_new_model_solves_its_primal(fuzzy_twin, c1, c2, sigma):
    (X, y), (new, _) = sample(), sample(seed=1)
    model = fuzzy_twin(c1, c2, kernel="rbf" if sigma else "linear", sigma=sigma).fit(X, y)
    expected = literal_fuzzy_twin(X, y, new, c1, c2, sigma)
    assert model.decision_function(new) == pytest.approx(expected, abs=1e-4)


def test_the_new_model_gets_the_fast_search_and_the_same_scores(fuzzy_twin, monkeypatch):
    X, y = sample()
    grid = {"c1": [0.01, 0.1, 10], "c2": [0.1, 1], "ridge": [0.05, 1], "sigma": [1, 3]}
    slow = GridSearchCV(fuzzy_twin(), grid, cv=3, refit=False).fit(X, y).cv_results_

    solved, plane = [], fuzzy_twin.plane
    monkeypatch.setattr(fuzzy_twin, "plane", lambda *given: solved.append(len(given[-1])) or plane(*given))
    fast = PathSearchCV(fuzzy_twin(), grid, cv=3, refit=False).fit(X, y).cv_results_
    assert sum(solved) == (3 + 2) * 2 * 2 * 3
    for params, score in zip(fast["params"], fast["mean_test_score"], strict=True):
        assert score == pytest.approx(slow["mean_test_score"][slow["params"].index(params)])


def test_the_new_model_runs_beside_ours():
    Path("fuzzy.yaml").write_text(blocks(NEW_MODEL, "yaml")[-1])
    result = invoke("run", "fuzzy.yaml", "--datasets", "new-thyroid1")
    assert result.exit_code == 0
    assert re.search(r"Fuzzy\b.*TSVM +TSVM", result.stdout, re.DOTALL)
    [mine] = [record for record in open_run("results/fuzzy").results if record.id.model == "Fuzzy TSVM"]
    assert mine.metrics["accuracy"] > mine.metrics["majority_rate"] + 0.1
