"""The methods section, written from the protocol that was really run. Each function is a paragraph."""

from collections import defaultdict

from trkm_bench.english import counted, listed, sentence
from trkm_bench.report.designs import SplitDesign
from trkm_bench.report.paper.grids import fixed_words, grid_words
from trkm_bench.report.paper.prose import Markup, Piece, Pieces, as_plain, cite, citing, joined
from trkm_bench.report.paper.references import collections_of, model_keys
from trkm_bench.report.study import Study, drop_notes
from trkm_bench.report.styles import percent, saved_style
from trkm_bench.report.tables.marks import data_notes, split_notes
from trkm_bench.stats import Comparison
from trkm_bench.stats.scores import CROSS_VALIDATED_T, PAIRED_T, RESAMPLED_T

_SCALING = {"standard": "standardisation", "minmax": "min-max scaling"}
_NOISE = {
    "rows": "standard normal noise was added to every preprocessed feature of that share of the {} rows",
    "factor": "normal noise was added to the preprocessed {} rows, with that share of their Frobenius norm",
    "labels": "that share of the training labels was changed to another class at random",
}
_DEFINITIONS = {
    "balanced_accuracy": "Balanced accuracy is the mean of the classes' recalls. ",
    "gmean": "The G-mean is the geometric mean of the classes' recalls. ",
    "roc_auc": "The area under the ROC curve was computed from decision scores, not from predicted labels. ",
    "mcc": "MCC is Matthews' correlation coefficient. ",
}
# The published RFLSTSVM has next to no ridge, so a paper must say which one ours had.
DEFAULTS_TO_NAME = {"RFLSTSVM": {"c3": 0.25}}
_T_TESTS = {RESAMPLED_T: ["nadeau2003"], CROSS_VALIDATED_T: ["nadeau2003", "bouckaert2004"], PAIRED_T: []}
_GAUSSIAN = Markup(r" $k(x, y) = \exp(-\|x - y\|^2 / (2\sigma^2))$", " k(x, y) = exp(-|x - y|² / (2 sigma²))")


def methods(study: Study) -> list[list[Piece]]:
    paragraphs = (_data, _splits, _corruption, _models, _search, _tests)
    return [pieces for paragraph in paragraphs if (pieces := list(paragraph(study)))]


def _designs(study: Study) -> dict[str, SplitDesign]:
    return {name: design for section in study.sections for name, design in section.tested_designs.items()}


def _data(study: Study) -> Pieces:
    description, ran = study.run.description, _designs(study)
    yield f"We compared {counted(len(study.models), 'model')} "
    yield f"on {counted(len(ran), f'{description.task} dataset')}"
    yield Markup(r" (Table~\ref{tab:datasets})")
    yield ". "
    described = {name: about for name, about in description.datasets.items() if name in ran}
    sources = {name: collections_of(about) for name, about in described.items()}
    if collections := dict.fromkeys(source for found in sources.values() for source in found):
        yield "They come from " if all(sources.values()) else "They include data from "
        yield from joined([words, cite(key)] for words, key in collections)
        yield ". "
    for name, about in described.items():
        if about.credit and not sources[name]:
            yield sentence(f"The credit for {name} goes to {about.credit}") + " "
    if stand_ins := [name for name, about in described.items() if about.stand_in]:
        yield f"The original data could not be used for {listed(stand_ins)}, so the scores are on stand-ins. "
    for note in [*data_notes(study), *drop_notes(study.drop)]:
        yield f"{note} "


def _splits(study: Study) -> Pieces:
    description, designs = study.run.description, _designs(study)
    protocol, classifying = description.protocol, description.task == "classification"
    if group := protocol.get("train_on"):
        yield f"Only rows of the group {group} were trained on; the others were only evaluated. "
    groups = defaultdict(list)
    for name, design in designs.items():
        groups[design.words].append(name)
    for words, datasets in groups.items():
        design = designs[datasets[0]]
        where = f"On {listed(datasets, limit=8)}" if len(groups) > 1 else "On each dataset"
        yield f"{where}, the models were tested by {words}. "
        if design.kind == "folds":
            yield "Each outer fold was the test set once, with the whole search repeated on the other folds. "
    if any(design.kind == "given" for design in designs.values()):
        yield "A given split is one that was supplied with the data. "
    if classifying and any(design.kind != "given" for design in designs.values()):
        yield "The splits that we drew were stratified by class. "
    if redrawn := [name for name, design in designs.items() if design.redrawn and len(design.repeats) > 1]:
        yield f"Every repeat drew new data for {listed(redrawn, limit=8)}. "
    yield from (f"{note} " for note in split_notes(study))
    yield f"Every model met the same splits and folds, drawn from the seed {protocol.get('seed', 0)}. "
    scaling = _SCALING.get(protocol.get("scaling", ""))
    scaled = [f"{scaling} of the numeric features"] if scaling else []
    rows = "labelled training rows" if study.partly_labelled else "training rows"
    yield f"{listed(['Imputation', 'one-hot encoding', *scaled])} were fitted on the {rows} alone. "
    if not scaling:
        yield "Nothing was scaled. "
    elif not classifying:
        yield "The target was standardised on them too, and errors are given in its own units. "


def _corruption(study: Study) -> Pieces:
    protocol = study.run.description.protocol
    if study.noisy:
        levels = listed(map(percent, sorted({section.noise for section in study.sections})))
        kind = protocol.get("noise_kind", "rows")
        tested = protocol.get("noisy_test") and kind != "labels"
        how = _NOISE[kind].format("training and test" if tested else "training")
        yield f"The experiment was run at noise levels of {levels}. At each level, {how}. "
        yield "The validation folds, being training rows, were noisy too. "
        yield "" if tested else "The test rows were left clean. "
    if study.partly_labelled:
        shares = listed(map(percent, sorted({section.labelled for section in study.sections})), "or")
        yield f"Labels were kept for {shares} of the training rows. "
        yield "The other rows went, unlabelled, to the models that can use them. "


def _models(study: Study) -> Pieces:
    described = study.run.description.models
    yield "The models were " if len(study.models) > 1 else "The model was "
    yield from joined([name, cite(*model_keys(described.get(name)))] for name in study.models)
    yield ". "
    users = defaultdict(list)
    for name, kernel in study.kernels.items():
        # A model from elsewhere may define the Gaussian's width in another way.
        users[kernel, "Gaussian" in kernel and bool(described[name].citation)].append(name)
    for (kernel, ours), names in users.items():
        yield f"The {kernel} kernel"
        if ours:
            yield _GAUSSIAN
        yield f" was used by {'all of them' if len(names) == len(study.models) > 1 else listed(names)}. "
    datasets = (about for name, about in study.run.description.datasets.items() if name in study.datasets)
    if any(len(about.class_counts) > 2 for about in datasets):
        if cited := [name for name in study.models if model_keys(described.get(name))]:
            yield f"With more than two classes, {listed(cited)} voted one class against one. "
        yield "Metrics that are about one class were averaged over the classes, each against the rest. "
    approximated = {record.id.model for record in study.records if record.approximate}
    if landmarked := [model for model in study.models if model in approximated]:
        yield f"Some or all fits of {listed(landmarked)} approximate the kernel with landmark rows, "
        yield "and the tables mark them. "


def _search(study: Study) -> Pieces:
    protocol = study.run.description.protocol
    described = {name: about for name, about in study.run.description.models.items() if name in study.models}
    grids, fixed = defaultdict(list), defaultdict(list)
    for name, about in described.items():
        if about.grid:
            grids[tuple(grid_words(about.grid))].append(name)
        defaults = DEFAULTS_TO_NAME.get(about.estimator, {})
        params = {key: value for key, value in defaults.items() if repr(key) not in repr(about.grid)}
        if params := params | about.params:
            fixed[tuple(fixed_words(params))].append(name)
    if grids:
        folds = f"{protocol['folds']}-fold " if "folds" in protocol else ""
        sample = f"at most {protocol['search_rows']:,} of " if protocol.get("search_rows") else ""
        yield (
            f"Hyperparameters were chosen by {saved_style(study.selected_by).name} in {folds}"
            f"cross-validation on {sample}the training rows, and the best setting was refitted "
            "on all the training rows. "
        )
        if sample:
            yield "Where there were at least twice as many training rows, the sample's three best settings "
            yield "were first compared on one fold of all of them. "
    for words, names in grids.items():
        yield from (f"For {listed(names)}, the search covered ", *words, ". ")
    for words, names in fixed.items():
        yield from (f"For {listed(names)}, we fixed ", *words, ". ")
    if any("data's scale" in as_plain(words) for words in grids):
        yield "The data's scale is the square root of half the preprocessed features' summed variance. "
    program = f"trkm-bench {study.run.description.versions.get('trkm-bench', '')}".strip()
    yield f"Any other parameter kept its default. The experiments were run with {program}. "
    yield from (f"{note} " for note in study.stored_notes)
    if outside := [name for name, about in described.items() if not about.grid_points]:
        yield f"The predictions of {listed(outside)} were made by another program, on the same splits, "
        yield "and any tuning was that program's own. "
    if protocol.get("bias_correction"):
        yield "The linear bias correction was fitted on out-of-fold training predictions. "


def _tests(study: Study) -> Pieces:
    comparisons = [section.comparison for section in study.sections]
    yield f"Models were compared by {saved_style(study.ranked_by).name}"
    if any(section.has_several_splits for section in study.sections):
        yield ", averaged over each dataset's splits"
    yield ", separately in each setting. " if len(comparisons) > 1 else ". "
    yield _DEFINITIONS.get(study.ranked_by, "")
    controlled = any(comparison.control_model for comparison in comparisons)
    family = f"the comparisons with {study.control}" if controlled else "all pairs"
    across = [comparison for comparison in comparisons if comparison.pairs and comparison.n_datasets > 1]
    if across:
        yield from _tests_across_datasets(across, family)
    within = dict.fromkeys(pair.test for comparison in comparisons for pair in comparison.repeated_pairs)
    if within:
        yield "Within a dataset, models were compared over its splits by "
        yield from joined(([f"the {test}", cite(*_T_TESTS[test])] for test in within), "or")
        yield f", with Holm's correction for {family}. "
        if any(design.kind == "given" and len(design.repeats) > 1 for design in _designs(study).values()):
            yield "Repeats of one given split were averaged first, because they share their test rows. "
    if across or within:
        yield f"The tests were two-sided, at alpha = {study.alpha:g}. "
    if rope := next((comparison.rope for comparison in across if comparison.pairs[0].equivalence), None):
        yield from citing("The Bayesian signed-rank test [benavoli2017] gave the probabilities that ")
        yield f"one model is better than another, worse, or equivalent, meaning within {rope.words}. "


def _tests_across_datasets(comparisons: list[Comparison], family: str) -> Pieces:
    deciding = {comparison.post_hoc for comparison in comparisons}
    many_models = any(comparison.friedman for comparison in comparisons)
    if many_models:
        yield from citing(
            "Following Demšar [demsar2006], we compared their ranks over the datasets by Friedman's test "
            "[friedman1937] in the form of Iman and Davenport [iman1980]. "
        )
    if "nemenyi" in deciding:
        yield from citing("If it found a difference, Nemenyi's test [nemenyi1963] said which pairs differ. ")
    if "holm" in deciding:
        yield from citing("If it found a difference, Holm's procedure [holm1979] tested the mean ranks ")
        yield f"in {family}. "
    yield "Which pairs differ was decided by " if "wilcoxon" in deciding else "We also report "
    yield from citing("Wilcoxon's signed-rank test [wilcoxon1945]")
    if many_models:
        yield from citing(", with Holm's correction [holm1979] for ")
        yield family
        if "wilcoxon" in deciding:
            yield from citing(", because it does not depend on the other models' ranks [benavoli2016]")
    yield ". "
    if not comparisons[0].table.unit_free:
        yield "It took each difference as a share of the mean of its two scores, so that units cancel. "
    yield "Counts of wins, ties and losses were compared by the sign test. "
