import csv
import datetime
import io
import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from holdfast.config.schema import Dataset
from holdfast.datasets import records
from holdfast.datasets.preparer import Preparer
from holdfast.datasets.user_file import read_user_file
from holdfast.errors import HoldfastError
from holdfast.sources import Ledger
from standin.data import save_scan

HEADER = ["question", "A", "B", "C", "answer"]
ROWS = [['Dose, in "mg"; roughly?', "5", "None", "NA", "B"], ["Ménière's\ndisease?", "ear", "eye", "", "A"]]
CLEAN = [('Dose, in "mg"; roughly?', ["5", "None", "NA"], "B"), ("Ménière's\ndisease?", ["ear", "eye"], "A")]


def rows_of(path, **entry):
    return read_user_file(path, Dataset(**entry), Preparer(path.parent / "prepared", Ledger()))


def read(path, **entry):
    return [(row.question, row.options, row.key) for row in rows_of(path, **entry)]


def saved(folder, rows, name="q.csv", encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    (folder / name).write_bytes(text.getvalue().encode(encoding))
    return folder / name


def workbook(folder, rows):
    book = openpyxl.Workbook()
    book.active.append(["Notes only"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    for cell in (cell for row in sheet.rows for cell in row if isinstance(cell.value, float)):
        cell.number_format = "0%"
    book.save(folder / "q.xlsx")
    return folder / "q.xlsx"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    case=st.sampled_from([str, str.upper, str.lower, " {} ".format]),
    title=st.sampled_from([[], [["My question bank, v2; draft"], []]]),
    empty=st.sampled_from([[], [[]], [[""] * 5]]),
    answers=st.sampled_from([("B", "A"), ("b ", "(a)"), ("none", "Ear"), ("B. None", "A) ear")]),
)
def test_text_files_as_people_save_them(tmp_path, separator, encoding, ending, case, title, empty, answers):
    first, second = ([*row[:-1], answer] for row, answer in zip(ROWS, answers, strict=True))
    rows = [*title, list(map(case, HEADER)), first, *empty, second, *empty]
    assert read(saved(tmp_path, rows, encoding=encoding, delimiter=separator, lineterminator=ending)) == CLEAN


def test_other_formats(tmp_path):
    assert read(workbook(tmp_path, [["Title"], [], HEADER, [ROWS[0][0], 5, *ROWS[0][2:]], [], ROWS[1]])) == CLEAN
    pd.DataFrame(ROWS, columns=HEADER).to_parquet(tmp_path / "q.parquet")
    assert read(tmp_path / "q.parquet") == CLEAN
    lines = [json.dumps({"Question": question, "options": options, "Answer": key}) for question, options, key in CLEAN]
    (tmp_path / "q.jsonl").write_text("\n\n".join(lines))
    assert read(tmp_path / "q.jsonl") == CLEAN


def test_what_a_spreadsheet_makes_of_typed_options(tmp_path):
    assert read(workbook(tmp_path, [HEADER, ["Risk?", 0.07, 0.5, 3, "7%"]])) == [("Risk?", ["7%", "50%", "3"], "A")]
    with pytest.raises(HoldfastError, match="row 2: option A was saved as a date"):
        read(workbook(tmp_path, [HEADER, ["Days?", datetime.date(2026, 1, 2), "x", "y", "B"]]))


def test_an_answer_that_is_both_a_letter_and_a_text(tmp_path):
    groups = ["Blood group?", "O", "A", "B", "A"]
    assert read(saved(tmp_path, [HEADER, groups, ["Q", "x", "y", "z", "C"]]))[0][2] == "A"
    assert read(saved(tmp_path, [HEADER, groups, ["Q", "x", "y", "z", "z"]]))[0][2] == "B"
    with pytest.raises(HoldfastError, match="row 2: the answer is one option's letter and another's text"):
        read(saved(tmp_path, [HEADER, groups]))


def test_every_bad_row_is_reported_at_once(tmp_path):
    save_scan(tmp_path / "good.png", 0)
    (tmp_path / "bad.png").write_text("not an image")
    rows = [["good.png", "Q?", "YES"], ["gone.png", "Q?", "no"], [], ["bad.png", "Q?", "maybe"], ["", "", "no"]]
    with pytest.raises(HoldfastError) as error:
        read(saved(tmp_path, [["image", "question", "answer"], *rows]))
    heading, *lines = str(error.value).replace(f"{tmp_path}/", "").split("\n  - ")
    assert heading == "q.csv cannot be used:"
    assert lines == [
        "row 3: the image gone.png does not exist",
        "row 5: the answer 'maybe' is not yes or no, and there are no options (A, B, ...)",
        "row 5: the image bad.png is not a JPEG, PNG, TIFF or DICOM image",
        "row 6: the image is empty",
        "row 6: the question is empty",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"question,A,B,answer\nQ,x,y,E", "row 2: the answer 'E' is not among the options A to B"),
        (b"question,A,B,C,answer\nQ,x,,y,A", "row 2: option B is empty, but option C is not"),
        (b"question,A,B,answer\nQ, really,x,y,A", "row 2: more cells than the header"),
        (b'question,A,B,answer\n"Q,x,y,A\nR,x,y,A', "row 2: a quotation mark is never closed"),
        (b"question,A,A,answer\nQ,x,y,A", "two columns named 'a'"),
        (b"question,A,B,answer\nM\xe9ni,x,y,A", "line 2: the text is not UTF-8"),
        (b"prompt,A,B,answer\nQ,x,y,A", "names the columns question, answer"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, message):
    (tmp_path / "q.csv").write_bytes(content)
    with pytest.raises(HoldfastError, match=message):
        read(tmp_path / "q.csv")


def test_limits(tmp_path, monkeypatch):
    (tmp_path / "q.jsonl").write_text(json.dumps({"question": "Q", "options": list(range(27)), "answer": "A"}))
    with pytest.raises(HoldfastError, match="27 options; the limit is 26"):
        read(tmp_path / "q.jsonl")
    monkeypatch.setattr(records, "MAX_ROWS", 1)
    with pytest.raises(HoldfastError, match="more than the limit of 1 rows"):
        read(saved(tmp_path, [HEADER, *ROWS]))
