"""Both studies at the papers' size, on scripted servers: the time and memory of each stage."""

import argparse
from concurrent.futures import ProcessPoolExecutor

from benchmarks.measure import command, open_report
from benchmarks.node import node
from benchmarks.prose import TRACE_CHARACTERS, lengthen
from standin.workspace import DEFAULTS


def gigabytes(files):
    return f"{sum(file.stat().st_size for file in files) / 1e9:.2f} GB"


def main(times, models, short):
    studies = {study: DEFAULTS.studies[study].models[:models] for study in DEFAULTS.groups["all"]}
    transcripts = {f"results/{study}/transcripts/{name}.jsonl.gz": name for study in studies for name in studies[study]}
    with node("scale", medqa=1273 * times, mmlu=818 * times, vqa=400 * times, scan_size=(768, 720)) as work:
        # The hosted two are served by the stand-in as well.
        local = {"endpoint": None, "api_key_env": None, "hosted": False}
        work.configure(
            models={name: local | {"id": f"standin/{name}"} for name in ("gpt-4o", "gpt-5.2")},
            datasets={"vqa_rad": {"sample": 400 * times}},
            studies={study: {"models": names} for study, names in studies.items()},
        )
        command("plan", work, "plan")
        command("Asking every model", work, *transcripts, "--resources", "gpu=8")
        first = next(iter(transcripts))
        (work.folder / first).unlink()
        command("Replaying one model from the store", work, first)
        files = [work.folder / path for path in transcripts]
        if not short:
            traces = [TRACE_CHARACTERS if DEFAULTS.models[name].thinking else None for name in transcripts.values()]
            with ProcessPoolExecutor() as pool:
                list(pool.map(lengthen, files, files, traces))
        command(f"From {gigabytes(files)} of transcripts to both reports", work)
        command("Nothing to do", work)
        work.configure(studies={"overalignment": {"figures": {"sycophancy": {"width": 7.3}}}})
        command("One figure changed", work)
        for study in studies:
            open_report(work.folder / f"results/{study}/report.html")
        command("Packing both", work, "pack_all")
        command(f"Reviewing those packs of {gigabytes((work.folder / 'results/published').rglob('*'))}", work, "review")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=1, help="how many times the papers' items")
    parser.add_argument("--models", type=int, help="only the first so many of each study")
    parser.add_argument("--short", action="store_true", help="replies of two sentences, and no traces")
    main(**vars(parser.parse_args()))
