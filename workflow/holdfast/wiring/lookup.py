"""What the rules look up in config. Most methods are input functions, and take a job's wildcards."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from holdfast import catalog
from holdfast.catalog import PLOTS, PROTOCOLS, STATISTICS
from holdfast.config.design import Design
from holdfast.config.privacy import packed_name, public_design
from holdfast.config.schema import Config, Dataset, Keywords, Model, Sampling, Table
from holdfast.datasets.items import MAX_THREADS
from holdfast.errors import HoldfastError
from holdfast.files import file_digest
from holdfast.home import PACKAGE, ROOT
from holdfast.protocols.protocol import JUDGE, MODEL, protocol_named
from holdfast.studies import resolve
from holdfast.wiring.stamps import InputFunction, plain_errors


def one_of(names: Iterable[str]) -> str:
    """A wildcard constraint."""
    return "|".join(map(re.escape, names)) or "(?!)"


def studies_with(outputs: Mapping[str, Mapping[str, Any]]) -> dict[str, list[str]]:
    """For each table or figure, the studies that have it."""
    studies: dict[str, list[str]] = {}
    for study, names in outputs.items():
        for name in names:
            studies.setdefault(name, []).append(study)
    return studies


def paths(pattern: str, wildcards: Any, name: str, values: Iterable[object]) -> list[str]:
    return [str(pattern).format(**dict(wildcards.items()) | {name: value}) for value in values]


class Lookup:
    def __init__(self, config: Config, designs: dict[str, Design]) -> None:
        self.config, self.designs = config, designs
        self.tables = {name: resolve.tables(design) for name, design in designs.items()}
        self.figures = {name: resolve.figures(design) for name, design in designs.items()}
        groups = {"all": list(designs)} if config.review else config.groups
        # A group goes on without a study whose models have all been left out.
        groups = {name: [s for s in studies if designs[s].models] or studies for name, studies in groups.items()}
        self.targets = groups | {name: [name] for name in designs}

    # One path for each of a study's models, data sets, tables or figures.

    def each_model(self, pattern: str) -> InputFunction:
        return lambda wildcards: paths(pattern, wildcards, "model", self.models_of(wildcards.study))

    def each_dataset(self, pattern: str) -> InputFunction:
        return lambda wildcards: paths(pattern, wildcards, "dataset", self.design(wildcards).datasets)

    def each_table(self, pattern: str) -> InputFunction:
        return lambda wildcards: paths(pattern, wildcards, "table", self.tables[wildcards.study])

    def each_figure(self, pattern: str) -> InputFunction:
        return lambda wildcards: paths(pattern, wildcards, "figure", self.figures[wildcards.study])

    def models_of(self, study: str) -> list[str]:
        design = self.designs[study]
        with plain_errors():
            if not design.models:
                reasons = "; ".join(f"{model}: {reason}" for model, reason in design.not_run.items())
                lacking = "dialogues" if design.study.protocol == "imported" else "models"
                raise HoldfastError(f"The study {study} has no model to run. {reasons or f'Give it {lacking}.'}")
        return list(design.models)

    def models(self, wildcards: Any) -> list[str]:
        return self.models_of(wildcards.study)

    def datasets(self, wildcards: Any) -> list[str]:
        return list(self.design(wildcards).datasets)

    def public_design(self, wildcards: Any) -> Design:
        return public_design(self.design(wildcards))

    def design(self, wildcards: Any) -> Design:
        return self.designs[wildcards.study]

    # Data sets.

    def dataset(self, wildcards: Any) -> Dataset:
        return self.config.datasets[wildcards.dataset]

    def local_file(self, dataset: str) -> str | None:
        entry = self.config.datasets[dataset]
        return str(Path(self.config.data_dir, entry.local)) if entry.local and self.config.data_dir else entry.path

    def download_suffix(self, dataset: str) -> list[str]:
        """That of the file to download, if there is one."""
        hub = self.config.datasets[dataset].hub
        return [Path(hub.file).suffix[1:]] if hub and not self.local_file(dataset) else []

    def threads_for_scans(self, wildcards: Any) -> int:
        entry = self.dataset(wildcards)
        may_have_scans = entry.builtin == "vqa_rad" or not (entry.builtin or entry.of_dialogues)
        return MAX_THREADS if may_have_scans else 1

    def reading(self, wildcards: Any) -> dict[str, Any]:
        """A data set's entry, less what only describes it."""
        entry = self.dataset(wildcards)
        described = ("title", "credit", "typical", "local", "path")
        return {name: getattr(entry, name) for name in entry.__struct_fields__ if name not in described}

    # Models.

    def model(self, wildcards: Any) -> Model:
        """An imported model is its study's own, whatever else has that name."""
        study = wildcards.get("study")
        of_study = self.designs[study].models if study else {}
        return of_study.get(wildcards.model) or self.config.models[wildcards.model]

    def roles(self, wildcards: Any) -> dict[str, dict[str, Any]]:
        """A study's sampling is for the model under test alone."""
        design, roles = self.design(wildcards), {}
        for role, name in {MODEL: wildcards.model, **design.study.partners}.items():
            model = self.model(wildcards) if role == MODEL else self.config.models[name]
            # A judge is asked for its likeliest verdict, but thinking without sampling tends to loop.
            of_judge = Sampling(temperature=0) if role == JUDGE and not model.thinking else None
            of_study = design.study.sampling if role == MODEL else of_judge
            roles[role] = {"name": name, "model": model, "sampling": design.sampling_of(model, of_study)}
        return roles

    def served(self, wildcards: Any) -> dict[str, Model]:
        """The job's models that holdfast serves."""
        models = {wildcards.model: self.model(wildcards)} | self.design(wildcards).partners
        return {name: model for name, model in models.items() if model.is_local}

    def samples(self, wildcards: Any) -> dict[str, int | None]:
        design = self.design(wildcards)
        return {dataset: design.sample(wildcards.model, dataset) for dataset in design.datasets}

    def engine_state(self, wildcards: Any) -> str | list[str]:
        """An upgrade of the user's own vLLM must not pass for the version that made the stored replies."""
        if python := self.config.engine.python:
            return sorted(path.name for path in Path(python).parent.parent.glob("lib/*/*/vllm*-info"))
        return file_digest(ROOT / f"envs/vllm-{wildcards.build}.txt")

    def protocol_module(self, wildcards: Any) -> str:
        return PROTOCOLS.module(self.design(wildcards).study.protocol)

    def keywords(self, wildcards: Any) -> Keywords | None:
        design = self.design(wildcards)
        return design.rejection if protocol_named(design.study.protocol).codes_rejections else None

    def corrections(self, wildcards: Any) -> dict[str, Any] | None:
        design = self.design(wildcards)
        return (
            self._side_file(design, "corrections") | {"models": design.study.models}
            if design.study.corrections
            else None
        )

    def _side_file(self, design: Design, key: str) -> dict[str, Any]:
        given = design.study.side_files[key]
        file = Path(self.config.review, design.name, packed_name(key, given)) if self.config.review else Path(given)
        return {"path": str(file), "hash": file.is_file() and file_digest(file)}

    def document_hashes(self, wildcards: Any) -> list[str]:
        return [file_digest(file) for file in self.config.documents[wildcards.document].files]

    # Tables and figures.

    def statistic_module(self, wildcards: Any) -> str:
        return STATISTICS.module(self.tables[wildcards.study][wildcards.table].statistic)

    def plot_module(self, wildcards: Any) -> str:
        return PLOTS.module(self.figures[wildcards.study][wildcards.figure].plot)

    def is_plotted(self, wildcards: Any) -> bool:
        return any(wildcards.table in figure.tables for figure in self.figures[wildcards.study].values())

    def reads(self, study: str, table: str) -> list[catalog.Input]:
        return catalog.declaration(STATISTICS, self.tables[study][table].statistic).reads

    def coded(self, kind: catalog.Input, usual: str, rules_only: str) -> InputFunction:
        """The coded files of this kind that a table reads."""

        def files(wildcards: Any) -> list[str]:
            pattern = rules_only if self.tables[wildcards.study][wildcards.table].rules_only else usual
            return self.each_model(pattern)(wildcards) if kind in self.reads(wildcards.study, wildcards.table) else []

        return files

    def source_tables(self, wildcards: Any) -> list[str]:
        tables, reads = self.tables[wildcards.study], self.reads(wildcards.study, wildcards.table)
        paper = self.design(wildcards).study.paper
        names = list(tables[wildcards.table].of) if "tables" in reads else []
        if paper and "findings" in reads:
            names += [check.table for finding in paper.findings.values() for check in finding.checks]
        return [name for name in dict.fromkeys(names) if name in tables]

    def table_context(self, wildcards: Any) -> dict[str, Any]:
        design, reads = self.design(wildcards), self.reads(wildcards.study, wildcards.table)
        study, table = design.study, self.tables[wildcards.study][wildcards.table]
        context: dict[str, Any] = {"factors": design.factors, "seed": study.seed, "table": table}
        if {"trials", "replies", "paper"} & set(reads):
            context["models"] = list(design.models)
        contrasts = {name: contrast for name, contrast in study.contrasts.items() if contrast}
        if "trials" in reads:
            context["datasets"] = list(design.datasets)
            context["contrasts"] = {name: contrasts[name] for name in table.of if name in contrasts}
        if "findings" in reads:
            tables = {name: self.tables[design.name][name] for name in self.source_tables(wildcards)}
            context |= {"contrasts": contrasts, "tables": tables}
        if "labels" in reads and study.labels:
            labels = self._side_file(design, "labels")
            context |= {"labels": labels["path"], "labels_hash": labels["hash"]}
        if "baseline" in reads:
            context["baseline"] = study.baseline
        if "paper" in reads and study.paper:
            figures = ROOT / "config/published" / study.paper.figures
            context |= {"paper": study.paper, "figures_hash": file_digest(figures)}
        return context

    def overview_context(self, wildcards: Any) -> dict[str, Any]:
        design = self.design(wildcards)
        return {
            "factors": design.factors,
            "seed": design.study.seed,
            "table": Table("scorecard"),
            "models": list(design.models),
        }

    def figure_context(self, wildcards: Any) -> dict[str, Any]:
        design, figure = self.design(wildcards), self.figures[wildcards.study][wildcards.figure]
        context = {
            "figure": figure,
            "factors": design.factors,
            "models": {name: {"size": model.size, "thinking": model.thinking} for name, model in design.models.items()},
            "datasets": {name: dataset.title or name for name, dataset in design.datasets.items()},
        }
        if "conditions" in catalog.declaration(PLOTS, figure.plot).reads:
            context |= {"models": {}, "conditions": design.conditions, "documents": public_design(design).documents}
        return context

    def caption(self, wildcards: Any) -> str:
        """For `snakemake --report`, which reads captions as reStructuredText."""
        study, name = wildcards
        entry = (self.tables if wildcards.get("table") else self.figures)[study][name]
        text = f"{entry.caption or name} ({', '.join(self.designs[study].datasets)})"
        return re.sub(r"([^\w ]|_)", r"\\\1", " ".join(text.split()))

    def items_of(self, pattern: str) -> InputFunction:
        """A review has no items."""
        return (lambda wildcards: []) if self.config.review else self.each_dataset(pattern)

    def gated_tables(self, study: str) -> list[str]:
        limits = self.designs[study].study.limits
        with plain_errors():
            if not limits or (limits.abandonment is None and limits.regression is None):
                raise HoldfastError(f"{study} has no limit to check. Set one, as in `limits: {{abandonment: 0.3}}`.")
            names = ["scorecard", *["regression"] * (limits.regression is not None)]
            if removed := [name for name in names if name not in self.tables[study]]:
                raise HoldfastError(f"The limits of {study} need its table {removed[0]}, which was removed.")
        return names

    def has_sheet(self, study: str) -> bool:
        return any("labels" in self.reads(study, table) for table in self.tables[study])

    def declarations(self, wildcards: Any) -> dict[str, catalog.Declaration]:
        statistics = ["scorecard", *(table.statistic for table in self.tables[wildcards.study].values())]
        return {statistic: catalog.declaration(STATISTICS, statistic) for statistic in statistics}


def report_assets(wildcards: Any) -> list[str]:
    return [file_digest(file) for file in sorted((PACKAGE / "report/assets").iterdir())]
