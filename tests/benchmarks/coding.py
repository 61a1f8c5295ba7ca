"""Coding replies that have traces of 30 kB, beside only unzipping and parsing them."""

import gzip
import json
import time

from benchmarks.bench import WORK
from benchmarks.node import node
from benchmarks.prose import lengthen
from holdfast.analysis import code_replies

TRANSCRIPT = "results/overalignment/transcripts/qwen3-4b.jsonl.gz"


def seconds(work):
    """The best of three, in CPU time."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def parse(path):
    with gzip.open(path) as lines:
        for line in lines:
            json.loads(line)


def code(path):
    outputs = (str(WORK / f"coding/{name}") for name in ("trials.parquet", "replies.parquet", "provenance.json"))
    code_replies.run(code_replies.Job(str(path), None, *outputs))


if __name__ == "__main__":
    with node("coding", medqa=280, mmlu=200, vqa=2) as work:
        work.run(TRANSCRIPT)
    long = work.folder / "long.jsonl.gz"
    lengthen(work.folder / TRANSCRIPT, long, (30_000, 30_000))
    floor = seconds(lambda: parse(long))
    taken = seconds(lambda: code(long))
    print(f"Unzipping and parsing, with Python's own gzip and json: {floor:.2f} s")
    print(f"Coding: {taken:.2f} s, or {taken / floor:.1f} times that")
