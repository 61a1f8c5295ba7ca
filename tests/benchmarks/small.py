"""A small study against a server that answers at once: from the command to the report, beside Inspect AI to its log."""

import argparse
import shutil
import time

from benchmarks.bench import Bench, alternate, instant_server
from holdfast.files import read_json


def main(data_dir, items, runs):
    bench, url = Bench("forged_evidence", data_dir, items), instant_server()
    bench.configure(models={bench.model: {"endpoint": url}}).save_config()

    def holdfast():
        for made in ("results", "resources", "store", "logs", ".snakemake"):
            shutil.rmtree(bench.folder / made, ignore_errors=True)
        start = time.time()
        done = bench.holdfast(bench.study)
        seconds = time.time() - start
        assert done.returncode == 0, done.stderr
        bench.export()
        used = read_json(bench.folder / f"results/{bench.study}/manifest.json")["models"][bench.model]
        return {"replies": used["replies"], "tokens": used["completion_tokens"], "seconds": seconds, "wall": seconds}

    contenders = {"holdfast": holdfast, "Inspect AI": lambda: bench.inspect({"base_url": url})}
    alternate(f"{items} scans, from an empty folder", contenders, runs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", help="without it, the demo items are used")
    parser.add_argument("--items", type=int, default=20)
    parser.add_argument("--runs", type=int, default=3)
    main(**vars(parser.parse_args()))
