"""Made-up runs beside the printed tables."""

import pytest

from tests.papers.support import paper, paper_json
from tests.report.made_up import record
from tests.saved_runs import save_run
from trkm_bench.data.catalogue import find_entry
from trkm_bench.store import DatasetDescription, GroupRow, ModelDescription, RunDescription

CLASSIFIERS = {"SVM": "SVM", "mine": "TRKMClassifier"}


def make_run(folder, records, models=CLASSIFIERS, task="classification", protocol=None, **about):
    datasets = {}
    for name in {r.id.dataset for r in records}:
        entry = find_entry(name, task)
        listed = {"rows": entry.rows, "features": entry.features, "source": entry.info([]).source}
        datasets[name] = DatasetDescription(name, **listed | {"stand_in": entry.stand_in} | about)
    description = RunDescription(
        "trial",
        task,
        protocol={"test_size": 0.3} | (protocol or {}),
        metrics={"accuracy": "higher"} if task == "classification" else {"rmse": "lower", "mae": "lower"},
        datasets=datasets,
        models={name: ModelDescription(estimator) for name, estimator in models.items()},
    )
    return save_run(folder, description, records).folder


def rows(scores, models=CLASSIFIERS, **fields):
    return [
        record(dataset, model, score, **fields)
        for dataset, row in scores.items()
        for model, score in zip(models, row, strict=True)
    ]


def cells(beside):
    return {(cell["dataset"], cell["model"]): cell for cell in beside["cells"]}


def reasons(folder, dataset, model):
    return " ".join(cells(paper_json("compare", folder)[0])[dataset, model]["not_comparable"])


def test_differences_and_both_rankings(tmp_path):
    # Printed, SVM then TRKM-C: aus 56.25, 87.50; haberman 81.52, 80.43; heart-stat 56.79, 85.19.
    scores = {"australian": [0.86, 0.85], "haberman": [0.75, 0.70], "heart_statlog": [0.80, 0.80]}
    (beside,) = paper_json("compare", make_run(tmp_path, rows(scores)))
    assert beside["table"] == "trkm_table2"
    assert cells(beside)["aus", "TRKM-C"]["difference"] == pytest.approx(-2.5)
    assert beside["ranked_datasets"] == ["aus", "haberman", "heart-stat"]
    assert [cell["dataset"] for cell in beside["cells"][::2] if cell["not_comparable"]] == [
        "checkerboard_Data",
        "haber",
        "haberman_survival",
    ]
    assert beside["models"][1] == {
        "model": "TRKM-C",
        "our_name": "mine",
        "mean_difference": pytest.approx((-2.5 - 10.43 - 5.19) / 3),
        "comparable_mean_difference": pytest.approx((-2.5 - 10.43 - 5.19) / 3),
        "comparable_cells": 3,
        "printed_rank": pytest.approx(4 / 3),
        "our_rank": pytest.approx(5.5 / 3),
    }
    shown = paper("compare", tmp_path).stdout
    assert all(text in shown for text in ("87.50", "85.00", "-2.50", "-6.04", "a Not comparable. The row"))


def test_cells_that_are_not_comparable_stay_out_of_that_mean(tmp_path):
    folder = make_run(tmp_path, rows({"heart_statlog": [0.5, 0.9], "crossplane130": [None, 0.5]}))
    assert "stand-in" in reasons(folder, "crossplane130", "TRKM-C")
    assert "failed" in reasons(folder, "crossplane130", "SVM")
    trkm = paper_json("compare", folder)[0]["models"][1]
    assert trkm["comparable_mean_difference"] == pytest.approx(90 - 85.19)
    assert trkm["mean_difference"] < 0


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"protocol": {"test_size": 0.2}}, "tests on 20%"),
        ({"protocol": {"test_size": None, "outer_folds": 5}, "design": "folds"}, "outer folds"),
        ({"source": "mine.csv"}, "not the catalogue's"),
        ({"features": 3}, "not the catalogue's"),
    ],
)
def test_another_protocol_or_other_data(tmp_path, changes, reason):
    assert reason in reasons(make_run(tmp_path, rows({"ozone": [0.9, 0.9]}), **changes), "ozone", "SVM")


def test_large_data(tmp_path):
    folder = make_run(tmp_path, rows({"NDC-1l": [0.9, 0.8]}, approximate=1000))
    assert all(word in reasons(folder, "NDC-1l", "SVM") for word in ("seed", "out of memory", "landmarks"))
    svm = paper_json("compare", folder)[0]["models"][0]
    assert (svm["mean_difference"], svm["printed_rank"], svm["our_rank"]) == (None, 2, 1)


def test_regression_errors_are_ranked_but_not_subtracted(tmp_path):
    models = {"SVR": "SVR", "TRKM": "TRKMRegressor"}
    folder = make_run(tmp_path, rows({"abalone": [2.0, 2.1]}, models, metric="rmse"), models, "regression")
    (beside,) = paper_json("compare", folder)
    assert [(cell["ours"], cell["difference"]) for cell in beside["cells"]] == [(2.0, None), (2.1, None)]
    assert [(model["printed_rank"], model["our_rank"]) for model in beside["models"]] == [(2, 1), (1, 2)]
    assert "other units" in paper("compare", folder).stdout


def test_each_noise_level_meets_its_own_table(tmp_path):
    models = {"TSVM": "TSVM", "WMRTBSVM": "WMRTBSVM"}
    records = [r for noise in (0, 0.2, 0.3) for r in rows({"australian": [0.8, 0.9]}, models, noise=noise)]
    clean, noisy = paper_json("compare", make_run(tmp_path, records, models))
    assert (clean["table"], noisy["table"]) == ("wmrtbsvm_table1", "wmrtbsvm_table4")
    assert [cells(beside)["Australian", "TSVM"]["printed"] for beside in (clean, noisy)] == [85.44, 82.44]
    assert [bool(beside["cells"][0]["not_comparable"]) for beside in (clean, noisy)] == [False, True]
    assert "No printed table matches trial, noise 20%" in paper("compare", tmp_path).stderr
    assert [b["table"] for b in paper_json("compare", tmp_path, "--table", "trkm_table2")] == ["trkm_table2"]


def test_brain_age_is_matched_by_group(tmp_path):
    maes = {"CH (training)": 3.0, "CH (out of fold)": 4.0, "CH (held out)": 5.0, "AD": 7.0}
    groups = tuple(GroupRow(g, fixed, 9, mae - fixed) for g, mae in maes.items() for fixed in (False, True))
    records = [record("ixi_thickness", "SVR", 6.0, metric="mae", groups=groups)]
    folder = make_run(tmp_path, records, {"SVR": "SVR"}, "regression", {"bias_correction": True})
    found = [cell for beside in paper_json("compare", folder) for cell in beside["cells"]]
    assert {cell["dataset"]: cell["ours"] for cell in found} == {"train": 3, "AD": 7, "CH": 5, "MCI": None}
    assert all("not public" in cell["not_comparable"][0] for cell in found)


def test_a_run_that_shares_nothing_is_refused(tmp_path):
    make_run(tmp_path / "plugin", rows({"ozone": [0.9]}, ["SVM"]), {"SVM": "mine.py:SVM"})
    make_run(tmp_path / "few_labels", rows({"ozone": [0.9, 0.9]}, labelled=0.1))
    result = paper("compare", tmp_path)
    assert result.exit_code == 2
    assert "shares no cell" in result.stderr
