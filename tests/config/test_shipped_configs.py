from pathlib import Path

import numpy as np
import pytest

from tests.experiment.study import compute
from trkm_bench.config.protocol import Protocol
from trkm_bench.config.schema import ModelSpec, load_config, shipped_configs
from trkm_bench.data import dataset_name
from trkm_bench.experiment.plan.cells import plan_run
from trkm_bench.experiment.plan.lookup import select_models
from trkm_bench.search import grid_size

DOCS = Path(__file__).parents[2] / "docs"
SIZES = {
    "brain_age": (1, 5),
    "classification": (33, 6),
    "fair": (28, 10),
    "imbalanced": (79, 10),
    "large": (4, 6),
    "ndc": (5, 6),
    "outliers": (1, 6),
    "quick": (10, 6),
    "regression": (9, 5),
    "robustness": (12, 6),
    "semi_supervised": (11, 6),
    "uci90": (90, 7),
}


@pytest.mark.parametrize("name", shipped_configs())
def test_every_config_names_distinct_datasets_and_valid_models(name):
    config = load_config(name)
    datasets = {dataset_name(spec, config.task) for spec in config.datasets}
    assert (len(datasets), len(select_models(config, None))) == SIZES[name]


@pytest.mark.parametrize("name", ["quick", "classification", "regression"])
def test_reruns_of_the_trkm_paper_pin_its_whole_grid(name):
    for recipe in select_models(load_config(name), None):
        assert recipe.grid["sigma"] == [2.0**exponent for exponent in range(-5, 6)]
        assert grid_size(recipe.grid) == {"SVM": 11**2, "SVR": 11**2, "Pin-GTSVM": 5 * 11**3}.get(
            recipe.name, 11**3
        )


@pytest.mark.parametrize("name", ["ndc", "large"])
def test_the_large_configs_use_landmarks_and_the_upper_half_of_the_papers_sigmas(name):
    for recipe in select_models(load_config(name), None):
        assert recipe.grid["sigma"] == [1, 2, 4, 8, 16, 32]
        assert recipe.params["landmarks"] >= 500


def test_fair_repeats_the_protocol_and_grids_of_classification():
    fair, once = load_config("fair"), load_config("classification")
    assert fair.protocol == once.protocol.model_copy(update={"repeats": 10})
    assert fair.models[:6] == once.models
    assert all(dataset in once.datasets for dataset in fair.datasets)


def test_a_weighted_model_has_the_grid_of_its_plain_one():
    models = {model.name: model for model in select_models(load_config("imbalanced"), None)}
    for name in ("SVM", "RKM", "TRKM", "TSVM"):
        assert models[f"Weighted {name}"].grid == models[name].grid
        assert models[f"Weighted {name}"].params == {"class_weight": "balanced"}


def test_uci90_keeps_the_copies_of_test_rows_that_its_published_splits_train_on():
    planned = plan_run(load_config("uci90"), ["uci90/iris"], ["RKM"], offline=True)
    if planned.unavailable:
        pytest.skip("uci90/iris is not in TRKM_BENCH_DATA")
    assert planned.description.datasets["uci90/iris"].duplicates
    assert [compute(cell).n_train for cell in planned.cells] == [113] * 4


def test_the_staged_search_has_57_points():
    assert [grid_size(recipe.grid) for recipe in select_models(load_config("robustness"), None)[-2:]] == [
        57,
        57,
    ]


def test_quick_needs_only_packaged_data(monkeypatch):
    monkeypatch.delenv("TRKM_BENCH_DATA", raising=False)
    planned = plan_run(load_config("quick"), offline=True)
    assert (len(planned.cells), planned.unavailable) == (60, [])


@pytest.mark.parametrize("name", ["robustness", "semi_supervised"])
def test_every_dataset_at_hand_has_enough_rows_for_the_folds(name):
    assert {"spectf", "wdbc"} <= plan_run(load_config(name), models=["TSVM"]).description.datasets.keys()


def test_robust_models_withstand_the_outliers():
    cells = plan_run(load_config("outliers"), models=["TBSVM", "CTSVM", "WMRTBSVM", "WMLSRTBSVM"]).cells
    accuracies = {}
    for cell in cells:
        accuracies.setdefault(cell.id.model, []).append(compute(cell).metrics["accuracy"])
    assert np.mean(accuracies.pop("TBSVM")) < 0.7
    assert all(len(seeds) == 20 and np.mean(seeds) > 0.9 for seeds in accuracies.values())


def test_the_manual_lists_every_key():
    manual = (DOCS / "config.md").read_text("utf-8")
    assert [
        key for key in [*Protocol.model_fields, *ModelSpec.model_fields] if f"| `{key}` |" not in manual
    ] == []
