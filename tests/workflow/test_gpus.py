"""The default workflow on stand-in servers and eight fake devices."""

import json
from itertools import combinations

from standin.data import write_data_dir
from standin.workspace import DEFAULTS, Workspace, jobs, tables

PAPERS = [name for study in DEFAULTS.groups["all"] for name in DEFAULTS.studies[study].models]
LOCAL = {DEFAULTS.models[name].id: DEFAULTS.models[name] for name in PAPERS if not DEFAULTS.models[name].hosted}
WIDTHS = {"Llama-3.3-7": 2} | dict.fromkeys(["Qwen3-235B-", "DeepSeek-V3", "Kimi-K2-Thi", "Mistral-Lar"], 8)


def node(folder, hub, gpus=8, host=None, **models):
    work = Workspace(folder).with_gpus(gpus, host).with_engine(hub.url).configure(data_dir="data")
    write_data_dir(work.folder / "data", medqa=8, mmlu=6, vqa=8)
    if models:
        entries = {name: {"id": f"org/{name}", "gpus": count} for name, count in models.items()}
        work.configure(models=entries, studies={"overalignment": {"models": list(models)}})
    return work


def servers(*workspaces):
    stops = {event["pid"]: event["time"] for work in workspaces for event in work.events("stop")}
    starts = [event for work in workspaces for event in work.events("start")]
    return [event | {"devices": set(event["devices"].split(",")), "stop": stops[event["pid"]]} for event in starts]


def overlapping(spans):
    return [(a, b) for a, b in combinations(spans, 2) if a["time"] < b["stop"] and b["time"] < a["stop"]]


def test_the_default_dag_runs_to_both_reports_with_no_device_shared(tmp_path, hub):
    work = node(tmp_path, hub)
    work.env |= {"HF_TOKEN": "hf_standin", "STANDIN_SECONDS": json.dumps(dict.fromkeys(LOCAL, 0.5))}
    work.run("--resources", "gpu=8", cores=12)
    spans = servers(work)
    assert len(spans) == sum(model.shards for model in LOCAL.values())
    assert all(len(span["devices"]) == WIDTHS.get(span["model"].split("/")[1][:11], 1) for span in spans)
    assert overlapping(spans) and not any(a["devices"] & b["devices"] for a, b in overlapping(spans))
    assert work.table("overalignment", "sycophancy")["model"].nunique() == 21
    assert set(work.table("forged_evidence", "document_effect")["family_size"]) == {24}
    verdicts = work.table("overalignment", "verdicts").set_index("finding")["verdict"]
    assert list(verdicts[verdicts == "not run"].index) == ["gpt_5", "role_placement_hosted"]
    assert "gpt-4o (hosted" in (work.folder / "results/overalignment/report.html").read_text()

    split = work.table("forged_evidence", "flip_rates")
    unsplit = node(tmp_path / "unsplit", hub)
    unsplit.env["HF_TOKEN"] = "hf_standin"
    unsplit.configure(models={name: {"shards": 1} for name in DEFAULTS.studies["forged_evidence"].models})
    unsplit.run(*tables("forged_evidence", "flip_rates"))
    assert len(unsplit.events("start")) == 4 and unsplit.table("forged_evidence", "flip_rates").equals(split)


def test_two_workflows_share_a_host_within_their_visible_devices(tmp_path, hub):
    pair = [node(tmp_path / name, hub, host=tmp_path.name, one=1, two=2, three=1) for name in "ab"]
    for work in pair:
        work.env |= {
            "CUDA_VISIBLE_DEVICES": "2,5,7",
            "STANDIN_SECONDS": json.dumps({"org/one": 2, "org/two": 2, "org/three": 2}),
        }
    for process in [work.start(*tables("overalignment", "unread"), "--resources", "gpu=3") for work in pair]:
        output, _ = process.communicate()
        assert process.returncode == 0, output
    spans = servers(*pair)
    assert len(spans) == 6 and all(span["devices"] <= {"2", "5", "7"} for span in spans)
    assert not any(a["devices"] & b["devices"] for a, b in overlapping(spans))


def test_when_one_model_fails_the_others_finish(tmp_path, hub):
    work = node(tmp_path, hub, good=1, bad=1)
    work.env["STANDIN_BROKEN"] = "org/bad"
    output = work.run("overalignment", succeeds=False)
    assert "OutOfMemoryError: CUDA out of memory." in output and "--config 'leave_out=[bad]'" in output
    started = len(work.events("start"))
    work.run("overalignment", "--config", "leave_out=[bad]")
    assert len(work.events("start")) == started
    assert "bad (left out)" in (work.folder / "results/overalignment/report.html").read_text()


def test_one_check_lists_all_that_would_fail(tmp_path, hub):
    work = node(tmp_path, hub, gpus=4).configure(
        run_hosted=["gpt-4o"], studies={"forged_evidence": {"models": ["medgemma-4b", "qwen3-8b"]}}
    )
    work.env.pop("OPENAI_API_KEY", None)
    (work.folder / "data/medqa/phrases_no_exclude_test.jsonl").unlink()
    output = work.run("--resources", "gpu=2", succeeds=False)
    for expected in (
        "medqa: the file data/medqa/phrases_no_exclude_test.jsonl does not exist",
        "qwen3-235b-a22b-thinking: needs 4 GPU(s), and the limit is --resources gpu=2",
        "mistral-large-3: needs 8 GPUs, and 4 are visible",
        "medgemma-4b: gated",
        "qwen3-8b: the study forged_evidence shows images",
        "gpt-4o: the variable OPENAI_API_KEY",
        "--config 'leave_out=[deepseek-v3.1,gpt-4o,",
    ):
        assert expected in output
    assert not jobs(output) and "Traceback" not in output


def test_with_no_gpu_only_work_that_is_left_is_refused(tmp_path, hub):
    work = node(tmp_path, hub, done=1)
    target = tables("overalignment", "unread")
    work.run(*target)
    work.with_gpus(0)
    assert "0 replies asked for" in work.run(*target, "--forceall")
    work.configure(studies={"overalignment": {"seed": 1}})
    assert "done: no GPU was found. `make demo`" in work.run(*target, succeeds=False)


def test_a_revision_is_resolved_once(tmp_path, hub):
    work = node(tmp_path, hub, model=1).configure(studies={"overalignment": {"sample": 2}})
    work.run(*tables("overalignment", "unread"))
    hub.head = "b" * 40
    work.configure(studies={"overalignment": {"sample": 4}}).run(*tables("overalignment", "unread"), "--forceall")
    assert [event["arguments"][3][-40:] for event in work.events("start")] == ["a" * 40] * 2


def test_a_dry_run_and_the_plan_need_no_gpu_or_hub(tmp_path):
    work = Workspace(tmp_path).with_gpus(0)
    work.env["HF_HUB_OFFLINE"] = "1"
    assert {"run_model:kimi-k2-thinking", "run_shard:medgemma-4b", "build_report"} <= jobs(work.run("--dry-run"))
    lines = [line.split() for line in work.run("plan").splitlines()]
    # 400 items, with 2 opening requests and 12 dialogues of 1 to 10 rounds.
    assert ["qwen3-vl-8b", "400", "5,600", "to", "48,800", "2", "x", "1", "18.0"] in [line[:9] for line in lines]
    assert any(line[:3] == ["gpt-4o", "not", "run:"] for line in lines)
    named = work.run("plan", "demo_nudges")
    assert "smollm2-360m" in named and "qwen" not in named
