"""`compare_with`: a new model among a shipped config's stored results."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy.io import loadmat
from sklearn.naive_bayes import GaussianNB

import trkm_bench as tb
from tests.processes import write_config
from tests.studies import RKM, TRKM, InlinePool, invoke
from trkm_bench.config.schema import load_config, shipped_configs
from trkm_bench.experiment.compute import prepared, splits
from trkm_bench.experiment.plan import keys
from trkm_bench.experiment.plan.describe import describe_run
from trkm_bench.experiment.plan.lookup import select_models, stored_models
from trkm_bench.store import open_run
from trkm_bench.store.description import read_description, write_description
from trkm_bench.store.diff import changed_inputs

MINE = {"name": "Mine", "estimator": "sklearn.naive_bayes:GaussianNB"}
DATASETS = ["haberman", "hepatitis"]
PROTOCOL = {"outer_folds": 2, "folds": 3, "repeats": 2, "noise": [0, 0.3], "select_by": "roc_auc"}
SPLITS = 2 * 2 * 2 * 2
COSTS = dict.fromkeys(["search_seconds", "fit_seconds", "fit_spread", "peak_bytes"])


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    """A folder like the package's, with the config `tiny` and its reference results, which lack cells/."""
    folder = tmp_path_factory.mktemp("shipped")
    config = write_config(folder / "configs", DATASETS, [RKM, TRKM], name="tiny", **PROTOCOL)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("trkm_bench.api._start_workers", lambda *_: InlinePool())
        shutil.rmtree(tb.run(config, folder / "results/reference/tiny").folder / "cells")
    return folder


@pytest.fixture
def reference(shipped, tmp_path, monkeypatch):
    folder = shutil.copytree(shipped, tmp_path / "package")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("trkm_bench.api._start_workers", lambda *_: InlinePool())
    for module in ("config.schema", "experiment.plan.stored"):
        monkeypatch.setattr(f"trkm_bench.{module}.shipped_folder", folder.joinpath)
    return folder / "results/reference/tiny"


def run(*options, **content):
    Path("mine.yaml").write_text(yaml.safe_dump({"compare_with": "tiny", "models": [MINE]} | content))
    return invoke("run", "mine.yaml", *options)


def said(result):
    return " ".join(result.output.split())


def rows(folder="results/mine"):
    return open_run(folder).results


def bare(records):
    return [replace(record, key="", stored="", **COSTS) for record in records]


def test_only_the_new_model_is_computed_and_the_results_are_those_of_computing_all(reference):
    result = run()
    assert result.exit_code == 0
    assert f"Cells: {2 * SPLITS} stored, 0 already done, {SPLITS} to run." in said(result)
    assert len(list(Path("results/mine/cells").iterdir())) == SPLITS
    whole = tb.run(write_config(".", DATASETS, [MINE, RKM, TRKM], **PROTOCOL))
    assert bare(rows()) == bare(rows(whole.folder))
    for record in rows():
        assert record.stored == ("" if record.id.model == "Mine" else "tiny")
        assert (record == replace(record, **COSTS)) == bool(record.stored)
    assert f"{SPLITS} already done, 0 to run" in said(run())


def test_every_table_the_page_and_the_manuscript_say_what_was_stored(reference):
    caption, note = "stored results for every model but Mine", "The results of RKM and TRKM were not computed"
    printed = said(run(protocol={"repeats": 1}))
    assert caption in printed
    assert "--repeats 10" not in printed  # the stored results have no more splits to offer
    assert note in said(invoke("stats", "results/mine"))
    assert invoke("report", "results/mine", "--datasets", "haberman").exit_code == 0
    folder = Path("results/mine")
    tables = [*folder.glob("tables/**/*.csv"), *folder.glob("tables/**/*.md"), *folder.glob("*/**/*.tex")]
    without_scores = {"main", "methods", "datasets"}
    text = {path: " ".join(path.read_text("utf-8").split()) for path in tables}
    assert len(tables) > 100
    assert {path.stem for path in tables if caption not in text[path]} == without_scores
    for name in ("report.html", "paper/methods.tex", "tables/statistics.json"):
        assert note in " ".join((folder / name).read_text("utf-8").split())
    assert "not available for them: RKM and TRKM" in text[folder / "tables/noise_0/fit_seconds.md"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"protocol": {"seed": 1}}, "protocol, seed: is 1 here, 0 in the reference"),
        ({"protocol": {"select_by": "gmean"}}, "select_by: is gmean here, roc_auc in the reference"),
        ({"protocol": {"test_size": 0.3}}, "outer_folds: is absent here, 2 in the reference"),
        (
            {"protocol": {"repeats": 3}},
            "no result for RKM on haberman, repeat 2. Keep within their repeats: 2",
        ),
        ({"protocol": {"noise": 0.1}}, "no result for RKM on haberman, noise 0.1"),
        ({"datasets": ["spectf"]}, "they cover haberman and hepatitis, but not spectf"),
        ({"datasets": [{"name": "haberman", "duplicates": "apart"}]}, "data, haberman: is 306 x 3 with hash"),
        ({"models": [MINE, RKM | {"params": {"eta": 2}}]}, "RKM: params is {'eta': 2} here, {} in the"),
        ({"models": [MINE, RKM | {"grid": RKM["grid"] | {"gamma": 1}}]}, "RKM: grid is {'gamma': [1]} here"),
        ({"models": [MINE | {"name": "RKM"}]}, "RKM: estimator is sklearn"),
        ({"models": [RKM]}, "nothing to compute"),
        ({"task": "regression"}, "tiny is a classification"),
        ({"compare_with": "tinny"}, "Did you mean 'tiny'"),
        ({"compare_with": None}, "not a shipped config"),
    ],
)
def test_any_difference_is_refused_by_name_before_anything_is_written(reference, content, message):
    result = run(**content)
    assert (result.exit_code, Path("results").exists()) == (2, False)
    assert message in said(result)


def test_a_shipped_config_that_no_longer_matches_its_reference_is_refused(reference):
    write_config("package/configs", DATASETS, [RKM, "TRKM"], name="tiny", **PROTOCOL)
    assert "model settings, TRKM: grid is" in said(run())


@pytest.mark.parametrize("stream", ["TEST", "FOLDS", "NOISE"])
def test_a_library_that_draws_otherwise_from_the_same_seed_is_noticed(reference, monkeypatch, stream):
    def other(protocol, cell, wanted, usual=splits.generator):
        return np.random.default_rng(99) if wanted.name == stream else usual(protocol, cell, wanted)

    monkeypatch.setattr(splits, "generator", other)
    monkeypatch.setattr(prepared, "generator", other)
    about = json.loads((reference / "run.json").read_text("utf-8"))
    about["versions"]["numpy"] = "1.0"
    (reference / "run.json").write_text(json.dumps(about))
    assert "are not those that it gets here. Install their numpy 1.0 (here" in said(run())
    assert tb.run("tiny", datasets="haberman", models="RKM", repeats=1)
    assert "the split's hash is" in said(invoke("check", "results/tiny", "--against", reference))


def test_other_libraries_and_other_last_bits_do_not_matter(reference, monkeypatch):
    transform, rng = prepared.Encoder.transform, np.random.default_rng(0)

    def roughly(encoder, features):
        return (exact := transform(encoder, features)) + rng.normal(0, 1e-14, exact.shape)

    monkeypatch.setattr(prepared.Encoder, "transform", roughly)
    monkeypatch.setattr(keys, "code_digest", lambda *_: "other libraries")
    assert f"{2 * SPLITS} more are copied from the stored results of tiny" in said(run("--dry-run"))


def test_a_copy_of_the_shipped_config_needs_only_the_key(reference):
    copy = yaml.safe_load(Path("package/configs/tiny.yaml").read_text())
    assert f"{2 * SPLITS} stored, 0 already done, {SPLITS} to run" in said(
        run(**copy | {"models": [RKM, TRKM, MINE]})
    )


@pytest.mark.parametrize(
    ("name", "entry", "rule"),
    [
        ("fair", "haberman_survival", "apart"),
        ("fair", "wpbc", None),
        ("fair", {"name": "haberman", "duplicates": "together"}, "together"),
        ("uci90", "uci90/iris", "apart"),
        ("uci90", {"suite": "uci90", "max_rows": 110}, "apart"),
    ],
)
def test_a_dataset_that_is_listed_again_is_split_as_the_stored_one_was(name, entry, rule):
    config = load_config({"compare_with": name, "datasets": [entry], "models": [MINE]})
    assert {spec.duplicates for spec in config.datasets} == {rule}


def test_the_run_prints_the_ranking(reference):
    assert said(run()).count("Ranks by ROC AUC over 2 datasets") == len(PROTOCOL["noise"])
    assert "Ranks by" not in said(invoke("run", "tiny", "--repeats", 1))


def test_slices_add_up_and_stored_rows_never_outlive_the_key(reference):
    half = SPLITS // 2
    run("--datasets", "haberman")
    assert f"{2 * SPLITS} stored, 0 already done, {half} to run" in said(
        run("--datasets", "hepatitis", "--models", "Mine,RKM")
    )
    assert f"{2 * SPLITS} stored, 0 already done, {half} to run" in said(
        run("--datasets", "haberman", "--fresh")
    )
    config = write_config(".", DATASETS, [MINE, RKM], name="mine", **PROTOCOL)
    assert f"Cells: {half} already done, {half} to run" in said(
        invoke("run", config, "--datasets", "haberman")
    )
    assert {(r.id.dataset, r.stored) for r in rows() if r.id.model != "Mine"} == {("haberman", "")}


def test_check_never_counts_a_stored_cell(reference):
    run("--repeats", 1)
    shutil.copytree("results/mine", "again")
    result = invoke("check", "again", "--against", "results/mine")
    assert f"so not compared: {SPLITS}. Reproduced: {SPLITS // 2} of" in said(result)
    lines = Path("again/results.csv").read_text().splitlines(keepends=True)
    Path("again/results.csv").write_text("".join(line for line in lines if ",Mine," not in line))
    for against in ("results/mine", reference):
        assert invoke("check", "again", "--against", against).exit_code == 1


def test_outside_predictions_are_ranked_and_stored_rows_are_no_result_of_ones_own(reference):
    outside = {"models": [{"name": "Theirs", "predictions": "answers"}], "protocol": {"noise": 0}}
    assert run(**outside).exit_code == 1
    with pytest.raises(tb.NoResultsError):
        tb.run("mine.yaml")
    assert invoke("export", "mine.yaml", "--out", "answers").exit_code == 0
    for file in Path("answers").glob("*.mat"):
        np.savetxt(file.with_suffix(".txt"), [(1, x) for x in loadmat(file)["X_test"][:, 0]])
    assert run(**outside).exit_code == 0
    assert len({(r.id.dataset, r.id.repeat, r.id.fold, r.split) for r in rows()}) == SPLITS // 2


def test_from_python_a_stored_model_can_be_fitted_again(reference):
    done = tb.run({"compare_with": "tiny", "models": [GaussianNB()]}, repeats=1)
    assert dict(done.to_frame().groupby("model")["stored"].first()) == {
        "GaussianNB": "",
        "RKM": "tiny",
        "TRKM": "tiny",
    }
    [stored, *_] = (record for record in rows(reference) if record.id.model == "TRKM")
    for opened in (done, tb.open_run(done.folder)):
        assert opened.model("haberman", "TRKM", noise=0)[-1].estimator.sigma == stored.params["sigma"]


@pytest.mark.parametrize("name", shipped_configs())
def test_each_shipped_config_computes_everything_and_its_saved_settings_can_be_matched(name, tmp_path):
    config = load_config(name)
    assert not config.compare_with
    write_description(tmp_path, describe_run(config, [], select_models(config, None)))
    mine = load_config({"compare_with": name.upper(), "models": [MINE]})
    assert mine.datasets == config.datasets
    assert not list(changed_inputs(describe_run(mine, [], stored_models(mine)), read_description(tmp_path)))
