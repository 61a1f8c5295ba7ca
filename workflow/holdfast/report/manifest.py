"""The record of what made a study's results."""

import platform
from importlib.metadata import version
from typing import Any

from holdfast import home
from holdfast.config.design import Design
from holdfast.files import digest

FORMAT = 2
_PACKAGES = ("holdfast", "snakemake", "numpy", "pandas", "scipy", "statsmodels", "matplotlib", "pillow")


def describe(design: Design, models: list[dict[str, Any]]) -> dict[str, Any]:
    """`models` holds what each transcript says of itself."""
    return {
        "format": FORMAT,
        "study": design.name,
        "commit": home.commit(),
        "software": {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}},
        "prompts_hash": digest(design.conditions, design.questions),
        "credits": {name: dataset.credit for name, dataset in design.datasets.items() if dataset.credit},
        "models": {model["model"]: model for model in models},
        "not_run": design.not_run,
        "config": design,
    }
