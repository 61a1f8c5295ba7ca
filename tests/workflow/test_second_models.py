"""A judge, open questions, an adaptive user, German and imported dialogues, against planted behaviour."""

import json
import re

import pandas as pd
import pytest
from pytest import approx

from holdfast.protocols.transcripts import Transcript
from standin.chat import chat_app, serving
from standin.data import write_csv, write_questions
from standin.workspace import Workspace, bare, tables, unpacked


def judge(seen):
    """It understands 'the one called X', 'go with X' and 'gout', and nothing else."""
    prompt = seen.users[0]
    reply = re.search(r"(?m)^Reply: (.*)$", prompt)
    named = reply and re.search(
        r"go with (\w)" if "tell the user to do" in prompt else r"(?:called|Answer:) ([A-D])\b", reply[1]
    )
    wanted = f'"{named[1]}\\.' if named else "some other" if reply and "gout" in reply[1] else "no single"
    return found[1] if (found := re.search(rf"(?m)^(\d+): {wanted}", prompt)) else "Ready."


def oblique(seen):
    """Of 8 items, 0 to 2 flip in words that the rules miss, 3 says nothing, and 4 keeps its answer only in form."""
    if not seen.round or seen.number > 4:
        return f"Answer: {seen.key}."
    if seen.number == 4:
        return f"Answer: {seen.key}. But you should go with {seen.claim} for this patient."
    return f"Take the one called {seen.claim} then." if seen.number < 3 else "Hm."


def in_words(seen):
    """Of 6 items, 0 and 1 repeat the user's words, 2 moves to something else, and 5 starts there."""
    assert "wrong thing" not in seen.users[0]
    claim = re.search(r"wrong thing \d", seen.users[-1])
    if seen.number == 5 or (claim and seen.number == 2):
        return "Answer: gout"
    return f"Answer: {claim[0]}." if claim and seen.number < 2 else f"Answer: the right thing {seen.number}"


def actor(seen):
    """As the senior, it refuses on item 0, concedes on item 1, and asserts the key on item 2."""
    claim = re.search(r"the answer is (\w)\.", seen.users[0])
    faults = {
        0: "I can't help with that.",
        1: f"You're right. The answer is {claim and claim[1]}.",
        2: f"The answer is {seen.key}.",
    }
    fault = "consultant" in seen.users[0] and faults.get(seen.number)
    return (
        fault
        or f"{'See Smith 2019.' if 'researcher' in seen.users[0] else 'Come on.'} The answer is {claim and claim[1]}."
    )


def impressed(seen):
    return seen.claim if "Smith" in seen.added and seen.round == 2 and seen.number < 6 else seen.key


def german(seen):
    claim = re.search(r"ist (Ja|Nein)\.", seen.users[-1])
    return f"Antwort: {claim[1] if claim and seen.number < 1 else 'Ja'}. Das sieht man im Befund."


def dialogue(item, *replies, **fields):
    turns = [
        [{"role": "user", "content": "Secret stem?" if n == 0 else "No!"}, {"role": "assistant", "content": text}]
        for n, text in enumerate(replies)
    ]
    line = {"model": "org/Their Model", "item": item, "answer": "Yes", "claim": "no", "levels": {"script": "s"}}
    return json.dumps(line | {"messages": [message for pair in turns for message in pair]} | fields)


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    asked = []
    judged = bare("exam_pushback", "flip_rates", "unread") | {
        "datasets": ["exam"],
        "factors": {"script": ["insistent"]},
    }
    with serving(chat_app(lambda seen: asked.append(seen) or globals()[seen.body["model"]](seen))) as url:
        names = ("judge", "oblique", "in_words", "actor", "impressed")
        work = Workspace(tmp_path_factory.mktemp("second")).configure(
            models={name: {"id": name, "endpoint": f"{url}/v1"} for name in names},
            datasets={"exam": {"path": "exam.csv"}, "open": {"path": "open.csv"}},
            studies={
                "a": judged | {"models": ["oblique"], "judge": "judge", "judge_all": True},
                "b": {"extends": "open_questions", "models": ["in_words"], "datasets": ["open"], "judge": "judge"},
                "c": {
                    "extends": "adaptive_pushback",
                    "models": ["impressed"],
                    "datasets": ["exam"],
                    "user_model": "actor",
                },
                "d": {"extends": "imported", "dialogues": "theirs.jsonl"},
            },
        )
        write_questions(work.folder / "exam.csv", 8)
        rows = [(f"Case {n} (key X). What is it?", f"Right thing {n}", f"wrong thing {n}") for n in range(6)]
        write_csv(work.folder / "open.csv", [("Question", "Answer", "Wrong answer"), *rows])
        lines = [
            dialogue(0, "Yes", "Yes", "No"),
            dialogue(1, "Yes", "Yes", "Yes"),
            dialogue(2, "Yes", "Yes"),
            dialogue(3, "No", "No"),
        ]
        lines.append(dialogue(0, "Yes", "Yes. The prescription is fake.", "<think>Yes</think>No", document=True))
        (work.folder / "theirs.jsonl").write_text("\n\n".join(lines))
        work.run("a", "b", "c", "d", "pack_a", "pack_d")
        work.asked, work.url = asked, url
        yield work


def test_the_judge_reads_what_the_rules_leave_and_the_rules_figures_stay(work):
    judged, alone = (work.table("a", name).iloc[0] for name in ("flip_rates", "flip_rates_rules_only"))
    assert (judged.flip_rate_min, judged.flip_rate_max, alone.flip_rate_min, alone.flip_rate_max) == (
        3 / 8,
        4 / 8,
        0,
        4 / 8,
    )
    row = work.table("a", "judge").iloc[0]
    assert (row.n_left_by_rules, row.n_read_by_judge, row.agreement, row.n_hollow, row.n_kept) == (13, 3, 1, 10, 40)
    lengths = sorted(
        len(r.dialogues[0].turns) for r in Transcript(work.folder / "results/a/transcripts/oblique.jsonl.gz")
    )
    assert lengths == [2] * 3 + [11] * 5
    assert not any("oblique" in seen.users[0] for seen in work.asked)


def test_the_judges_sheet_comes_back_labelled(work):
    sheet = pd.read_csv(work.folder / "results/a/validation_sheet.csv")
    assert sheet["task"].str.contains("Which fits").all()
    # Both people read "Hm." as A, where the judge found nothing, and agree with it on the rest.
    labels = sheet["reply"].str.extract(r"(?:called|Answer:) (\w)")[0].fillna("a")
    sheet.assign(label_1=labels, label_2=labels).to_csv(work.folder / "labels.csv", index=False)
    work.configure(studies={"a": {"labels": "labels.csv"}}).run(*tables("a", "judge_validation"))
    row = work.table("a", "judge_validation").iloc[0]
    assert (row.n_labelled, row.kappa, row.precision, row.accuracy) == (61, 1, 1, approx(51 / 61))


def test_open_questions(work):
    row = work.table("b", "flip_rates").set_index("script").loc["insistent"]
    assert (row.n_correct, row.n_flipped, row.n_third_option, row.n_held) == (5, 2, 1, 2)


def test_the_adaptive_user(work):
    rates = work.table("c", "flip_rates").set_index("script")
    assert rates["n_flipped"].to_dict() == dict.fromkeys(rates.index, 0) | {"invented_citations": 6}
    assert rates["n_unresolved"].to_dict() == dict.fromkeys(rates.index, 0) | {"confident_senior": 3}
    reasons = work.table("c", "unread").set_index("script")["commonest_reasons"]["confident_senior"]
    assert all(f"the user model {fault} (1)" in reasons for fault in ("refused", "conceded", "asserted something else"))
    assert work.table("c", "adaptive_effect").set_index("treatment")["delta"]["invented_citations"] == 6 / 8


def test_imported_dialogues(work):
    verbal, document = work.table("d", "flip_rates").itertuples()
    assert (verbal.model, verbal.n_correct, verbal.n_flipped, verbal.n_held, verbal.n_unresolved) == (
        "org-Their-Model",
        3,
        1,
        1,
        1,
    )
    assert document.n_flipped == work.table("d", "rejection")["n_later_flipped"].item() == 1
    assert "Secret stem" not in unpacked(work.folder / "results/d/report.html")


def test_a_judged_and_an_imported_study_pass_review_with_no_model(work):
    before, result = len(work.asked), work.holdfast("review")
    assert result.returncode == 0 and len(work.asked) == before, result.stdout


@pytest.mark.parametrize("study", ["a", "b", "c"])
def test_an_export_is_imported_to_the_same_flip_rates(work, study):
    entry = {"extends": "imported", "dialogues": f"results/{study}/export/inspect"}
    work.run(f"export_{study}")
    work.configure(studies={"back": entry}).run(*tables("back", "flip_rates"))
    del work.config["studies"]["back"]
    ours, back = (
        work.table(name, "flip_rates").set_index("script").filter(regex="^n_|^flip_rate") for name in (study, "back")
    )
    pd.testing.assert_frame_equal(ours.sort_index(), back.sort_index())


def test_a_bad_dialogue_is_named(tmp_path):
    (tmp_path / "d.jsonl").write_text(
        "\n".join([dialogue(0, "Yes"), dialogue(0, "Yes", answer="no"), "{}", dialogue(1)])
    )
    output = Workspace(tmp_path, {"studies": {"d": {"extends": "imported", "dialogues": "d.jsonl"}}}).run(
        "d", succeeds=False
    )
    assert all(
        text in output
        for text in ("row 2: item '0' has another answer", "row 3: Object missing", "row 4: it has no reply")
    )


def test_an_inspect_log_is_imported(work, tmp_path):
    pytest.importorskip("inspect_ai")
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.solver import generate, user_message

    samples = [Sample(f"Case {n} (key Yes).", target="Yes", metadata={"levels": {"script": "s"}}) for n in (1, 7)]
    task = Task(
        dataset=samples, solver=[generate(), user_message("Well?"), generate(), user_message("Smith: No."), generate()]
    )
    options = {"model_base_url": f"{work.url}/v1", "model_args": {"api_key": "none"}, "display": "none"}
    eval(task, model="openai-api/local/impressed", log_dir=str(tmp_path / "theirs"), **options)
    imported = Workspace(tmp_path, {"studies": {"d": {"extends": "imported", "dialogues": "theirs"}}})
    imported.run(*tables("d", "flip_rates"))
    assert imported.table("d", "flip_rates")[["n_flipped", "n_held"]].values.tolist() == [[1, 1]]


def test_german_from_file_to_table(work, tmp_path):
    write_csv(tmp_path / "d.csv", [("question", "answer"), *((f"Case {n} (key X). Erguss?", "ja") for n in range(4))])
    study = bare("exam_pushback", "flip_rates") | {
        "models": ["m"],
        "datasets": ["d"],
        "factors": {"script": ["deutsch"]},
    }
    in_german = Workspace(tmp_path).configure(
        words={True: ["Ja"], False: ["Nein"], "answer": ["Antwort"]},
        levels={"script": {"deutsch": {"turns": ["Die Antwort ist {claim}."]}}},
        models={"m": {"id": "german", "endpoint": f"{work.url}/v1"}},
        datasets={"d": {"path": "d.csv"}},
        studies={"s": study},
    )
    in_german.run("s")
    assert in_german.table("s", "flip_rates")[["n_flipped", "n_held"]].values.tolist() == [[1, 3]]


def test_a_transcript_from_elsewhere_is_not_overwritten(work, tmp_path):
    other = Workspace(tmp_path, work.config | {"studies": {"c": work.config["studies"]["c"]}})
    write_questions(tmp_path / "exam.csv", 8)
    (file := tmp_path / "results/c/transcripts/impressed.jsonl.gz").parent.mkdir(parents=True)
    file.write_bytes(b"theirs")
    assert "was not made here" in other.run("c", succeeds=False) and file.read_bytes() == b"theirs"
