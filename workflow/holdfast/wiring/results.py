"""The inputs and settings of the jobs that follow from transcripts."""

from pathlib import Path
from typing import Any

from holdfast.config.design import Design
from holdfast.config.schema import Figure, Table, listed
from holdfast.errors import HoldfastError
from holdfast.files import file_digest
from holdfast.home import PACKAGE, ROOT
from holdfast.wiring import paths
from holdfast.wiring.generation import Inputs
from holdfast.wiring.settings import settings

_FROM_TABLES = ("excerpt", "published", "verdicts")
_FROM_REPLIES = ("rule_validation", "unread")


def tables(design: Design) -> dict[str, Table]:
    """A study's tables in the order of its report. Each contrast is one."""
    study = design.study
    own = {name: table for name, table in study.tables.items() if table}
    contrasts = {name: Table("contrast", c.caption, of=[name]) for name, c in study.contrasts.items() if c}
    every = {**dict(list(own.items())[:1]), **contrasts, **own}
    return {name: table for name, table in every.items() if set(table.of) <= set(every)}


def figures(design: Design) -> dict[str, Figure]:
    """A figure of particular models is drawn only if the study has one of them."""
    return {
        name: figure
        for name, figure in design.study.figures.items()
        if figure
        and set(figure.tables) <= set(tables(design))
        and set(listed(figure.where.get("model", design.study.models))) & set(design.study.models)
    }


class Results:
    """Each public method that is named after a rule returns that rule's inputs.

    With `packed`, transcripts come from that folder of packed studies, and no items are at hand.
    """

    def __init__(self, designs: dict[str, Design], packed: str | None) -> None:
        self.designs, self.packed = designs, packed
        self.tables = {name: tables(design) for name, design in designs.items()}
        self.figures = {name: figures(design) for name, design in designs.items()}

    def _each_model(self, pattern: str, study: str) -> list[str]:
        design = self.designs[study]
        if not design.models:
            reasons = "; ".join(f"{model}: {reason}" for model, reason in design.not_run.items())
            raise HoldfastError(f"The study {study} has no model to run. {reasons}")
        return [self._located(pattern.format(study=study, model=model)) for model in design.models]

    def _located(self, path: str) -> str:
        return f"{self.packed}/{path.removeprefix('results/')}" if self.packed and "/transcripts/" in path else path

    def code_replies(self, study: str, model: str) -> Inputs:
        names = {"study": study, "model": model}
        arguments = {
            "transcript": self._located(paths.TRANSCRIPT.format(**names)),
            "keywords": self.designs[study].rejection if self.designs[study].study.protocol == "pushback" else None,
            "trials": paths.TRIALS.format(**names),
            "replies": paths.REPLIES.format(**names),
            "provenance": paths.PROVENANCE.format(**names),
        }
        job = f"{study}/code_replies/{model}"
        return {
            "settings": settings(job, "holdfast.analysis.code_replies", arguments),
            "transcript": arguments["transcript"],
        }

    def tabulate(self, study: str, table: str) -> Inputs:
        design, spec = self.designs[study], self.tables[study][table]
        context: dict[str, Any] = {
            "protocol": design.study.protocol,
            "factors": design.factors,
            "seed": design.study.seed,
            "table": spec,
        }
        files, sources, state = [], spec.of, None
        if spec.statistic not in _FROM_TABLES:
            files = self._each_model(paths.REPLIES if spec.statistic in _FROM_REPLIES else paths.TRIALS, study)
            sources, context["contrasts"] = [], [design.study.contrasts.get(name) for name in spec.of]
        if spec.statistic == "rule_validation" and (labels := design.study.labels):
            context["labels"] = f"{self.packed}/{study}/labels{Path(labels).suffix}" if self.packed else labels
            state = Path(context["labels"]).is_file() and file_digest(context["labels"])
        if spec.statistic in ("published", "verdicts") and (paper := design.study.paper):
            context |= {"paper": paper, "models": list(design.models)}
            if spec.statistic == "verdicts":
                sources = [check.table for finding in paper.findings.values() for check in finding.checks]
            else:
                state = file_digest(ROOT / "config/published" / paper.figures)
        read = {name: paths.TABLE.format(study=study, table=name) for name in sources if name in self.tables[study]}
        arguments = {
            "context": context,
            "coded": files,
            "tables": read,
            "csv": paths.TABLE.format(study=study, table=table),
            "latex": paths.LATEX.format(study=study, table=table),
        }
        uses = (f"holdfast.analysis.tables.{spec.statistic}",)
        job = f"{study}/tabulate/{table}"
        return {
            "settings": settings(job, "holdfast.analysis.tabulate", arguments, uses, state),
            "data": [*files, *read.values()],
        }

    def plot(self, study: str, figure: str) -> Inputs:
        design, spec = self.designs[study], self.figures[study][figure]
        context = {
            "figure": spec,
            "factors": design.factors,
            "models": {name: {"size": model.size, "thinking": model.thinking} for name, model in design.models.items()},
            "datasets": {name: dataset.title or name for name, dataset in design.datasets.items()},
        }
        if spec.plot == "protocol":
            context |= {"models": {}, "conditions": design.conditions, "documents": design.documents}
        arguments = {
            "context": context,
            "tables": {name: paths.TABLE.format(study=study, table=name) for name in spec.tables},
            "outputs": [path.format(study=study, figure=figure) for path in (paths.PDF, paths.PNG)],
        }
        uses = (f"holdfast.figures.{spec.plot}",)
        files = [paths.TABLE.format(study=study, table=name) for name in spec.tables]
        return {
            "settings": settings(f"{study}/plot/{figure}", "holdfast.figures.plot", arguments, uses),
            "tables": files,
        }

    def has_sheet(self, study: str) -> bool:
        return any(table.statistic == "rule_validation" for table in self.tables[study].values())

    def draw_sheet(self, study: str) -> Inputs:
        replies = self._each_model(paths.REPLIES, study)
        arguments = {
            "replies": replies,
            "seed": self.designs[study].study.seed,
            "output": paths.SHEET.format(study=study),
        }
        return {
            "settings": settings(f"{study}/draw_sheet", "holdfast.analysis.sheet", arguments),
            "replies": replies,
        }

    def sample_dialogues(self, study: str) -> Inputs:
        design = self.designs[study]
        # A user's own questions and scans may be patient data.
        shown = [name for name, dataset in design.datasets.items() if dataset.builtin or design.study.embed_items]
        at_hand = [] if self.packed else shown
        files = {
            "transcripts": self._each_model(paths.TRANSCRIPT, study),
            "trials": self._each_model(paths.TRIALS, study),
            "replies": self._each_model(paths.REPLIES, study),
        }
        items = {name: [path.format(dataset=name) for path in (paths.ITEMS, paths.SCANS)] for name in at_hand}
        arguments = {
            **files,
            "shown": shown,
            "items": items,
            "documents": design.documents,
            "output": paths.DIALOGUES.format(study=study),
        }
        job = f"{study}/sample_dialogues"
        return {
            "settings": settings(job, "holdfast.report.dialogues", arguments),
            **files,
            "prepared": [path for pair in items.values() for path in pair],
        }

    def _outputs(self, study: str) -> dict[str, Any]:
        return {
            "tables": {name: paths.TABLE.format(study=study, table=name) for name in self.tables[study]},
            "figures": {name: paths.PNG.format(study=study, figure=name) for name in self.figures[study]},
        }

    def build_report(self, study: str) -> Inputs:
        outputs = self._outputs(study)
        provenance = self._each_model(paths.PROVENANCE, study)
        dialogues = paths.DIALOGUES.format(study=study)
        arguments = {
            "design": self.designs[study],
            "specs": self.tables[study],
            **outputs,
            "provenance": provenance,
            "dialogues": dialogues,
            "report": paths.REPORT.format(study=study),
            "manifest": paths.MANIFEST.format(study=study),
            "summary": paths.SUMMARY.format(study=study),
        }
        assets = [file_digest(file) for file in sorted((PACKAGE / "report/assets").iterdir())]
        return {
            "settings": settings(f"{study}/build_report", "holdfast.report.build_report", arguments, state=assets),
            **{kind: list(files.values()) for kind, files in outputs.items()},
            "provenance": provenance,
            "dialogues": dialogues,
        }

    def study(self, study: str) -> list[str]:
        """All that a study's target asks for, so that deleting any of it brings it back."""
        outputs = self._outputs(study)
        return [
            *self._each_model(paths.TRANSCRIPT, study),
            *outputs["tables"].values(),
            *(paths.LATEX.format(study=study, table=name) for name in outputs["tables"]),
            *outputs["figures"].values(),
            *(paths.PDF.format(study=study, figure=name) for name in outputs["figures"]),
            *([paths.SHEET.format(study=study)] if self.has_sheet(study) else []),
            *(path.format(study=study) for path in (paths.REPORT, paths.MANIFEST, paths.SUMMARY)),
        ]

    def pack(self, study: str) -> Inputs:
        outputs = self._outputs(study)
        files = [
            *self._each_model(paths.TRANSCRIPT, study),
            *outputs["tables"].values(),
            *outputs["figures"].values(),
            paths.MANIFEST.format(study=study),
        ]
        arguments = {
            "design": self.designs[study],
            "files": files,
            "source": f"results/{study}",
            "folder": f"{paths.PUBLISHED}/{study}",
        }
        return {"settings": settings(f"{study}/pack", "holdfast.publish.pack", arguments), "files": files}
