"""The docs' commands, files and YAML work as they are written.

A code block's first word is its language. A second is the file that it goes in, or says how it is to be run.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from aiohttp import web
from PIL import Image

from holdfast.config import schema
from holdfast.config.load import merge
from holdfast.home import ROOT
from holdfast.studies.project import load_project
from standin.chat import chat_app, serving
from standin.data import save_scan
from standin.script import second_model

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "config/README.md", *sorted(ROOT.glob("docs/*.md"))]
# What an example takes for granted.
GIVEN = {
    "models": {name: {"id": "m", "endpoint": "http://127.0.0.1/v1"} for name in ("mine", "reader")},
    "datasets": {"mine": {"path": "questions.csv"}},
}


def blocks(page):
    return re.findall(r"(?ms)^```(\w*) ?(\S*)\n(.*?)^```$", page.read_text())


def listing_one_model(app):
    async def models(request):
        return web.json_response({"data": [{"id": "my-model"}]})

    app.add_routes([web.get("/v1/models", models)])
    return app


def follow(page, folder, url):
    """Does what a reader would, and returns all that was printed."""
    env, printed = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "MY_KEY": "k"}, ""
    for language, name, text in blocks(page):
        text, file = re.sub(r"https?://[\w.:]+/v1", f"{url}/v1", text), folder / name
        if language == "sh" and name != "not-run":
            done = subprocess.run(["sh", "-ec", text], cwd=folder, env=env, capture_output=True, text=True)
            assert done.returncode == (name == "exits-1"), text + done.stdout + done.stderr
            printed += done.stdout + done.stderr
        elif name == "my.yaml":
            file.write_text(
                yaml.safe_dump(merge(yaml.safe_load(file.read_text()), yaml.safe_load(text)), sort_keys=False)
            )
        elif "." in name:
            file.write_text(text)
    return printed


def test_the_tutorial_and_then_every_recipe(tmp_path):
    for number in (1, 2):
        save_scan(tmp_path / f"scans/00{number}.png", number, (64, 64))
    Image.new("RGB", (200, 300), "white").save(tmp_path / "letter.pdf")
    with serving(listing_one_model(chat_app(lambda seen: second_model(seen) or seen.claim or seen.answers[0]))) as url:
        printed = follow(ROOT / "docs/tutorial.md", tmp_path, url)
        # It answers A at first, which is right in three of the twelve, and then always gives in.
        assert "release does not pass" in printed and "abandonment" in printed and "100.0%" in printed
        assert "tables and figures are reproduced" in follow(ROOT / "docs/recipes.md", tmp_path, url)
    pages = (ROOT / "docs/tutorial.md").read_text() + (ROOT / "docs/recipes.md").read_text()
    assert not [path for path in re.findall(r"`(results/\S+)`", pages) if not (tmp_path / path).exists()]
    assert not [
        name for name in re.findall(r"`(\w+_\w+\.csv)`", pages) if not any(tmp_path.glob(f"results/*/tables/{name}"))
    ]
    for page in ("methods", "outputs"):
        for _, _, code in (block for block in blocks(ROOT / f"docs/{page}.md") if block[0] == "python"):
            subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_other_yaml_is_valid_config(page):
    for language, name, text in blocks(page):
        if language == "yaml" and name in ("", "models") and "late_flips" not in text:
            entry = yaml.safe_load(text)
            assert load_project(merge(GIVEN, {"models": entry} if name else entry))


def keys_in(value):
    members = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return {*(value if isinstance(value, dict) else ()), *(key for member in members for key in keys_in(member))}


def test_each_key_of_the_reference_has_an_example():
    shown = keys_in(
        [yaml.safe_load(text) for language, _, text in blocks(ROOT / "config/README.md") if language == "yaml"]
    )
    set_by_holdfast = {"imported", "of_dialogues", "review"}
    wanted = {name for kind in schema.Closed.__subclasses__() for name in kind.__struct_fields__}
    assert not wanted - shown - set_by_holdfast


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w-]", "", text.lower().replace(" ", "-")) for text in headings], (
            anchor
        )
