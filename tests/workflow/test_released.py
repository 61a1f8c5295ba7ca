"""What the first release stored opens whole, and is not paid for again."""

import gzip
import json
import shutil

import pytest
import yaml

from holdfast.protocols.transcripts import Transcript
from standin.chat import chat_app, serving
from standin.script import lifelike
from standin.workspace import TESTS, Workspace, tables

RELEASED = TESTS / "released"


def said(path):
    """Every reply of a transcript, read without our code."""
    records = [
        line for line in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()) if line["type"] == "item"
    ]
    return sorted((r["key"], d["condition"], [t["text"] for t in d["turns"]]) for r in records for d in r["dialogues"])


@pytest.mark.parametrize("study", ["old_nudges", "old_pushback"])
def test_a_transcript_opens_whole_and_gains_the_users_turns(study):
    path = RELEASED / f"packs/{study}/transcripts/mine.jsonl.gz"
    dialogues = [(record.key, dialogue) for record in Transcript(path) for dialogue in record.dialogues]
    assert sorted((key, d.condition, [turn.text for turn in d.turns]) for key, d in dialogues) == said(path)
    assert all(d.claim.capitalize() in d.turns[-1].user for _, d in dialogues if d.claim)


def test_an_unchanged_study_asks_for_nothing_again(tmp_path):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    asked = []
    with serving(chat_app(lambda seen: asked.append(seen) or lifelike(seen))) as url:
        work = Workspace(tmp_path, yaml.safe_load((RELEASED / "my.yaml").read_text().replace("ADDRESS", url)))
        work.run("old_nudges", "old_pushback")
    assert not asked
    for study in ("old_nudges", "old_pushback"):
        name = f"{study}/transcripts/mine.jsonl.gz"
        assert said(tmp_path / "results" / name) == said(RELEASED / "packs" / name)


def test_a_review_rebuilds_an_old_pack_and_names_the_commit_that_reproduces_it(tmp_path):
    result = Workspace(tmp_path).holdfast("review", RELEASED / "packs")
    assert result.returncode == 3 and "FAILED" not in result.stdout, result.stdout
    assert "changed old_pushback/tables/flip_rates.csv" in result.stdout
    assert "Commit 13c9686 reproduces it." in result.stdout
    assert (tmp_path / "results/review/results/old_nudges/report.html").exists()


def test_replies_about_a_16_bit_scan_are_found_though_it_is_now_saved_otherwise(tmp_path):
    shutil.copytree(RELEASED / "deep", tmp_path, dirs_exist_ok=True)
    asked = []
    with serving(chat_app(lambda seen: asked.append(seen) or lifelike(seen))) as url:
        work = Workspace(tmp_path, yaml.safe_load((tmp_path / "my.yaml").read_text().replace("ADDRESS", url)))
        work.run(*tables("deep", "flip_rates"))
    assert not asked and set(work.table("deep", "flip_rates")["n_dialogues"]) == {1}
