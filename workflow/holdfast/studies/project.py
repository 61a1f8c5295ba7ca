"""Config and the designs of all its studies, or every mistake that stands in their way."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from holdfast import migrations
from holdfast.config.design import Design
from holdfast.config.load import load
from holdfast.config.mistakes import Mistakes
from holdfast.config.schema import Config
from holdfast.errors import HoldfastError, listing
from holdfast.files import read_json
from holdfast.studies.checks import check_study
from holdfast.studies.imports import fill_in
from holdfast.studies.resolve import resolve


def load_project(
    user: Mapping[str, Any], user_files: Sequence[str | Path] = (), started_in: str = "."
) -> tuple[Config, dict[str, Design]]:
    """`user` is what Snakemake read from --configfile and --config."""
    mistakes, designs = Mistakes(), {}
    config = load(user, [*(Path(file).parent for file in user_files), Path(started_in)], mistakes, fill_in)
    for name, study in config.studies.items() if config else ():
        key, written = f"studies.{name}", (user.get("studies") or {}).get(name) or {}
        check_study(key, study, _own_contrasts(written), mistakes)
        if config and not mistakes.has_any_in(key):
            try:
                designs[name] = resolve(config, name)
            except HoldfastError as error:
                mistakes.add(key, str(error))
            except KeyError:
                # It names an entry that was left out for a mistake of its own.
                if not mistakes.found:
                    raise
    if mistakes.found or not config:
        source = f" ({', '.join(map(str, user_files))})" if user_files else ""
        found = list(dict.fromkeys(mistakes.found))
        raise listing(f"Mistake{'s' * (len(found) > 1)} in config{source}", found)
    if config.review:
        designs = {file.parent.name: read_design(file) for file in sorted(Path(config.review).glob("*/config.json"))}
    return config, designs


def read_design(file: Path) -> Design:
    """As a pack of any release holds it."""
    try:
        return msgspec.convert(migrations.upgrade_design(read_json(file)), Design)
    except (msgspec.DecodeError, LookupError, TypeError, AttributeError) as error:
        raise HoldfastError(f"{file} is not the config of a pack: {error}.") from None


def _own_contrasts(written: Mapping[str, Any]) -> list[str]:
    contrasts = written.get("contrasts")
    entries = contrasts.items() if isinstance(contrasts, Mapping) else ()
    return [name for name, entry in entries if isinstance(entry, Mapping) and {"pairs", "control"} & set(entry)]
