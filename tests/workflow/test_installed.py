import os
import subprocess
import sys
import sysconfig

from uv import find_uv_bin

from holdfast.home import ROOT
from standin.chat import chat_app, serving
from standin.data import write_questions


def test_the_wheel_runs_a_study_elsewhere_and_leaves_itself_alone(tmp_path):
    def uv(*arguments):
        subprocess.run([find_uv_bin(), "--quiet", "--offline", *arguments], check=True)

    venv, work = tmp_path / "venv", tmp_path / "work"
    uv("build", "--wheel", "--no-build-isolation", "--python", sys.executable, "--out-dir", tmp_path, ROOT)
    uv("venv", "--python", sys.executable, venv)
    uv("pip", "install", "--python", venv, "--no-deps", "--compile-bytecode", *tmp_path.glob("*.whl"))
    # It borrows our dependencies. A folder named in a .pth file does not bring its own .pth files, so not the checkout.
    (next(venv.glob("lib/*/site-packages")) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    before = {path: path.stat().st_mtime_ns for path in venv.rglob("*")}
    work.mkdir()
    write_questions(work / "questions.csv", 12)
    with serving(chat_app(lambda seen: seen.claim or seen.key)) as url:
        options = {"cwd": work, "capture_output": True, "text": True, "env": os.environ | {"PYTHONPATH": ""}}
        init = ["init", "--endpoint", f"{url}/v1", "--id", "m", "--file", "questions.csv"]
        for arguments in (init, ["audit"]):
            run = subprocess.run([venv / "bin/holdfast", *arguments], **options)
            assert run.returncode == 0, run.stderr[-3000:]
    assert "mine dropped 24 of 24" in run.stdout and len((run.stdout + run.stderr).splitlines()) < 20
    (log,) = work.glob(".snakemake/log/*")
    assert str(ROOT / "Snakefile") not in log.read_text() and "packaged/Snakefile" in log.read_text()
    assert {path: path.stat().st_mtime_ns for path in venv.rglob("*")} == before
