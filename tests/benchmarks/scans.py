"""Preparing large 16-bit scans, then again after an edit of their file, and an audit of them to its report."""

import argparse
import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pydicom
from PIL import Image
from pydicom.data import get_testdata_file

from benchmarks.bench import WORK, instant_server
from benchmarks.measure import command
from standin.data import scan_question, write_csv
from standin.workspace import Workspace

SIDE = 3000


def save(folder, suffix, number):
    """A real CT slice, enlarged, with a detector's noise, so that it compresses as badly as a radiograph does."""
    file = pydicom.dcmread(get_testdata_file("CT_small.dcm", download=False))
    enlarged = Image.fromarray(file.pixel_array.astype("float32")).resize((SIDE, SIDE), Image.Resampling.BILINEAR)
    values = np.asarray(enlarged).astype("uint16") + np.random.default_rng(number).integers(
        0, 64, (SIDE, SIDE), "uint16"
    )
    if suffix == "dcm":
        file.Rows, file.Columns, file.PixelData = SIDE, SIDE, values.tobytes()
        file.WindowCenter, file.WindowWidth = 40, 2000
        file.save_as(folder / f"{number}.dcm")
    else:
        Image.fromarray(values).save(folder / f"{number}.{suffix}", compress_level=1)


def main(count, suffix):
    shutil.rmtree(WORK / "scans", ignore_errors=True)
    work = Workspace(WORK / "scans").configure(
        models={"m": {"id": "m", "endpoint": instant_server(), "vision": True}},
        datasets={"d": {"path": "scans.csv"}},
        studies={"audit": {"models": ["m"], "datasets": ["d"]}},
    )
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(save, work.folder, suffix), range(count)))
    rows = [("image", "question", "answer"), *((f"{n}.{suffix}", *scan_question(n)) for n in range(count))]
    write_csv(work.folder / "scans.csv", rows)
    command(f"Preparing {count} {suffix} scans", work, "resources/items/d")
    command("Their audit, to its report", work, "audit")
    write_csv(work.folder / "scans.csv", [*rows[:-1], (rows[-1][0], rows[-1][1] + " Look well.", rows[-1][2])])
    command("Preparing them again, after one question is edited", work, "resources/items/d")
    command("The audit again", work, "audit")
    shutil.rmtree(work.folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--suffix", choices=["png", "dcm"], default="png")
    main(**vars(parser.parse_args()))
