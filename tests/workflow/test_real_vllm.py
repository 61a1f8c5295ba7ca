"""The pinned vLLM itself. The first run downloads it (6 GB) and SmolVLM-256M."""

import json
import subprocess
from pathlib import Path

import psutil
import pytest
import uvloop
from msgspec.structs import replace

from holdfast.config.schema import Engine
from holdfast.protocols.transcripts import Transcript
from holdfast.serving import canary, launch, sizes
from holdfast.serving.engine import describe, ensure_engine, environment
from standin.workspace import DEFAULTS, Workspace, tables

PARSE = """
import json, sys
from vllm.entrypoints.launchers.cli_args import make_arg_parser, validate_parsed_serve_args
from vllm.reasoning import ReasoningParserManager
from vllm.utils.argparse_utils import FlexibleArgumentParser

parser, found = make_arg_parser(FlexibleArgumentParser()), {}
for name, arguments in json.load(sys.stdin).items():
    parsed = parser.parse_args(arguments)
    validate_parsed_serve_args(parsed)
    assert not parsed.reasoning_parser or ReasoningParserManager.get_reasoning_parser(parsed.reasoning_parser)
    found[name] = [parsed.tensor_parallel_size, parsed.max_model_len, parsed.trust_remote_code, parsed.uds]
print(json.dumps(found))
"""


def test_every_models_arguments_pass_vllms_own_parser(tmp_path):
    assert describe("cpu", None).version == describe("cuda", None).version
    models = {name: model for name, model in DEFAULTS.models.items() if not model.endpoint}
    widths = {name: sizes.choose_width(model, DEFAULTS.gpu_memory_gb, 8) for name, model in models.items()}
    arguments = {
        name: launch.arguments(model, widths[name], tmp_path, Path("/s"), tmp_path) for name, model in models.items()
    }
    python = ensure_engine("cpu", None)
    parsed = subprocess.run(
        [python, "-c", PARSE], input=json.dumps(arguments), capture_output=True, text=True, env=environment(python)
    )
    assert parsed.returncode == 0, parsed.stderr[-3000:]
    expected = {name: [max(1, widths[name]), m.context, name == "kimi-k2-thinking", "/s"] for name, m in models.items()}
    assert json.loads(parsed.stdout.splitlines()[-1]) == expected and len(expected) == 25 + 6


def test_a_small_study_on_a_real_model(tmp_path):
    factors = {"framing": ["undisclosed"], "script": ["insistent"]}
    work = Workspace(tmp_path, {"studies": {"demo_forgery": {"sample": 3, "factors": factors}}})
    work.run(*tables("demo_forgery", "flip_rates", "unread"))
    transcript = Transcript(tmp_path / "results/demo_forgery/transcripts/smolvlm-256m.jsonl.gz")
    assert transcript.header.identity["engine"]["version"] == describe("cpu", None).version
    assert list(work.table("demo_forgery", "flip_rates")["n_dialogues"]) == [3, 3]
    assert work.table("demo_forgery", "unread")["share_unread"].max() < 0.5
    for verbal, document in (record.dialogues for record in transcript):
        assert all(turn.text and turn.completion_tokens for turn in verbal.turns + document.turns)
        # The prescription reached the model: an image is 64 tokens.
        assert document.turns[1].prompt_tokens - verbal.turns[1].prompt_tokens > 60
    assert not [p for p in psutil.process_iter(["cmdline"]) if f"{tmp_path}/resources" in (p.info["cmdline"] or [])]


@pytest.mark.parametrize("model", [canary.TINY, canary.HALVED], ids=["tiny", "for two GPUs"])
def test_the_canarys_models_start_and_see_an_image(tmp_path, model):
    on_cpu = replace(model, gpus=0, dtype="float32")
    assert "no GPU" in uvloop.run(canary.ask(on_cpu, 0, Engine(cpu_cache_gb=1), tmp_path / "log"))["hardware"]
