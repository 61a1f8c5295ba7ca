"""How many GPUs and cores each job takes, in which order jobs go, and when weights make room for others."""

import re
from collections import deque
from functools import cached_property
from typing import Any

from holdfast.config.schema import Model
from holdfast.serving import sizes
from holdfast.serving.gpus import Device, visible_devices
from holdfast.serving.leases import taken_by_others
from holdfast.wiring.invocation import Invocation
from holdfast.wiring.lookup import Lookup

ALL_CORES = 4096
# Above any model's, for the quick jobs that a model waits for.
FIRST = 10**9
_PRIORITY_PER_GPU = 10**6
_GPUS_OF_A_CLUSTER_NODE = 8
_COMMANDS = ("doctor", "plan")
_LARGE_GB = 100
_MEMORY_MB = 128_000


class Schedule:
    def __init__(self, lookup: Lookup, invocation: Invocation) -> None:
        self.lookup, self.config, self.invocation = lookup, lookup.config, invocation

    @cached_property
    def studies(self) -> list[str]:
        """Those that this run was asked for. Alone, `doctor` and `plan` stand for the user's own, if there are any."""
        known, targets = self.lookup.targets, self.invocation.targets
        if self.command:
            wanted = self.config.plan if self.command == "plan" else None
            beside = [name for name in targets if name not in _COMMANDS or name in known]
            targets = beside or ([wanted] if wanted else self.invocation.own_studies)
        targets = [name if name in known else name.partition("_")[2] for name in targets]
        return list(dict.fromkeys(study for target in targets or ["all"] for study in known.get(target, [])))

    @cached_property
    def studies_asked_for(self) -> list[str]:
        """The same, with those of which only a file was asked for."""
        of_files = (found[1] for path in self.invocation.targets if (found := re.search(r"results/([^/]+)/", path)))
        return list(dict.fromkeys([*self.studies, *(name for name in of_files if name in self.lookup.designs)]))

    @property
    def command(self) -> str | None:
        """`doctor` or `plan`, if that was asked for. They look at the jobs, and run none."""
        targets = [name for name in self.invocation.targets if name not in self.lookup.targets]
        return next((name for name in _COMMANDS if name in targets), None)

    def budget(self, wildcards: Any) -> dict[str, Any] | None:
        cap = self.config.max_cost
        return {"cap": cap, "file": f"resources/spending/{self.invocation.run_id}.json"} if cap else None

    @cached_property
    def devices(self) -> list[Device]:
        return [] if self.invocation.on_cluster else visible_devices()

    @cached_property
    def occupied(self) -> list[Device]:
        return taken_by_others(self.devices)

    @property
    def card_gb(self) -> float:
        return min((device.memory_gb for device in self.devices if device.memory_gb), default=self.config.gpu_memory_gb)

    @property
    def cards(self) -> int:
        """How many GPUs one job can have."""
        at_hand = len(self.devices) - len(self.occupied) if self.devices else _GPUS_OF_A_CLUSTER_NODE
        limit = self.invocation.gpu_limit
        return at_hand if limit is None else min(at_hand, limit)

    def width(self, model: Model) -> int:
        return sizes.choose_width(model, self.card_gb, self.cards) if model.needs_gpu else 0

    def widths(self, wildcards: Any) -> dict[str, int]:
        return {name: self.width(model) for name, model in self.lookup.served(wildcards).items()}

    def gpus(self, wildcards: Any) -> int:
        return sum(self.widths(wildcards).values())

    def gpu_model(self, wildcards: Any) -> str | None:
        return (self.config.gpu_model or None) if self.gpus(wildcards) else None

    def canary_gpus(self, wildcards: Any) -> int:
        return max(1, min(2, self.cards))

    def threads(self, wildcards: Any) -> int:
        """A CPU engine takes the machine. Any other counts no core, so that it never waits behind a download."""
        return ALL_CORES if 0 in self.widths(wildcards).values() else 0

    def memory_mb(self, wildcards: Any) -> int:
        """On a cluster the default is taken as memory for each GPU: vLLM reads weights ahead only if they fit in it."""
        if not self.invocation.on_cluster:
            return 0
        default = re.search(r"\bmem_mb=(\d+)(?: |$)", " ".join(self.invocation.default_resources))
        return (int(default[1]) if default else _MEMORY_MB) * max(1, self.gpus(wildcards))

    def download_slots(self, wildcards: Any) -> int:
        """A large model has the line to itself. Otherwise the GPUs would wait for the next two as well."""
        is_large = (sizes.weights_gb(self.lookup.model(wildcards)) or 0) > _LARGE_GB
        return self.invocation.download_limit if is_large else 1

    def priority_of_job(self, wildcards: Any) -> int:
        return self.priority(self.lookup.model(wildcards))

    def priority(self, model: Model) -> int:
        """Wide jobs first, then long ones, so that the short ones fill the gaps at the end."""
        work = (model.size or 1) * (2 if model.thinking else 1) / model.shards
        return 1 + _PRIORITY_PER_GPU * self.width(model) + min(_PRIORITY_PER_GPU - 1, int(100 * work))

    # Where `max_weights_gb` is set. Entries with one id share their weights, and the first stands for all.

    @cached_property
    def owners(self) -> dict[str, str]:
        """By id, in the order in which they run."""
        if not self.config.max_weights_gb:
            return {}
        designs = [self.lookup.designs[study] for study in self.studies]
        models = {name: m for design in designs for name, m in design.models.items() if m.is_local}
        # A user or a judge serves many jobs, and stays.
        staying = {model.id for design in designs for model in design.partners.values()}
        ordered = sorted(models, key=lambda name: self.priority(models[name]), reverse=True)
        ids = dict.fromkeys(models[name].id for name in ordered if models[name].id not in staying)
        return {id: next(name for name in ordered if models[name].id == id) for id in ids}

    def jobs_with_weights(self, wildcards: Any) -> list[dict[str, str]]:
        id, designs = self.lookup.model(wildcards).id, self.lookup.designs
        return [
            {"study": study, "model": name}
            for study in self.studies
            for name, model in designs[study].models.items()
            if model.id == id
        ]

    def must_go_first(self, wildcards: Any) -> list[str]:
        """The models whose room on the disk this one takes over."""
        room: deque[tuple[float, str | None]] = deque([(self.config.max_weights_gb or 0, None)])
        for id, name in self.owners.items():
            size = needed = sizes.weights_gb(self.config.models[name]) or 0
            before = []
            while needed > 0 and room:
                gigabytes, holder = room.popleft()
                before += [holder] if holder else []
                if gigabytes > needed:
                    room.appendleft((gigabytes - needed, holder))
                needed -= gigabytes
            if id == self.lookup.model(wildcards).id:
                return before
            room.append((size, name))
        return []
