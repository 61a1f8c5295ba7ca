"""Writes the report, a single page that opens offline, with the manifest and a summary for the terminal."""

import base64
import hashlib
import textwrap
from pathlib import Path

import jinja2
import msgspec

from holdfast.analysis import display
from holdfast.config.design import Design
from holdfast.config.schema import Table
from holdfast.files import read_json, write, write_json
from holdfast.report.findings import findings
from holdfast.report.manifest import describe

ASSETS = Path(__file__).with_name("assets")
MAX_ROWS = 600


def run(
    design: Design,
    specs: dict[str, Table],
    tables: dict[str, str],
    figures: dict[str, str],
    provenance: list[str],
    dialogues: str,
    report: str,
    manifest: str,
    summary: str,
) -> None:
    rows = {name: display.read_rows(path) for name, path in tables.items()}
    sentences = findings(design, specs, rows)
    record = describe(design, [read_json(path) for path in provenance])
    script = (ASSETS / "explorer.js").read_text(encoding="utf-8")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters["json"] = lambda value: msgspec.json.encode(value).decode()
    demo = any(str(dataset.builtin).startswith("demo") for dataset in design.datasets.values())
    page = environment.get_template("report.html").render(
        design=design,
        demo=demo,
        findings=sentences,
        verdicts=[row for name, spec in specs.items() if spec.statistic == "verdicts" for row in rows[name]],
        figures={name: base64.b64encode(Path(path).read_bytes()).decode() for name, path in figures.items()},
        tables=[
            (name, spec, len(rows[name]), *display.shown(rows[name][:MAX_ROWS]))
            for name, spec in specs.items()
            if spec.statistic != "verdicts"
        ],
        manifest=record,
        # In JSON, "<" occurs only inside strings, where this escape keeps a reply from closing the element.
        dialogues=Path(dialogues).read_text(encoding="utf-8").replace("<", "\\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    write(report, page)
    write_json(manifest, record)
    heading = (design.study.title or design.name) + (" (demo items, not a benchmark)" if demo else "")
    lines = [textwrap.fill(text, 110, initial_indent="  - ", subsequent_indent="    ") for text in sentences]
    write(summary, "\n".join(["", heading, *lines, f"  Report, tables and figures: {report}", ""]))
