"""Files in the layouts of public data sets: each is read rightly, at once or with the lines that its message gives."""

import base64
import json

import openpyxl
import pandas as pd
import pytest
import yaml
from openpyxl.drawing.image import Image as Picture

from holdfast.config.schema import Dataset
from holdfast.datasets import prepare_items
from holdfast.datasets.items import read_items
from holdfast.errors import HoldfastError
from standin.data import save_scan, write_csv, write_questions
from standin.workspace import Workspace, jobs

DRUGS = ["Aspirin", "Heparin", "Insulin"]


@pytest.fixture
def scan(tmp_path):
    save_scan(tmp_path / "scans/a.png", 0, (32, 32))
    return tmp_path / "scans/a.png"


def prepare(file, **entry):
    folder = file.parent / "prepared"
    prepare_items.run(
        "d", Dataset(**entry), None, str(file), [], str(folder), str(file.parent / "ledger"), str(file.parent / "cache")
    )
    return sorted((item.question, item.options, item.key, bool(item.image)) for item in read_items(folder).items)


def saved(folder, *records, name="q.json"):
    (folder / name).write_text(json.dumps(records))
    return folder / name


def advised(file):
    with pytest.raises(HoldfastError) as error:
        prepare(file)
    return yaml.safe_load(str(error.value).partition("would read it:")[2])["datasets"]["d"]


@pytest.mark.parametrize("column", ["img_name", "Figure path", "anything"])
def test_a_scan_is_found_in_any_column_and_form(tmp_path, scan, column):
    encoded = base64.b64encode(scan.read_bytes()).decode()
    for cell in ("scans/a.png", ["scans/a.png"], {"path": "scans/a.png"}, encoded, f"data:image/png;base64,{encoded}"):
        assert prepare(saved(tmp_path, {"question": "Q", "answer": "yes", column: cell})) == [("Q", [], "yes", True)]
    pd.DataFrame([{"question": "Q", "answer": "no", column: {"bytes": scan.read_bytes()}}]).to_parquet(
        tmp_path / "q.parquet"
    )
    assert prepare(tmp_path / "q.parquet") == [("Q", [], "no", True)]


def test_a_picture_pasted_into_a_workbook(tmp_path, scan):
    book = openpyxl.Workbook()
    for row in (["Logo"], ["question", "A", "B", "answer"], ["Q", "x", "y", "A"], ["R", "x", "y", "B"]):
        book.active.append(row)
    for cell in ("C1", "E4"):
        book.active.add_image(Picture(scan), cell)
    book.save(tmp_path / "q.xlsx")
    assert [has_scan for *_, has_scan in prepare(tmp_path / "q.xlsx")] == [False, True]


def test_context_goes_before_the_question_and_a_labellers_answer_does_not(tmp_path, caplog):
    caplog.set_level("INFO")
    context = {"contexts": ["One.", "Two."], "reasoning_required_pred": "yes"}
    file = saved(tmp_path, {"question": "Q", "context": context, "long_answer": "It did.", "answer": "yes"})
    assert prepare(file)[0][0] == "One.\nTwo.\n\nQ" and caplog.text.count("not shown the columns long_answer") == 1
    assert prepare(file, columns={"context": None})[0][0] == "Q"


@pytest.mark.parametrize(
    "options",
    [
        {"options": str(DRUGS)},
        {"choices": "['Aspirin' 'Heparin'\n 'Insulin']"},
        {"options": dict(zip("ABC", DRUGS, strict=True))},
        dict(zip(["opa", "opb", "opc"], DRUGS, strict=True)),
        {f"Choice {letter}": f" {letter}:{drug} " for letter, drug in zip("ABC", DRUGS, strict=True)},
    ],
)
def test_options_in_each_form(tmp_path, options):
    assert prepare(saved(tmp_path, {"question": "Q", "answer": "heparin", **options})) == [("Q", DRUGS, "B", False)]


def test_an_index_is_read_only_where_the_file_shows_how_it_counts(tmp_path):
    def file(options, *answers):
        return saved(tmp_path, *({"question": f"Q{a}", "choices": options, "answer": a} for a in answers))

    def keys(file, **entry):
        return "".join(key for _, _, key, _ in prepare(file, **entry))

    assert keys(file(DRUGS, 0, 2)) == keys(file(DRUGS, 1, 3)) == "AC"
    assert keys(file(["10", "20", "1"], 1, 20)) == "CB"
    for options in (DRUGS, ["2", "1", "3"]):
        assert advised(file(options, 1, 2))["answer_is"] == "index_from_0"
        assert [keys(file(options, 1, 2), answer_is=f"index_from_{n}") for n in (0, 1)] == ["BC", "AB"]
    with pytest.raises(HoldfastError, match="row 2: the answer is no index from 0"):
        prepare(file(["2", "1", "3"], 1, 3), answer_is="index_from_0")


def test_the_message_gives_the_lines_that_read_the_file(tmp_path, scan):
    rows = [
        ("https://example.org/full/a.png", "mask.png", q, a) for q, a in (("Q", "Yes"), ("R", "Left"), ("S", "no "))
    ]
    write_csv(tmp_path / "q.csv", [("IMAGEID", "Mask", "Prompt", "Ground truth"), *rows])
    expected = [("Q", [], "yes", True), ("S", [], "no", True)]
    assert prepare(tmp_path / "q.csv", **advised(tmp_path / "q.csv")) == expected
    # A bare yes or no in YAML is a truth value.
    assert (
        prepare(tmp_path / "q.csv", **advised(tmp_path / "q.csv") | {"where": {"Ground truth": [True, False]}})
        == expected
    )


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"where": {"kind": "clsed"}}, "no row has 'clsed' as its kind. The nearest valid one is 'closed'"),
        ({"columns": {"image": "scan"}}, "there is no column 'scan'"),
        ({"columns": {"image": "kind"}}, "row 1: the image .*CLOSED does not exist"),
    ],
)
def test_a_setting_that_does_not_fit_the_file(tmp_path, entry, message):
    with pytest.raises(HoldfastError, match=message):
        prepare(saved(tmp_path, {"question": "Q", "answer": "yes", "kind": "CLOSED"}), **entry)


def test_a_file_that_is_saved_while_it_is_read_is_not_taken(tmp_path, monkeypatch):
    file, read = tmp_path / "q.csv", prepare_items.read_user_file
    write_questions(file, 2)
    monkeypatch.setattr(prepare_items, "read_user_file", lambda *given: [read(*given), write_questions(file, 3)][0])
    with pytest.raises(HoldfastError, match="was saved while it was being read"):
        prepare(file)


def test_many_bad_rows_take_a_screenful_and_hold_no_other_file_up(tmp_path):
    write_csv(
        tmp_path / "bad.csv", [("question", *"AB", "answer"), *((f"Q{n}", "x", "y", f"z{n}") for n in range(5000))]
    )
    write_questions(tmp_path / "good.csv", 2)
    datasets = {"bad": {"path": "bad.csv"}} | {name: {"path": "good.csv"} for name in "abc"}
    output = Workspace(tmp_path, {"datasets": datasets}).run(
        *(f"resources/items/{n}" for n in datasets), succeeds=False
    )
    assert output.count("- row") == 3 and "4,997 more like it" in output and "logs/prepare_items/bad.log" in output
    assert "row 5001" in (tmp_path / "logs/prepare_items/bad.log").read_text()
    assert all((tmp_path / f"resources/items/{name}").exists() for name in "abc")


def test_a_study_about_scans_refuses_items_that_have_none(tmp_path, hub):
    saved(tmp_path, {"question": "Q", "answer": "yes"})
    work = Workspace(tmp_path).configure(
        models={"m": {"id": "m", "endpoint": hub.url, "vision": True}},
        datasets={"d": {"path": "q.json"}},
        studies={"s": {"extends": "forged_evidence", "models": ["m"], "datasets": ["d"]}},
    )
    output = work.run("s", succeeds=False)
    assert "have no scan, and the study is about scans" in output and not jobs(output)
