"""A few sentences that say what a comparison shows, and no more than its tests support."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from trkm_bench.english import counted, listed, p_equals
from trkm_bench.stats.comparison import Comparison, too_few_datasets

_NAMES_IN_A_SENTENCE = 8
_BAYESIAN_VERDICTS = {
    "better": "better than",
    "equivalent": "equivalent to",
    "worse": "worse than",
    "undecided": "undecided against",
}


def conclude(comparison: Comparison, advice: bool = True) -> str:
    """Without `advice` it names no command-line option, and can stand in a paper."""
    table, ranked = comparison.table, comparison.ranked
    if np.isnan(table.scores).all():
        return "There are no scores yet, so there is nothing to compare."
    if not ranked.models or not ranked.datasets:
        return "No dataset has a score for every model, so the models cannot be ranked."
    if len(ranked.models) == 1:
        only = comparison.label(ranked.models[0])
        finding = f"{only} is the only model with scores, and a comparison needs at least two."
    elif comparison.n_datasets == 1:
        finding = _on_one_dataset(comparison)
    else:
        finding = _on_two_models(comparison) if len(ranked.models) == 2 else _on_ranks(comparison)
        if comparison.post_hoc == "wilcoxon" and not advice:
            # A paper prints no cautions, and without this one "not significant" would pass for a finding.
            n, k = ranked.scores.shape
            limit = too_few_datasets(n, k, comparison.alpha, comparison.control_model)
            finding = " ".join([finding, *limit])
    return " ".join([finding, *_on_equivalence(comparison), *_on_single_splits(comparison, advice)])


def evidence(comparison: Comparison) -> str:
    """The test behind both the conclusion and the critical-difference diagram, with its level."""
    test = {
        "nemenyi": "Nemenyi test",
        "holm": f"test on mean ranks with {correction(comparison)}",
        "wilcoxon": f"Wilcoxon test with {correction(comparison)}",
    }[comparison.post_hoc]
    return f"{test}, {_level(comparison)}"


def correction(comparison: Comparison) -> str:
    return f"Holm's correction for {counted(len(comparison.tested_pairs), 'comparison')}"


def _on_ranks(comparison: Comparison) -> str:
    subject, datasets = comparison.subject, f"{comparison.n_datasets} datasets"
    if friedman := comparison.failed_omnibus:
        claim = f"no difference between the {len(comparison.ranks)} models is significant"
        if comparison.control_model:
            claim = f"{comparison.label(subject)} is not significantly different from any other model"
        return f"On these {datasets}, {claim} (Friedman test, {p_equals(friedman.p)}, {_level(comparison)})."
    rank = f"{comparison.ranks[subject]:.2f}"
    lead = f"{_leaders(comparison)} the best mean rank ({rank}) on {datasets}"
    if comparison.control_model:
        lead = f"{comparison.label(subject)} has a mean rank of {rank} on {datasets} ({_place(comparison)})"
    return f"{lead}{_standing(comparison, comparison.different)} ({evidence(comparison)})."


def _on_two_models(comparison: Comparison) -> str:
    (pair,) = comparison.pairs
    subject = comparison.control_model or pair.winner or pair.model
    first, second = comparison.label(subject), comparison.label(pair.other(subject))
    if pair.winner is None:
        claim = f"the difference between {first} and {second} is not significant"
    else:
        claim = f"{first} is significantly {'better' if pair.winner == subject else 'worse'} than {second}"
    test = f"Wilcoxon test, {p_equals(pair.wilcoxon_p)}, {_level(comparison)}"
    return f"On these {comparison.n_datasets} datasets, {claim} ({test})."


def _on_one_dataset(comparison: Comparison) -> str:
    (dataset,) = comparison.ranked.datasets
    pairs = [pair for pair in comparison.repeated_pairs if pair.dataset == dataset]
    lead = f"{_leaders(comparison)} the best score on {dataset}"
    if comparison.control_model:
        lead = f"{comparison.label(comparison.subject)} is {_place(comparison)} on {dataset}"
    if not pairs:
        return (
            f"{lead}, but one dataset allows no significance test: that takes at least two datasets, "
            "or splits with different test rows."
        )
    different = [(pair.winner, pair.other(pair.winner)) for pair in pairs if pair.winner]
    return (
        f"{lead}, averaged over {pairs[0].repeats} splits{_standing(comparison, different, joint=',')} "
        f"({pairs[0].test} with {correction(comparison)}, {_level(comparison)})."
    )


def _standing(comparison: Comparison, different: list[tuple[str, str]], joint: str = "") -> str:
    """How the subject stands against the rest, as the end of a sentence. Each pair is (better, worse)."""
    subject = comparison.subject
    others = [model for model in comparison.order if model != subject]
    beaten = [model for model in others if (subject, model) in different]
    superior = [model for model in others if (model, subject) in different]
    close = [model for model in others if model not in beaten + superior]
    verb = "is"
    if not comparison.control_model and len(_best(comparison)) > 1:
        joint, verb = ",", f"{comparison.label(subject)} is"
    if close == others:
        relation = "different from" if comparison.control_model else "better than"
        return f", but {verb} not significantly {relation} any other model"
    if beaten == others:
        return f"{joint} and {verb} significantly better than every other model"
    groups = (
        ("significantly better than", beaten, "and"),
        ("significantly worse than", superior, "and"),
        ("not significantly different from", close, "or"),
    )
    *claims, last = (
        f"{words} {_names(comparison, models, word)}" for words, models, word in groups if models
    )
    return f"{joint} and {verb} {', '.join([*claims, f'but {last}']) if claims else last}"


def _on_equivalence(comparison: Comparison) -> Iterator[str]:
    subject, rivals = comparison.subject, defaultdict(list)
    for pair in comparison.shown_pairs(only=subject):
        if pair.equivalence:
            rivals[pair.equivalence.verdict(comparison.alpha)].append(pair.opponent)
    if comparison.rope and rivals:
        claims = "; ".join(
            f"{words} {_names(comparison, rivals[verdict])}"
            for verdict, words in _BAYESIAN_VERDICTS.items()
            if rivals[verdict]
        )
        yield (
            f"If differences of up to {comparison.rope.words} do not matter, {comparison.label(subject)} is "
            f"{claims} (Bayesian signed-rank test, deciding at a probability of {1 - comparison.alpha:g})."
        )


def _on_single_splits(comparison: Comparison, advice: bool) -> Iterator[str]:
    ranked = comparison.ranked
    designs = [ranked.single_splits[name] for name in ranked.datasets if name in ranked.single_splits]
    if not designs:
        return
    fact = "Each score comes from a single split"
    if len(designs) < len(ranked.datasets):
        fact = f"The scores on {len(designs)} of the datasets come from a single split"
    if not (advice and ranked.can_repeat):
        yield f"{fact}."
    elif "holdout" in designs:
        yield f"{fact}, and another could change the order; run with --repeats 10 to average over ten."
    else:
        yield f"{fact}. It came with the data, so --repeats would add no new test rows."


def _best(comparison: Comparison) -> list[str]:
    return [model for model in comparison.order if comparison.ranks[model] == min(comparison.ranks.values())]


def _leaders(comparison: Comparison) -> str:
    best = _best(comparison)
    return f"{_names(comparison, best)} {'has' if len(best) == 1 else 'share'}"


def _place(comparison: Comparison) -> str:
    ranks, own = list(comparison.ranks.values()), comparison.ranks[comparison.subject]
    place = 1 + sum(rank < own for rank in ranks)
    return f"{'jointly ' if ranks.count(own) > 1 else ''}in place {place} of {len(ranks)}"


def _names(comparison: Comparison, models: Iterable[str], joint: str = "and") -> str:
    return listed(map(comparison.label, models), joint, _NAMES_IN_A_SENTENCE)


def _level(comparison: Comparison) -> str:
    return f"alpha = {comparison.alpha:g}"
