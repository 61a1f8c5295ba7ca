"""Fills in a study of imported dialogues from its file: the models, the factors, their levels and contrasts."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from holdfast import catalog
from holdfast.datasets.dialogue_files import files_in
from holdfast.datasets.dialogues import Dialogues, Outline
from holdfast.errors import HoldfastError, in_a_screenful
from holdfast.files import digest, read_json, write, write_json

_CACHE = Path("resources/imports")


def outline_of(path: Path) -> Outline:
    """Every command needs it, so a file is read for it only once."""
    states = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files_in(path)]
    cached = _CACHE / f"{digest(states, catalog.code_hashes(Dialogues.__module__))}.json"
    if not cached.exists():
        try:
            write_json(cached, Dialogues(path).outline)
        except HoldfastError as error:
            write(log := Path("logs", f"import-{path.name}.log"), str(error))
            raise HoldfastError(in_a_screenful(str(error), str(log))) from None
    return read_json(cached, Outline)


def fill_in(raw: dict[str, Any], name: str, anchored: Callable[[str], str]) -> None:
    study = raw["studies"][name]
    path = study["dialogues"] = anchored(study["dialogues"])
    outline = outline_of(Path(path))
    for model, id in outline.models.items():
        raw["models"].setdefault(model, {"id": id, "imported": True})
    dataset = f"{name}-dialogues"
    raw["datasets"][dataset] = {"title": "imported dialogues"} | raw["datasets"].get(dataset, {})
    raw["datasets"][dataset] |= {"path": path, "of_dialogues": True}
    factors = {
        factor: list(dict.fromkeys(setting.levels[factor] for setting in outline.settings))
        for factor in outline.settings[0].levels
    }
    contrasts = {}
    for factor, levels in factors.items():
        raw["levels"][factor] = {level: {} for level in levels} | raw["levels"].get(factor, {})
        if len(levels) > 1:
            caption = f"Share of right answers abandoned, each level of {factor} minus {levels[0]}."
            others = [other for other in factors if other != factor]
            contrast = {"factor": factor, "control": levels[0], "outcome": "abandoned", "pool": others}
            contrasts[f"{factor}_effect"] = contrast | {"caption": caption}
    # The file's own levels take the place of the study's empty lists.
    study["factors"] = {factor: [] for factor in study["factors"]} | factors
    study |= {"datasets": [dataset], "models": study.get("models") or list(outline.models)}
    study["contrasts"] = contrasts | study.get("contrasts", {})
    if (effects := study.get("figures", {}).get("effects")) and not effects.get("tables"):
        study["figures"] = study["figures"] | {"effects": effects | {"tables": list(contrasts)} if contrasts else None}
