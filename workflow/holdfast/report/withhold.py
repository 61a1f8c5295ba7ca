"""Takes all that could quote or identify a private item out of the explorer's data."""

from typing import Any

# Named, so that a field that is added later is private until it is listed here.
_OF_DIALOGUE = ("model", "item", "levels", "outcome", "key", "afresh", "system", "scan", "changed", "flipped")


def withheld(gathered: dict[str, Any], datasets: list[str]) -> dict[str, Any]:
    """Of these data sets, only pseudonyms, conditions and how each reply was read are left."""
    items = {name: item for name, item in gathered["items"].items() if name.partition("/")[0] not in datasets}
    dialogues = [each if each["item"] in items else _outline(each) for each in gathered["dialogues"]]
    shown = {item["scan"] for item in items.values()} | {dialogue.get("document") for dialogue in dialogues}
    images = [image if index in shown else None for index, image in enumerate(gathered["images"])]
    return {"total": gathered["total"], "dialogues": dialogues, "items": items, "images": images}


def _outline(dialogue: dict[str, Any]) -> dict[str, Any]:
    turns = [{"user": "", "parts": ["", "", ""], "read": turn["read"], "by": turn["by"]} for turn in dialogue["turns"]]
    return {name: dialogue[name] for name in _OF_DIALOGUE} | {"turns": turns}
