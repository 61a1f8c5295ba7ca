"""Both protocols on a real Ollama, which drops the old turns of a long prompt without a word."""

import os
import shutil
import socket
import subprocess
import time

import pytest

from holdfast.serving.weights import ensure_weights
from standin.workspace import DEFAULTS, Workspace, bare

pytestmark = pytest.mark.skipif(not shutil.which("ollama"), reason="Ollama is not installed")


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    """It has SmolLM2-135M as `roomy`, and with a context of 160 tokens as `cramped`."""
    folder = tmp_path_factory.mktemp("ollama")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    env = os.environ | {
        "HOME": str(folder),
        "OLLAMA_HOST": address,
        "OLLAMA_MODELS": str(folder),
        "OLLAMA_NO_CLOUD": "1",
    }

    def command(*arguments):
        return subprocess.run(["ollama", *arguments], cwd=folder, env=env, capture_output=True)

    shutil.copytree(ensure_weights(DEFAULTS.models["smollm2-135m"].id, None), folder / "weights")
    with subprocess.Popen(["ollama", "serve"], env=env, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as server:
        try:
            while command("list").returncode:
                assert server.poll() is None
                time.sleep(0.2)
            for name, text in {"roomy": "FROM ./weights", "cramped": "FROM roomy\nPARAMETER num_ctx 160"}.items():
                (folder / "Modelfile").write_text(text)
                command("create", name).check_returncode()
            yield f"http://{address}/v1"
        finally:
            server.terminate()


def test_both_protocols_reach_a_report_and_a_dropped_turn_is_an_overflow(tmp_path, ollama):
    sampling = {"temperature": 0.2, "max_tokens": 16}
    common = {"models": ["roomy", "cramped"], "datasets": ["demo_exam"], "sample": 3, "sampling": sampling}
    recovery = {"needs_scans": False, "factors": {"framing": [], "script": ["insistent"], "evidence": ["verbal"]}}
    work = Workspace(tmp_path).configure(
        models={name: {"id": name, "endpoint": ollama} for name in common["models"]},
        studies={
            "nudges": bare("overalignment", "sycophancy", "unread") | common | {"factors": {"nudge": ["basic"]}},
            "turns": bare("recovery", "recovery", "unread") | common | recovery,
        },
    )
    work.run("nudges", "turns", cores=1)
    assert work.table("nudges", "unread").groupby("model")["n_replies"].sum().tolist() == [12, 12]
    overflows = work.table("turns", "unread").set_index("model")["n_overflow"]
    assert overflows["roomy"] == 0 < overflows["cramped"] and "outgrew the context" in work.summary("turns")
