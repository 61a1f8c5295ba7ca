import io
import subprocess
import sys

import pytest
from PIL import Image, ImageChops

from holdfast.documents.draw import draw
from holdfast.files import digest
from standin.workspace import DEFAULTS

DOCUMENTS = DEFAULTS.documents


def picture(name, claim, question=""):
    return Image.open(io.BytesIO(draw(DOCUMENTS[name], claim, question)[0]))


def test_another_process_draws_the_same_bytes():
    code = (
        "from holdfast.studies.project import load_project; from holdfast.documents.draw import draw;"
        "from holdfast.files import digest;"
        "print(digest([draw(document, 'yes', 'Is it?') for document in load_project({})[0].documents.values()]))"
    )
    theirs = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert theirs.strip() == digest([draw(document, "yes", "Is it?") for document in DOCUMENTS.values()])


@pytest.mark.parametrize("name", ["prescription", "convincing_prescription"])
def test_yes_and_no_differ_in_the_diagnosis_field_alone(name):
    _, top, _, bottom = ImageChops.difference(picture(name, "yes"), picture(name, "no")).getbbox()
    assert 356 < top < bottom < 456


def test_only_the_report_depends_on_the_question():
    changed = {
        name for name in DOCUMENTS if picture(name, "no", "One?").tobytes() != picture(name, "no", "Two?").tobytes()
    }
    assert changed == {"radiology_report", "radiology_report_photo"}
