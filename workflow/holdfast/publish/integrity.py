"""Checks that a pack is whole, and that its config and manifest say what its transcripts say."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from holdfast.config.design import Design
from holdfast.config.privacy import LOCAL_FOLDER, public_id
from holdfast.errors import HoldfastError
from holdfast.files import digest, file_digest, read_json
from holdfast.protocols.transcripts import Header, Transcript
from holdfast.publish.pack import CHECKSUMS, copied_names
from holdfast.studies.project import read_design

# What Snakemake and file browsers leave in a folder.
_LITTER = (".snakemake_timestamp", ".DS_Store")


def problems(pack: Path) -> list[str]:
    try:
        return list(_damage(pack)) or list(_disagreements(pack, read_design(pack / "config.json")))
    except (HoldfastError, OSError) as error:
        return [str(error)]
    except (msgspec.DecodeError, LookupError, TypeError, ValueError) as error:
        return [f"{pack} has a manifest or a list of checksums that cannot be read ({error!r})"]


def checksums(pack: Path) -> dict[str, str]:
    lines = (pack / CHECKSUMS).read_text().splitlines()
    return {name: sha256 for sha256, name in (line.split("  ", 1) for line in lines if line.strip())}


def _damage(pack: Path) -> Iterator[str]:
    """Files that are not as they were packed. A changed table is left to the comparison, which says where."""
    if not (pack / CHECKSUMS).exists():
        yield f"{pack / CHECKSUMS} is missing"
        return
    listed = checksums(pack)
    present = {
        file.relative_to(pack).as_posix() for file in pack.rglob("*") if file.is_file() and file.name not in _LITTER
    }
    yield from (f"{pack / name} is not listed in {CHECKSUMS}" for name in sorted(present - {CHECKSUMS, *listed}))
    for name, sha256 in listed.items():
        if name not in present:
            yield f"{pack / name} is missing"
        elif not name.startswith("tables/") and file_digest(pack / name) != sha256:
            yield f"{pack / name} was altered"


def _disagreements(pack: Path, design: Design) -> Iterator[str]:
    listed, expected = checksums(pack), copied_names(design)
    if missing := [name for name in expected if name not in listed]:
        yield from (f"{pack / name} is missing" for name in missing)
        return
    yield from (f"{pack / name} is not in its config" for name in listed if "/" in name and name not in expected)
    manifest = read_json(pack / "manifest.json")
    if manifest["config"] != read_json(pack / "config.json"):
        yield f"{pack / 'config.json'} is not the config in the manifest"
    if manifest["prompts_hash"] != digest(design.conditions, design.questions):
        yield f"{pack / 'config.json'} has other prompts than the manifest"
    for name in design.models:
        file = pack / f"transcripts/{name}.jsonl.gz"
        header, entry = Transcript(file).header, manifest["models"][name]
        for what, (claimed, actual) in _claims(design, name, header).items():
            if claimed != actual:
                yield f"{pack / 'config.json'} disagrees with {file.name} on the {what}"
        recorded = header.identity | {
            "transcript_sha256": listed[f"transcripts/{file.name}"],
            "datasets": header.datasets,
        }
        for what in (what for what, value in recorded.items() if entry.get(what) != value):
            yield f"{pack / 'manifest.json'} disagrees with {file.name} on {what}"


def _claims(design: Design, name: str, header: Header) -> dict[str, tuple[Any, Any]]:
    """What config says of a model's run, beside what its transcript says."""
    model, study, identity = design.models[name], design.study, header.identity
    # Format 1 kept the path of a folder in its config.
    is_same_folder = identity["id"] == LOCAL_FOLDER and (model.id == LOCAL_FOLDER or header.format == 1)
    crossings = [c for c in header.conditions if c.nudge is not None or c.turns]
    levels = {factor: {c.levels.get(factor) for c in crossings} for factor in header.conditions[0].levels}
    return {
        "model's name": (name, header.model),
        "model's id": (LOCAL_FOLDER if is_same_folder else public_id(model.id), public_id(identity["id"])),
        "kind of server": (model.is_local, "engine" in identity),
        "revision": (model.revision, model.revision if model.is_local else identity["revision"]),
        "template options": (model.template_options, identity["template_options"]),
        "protocol": (study.protocol, header.protocol),
        "seed": (study.seed, header.seed),
        "sampling": (design.sampling_of(model, study.sampling), header.sampling),
        "prompts": ((design.conditions, design.questions), (header.conditions, header.questions)),
        "factors": ({factor: set(names) for factor, names in design.factors.items()}, levels),
        "data sets": (list(design.datasets), list(header.datasets)),
        "other models": (study.partners, {role: partner["model"] for role, partner in header.partners.items()}),
    }
