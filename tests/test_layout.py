from holdfast import catalog
from holdfast.home import PACKAGE

FLOW = """config datasets documents inference serving coding protocols studies running analysis figures report publish
    wiring"""


def test_imports_follow_the_data_flow():
    packages = FLOW.split()
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(packages)
    for position, package in enumerate(packages):
        for file in (PACKAGE / package).rglob("*.py"):
            module = ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
            reached = {name.split(".")[1] for name in catalog.closure(module) if "." in name}
            assert not reached & set(packages[position + 1 :]), file
            assert "import vllm" not in file.read_text().replace('"import vllm', "")
