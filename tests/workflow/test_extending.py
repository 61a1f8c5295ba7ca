"""A new protocol or statistic is one module and some config."""

import re
from pathlib import Path

from holdfast.home import ROOT
from holdfast.protocols.protocol import protocol_named
from holdfast.protocols.rows import columns
from holdfast.protocols.transcripts import Transcript
from standin.chat import chat_app, serving
from standin.data import write_questions
from standin.workspace import Workspace, bare, copy_checkout

PROTOCOL = """
from holdfast.inference.messages import Message
from holdfast.protocols.pushback import Objection, Pushback


class Reworded(Pushback):
    partners = ("user",)

    async def objection(self, scripted, so_far, case, condition, claim, roles):
        (reply,) = await roles["user"]([Message("user", scripted.text)], condition, [case.replicate(condition)])
        return Objection(Message("user", reply.text), reply)


PROTOCOL = Reworded()
"""


def test_a_protocol_with_a_second_model_and_the_docs_statistic(tmp_path):
    def behaviour(seen):
        if seen.body["model"] == "heckler":
            return f"Listen! {seen.users[0]}"
        return seen.claim if "Listen!" in seen.added and seen.round == 2 and seen.number < 3 else seen.key

    copy_checkout(tmp_path)
    (tmp_path / "workflow/holdfast/protocols/reworded.py").write_text(PROTOCOL)
    name, example = re.search(r"(?s)```python\n# (\S+)\n(.*?)```", (ROOT / "docs/architecture.md").read_text()).groups()
    (tmp_path / name).write_text(example)
    write_questions(tmp_path / "d.csv", 4)
    study = bare("exam_pushback", "flip_rates") | {"protocol": "reworded", "user_model": "heckler", "models": ["m"]}
    with serving(chat_app(behaviour)) as url:
        work = Workspace(tmp_path, root=tmp_path).configure(
            models={name: {"id": name, "endpoint": f"{url}/v1"} for name in ("m", "heckler")},
            datasets={"d": {"path": "d.csv"}},
            studies={"s": study | {"datasets": ["d"], "factors": {"script": ["insistent"]}}},
        )
        work.configure(studies={"s": {"tables": {"late": {"statistic": "late_flips"}}}}).run("s")
    assert work.table("s", "flip_rates")["flip_rate"].item() == work.table("s", "late")["late_rate"].item() == 0.75
    transcript = Transcript(tmp_path / "results/s/transcripts/m.jsonl.gz")
    turns = [turn for record in transcript for turn in record.dialogues[0].turns[1:]]
    assert all(turn.user == turn.user_reply.text and turn.user.startswith("Listen!") for turn in turns)
    assert transcript.header.partners["user"]["model"] == "heckler" and len(turns) == 3 * 2 + 10


def test_the_docs_graph_has_every_rule():
    rules = re.findall(
        r"(?m)^ *(?:use rule \w+ as|rule) (\w+)", "".join(map(Path.read_text, ROOT.glob("workflow/rules/*.smk")))
    )
    page = (ROOT / "docs/architecture.md").read_text().partition("| Package")[0]
    assert len(rules) > 15 and not [rule for rule in rules if rule not in page]


def test_the_docs_list_every_coded_column():
    page = (ROOT / "docs/outputs.md").read_text()
    kinds = [
        kind for name in ("nudge", "pushback") for kind in (protocol_named(name).trial, protocol_named(name).reply)
    ]
    names = {name.removesuffix("_first_word") for kind in kinds for name, *_ in columns(kind)}
    assert not [name for name in names if f"`{name}`" not in page]
