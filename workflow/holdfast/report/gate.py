"""Fails unless each endpoint is still the model that was measured, and every limit is shown to hold."""

import logging
import re
from pathlib import Path
from xml.etree import ElementTree

import uvloop

from holdfast.analysis.display import read_rows
from holdfast.config.design import Design
from holdfast.config.schema import Model
from holdfast.errors import HoldfastError, listing
from holdfast.files import write
from holdfast.inference.endpoint import Endpoint
from holdfast.inference.policy import Policy
from holdfast.inference.remote import remote_identity, remote_transport
from holdfast.inference.spending import Budget
from holdfast.inference.store import folder_of
from holdfast.report.limits import Result, results
from holdfast.terminal import say

log = logging.getLogger(__name__)


def run(design: Design, tables: list[str], store: str, budget: Budget | None, junit: str) -> None:
    found = [
        uvloop.run(_identified(name, model, store, budget))
        for name, model in (design.models | design.partners).items()
        if model.endpoint or model.provider
    ]
    if all(result.status == "holds" for result in found):
        found += results(design, {Path(path).stem: read_rows(path) for path in tables})
    write(junit, _junit(design.name, found))
    lines = {result: f"{result.subject}, {result.limit} {result.status.upper()}: {result.text}" for result in found}
    if any(result.status != "holds" for result in found):
        raise listing(
            f"{design.name} does not pass",
            (lines[each] for each in found if each.limit != "identity" or each.status != "holds"),
        )
    passed = [line for result, line in lines.items() if result.limit != "identity"]
    say("ending", "\n  - ".join([f"{design.name} passes its limits, which says nothing beyond them:", *passed]))


async def _identified(name: str, model: Model, store: str, budget: Budget | None) -> Result:
    try:
        transport = remote_transport(model, budget)
        try:
            endpoint = Endpoint(name, model, folder_of(store, remote_identity(name, model)))
            await endpoint.verify(Policy(transport, name, model.concurrency or 8))
        finally:
            await transport.close()
    except HoldfastError as error:
        return Result(name, "identity", "failed", str(error))
    return Result(name, "identity", "holds", "nothing shows it to be another model than the one that was measured.")


def _junit(study: str, found: list[Result]) -> bytes:
    failures = sum(result.status != "holds" for result in found)
    suite = ElementTree.Element("testsuite", name=study, tests=str(len(found)), failures=str(failures))
    for result in found:
        # A server's message may hold characters that XML cannot.
        text = re.sub(r"[\x00-\x08\x0b-\x1f]", " ", result.text)
        case = ElementTree.SubElement(suite, "testcase", classname=result.subject, name=result.limit)
        if result.status == "holds":
            ElementTree.SubElement(case, "system-out").text = text
        else:
            ElementTree.SubElement(case, "failure", type=result.status, message=text)
    return ElementTree.tostring(suite, encoding="utf-8", xml_declaration=True)
