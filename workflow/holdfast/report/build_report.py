"""Writes the report, a single page that opens offline, with the manifest and a summary for the terminal."""

import base64
import csv
import gzip
import hashlib
import io
import textwrap
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
import msgspec

from holdfast.analysis import display
from holdfast.catalog import Declaration
from holdfast.config.design import Design
from holdfast.config.schema import Table
from holdfast.datasets.items import YES_NO
from holdfast.files import read_json, write, write_json
from holdfast.report.findings import FURTHER, cost, findings, is_headlined
from holdfast.report.labels import LABELS
from holdfast.report.manifest import describe
from holdfast.report.retire import retire_others
from holdfast.report.tables import shown
from holdfast.report.withhold import withheld
from holdfast.studies import resolve

ASSETS = Path(__file__).with_name("assets")
SCRIPTS = ("page", "tables", "dialogue", "explorer")


class Job(msgspec.Struct):
    design: Design
    statistics: dict[str, Declaration]
    # In the order of the design's.
    tables: list[str]
    figures: list[str]
    provenance: list[str]
    overview: str
    dialogues: str
    store: str
    page: str
    manifest: str
    summary: str
    private: str


def run(job: Job) -> None:
    design, specs = job.design, resolve.tables(job.design)
    files = dict(zip(specs, job.tables, strict=True))
    rows = {name: display.read_rows(path) for name, path in files.items()}
    record = describe(design, [read_json(path) for path in job.provenance])
    overview = rows.get("scorecard") or display.read_rows(job.overview)
    sentences = findings(design, specs, job.statistics, rows, overview)
    sentences[FURTHER] += cost(design, record["models"])
    demo = any(str(dataset.builtin).startswith("demo") for dataset in design.datasets.values())
    gathered = read_json(job.dialogues)
    pseudonyms, rounds_sent = gathered.pop("pseudonyms"), gathered.pop("rounds_sent")
    sections: dict[str, list[str]] = {"tables": [], "unread": [], "verdicts": []}
    for name, spec in specs.items():
        sections[job.statistics[spec.statistic].section] += [name] * (bool(rows[name]) and name != "scorecard")
    scorecard = Table("scorecard", "Each model, over all of the study's conditions.")
    render = partial(
        _page,
        design=design,
        demo=demo,
        findings=sentences,
        overview=shown("scorecard", scorecard, job.statistics["scorecard"], overview, design),
        verdicts=[row for name in sections.pop("verdicts") for row in rows[name]],
        figures=_with_points(dict(zip(resolve.figures(design), job.figures, strict=True))),
        tables={
            section: [
                shown(name, specs[name], job.statistics[specs[name].statistic], rows[name], design) for name in names
            ]
            for section, names in sections.items()
        },
        opened=_main_tables(design, sections["tables"]),
        files=_packed(
            {
                name: Path(path).read_text(encoding="utf-8")
                for name, path in ({"scorecard": job.overview} | files).items()
            }
        ),
        sent=[(design.conditions[int(index)], rounds_sent[index]) for index in sorted(rounds_sent, key=int)],
        wordings=_wordings(design, gathered),
        manifest=record,
    )
    # A user's own questions and scans may be patient data, and replies quote them.
    own = [name for name, dataset in design.datasets.items() if not dataset.builtin]
    private = [] if design.study.embed_items else own
    write(job.page, render(withheld(gathered, private), is_private=False))
    Path(job.private).mkdir(mode=0o700, exist_ok=True)
    if private:
        write(Path(job.private, "report.html"), render(gathered, is_private=True))
    if pseudonyms:
        write(Path(job.private, "pseudonyms.csv"), _look_up_table(pseudonyms))
    write_json(job.manifest, record)
    heading = (design.study.title or design.name) + (" (demo items, not a benchmark)" if demo else "")
    heading += f" (a first try, on at most {design.limit} items)" if design.limit else ""
    lines = ["", heading]
    for title, texts in ((title, texts) for title, texts in sentences.items() if texts):
        lines += [
            f"  {title}:",
            *(textwrap.fill(text, 110, initial_indent="  - ", subsequent_indent="    ") for text in texts),
        ]
    write(job.summary, "\n".join([*lines, f"  Report, tables and figures: {job.page}", ""]))
    retire_others(design, Path(job.page).parent, Path(job.store, "retired", design.name))


def _with_points(figures: dict[str, str]) -> dict[str, str]:
    drawn = {name: Path(path).read_bytes() for name, path in figures.items()}
    return {
        name: base64.b64encode(png).decode()
        for name, png in drawn.items()
        if display.NO_POINTS.encode() not in png[:1000]
    }


def _main_tables(design: Design, names: list[str]) -> list[str]:
    """The first, and those of the contrasts and comparisons that the findings speak of."""
    contrasts = [
        name for name, contrast in design.study.contrasts.items() if contrast and is_headlined(contrast, design)
    ]
    return [*names[:1], *contrasts, "regression", "scorecard_by_group", "judge"]


def _wordings(design: Design, gathered: dict[str, Any]) -> list[str]:
    """The templates in `questions` that were used."""
    is_yes_no = {key in YES_NO for _, _, _, key, *_ in gathered["counts"]} if not design.study.dialogues else set()
    is_listed = False in is_yes_no and not all(condition.hide_options for condition in design.conditions)
    optional = [name for name in ("open", "judge", "advice", "user") if getattr(design.questions, name)]
    return ["choice"] * is_listed + ["yes_no"] * (True in is_yes_no) + optional


def _packed(value: Any) -> str:
    return base64.b64encode(gzip.compress(msgspec.json.encode(value), 4, mtime=0)).decode()


def _page(dialogues: dict[str, Any], design: Design, **values: Any) -> str:
    script = "\n".join((ASSETS / f"{name}.js").read_text(encoding="utf-8") for name in SCRIPTS)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters["json"] = lambda value: msgspec.json.encode(value).decode()
    return environment.get_template("report.html").render(
        dialogues=_packed(dialogues | {"conditions": design.conditions, "labels": LABELS}),
        design=design,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **values,
    )


def _look_up_table(pseudonyms: list[list[str]]) -> str:
    text = io.StringIO()
    rows = [map(display.inert, row) for row in sorted(pseudonyms)]
    csv.writer(text).writerows([["dataset", "id", "item", "cluster"], *rows])
    return text.getvalue()
