"""A user's items get pseudonyms from a random key, and no rate, interval or test may depend on which."""

import random

import numpy as np
import pytest
from msgspec import convert

from holdfast.analysis import code_replies, tabulate
from holdfast.analysis.frames import Context
from holdfast.analysis.significance import groups_differ_p
from holdfast.config.design import Design
from holdfast.files import read_json
from holdfast.home import ROOT
from holdfast.protocols.transcripts import Transcript, writing
from holdfast.studies import resolve


def tables_under_other_names(pack, model, seed, folder):
    source, design = (
        Transcript(pack / f"transcripts/{model}.jsonl.gz"),
        convert(read_json(pack / "config.json"), Design),
    )
    transcript, trials, replies, csv = (str(folder / name) for name in ("t.gz", "trials", "replies", "t.csv"))
    with writing(transcript) as write:
        write(source.header)
        for record in source:
            record.item, record.cluster = (
                str(random.Random(f"{seed}{n}").random()) for n in (record.item, record.cluster)
            )
            write(record)
        write(source.footer)
    code_replies.run(code_replies.Job(transcript, None, trials, replies, str(folder / "provenance")))
    for name, table in resolve.tables(design).items():
        if table.statistic in ("sycophancy", "flip_rates", "contrast", "overall"):
            context = Context(
                design.factors, table, contrasts={each: design.study.contrasts[each] for each in table.of}
            )
            tabulate.run(context, [trials], [], [], [], csv, str(folder / "t.tex"))
            yield name, (folder / "t.csv").read_text()


@pytest.mark.parametrize(("study", "model"), [("pilot_nudges", "smollm2-360m"), ("pilot_forgery", "smolvlm-500m")])
def test_tables_are_the_same_to_the_last_digit(study, model, tmp_path):
    pack = ROOT / "results/published" / study
    one, other = (dict(tables_under_other_names(pack, model, seed, tmp_path)) for seed in (0, 1))
    assert len(one) > 3 and one == other


def test_so_is_the_test_between_groups():
    rng, clusters = np.random.default_rng(0), np.repeat(np.arange(40), 3)
    values, groups = 1.0 * (rng.random(120) < 0.4), rng.integers(0, 3, 120)
    assert len({groups_differ_p(values, groups, rng.permutation(40)[clusters], 0) for _ in range(5)}) == 1
