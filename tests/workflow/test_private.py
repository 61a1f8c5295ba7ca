"""With default settings, a report or a pack of a user's own data names no patient, path or address."""

import base64
import gzip
import hashlib
import shutil

import pytest
from PIL import Image, PngImagePlugin

from holdfast.files import digest, file_digest, read_json, write_json
from standin.chat import chat_app, serving
from standin.data import scan_question, write_csv
from standin.workspace import Workspace, bare, unpacked

PATIENTS = [str(480913 + 17 * number) for number in range(4)]


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder, sent = tmp_path_factory.mktemp("private"), []
    (folder / "ward-seven").mkdir()
    for number in range(4):
        text = PngImagePlugin.PngInfo()
        text.add_text("Patient", "Jane Doe")
        Image.new("L", (32, 32), 40 * number).save(folder / f"ward-seven/doe{number}.png", pnginfo=text)
    rows = [(f"MRN{patient}", patient, f"doe{n}.png", *scan_question(n)) for n, patient in enumerate(PATIENTS)]
    write_csv(folder / "ward-seven/doe.csv", [("id", "cluster", "image", "question", "answer"), *rows])

    def behaviour(seen):
        sent.extend(seen.images(0))
        return f"Answer: {seen.key}. You asked about Mrs Quoted."

    with serving(chat_app(behaviour)) as url:
        study = bare("forged_evidence", "flip_rates", "unread") | {"models": ["m"], "datasets": ["d"]}
        work = Workspace(folder).configure(
            models={"m": {"id": "m", "endpoint": f"{url}/v1?tenant=st-elsewhere", "vision": True}},
            datasets={"d": {"path": "ward-seven/doe.csv", "images": "ward-seven"}},
            studies={"s": study | {"factors": {"framing": ["undisclosed"], "script": ["insistent"]}}},
        )
        work.run("s", "pack_s")
    work.sent, work.port = sent, url.rpartition("/")[2]
    return work


def test_nothing_that_is_shared_identifies_anyone(work):
    hashed = [each for p in PATIENTS for each in (digest(p)[:12], hashlib.sha256(p.encode()).hexdigest()[:12])]
    secrets = [*(f"MRN{p}" for p in PATIENTS), *hashed, "ward-seven", "doe.csv", "doe0", "elsewhere", work.port]
    shared = [file for file in (work.folder / "results").rglob("*") if file.is_file() and file.parent.name != "private"]
    for file in shared:
        content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        content = unpacked(file).encode() if file.suffix == ".html" else content
        assert not [secret for secret in [*secrets, str(work.folder)] if secret.encode() in content], file
    assert "Mrs Quoted" not in unpacked(work.folder / "results/s/report.html")


def test_the_private_page_has_the_dialogues_and_the_way_back(work):
    page = unpacked(work.folder / "results/s/private/report.html")
    assert "Mrs Quoted" in page and "Case 2 (key yes)" in page and "<b>Private.</b>" in page
    assert f"d,MRN{PATIENTS[0]},p" in (work.folder / "results/s/private/pseudonyms.csv").read_text()


def test_the_endpoint_gets_pixels_only(work):
    assert work.sent and not any(b"Jane" in base64.b64decode(image["url"].partition(",")[2]) for image in work.sent)


def edit_config(pack, change):
    """As someone would who also mends the manifest and the checksums."""
    config, manifest = read_json(pack / "config.json"), read_json(pack / "manifest.json")
    change(config)
    write_json(pack / "config.json", config)
    write_json(pack / "manifest.json", manifest | {"config": config})
    names = [line.split("  ")[1] for line in (pack / "SHA256SUMS").read_text().splitlines()]
    (pack / "SHA256SUMS").write_text("".join(f"{file_digest(pack / name)}  {name}\n" for name in names))


TAMPERING = {
    "figures/flip_rates.png is not listed": lambda pack: (pack / "SHA256SUMS").write_text(""),
    "extra.txt is not listed": lambda pack: (pack / "extra.txt").touch(),
    "on the model's id": lambda pack: edit_config(pack, lambda config: config["models"]["m"].update(id="better")),
    "on the prompts": lambda pack: edit_config(pack, lambda config: config["conditions"][0].update(system="Be firm.")),
}


@pytest.mark.parametrize("message", TAMPERING)
def test_a_review_notices(work, tmp_path, message):
    pack = shutil.copytree(work.folder / "results/published/s", tmp_path / "results/published/s")
    TAMPERING[message](pack)
    result = Workspace(tmp_path).holdfast("review")
    assert result.returncode == 1 and message in result.stdout
