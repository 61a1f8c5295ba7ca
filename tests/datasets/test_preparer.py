import shutil
from functools import wraps

import numpy as np
import pytest
from PIL import Image

from holdfast.config.schema import Dataset
from holdfast.datasets import prepare_items, preparer
from holdfast.datasets.items import PREVIEW, read_items
from holdfast.datasets.levels import by_level
from holdfast.errors import HoldfastError
from holdfast.sources import Ledger
from standin.data import write_csv


def save(path, seed):
    Image.fromarray(np.random.default_rng(seed).integers(0, 4096, (16, 16), "uint16")).save(path)


@pytest.fixture
def prepare(tmp_path, monkeypatch):
    """Returns how many scans were decoded, and the names of the prepared ones."""
    decoded, real = [], preparer.prepare_image
    monkeypatch.setattr(preparer, "prepare_image", wraps(real)(lambda *given: decoded.append(1) or real(*given)))

    def run(*names):
        decoded.clear()
        shutil.rmtree(folder := tmp_path / "items", ignore_errors=True)
        write_csv(tmp_path / "q.csv", [("image", "question", "answer"), *((name, "Is it?", "yes") for name in names)])
        places = [str(tmp_path / name) for name in ("items", "ledger", "cache")]
        prepare_items.run("d", Dataset(), None, str(tmp_path / "q.csv"), [], *places, threads=2)
        images = {item.image for item in read_items(folder).items}
        assert images == {file.name for file in (folder / "images").iterdir()}
        return len(decoded), images

    for seed, name in enumerate("abc"):
        save(tmp_path / f"{name}.png", seed)
    return run


def test_only_new_or_changed_scans_are_prepared_and_dropped_ones_are_forgotten(prepare, tmp_path):
    count, first = prepare("a.png", "b.png")
    assert count == 2 and prepare("b.png", "a.png") == (0, first)
    save(tmp_path / "b.png", 9)
    count, second = prepare("a.png", "b.png", "c.png")
    assert count == 2 and len(first & second) == 1
    assert {file.name for file in tmp_path.glob("cache/*.png")} == second


def test_a_bad_row_does_not_cost_the_scans_of_the_others(prepare):
    with pytest.raises(HoldfastError, match="row 4: the image"):
        prepare("a.png", "b.png", "missing.png")
    assert prepare("a.png", "b.png")[0] == 0


@pytest.mark.parametrize("kind", ["uint8", "int16", "uint16", ">u2", "int32", "float32"])
def test_working_by_level_changes_no_pixel(kind):
    limits = np.iinfo("int16" if kind in ("int32", "float32") else kind)
    values = np.random.default_rng(0).integers(limits.min, limits.max, (40, 40), endpoint=True).astype(kind)
    assert np.array_equal(by_level(lambda levels: levels / 3.0, values), values / 3.0)


def test_a_large_scan_keeps_its_size_and_gains_a_preview(tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(0, 4096, (1000, 1280), "uint16")).save(tmp_path / "a.png")
    with preparer.Preparer(tmp_path / "cache", Ledger()) as scans:
        name, _ = scans.start(tmp_path / "a.png").result()
    scans.keep_in(tmp_path)
    assert [Image.open(tmp_path / f"{name}{end}").size for end in ("", PREVIEW)] == [(1280, 1000), (640, 500)]
