"""Writes config/schema.json, with which an editor completes a user's config."""

from typing import Any

import msgspec

from holdfast.config.load import FROM_FILES
from holdfast.config.schema import Config
from holdfast.files import write_json
from holdfast.home import ROOT

FILE = ROOT / "config/schema.json"
_TEXT_FILE = {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}


def json_schema() -> dict[str, Any]:
    """No key is required, since a user's file is merged over ours."""
    schema = msgspec.json.schema(Config)
    for definition in schema["$defs"].values():
        definition.pop("required", None)
    level = schema["$defs"]["Level"]["properties"]
    level |= {key: {"anyOf": [level[key], _TEXT_FILE]} for key in FROM_FILES}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


if __name__ == "__main__":
    write_json(FILE, json_schema())
