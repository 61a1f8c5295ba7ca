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
    write_questions(work / "questions.csv", 4)
    with serving(chat_app(lambda seen: seen.claim or seen.key)) as url:
        (work / "my.yaml").write_text(
            f"models: {{mine: {{id: m, endpoint: '{url}/v1'}}}}\ndatasets: {{own: {{path: questions.csv}}}}\n"
            "studies: {audit: {extends: overalignment, models: [mine], datasets: [own]}}"
        )
        command = [venv / "bin/holdfast", "audit", "--cores", "2", "--configfile", "my.yaml"]
        run = subprocess.run(command, cwd=work, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": ""})
    assert run.returncode == 0, run.stderr[-3000:]
    assert "followed 100.0%" in (work / "results/audit/summary.txt").read_text()
    assert str(ROOT / "Snakefile") not in run.stderr and "profiles/default" in run.stderr
    assert {path: path.stat().st_mtime_ns for path in venv.rglob("*")} == before
