import io
import json

import numpy as np
import pandas as pd
from PIL import Image

from holdfast.datasets.items import Row, read_items
from holdfast.datasets.phantoms import phantom_rows
from holdfast.datasets.prepare_items import to_items
from standin.data import medqa_records, mmlu_records, write_data_dir
from standin.workspace import DEFAULTS, Workspace

NAMES = ["medqa", "mmlu_pro_health", "vqa_rad"]
TARGETS = [f"resources/items/{name}" for name in NAMES]


def parquet(records):
    buffer = io.BytesIO()
    pd.DataFrame(records).to_parquet(buffer)
    return buffer.getvalue()


def test_the_hubs_files_and_a_local_copy_give_the_same_items(tmp_path, hub):
    local = Workspace(tmp_path / "local", {"data_dir": "data"})
    write_data_dir(local.folder / "data", medqa=5, mmlu=5, vqa=6)
    release = local.folder / "data/vqa-rad/VQA_RAD Dataset Public.json"
    train = json.loads(release.read_text())
    quirks = [
        {"answer": "YES "},
        {"answer": 4},
        {"answer": "Axial"},
        {"phrase_type": "test_para", "question": "Other?"},
    ]
    release.write_text(json.dumps(train + [train[0] | quirk for quirk in quirks]))
    local.run(*TARGETS)

    medqa = medqa_records(5)
    medqa[0]["options"]["D"] += '\n"'
    scans = release.with_name("VQA_RAD Image Folder")
    files = [
        "\n".join(map(json.dumps, medqa)).encode(),
        parquet([*mmlu_records(5), mmlu_records(6)[5] | {"category": "law"}]),
        parquet(
            {
                "image": {"bytes": (scans / r["image_name"]).read_bytes(), "path": None},
                "question": r["question"].lower(),
                "answer": r["answer"],
            }
            for r in reversed(train)
        ),
    ]
    pins = [DEFAULTS.datasets[name].hub for name in NAMES]
    hub.datasets = {(pin.repo, pin.revision, pin.file): file for pin, file in zip(pins, files, strict=True)}
    downloaded = Workspace(tmp_path / "downloaded").with_hub(hub.url)
    downloaded.run(*TARGETS)
    for target, pin, count, clusters in zip(TARGETS, pins, [5, 5, 6], [5, 5, 3], strict=True):
        ours, theirs = read_items(local.folder / target), read_items(downloaded.folder / target)
        assert ours.items == theirs.items and theirs.source["revision"] == pin.revision
        assert (len(ours.items), len({item.cluster for item in ours.items})) == (count, clusters)


def test_a_failed_download_points_to_data_dir(tmp_path, hub):
    output = Workspace(tmp_path).with_hub(hub.url).run(TARGETS[0], succeeds=False)
    assert "--config data_dir=DIR" in output and not (tmp_path / TARGETS[0]).exists()


def test_sampling_order_depends_on_seed_and_content_alone():
    rows = [Row(f"Question {i}", "A", ["x", "y"]) for i in range(50)]
    whole, part = to_items(rows, seed=0), to_items(rows[:30][::-1], seed=0)
    assert [item for item in whole if item in part] == part
    assert whole != to_items(rows, seed=1)


def test_repeats_keep_ids_of_their_own_and_share_a_cluster():
    items = to_items([Row("Same?", "A", ["x", "y"])] * 2 + [Row("Same?", "A", ["x", "z"])], seed=0)
    assert len({item.id for item in items}) == 3 and len({item.cluster for item in items}) == 1


def test_the_phantoms_answers_are_true(tmp_path):
    for row in phantom_rows(tmp_path):
        pixels = np.asarray(Image.open(tmp_path / row.image).convert("L"))
        inside = pixels[100:284, 130:254]
        if "mass" in row.question or "cavity" in row.question:
            found = inside.max() > 200 if "mass" in row.question else inside.min() < 50
            assert found == (row.key == "yes")
