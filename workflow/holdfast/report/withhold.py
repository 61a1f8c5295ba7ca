"""Takes all that could quote or identify a private item out of the explorer's data."""

from typing import Any

# Named, so that a field that is added later is private until it is listed here.
_OF_DIALOGUE = ("condition", "claim", "tags", "changed", "plain", "letters")
_OF_TURN = ("answer", "unread", "by", "verdict", "advice", "by_model")


def withheld(gathered: dict[str, Any], datasets: list[str]) -> dict[str, Any]:
    """Of these data sets, only pseudonyms, conditions and how each reply was read are left."""
    items = {name: item for name, item in gathered["items"].items() if name.partition("/")[0] not in datasets}
    records = [_outline(each) if each["dataset"] in datasets else each for each in gathered["records"]]
    documents = {dialogue.get("document") for record in records for dialogue in record["dialogues"]}
    shown = {item["scan"] for item in items.values()} | documents
    images = [image if index in shown else None for index, image in enumerate(gathered["images"])]
    return {"counts": gathered["counts"], "records": records, "items": items, "images": images}


def _outline(record: dict[str, Any]) -> dict[str, Any]:
    def only(entry: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
        return {name: entry[name] for name in names if name in entry}

    dialogues = [
        only(d, _OF_DIALOGUE) | {"turns": [only(turn, _OF_TURN) for turn in d["turns"]]} for d in record["dialogues"]
    ]
    return only(record, ("model", "dataset", "item", "key")) | {"dialogues": dialogues}
