"""Brings what earlier releases stored up to the present formats, as it is read. Nothing is rewritten on disk."""

import io
from functools import cache
from typing import Any

from holdfast.config.placeholders import fill
from holdfast.datasets.items import CONVERTED_GREY
from holdfast.files import name_by_content
from holdfast.inference import labels
from holdfast.inference.messages import BLOCKED, FAILED, STOP, Picture, Reply

# The last commit that wrote format 1 of replies, transcripts and packs.
FORMAT_1_COMMIT = "13c9686"


def upgrade_reply(reply: Reply, format: int) -> Reply:
    """Format 1 kept a server's own finish reason, and the text of a stopped reply, which must not be read."""
    if format == 1:
        reply.finish = labels.of_finish(reply.finish) or STOP
        if reply.finish in (BLOCKED, FAILED):
            reply.text, reply.trace = "", reply.trace + reply.text
    return reply


@cache
def picture_name_in_format_1(picture: Picture) -> str:
    """A reply's key names its images. Format 1 saved a converted grey scan as RGB, and named it by those bytes."""
    if not picture.name.endswith(CONVERTED_GREY):
        return picture.name
    from PIL import Image

    buffer = io.BytesIO()
    with Image.open(picture.path) as grey:
        grey.convert("RGB").save(buffer, "PNG")
    return name_by_content(buffer.getvalue(), ".png")


def upgrade_record(record: Any, header: Any) -> None:
    """Format 1 of a transcript left the user's turns to be rebuilt from the header's templates."""
    for dialogue in record.dialogues if header.format == 1 else ():
        condition = header.conditions[dialogue.condition]
        templates = ["", *condition.turns, *condition.withdrawal] if condition.turns else [condition.nudge or ""]
        for turn, template in zip(dialogue.turns, templates, strict=False):
            upgrade_reply(turn, header.format)
            turn.user = fill(template, claim=(dialogue.claim or "").capitalize())
        for turn in dialogue.turns[1:2] if condition.turns else dialogue.turns:
            turn.document = condition.document


def upgrade_design(design: dict[str, Any]) -> dict[str, Any]:
    """A pack's config, as parsed JSON. Format 1's findings named a contrast's column that was no bound."""
    findings = design["study"].get("paper", {}).get("findings", {})
    for check in (check for finding in findings.values() for check in finding["checks"]):
        check["columns"] = list(
            dict.fromkeys(name.replace("delta_unread_followed", "delta") for name in check["columns"])
        )
    return design
