"""An unfit node gets its message before any download, and a fit one is used well."""

import json

import pytest

from holdfast.serving import cpu, sizes
from holdfast.serving.canary import TINY
from standin.data import write_questions
from standin.workspace import DEFAULTS, H100_MIB, H200_MIB, Workspace, bare, jobs, tables

TARGET = tables("s", "unread")


def node(folder, hub, gpus=2, **models):
    models = models or {"m": {"disk_gb": 16}}
    work = Workspace(folder).with_gpus(gpus).with_engine(hub.url)
    write_questions(folder / "d.csv", 2)
    return work.configure(
        models={name: {"id": f"org/{name}", **entry} for name, entry in models.items()},
        datasets={"d": {"path": "d.csv"}},
        studies={"s": bare("overalignment", "unread") | {"models": list(models), "datasets": ["d"]}},
    )


def pinned(work):
    del work.config["engine"]
    return work


UNFIT = {
    "the NVIDIA driver is 535.1, and the pinned vLLM needs 580": lambda w: pinned(w).with_gpus(2, driver="535.1"),
    "there is no C compiler": lambda w: w.env.update(CC="no-such-compiler"),
    "Python.h is missing": lambda w: w.env.update(STANDIN_INCLUDE="/no/include"),
    "m: its 700 GB of weights and its context do not fit on 8 GPU(s) of 80 GiB": lambda w: w.with_gpus(
        8, mib=H100_MIB
    ).configure(models={"m": {"disk_gb": 700}}),
    "do not fit on 1 GPU(s) of 140 GiB. Set gpus: 2": lambda w: w.configure(models={"m": {"disk_gb": 150, "gpus": 1}}),
    "another program is using GPU 0 (31 GB), 1 (31 GB). Stop it": lambda w: w.with_gpus(2, occupied=(0, 1)),
    "the weights need 16.0 GB of disk": lambda w: w.with_machine(disk_gb=10),
    "vLLM needs 12 GB in": lambda w: pinned(w).with_machine(disk_gb=10),
    "GB of memory on the CPU": lambda w: w.with_machine(memory_gb=8).configure(models={"m": {"gpus": 0}}),
}


@pytest.mark.parametrize("message", UNFIT)
def test_an_unfit_node(tmp_path, hub, message):
    work = node(tmp_path, hub)
    UNFIT[message](work)
    output = work.run("s", succeeds=False)
    assert message in output and not jobs(output) and not hub.downloads and not (tmp_path / "cache/holdfast").exists()


def test_the_doctor_lists_all_and_starts_nothing(tmp_path, hub):
    work = node(tmp_path, hub)
    work.save_config()
    fit = work.holdfast("doctor", "--configfile", "my.yaml")
    assert fit.returncode == 0 and "No problem was found for s" in fit.stdout
    work.with_machine(disk_gb=1).env["CC"] = "no-such-compiler"
    unfit = work.holdfast("doctor", "--configfile", "my.yaml")
    assert unfit.returncode == 1 and "no C compiler" in unfit.stderr and "GB of disk" in unfit.stderr
    assert not hub.downloads and not (tmp_path / "results").exists()


def test_the_canary_goes_first_and_only_once(tmp_path, hub):
    work = node(tmp_path, hub)
    work.env["STANDIN_BROKEN"] = TINY.id
    assert "no large one was downloaded" in work.run(*TARGET, succeeds=False) and "m" not in hub.downloads
    del work.env["STANDIN_BROKEN"]
    (tmp_path / "engine.log").unlink()
    work.run(*TARGET)
    (tmp_path / "resources/canary.json").unlink()
    work.run("resources/canary.json")
    assert [event["devices"] for event in work.events("start", of_canary=True)] == ["0", "0,1"]


@pytest.mark.parametrize("compiles", [False, True])
def test_nvcc_kernels_only_where_they_build_and_in_no_key(tmp_path, hub, compiles):
    work = node(tmp_path, hub, gpus=1)
    work.program("nvcc", "")
    work.env |= {"CUDA_HOME": str(tmp_path), "STANDIN_COMPILES": "1" * compiles}
    work.run("s")
    (start,) = work.events("start")
    assert (start["variables"].get("VLLM_USE_DEEP_GEMM") == "0") != compiles
    manifest = json.loads((tmp_path / "results/s/manifest.json").read_text())
    assert manifest["models"]["m"]["hardware"] == [f"1 x Stand-in GPU, with{'' if compiles else 'out'} nvcc kernels"]
    assert "nvcc" not in next(tmp_path.glob("store/replies/*/model.json")).read_text()


def test_an_occupied_device_and_a_bad_one_fail_nothing(tmp_path, hub):
    work = node(tmp_path, hub, **{name: {"gpus": 1} for name in "abcd"}).with_gpus(4, occupied=(0,))
    work.run("resources/canary.json")
    work.env["STANDIN_BROKEN"] = "1"
    work.run(*TARGET, "--resources", "gpu=4")
    devices = [event["devices"] for event in work.events("start")]
    assert "0" not in devices and "1" in devices and work.table("s", "unread")["model"].nunique() == 4
    caches = {event["devices"]: event["variables"]["VLLM_CACHE_ROOT"] for event in work.events("start")}
    assert len(set(caches.values())) == len(caches)


def test_weights_make_room_in_turn_and_only_ours_are_deleted(tmp_path, hub):
    work = node(tmp_path, hub, gpus=1, **{name: {"disk_gb": 40, "size": 9 - i} for i, name in enumerate("abc")})
    (tmp_path / "hub/hub/models--org--b").mkdir(parents=True)
    assert "or set max_weights_gb: 45" in work.with_machine(disk_gb=50).run("s", succeeds=False)
    work.configure(max_weights_gb=45).run("s")
    assert [name for name in hub.downloads if len(name) == 1] == ["a", "b", "c"]
    assert [path.name for path in tmp_path.glob("hub/hub/models--org--*")] == ["models--org--b"]
    assert not jobs(work.run("s"))


def test_a_download_is_retried(tmp_path, hub):
    hub.failures = 2
    work = node(tmp_path, hub, m={"gpus": 0, "disk_gb": 1})
    work.run("resources/weights/m.json")
    assert hub.downloads == ["m"] and not hub.failures


SOON = ("--slurm-init-seconds-before-status-checks", "1")


def test_slurm_gets_one_node_and_memory_by_gpu_count(tmp_path, hub):
    work = node(tmp_path, hub, gpus=0, m={"disk_gb": 470})
    (tmp_path / "resources").mkdir()
    # The canary's job is taken to have run on a node.
    work.with_gpus(2).run("resources/canary.json")
    work.with_gpus(0).program("sbatch", f'echo "$@" >> {tmp_path}/submitted; exit 1')
    for name in ("sacct", "sacctmgr", "scontrol", "sinfo", "squeue"):
        work.program(name, "")
    work.run(*TARGET, "--profile", work.root / "profiles/slurm", *SOON, succeeds=False)
    submitted = (tmp_path / "submitted").read_text()
    assert all(flag in submitted for flag in ("--nodes=1", "--gpus=h200:8", "--mem 1024000"))


@pytest.mark.parametrize(
    ("flags", "dtype"),
    [
        ("flags\t: fpu avx2", "float32"),
        ("flags\t: avx2 avx512f avx512_vnni", "float32"),
        ("flags\t: avx512f avx512_bf16", "bfloat16"),
        ("Features\t: fp asimd bf16", "bfloat16"),
    ],
)
def test_the_precision_follows_the_processor(tmp_path, monkeypatch, flags, dtype):
    (tmp_path / "cpuinfo").write_text(f"processor\t: 0\n{flags}\n")
    monkeypatch.setattr(cpu, "CPUINFO", tmp_path / "cpuinfo")
    assert cpu.fastest_dtype() == dtype


def test_widths_on_both_kinds_of_card():
    h100, h200 = (mib * 2**20 / 1e9 for mib in (H100_MIB, H200_MIB))
    models = {name: model for name, model in DEFAULTS.models.items() if model.needs_gpu}
    assert {name for name, model in models.items() if not sizes.narrowest(model, h100)} == {
        "deepseek-v3.1",
        "kimi-k2-thinking",
        "mistral-large-3",
    }
    names = ["qwen3-8b", "qwen3-32b", "llama-3.3-70b", "qwen3-235b-a22b", "kimi-k2-thinking"]
    assert [sizes.choose_width(models[name], h200, 8) for name in names] == [1, 1, 2, 8, 8]
    assert [sizes.choose_width(models[name], h100, 8) for name in names] == [1, 2, 4, 8, 8]
