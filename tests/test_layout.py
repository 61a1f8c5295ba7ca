import re

from holdfast.home import PACKAGE

FLOW = [
    "config",
    "datasets",
    "documents",
    "inference",
    "coding",
    "protocols",
    "analysis",
    "figures",
    "report",
    "publish",
    "wiring",
]


def test_imports_follow_the_data_flow():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(FLOW)
    for position, package in enumerate(FLOW):
        for file in (PACKAGE / package).rglob("*.py"):
            text = file.read_text()
            assert not set(re.findall(r"from holdfast\.(\w+)", text)) & set(FLOW[position + 1 :]), file
            # A job's code hash follows only imports of the form `from holdfast... import`.
            assert not re.search(r"(?m)^ *(import (holdfast|vllm)|from \.)", text), file
