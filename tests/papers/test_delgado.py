"""Made-up runs among the 179 published classifiers. The expected figures come from plain loops."""

from statistics import fmean

import pytest
from scipy.stats import ttest_1samp

from tests.papers.support import paper, paper_json
from tests.report.made_up import record
from tests.saved_runs import save_run
from trkm_bench.data.catalogue import find_entry, find_suite
from trkm_bench.papers.published import PRINTED, read_rows
from trkm_bench.store import DatasetDescription, ModelDescription, RunDescription

PUBLISHED = {f"uci90/{row.pop('dataset')}": row for row in read_rows(PRINTED / "delgado2014.csv")}
SUITE = [entry.name for entry in find_suite("uci90")]
IRIS, PIMA, YEAST = "uci90/iris", "uci90/pima", "uci90/yeast"
SVM = ModelDescription("SVM", kernels=["rbf"])


def published(classifier, datasets=SUITE):
    return {name: float(PUBLISHED[name][classifier]) for name in datasets if PUBLISHED[name][classifier]}


def make_run(folder, scores, models=None, changed=None, failed=(), protocol=None, **fields):
    """`scores` are in percent, by model and dataset. The `failed` pairs of the two lack their last split."""
    records = [
        record(
            name, model, None if fold == 3 and (model, name) in failed else score / 100, fold=fold, **fields
        )
        for model, row in scores.items()
        for name, score in row.items()
        for fold in range(4)
    ]
    datasets = {}
    for name in dict.fromkeys(r.id.dataset for r in records):
        entry = find_entry(name)
        usual = {"rows": entry.rows, "features": entry.features, "source": entry.info([]).source}
        usual |= {"class_counts": dict(enumerate(entry.class_counts)), "design": "given", "n_splits": 4}
        datasets[name] = DatasetDescription(name, **usual | (changed or {}).get(name, {}))
    models = dict.fromkeys(scores, SVM) | (models or {})
    about = {"metrics": {"accuracy": "higher", "gmean": "higher"}, "datasets": datasets, "models": models}
    description = RunDescription("trial", "classification", protocol=protocol or {}, **about)
    return save_run(folder, description, records).folder


def shown(folder, *options):
    result = paper("compare", folder, *options)
    assert result.exit_code == 0, result.output
    return " ".join(result.stdout.split())


def test_the_published_numbers_are_whole():
    assert (len(PUBLISHED), {len(row) for row in PUBLISHED.values()}) == (121, {179})
    lacking = [90 - len(published(classifier)) for classifier in PUBLISHED[IRIS]]
    assert (sum(lacking), sum(map(bool, lacking))) == (198, 41)
    means = {"svm_C": 81.03, "elm_kernel_matlab": 81.19, "rf_caret": 81.56}
    assert {name: round(fmean(published(name).values()), 2) for name in means} == means
    assert all(len(published(name)) == 90 for name in [*means, "elm_matlab"])


def test_each_classifier_is_met_on_the_datasets_that_it_has(tmp_path):
    ours = {name: score - 1.23 for name, score in published("svm_C").items()}
    (among,) = paper_json("compare", make_run(tmp_path, {"SVM": ours}))
    theirs = [published(classifier) for classifier in PUBLISHED[IRIS]]
    better = sum(fmean(scores.values()) > fmean(ours[name] for name in scores) for scores in theirs)
    (svm,) = among["models"]
    assert (svm["better"], svm["equal"], svm["worse"]) == (better, 0, 179 - better)
    assert (among["table"], next(iter(among["leaders"]))) == ("delgado2014", "rf_caret")
    text = shown(tmp_path)
    assert f"SVM 79.80 {better + 1} of 180" in text
    assert all(words in text for words in ("saw the test rows", "Amorim", "198 of 16,110", "90 of the 90"))


def test_lacking_a_hard_dataset_does_not_lift_a_classifier(tmp_path):
    # Some classifiers have iris but not this set, and so a mean that is far above ours.
    hard = "uci90/plant-shape"
    assert any(PUBLISHED[IRIS][name] and not score for name, score in PUBLISHED[hard].items())
    (among,) = paper_json("compare", make_run(tmp_path, {"SVM": {IRIS: 100, hard: 80}}))
    assert among["models"][0]["better"] == 0


def test_a_score_within_the_published_rounding_ties(tmp_path):
    scores = [float(score) for score in PUBLISHED[IRIS].values() if score]
    first, last = sum(score > 96.6 for score in scores) + 1, sum(score >= 96.6 for score in scores) + 1
    make_run(tmp_path, {"SVM": {IRIS: 100 * 143 / 148}})
    assert f"96.62 {first} to {last} of {len(scores) + 1}" in shown(tmp_path)


def test_gaps_to_the_counterpart(tmp_path):
    gaps = {IRIS: -9, PIMA: 2.9, YEAST: -4, "uci90/car": -6}
    ours = {name: score + gaps[name] for name, score in published("svm_C", gaps).items()}
    (among,) = paper_json("compare", make_run(tmp_path, {"SVM": ours}))
    counterpart, interval = (
        among["models"][0]["counterpart"],
        ttest_1samp([*gaps.values()], 0).confidence_interval(),
    )
    assert {gap["dataset"]: gap["difference"] for gap in counterpart["gaps"]} == pytest.approx(gaps)
    assert (counterpart["interval"]["low"], counterpart["interval"]["high"]) == pytest.approx(interval)
    listed = shown(tmp_path).partition("Gaps of")[2]
    assert [word for word in listed.split() if word in gaps] == ["uci90/car", YEAST]
    assert "Smaller datasets have 1 such gap." in listed


def test_only_a_model_of_the_same_kind_has_a_counterpart(tmp_path):
    models = {
        "svm_C": ModelDescription("sklearn.svm:SVC", kernels=["rbf"]),
        "elm_kernel_matlab": ModelDescription("RKMClassifier", kernels=["rbf"]),
        "rf_caret": ModelDescription("sklearn.ensemble:RandomForestClassifier"),
        "linear": ModelDescription("SVM", kernels=["linear"]),
        "weighted": ModelDescription("SVM", {"class_weight": "balanced"}, kernels=["rbf"]),
        "[mine]": ModelDescription("mine.py:SVM"),
    }
    (among,) = paper_json("compare", make_run(tmp_path, {name: {IRIS: 90} for name in models}, models))
    found = [ours["counterpart"] and ours["counterpart"]["name"] for ours in among["models"]]
    assert found == [*list(models)[:3], None, None, None]
    assert "[mine]" in shown(tmp_path)


def test_a_partial_run_is_compared_on_what_every_model_finished(tmp_path):
    scores = {"A": {IRIS: 90, PIMA: 70, YEAST: 50}, "B": {IRIS: 80, PIMA: 70}, "C": {IRIS: 99}}
    (among,) = paper_json("compare", make_run(tmp_path, scores, failed=[("B", PIMA), ("C", IRIS)]))
    assert among["datasets"] == [IRIS]
    assert {ours["model"]: ours["mean"] for ours in among["models"]} == pytest.approx({"A": 90, "B": 80})
    assert among["models"][0]["counterpart"]["mean"] == 96.6
    text = shown(tmp_path)
    assert all(words in text for words in ("1 of the 90", f"splits: {PIMA} and {YEAST}.", "dataset: C."))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"copies_together": True}, "duplicates: apart"),
        ({"features": 3}, "not the catalogue's"),
        ({"source": "mine.csv"}, "not the catalogue's"),
        ({"design": "folds"}, "not the published ones"),
    ],
)
def test_changed_data_or_splits_are_left_out(tmp_path, change, reason):
    both = make_run(tmp_path / "both", {"SVM": {IRIS: 90, PIMA: 70}}, changed={IRIS: change})
    assert paper_json("compare", both)[0]["datasets"] == [PIMA]
    alone = make_run(tmp_path / "alone", {"SVM": {IRIS: 90}}, changed={IRIS: change})
    assert reason in shown(both)
    assert all(words in shown(alone) for words in ("has no dataset that can", reason))
    assert paper_json("compare", alone)[0]["models"] == []


def test_a_run_in_which_nothing_finished(tmp_path):
    make_run(tmp_path, {"SVM": {IRIS: 90}}, failed=[("SVM", IRIS)])
    assert "has not finished all four splits" in shown(tmp_path)


def test_another_selection_metric_is_named(tmp_path):
    make_run(tmp_path, {"SVM": {IRIS: 90}}, protocol={"select_by": "gmean"})
    assert "selects by gmean" in shown(tmp_path)


def test_choosing_the_table(tmp_path):
    mixed = make_run(tmp_path / "mixed", {"SVM": {IRIS: 90, "ozone": 90}})
    assert [found["table"] for found in paper_json("compare", mixed)] == ["trkm_table2", "delgado2014"]
    for table in ("trkm_table2", "delgado2014"):
        assert [found["table"] for found in paper_json("compare", mixed, "--table", table)] == [table]
    noisy = paper("compare", make_run(tmp_path / "noisy", {"SVM": {IRIS: 90}}, noise=0.1))
    assert (noisy.exit_code, "shares no cell" in noisy.stderr) == (2, True)
