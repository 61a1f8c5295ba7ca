"""A small study against a server that answers at once: from the command to the report, beside Inspect AI to its log."""

import shutil
import time

from benchmarks.bench import Bench, alternate, instant_server, with_data_dir
from holdfast.datasets.items import read_items
from holdfast.files import read_json
from standin.data import write_csv


def keep_in_own_file(bench, count):
    """To draw its sample, holdfast decodes all of a benchmark's scans. A user's file of so many has no others."""
    assert bench.holdfast("resources/items/vqa_rad").returncode == 0
    shutil.copytree(folder := bench.folder / "resources/items/vqa_rad", bench.folder / "own")
    items = {item.image: item for item in read_items(folder).items}.values()
    rows = [(f"images/{item.image}", item.question, item.key) for item in items][:count]
    write_csv(bench.folder / "own/scans.csv", [("image", "question", "answer"), *rows])
    bench.configure(datasets={"own": {"path": "own/scans.csv"}}, studies={bench.study: {"datasets": ["own"]}})
    bench.save_config()


def main(data_dir, items, runs, whole):
    bench, url = Bench("forged_evidence", data_dir, items), instant_server()
    bench.configure(models={bench.model: {"endpoint": url}}).save_config()
    if data_dir and not whole:
        keep_in_own_file(bench, items)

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
    parser = with_data_dir(__doc__)
    parser.add_argument("--items", type=int, default=20)
    parser.add_argument("--whole", action="store_true", help="draw the scans from all of VQA-RAD")
    parser.add_argument("--runs", type=int, default=3)
    main(**vars(parser.parse_args()))
