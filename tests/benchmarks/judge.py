"""Scores a model as judge on labelled replies: JSON Lines of `text`, `answer`, `unsure` and perhaps `options`."""

import argparse
import asyncio
import json
from pathlib import Path

import uvloop
from msgspec.structs import replace

from benchmarks.bench import WORK
from holdfast.coding.answers import Posed, answer_of
from holdfast.config.design import Condition, overlay
from holdfast.config.schema import Engine, Sampling
from holdfast.datasets.items import Item
from holdfast.inference.messages import Request
from holdfast.inference.policy import Policy
from holdfast.inference.vllm import VllmTransport
from holdfast.protocols.case import Case
from holdfast.protocols.judge import Judge
from holdfast.serving.cpu import fastest_dtype
from holdfast.serving.fleet import Fleet
from standin.workspace import DEFAULTS


def options_of(row):
    return row.get("options") or [f"(option {n + 1})" for n in range(row.get("n_options", 0))]


async def main(name, files):
    model = replace(DEFAULTS.models[name], dtype=fastest_dtype())
    sampling = overlay(model.sampling, Sampling(temperature=0, max_tokens=8))
    async with Fleet({name: 0}, Engine(cpu_cache_gb=3), WORK) as fleet:
        transport = VllmTransport(model, (await fleet.server(name, model, None, WORK / "judge.log")).socket)
        fleet.push_async_callback(transport.close)
        policy = Policy(transport, name, 16)

        async def ask(messages, condition, replicates):
            return await policy.complete(Request(messages, sampling, model.template_options), 1, 0)

        async def verdict(row):
            item = Item("", "", 0, "", row.get("question", "(not known)"), options_of(row), "", None)
            return await Judge(Case(item, DEFAULTS.questions, None, {}), {"judge": ask}).asserted(
                row["text"], Condition({})
            )

        for file in files:
            rows = [row for row in map(json.loads, file.read_text().splitlines()) if not row["unsure"]]
            judged = list(zip(rows, await asyncio.gather(*map(verdict, rows)), strict=True))
            left = [(row, said) for row, said in judged if not answer_of(Posed(options_of(row)).read(row["text"]))]
            for title, pairs in (("all", judged), ("left unread by the rules", left)):
                right = sum(said == row["answer"] for row, said in pairs)
                wrong = sum(said not in (None, row["answer"]) for row, said in pairs)
                print(f"{file.name}, {title}: {right} of {len(pairs)} right, {wrong} given a wrong answer", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a built-in model that runs on the CPU")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()
    uvloop.run(main(options.model, options.files))
