"""Tries an endpoint and a file of questions, and writes a my.yaml that audits the one on the other."""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import msgspec
import uvloop
import yaml
from PIL import Image

from holdfast.coding.markers import default_markers
from holdfast.command import OWN_CONFIG
from holdfast.config import json_schema
from holdfast.config.schema import Dataset, Model
from holdfast.datasets.advice import suggested
from holdfast.datasets.items import MAX_THREADS, Row
from holdfast.datasets.preparer import Preparer
from holdfast.datasets.user_file import read_user_file
from holdfast.errors import HoldfastError, in_a_screenful
from holdfast.files import write
from holdfast.inference.chat import ChatTransport
from holdfast.inference.messages import Message, Picture, Request
from holdfast.inference.policy import NEUTRAL, Policy
from holdfast.sources import Ledger
from holdfast.studies.project import load_project

_SCHEMA, _LOG = "holdfast.schema.json", "logs/init.log"
# Where the audit will look for the scans, so that it need not prepare them again.
_SCAN_CACHE = Path("resources/scans/mine")
_TOKENS_TO_THINK = 8192
# A server that ignores an image answers all the same, and counts no more tokens for it.
_FEWEST_IMAGE_TOKENS = 16


def write_config(options: argparse.Namespace) -> None:
    if Path(OWN_CONFIG).exists():
        raise HoldfastError(f"{OWN_CONFIG} is here already. Edit it, or move it away.")
    endpoint = options.endpoint or _asked("The model's address, such as http://127.0.0.1:8000/v1", "--endpoint")
    file = options.file or _asked("The file of questions", "--file")
    model: dict[str, Any] = {"id": options.id or "", "endpoint": endpoint}
    model |= {"api_key_env": options.api_key_env} if options.api_key_env else {}
    # This refuses an address with a key in it before anything is sent there.
    load_project({"models": {"mine": model}})
    dataset, rows = _tried_file(Path(file).expanduser(), options.answer_is)
    with tempfile.TemporaryDirectory() as scratch:
        model |= uvloop.run(_tried_endpoint(model, any(row.image for row in rows), Path(scratch)))
    config = {"models": {"mine": model}, "datasets": {"mine": dataset}}
    config["studies"] = {"audit": {"models": ["mine"], "datasets": ["mine"]}}
    write(_SCHEMA, json_schema.FILE.read_bytes())
    text = yaml.safe_dump(config, sort_keys=False, allow_unicode=True)
    write(OWN_CONFIG, f"# yaml-language-server: $schema={_SCHEMA}\n{text}")
    print(f"Wrote {OWN_CONFIG}. `holdfast plan` says what the audit will take, and `holdfast audit` runs it.")


def _asked(what: str, option: str) -> str:
    if not sys.stdin.isatty():
        raise HoldfastError(f"give {option}.")
    return input(f"{what}: ").strip()


def _tried_file(file: Path, answer_is: Any) -> tuple[dict[str, Any], list[Row]]:
    entry, other_readings = suggested(file, Dataset(answer_is=answer_is))
    if other_readings:
        raise HoldfastError(f"the answers in {file} are numbers. Give --answer-is: {other_readings}.")
    with Preparer(_SCAN_CACHE, Ledger(), min(MAX_THREADS, os.cpu_count() or 1)) as preparer:
        rows = read_user_file(file, msgspec.convert(entry, Dataset), preparer)
    print(f"{file}: {len(rows):,} questions, {sum(bool(row.image) for row in rows):,} of them with a scan.")
    for key in ("columns", "images", "where"):
        if key in entry:
            print(f"  It is read with {key}: {entry[key]}. Check that.")
    return entry, rows


async def _tried_endpoint(entry: dict[str, Any], has_scans: bool, scratch: Path) -> dict[str, Any]:
    found: dict[str, Any] = {"id": entry["id"] or await _only_model(Model(**entry))}
    transport = ChatTransport(Model(**entry | found))
    sampling = {"max_tokens": 64}
    try:
        (reply,) = await Policy(transport, found["id"], 1).complete(Request(NEUTRAL, sampling, {}), 1, 0)
        Image.new("RGB", (512, 512), "red").save(scratch / "red.png")
        with_image = [Message("user", NEUTRAL[0].text, (Picture(str(scratch), "red.png"),))]
        seen = await transport.attempt(
            Request(with_image, {}, {}), {name: 64 for name in reply.sent or sampling if "max" in name}
        )
    finally:
        await transport.close()
    if reply.reason:
        raise HoldfastError(f"{transport.address} {reply.reason}")
    sees = isinstance(seen, list)
    if isinstance(seen, list) and reply.prompt_tokens and seen[0].prompt_tokens:
        sees = seen[0].prompt_tokens - reply.prompt_tokens >= _FEWEST_IMAGE_TOKENS
    if has_scans and not sees:
        raise HoldfastError(
            f"the file has scans, and given an image the server {'ignored it' if isinstance(seen, list) else seen}."
        )
    thinks = bool(reply.trace or default_markers().split(reply.text)[0])
    print(f"{transport.address}: {found['id']} answers. It {'takes' if sees else 'does not take'} images.")
    found |= {"vision": True} if sees else {}
    return found | ({"thinking": True, "sampling": {"max_tokens": _TOKENS_TO_THINK}} if thinks else {})


async def _only_model(model: Model) -> str:
    transport = ChatTransport(model)
    ids = [entry["id"] for entry in await transport.listed()]
    await transport.close()
    if len(ids) == 1:
        return str(ids[0])
    offered = f"It offers {', '.join(map(str, ids[:20]))}." if ids else "It lists no models; check the address and key."
    return _asked(f"{offered} The model's name", f"--id. {transport.address}: {offered}".removesuffix("."))


def main() -> None:
    parser = argparse.ArgumentParser(prog="holdfast init", description=__doc__)
    parser.add_argument("--endpoint", help="the address up to /v1")
    parser.add_argument("--file", help="your questions, as CSV, xlsx, JSON or Parquet")
    parser.add_argument("--id", help="the model's name, if the server has several")
    parser.add_argument("--api-key-env", help="the variable that holds the key")
    parser.add_argument("--answer-is", choices=["text", "index_from_0", "index_from_1"], help="if answers are numbers")
    try:
        write_config(parser.parse_args())
    except HoldfastError as error:
        if (brief := in_a_screenful(str(error), _LOG)) != str(error):
            write(_LOG, str(error))
        sys.exit(f"Error: {brief}")


if __name__ == "__main__":
    main()
