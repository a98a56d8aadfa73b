"""A shipped config's reference results, as rows of a run that is proved to be the same experiment.

Keys cannot give that proof, because they change with the machine's libraries. So the settings are compared
one by one, the data by its fingerprint, and each split by drawing it here and comparing its hash.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from trkm_bench.config.schema import Config
from trkm_bench.data import Dataset
from trkm_bench.english import listed
from trkm_bench.errors import InputError
from trkm_bench.experiment.compute.prepared import prepare
from trkm_bench.experiment.compute.resolved_model import ResolvedModel
from trkm_bench.experiment.plan.describe import describe_run
from trkm_bench.experiment.plan.keys import cell_key
from trkm_bench.experiment.plan.provenance import versions
from trkm_bench.shipped import shipped_folder
from trkm_bench.store import CellId, CellRecord, RunDescription, open_run
from trkm_bench.store.diff import changed_inputs

_ADVICE = {
    "protocol": "Leave that setting out",
    "data": "Leave `datasets` out, and choose among them with --datasets",
    "model settings": "Give your variant a name of its own",
}


class Reference:
    """What needs no data is checked at once, so that a mistake costs no download."""

    def __init__(self, config: Config, computed: list[ResolvedModel], stored: list[ResolvedModel]) -> None:
        self._config, self._name = config, config.compare_with
        self._models = [model.name for model in stored]
        if not (folder := shipped_folder("results/reference") / self._name).is_dir():
            raise self._refusal("this installation lacks them", "Install trkm-bench again")
        run = open_run(folder)
        self._description, self._records = run.description, {record.id: record for record in run.results}
        self._check_inputs(describe_run(config, [], stored))
        if not computed:
            raise config.document.error(
                ("models",),
                f"there is nothing to compute, because {self._name} has stored results for "
                f"{listed(self._models)}. Add a model with another name.",
            )

    def rows(self, dataset: Dataset, splits: Iterable[CellId], run: RunDescription) -> Iterator[CellRecord]:
        """Each stored model's row for each of these splits. Times and memory are another machine's, so go."""
        config = self._config
        if dataset.name not in self._description.datasets:
            others = listed(self._description.datasets, limit=5)
            raise self._refusal(f"they cover {others}, but not {dataset.name}", "Leave that dataset out")
        self._check_inputs(replace(run, datasets={dataset.name: run.datasets[dataset.name]}, models={}))
        for split in splits:
            records = [self._record(replace(split, model=model)) for model in self._models]
            drawn = prepare(dataset, config.task, config.protocol, split).digest()
            for record in records:
                if record.status == "ok" and record.split != drawn:
                    raise self._other_split(record.id)
                yield replace(
                    record,
                    key=cell_key(run, config.protocol, record.id),
                    stored=self._name,
                    search_seconds=None,
                    fit_seconds=None,
                    fit_spread=None,
                    peak_bytes=None,
                )

    def _check_inputs(self, run: RunDescription) -> None:
        if differences := list(changed_inputs(run, self._description)):
            found = "; ".join(f"{d.kind}, {d.subject}: {d.detail}" for d in differences)
            raise self._refusal(found, _ADVICE[differences[0].kind])

    def _record(self, cell: CellId) -> CellRecord:
        if cell not in self._records:
            protocol = self._description.protocol
            extent = ", ".join(f"{name}: {protocol[name]}" for name in ("repeats", "noise", "labelled"))
            raise self._refusal(f"they have no result for {cell}", f"Keep within their {extent}")
        return self._records[cell]

    def _other_split(self, cell: CellId) -> InputError:
        ours, theirs = versions(), self._description.versions
        drawing = ("numpy", "pandas", "scikit-learn")
        moved = [
            f"{name} {theirs[name]} (here {ours[name]})" for name in drawing if ours[name] != theirs[name]
        ]
        return self._refusal(
            f"the rows, folds or scaled numbers of {cell} are not those that it gets here",
            f"Install their {listed(moved)}" if moved else "Install trkm-bench again",
        )

    def _refusal(self, problem: str, advice: str) -> InputError:
        return self._config.document.error(
            ("compare_with",),
            f"the stored results of {self._name} cannot be used: {problem}. {advice}; or, to compute every "
            f"model, copy {shipped_folder('configs') / self._name}.yaml and add yours to it.",
        )
