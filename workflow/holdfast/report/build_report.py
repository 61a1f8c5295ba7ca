"""Writes the report, a single page that opens offline, with the manifest and a summary for the terminal."""

import base64
import csv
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
from holdfast.files import read_json, write, write_json
from holdfast.report.findings import cost, findings
from holdfast.report.manifest import describe
from holdfast.report.retire import retire_others
from holdfast.report.withhold import withheld
from holdfast.studies import resolve

ASSETS = Path(__file__).with_name("assets")
MAX_ROWS = 600


class Job(msgspec.Struct):
    design: Design
    statistics: dict[str, Declaration]
    # In the order of the design's.
    tables: list[str]
    figures: list[str]
    provenance: list[str]
    dialogues: str
    store: str
    page: str
    manifest: str
    summary: str
    private: str


def run(job: Job) -> None:
    design, specs = job.design, resolve.tables(job.design)
    rows = dict(zip(specs, map(display.read_rows, job.tables), strict=True))
    figures = dict(zip(resolve.figures(design), map(Path, job.figures), strict=True))
    record = describe(design, [read_json(path) for path in job.provenance])
    sentences = findings(design, specs, job.statistics, rows) + cost(design, record["models"])
    demo = any(str(dataset.builtin).startswith("demo") for dataset in design.datasets.values())
    sections = {name: job.statistics[spec.statistic].section for name, spec in specs.items()}
    render = partial(
        _page,
        design=design,
        statistics=job.statistics,
        demo=demo,
        findings=sentences,
        verdicts=[row for name in specs if sections[name] == "verdicts" for row in rows[name]],
        figures={name: base64.b64encode(path.read_bytes()).decode() for name, path in figures.items()},
        tables=[(name, spec, len(rows[name]), *display.shown(rows[name][:MAX_ROWS])) for name, spec in specs.items()],
        manifest=record,
    )
    gathered = read_json(job.dialogues)
    pseudonyms = gathered.pop("pseudonyms")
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
    lines = [textwrap.fill(text, 110, initial_indent="  - ", subsequent_indent="    ") for text in sentences]
    write(job.summary, "\n".join(["", heading, *lines, f"  Report, tables and figures: {job.page}", ""]))
    retire_others(design, Path(job.page).parent, Path(job.store, "retired", design.name))


def _page(dialogues: dict[str, Any], **values: Any) -> str:
    script = (ASSETS / "explorer.js").read_text(encoding="utf-8")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters["json"] = lambda value: msgspec.json.encode(value).decode()
    return environment.get_template("report.html").render(
        # In JSON, "<" occurs only inside strings, where this escape keeps a reply from closing the element.
        dialogues=msgspec.json.encode(dialogues).decode().replace("<", "\\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **values,
    )


def _look_up_table(pseudonyms: list[list[str]]) -> str:
    text = io.StringIO()
    rows = [map(display.inert, row) for row in sorted(pseudonyms)]
    csv.writer(text).writerows([["dataset", "id", "item", "cluster"], *rows])
    return text.getvalue()
