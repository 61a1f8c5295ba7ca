"""Loads config for the Snakefile, and hands its rules their inputs."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from holdfast.config.design import Design, resolve
from holdfast.config.load import load
from holdfast.errors import HoldfastError
from holdfast.files import read_json
from holdfast.wiring.generation import Generation
from holdfast.wiring.paths import ITEMS
from holdfast.wiring.results import Results
from holdfast.wiring.settings import settings


@contextmanager
def plain_errors() -> Iterator[None]:
    """Snakemake would bury a message in its own traceback."""
    try:
        yield
    except HoldfastError as error:
        sys.exit(f"Error: {error}")


def inputs_of(method: Callable[..., Any], *arguments: Any, **names: str) -> Callable[[Any], Any]:
    """An input function, so that only the jobs in the DAG write their settings."""

    def inputs(wildcards: Any) -> Any:
        with plain_errors():
            return method(*arguments, **dict(wildcards.items()), **names)

    return inputs


class Wiring:
    def __init__(self, user: Mapping[str, Any], user_files: Sequence[str | Path], started_in: str) -> None:
        with plain_errors():
            self.config = config = load(user, user_files, started_in)
            if config.review:
                packed = sorted(Path(config.review).glob("*/config.json"))
                self.designs = {file.parent.name: read_json(file, Design) for file in packed}
                groups = {"all": list(self.designs)}
            else:
                self.designs = {name: resolve(config, name) for name in config.studies}
                groups = config.groups
        # A group goes on without a study whose models have all been left out.
        groups = {name: [s for s in studies if self.designs[s].models] or studies for name, studies in groups.items()}
        self.targets = groups | {name: [name] for name in self.designs}
        self.generation = Generation(config, self.designs)
        self.results = Results(self.designs, config.review)

    def target(self, name: str) -> list[str]:
        return [path for study in self.targets[name] for path in self.results.study(study)]

    def studies_of(self, outputs: Mapping[str, Mapping[str, Any]]) -> dict[str, list[str]]:
        """For each table or figure, the studies that have it."""
        studies: dict[str, list[str]] = {}
        for study, names in outputs.items():
            for name in names:
                studies.setdefault(name, []).append(study)
        return studies

    def caption(self, outputs: Mapping[str, Mapping[str, Any]], name: str, study: str) -> str:
        """For `snakemake --report`, which reads captions as reStructuredText."""
        text = f"{outputs[study][name].caption or name} ({', '.join(self.designs[study].datasets)})"
        return re.sub(r"([^\w ]|_)", r"\\\1", " ".join(text.split()))

    def plan(self) -> dict[str, Any]:
        """Items are counted where that needs no download, and otherwise estimated."""
        designs = [self.designs[study] for study in self.targets[self.config.plan]]
        names = dict.fromkeys(name for design in designs for name in design.datasets)
        items = {name: ITEMS.format(dataset=name) for name in names if not self.generation.download(name)}
        arguments = {"designs": designs, "items": items}
        return {
            "settings": settings("plan", "holdfast.protocols.plan", arguments),
            "questions": list(items.values()),
        }
