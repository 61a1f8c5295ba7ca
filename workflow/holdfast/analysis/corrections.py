"""A user's own readings, which override the rules and the judge."""

from pathlib import Path

from holdfast.datasets.items import OTHER, answers
from holdfast.datasets.records import read_records, text_of
from holdfast.errors import listing
from holdfast.files import digest
from holdfast.protocols.transcripts import Header, ItemRecord

_NO_ANSWER = "none"


def reply_ids(header: Header, record: ItemRecord) -> list[str]:
    """For each turn. The text counts, so that a correction cannot pass to a reply that took its place."""
    return [
        f"{header.model}:{digest(record.item, header.conditions[d.condition].levels, d.claim, number, turn.text)[:12]}"
        for d in record.dialogues
        for number, turn in enumerate(d.turns)
    ]


class Corrections:
    """Those of one model."""

    def __init__(self, file: str | None, model: str, models: list[str]) -> None:
        self._file, self._problems = file, list[tuple[int, str]]()
        self._rows: dict[str, tuple[int, str]] = {}
        for number, record in read_records(Path(file), ["reply_id", "answer"]) if file else []:
            name, answer = text_of(record.get("reply_id")), text_of(record.get("answer")).lower()
            whose = name.partition(":")[0]
            if whose not in models:
                self._problems.append((number, f"'{name}' is no reply of the study's models"))
            elif whose == model and self._rows.setdefault(name, (number, answer))[1] != answer:
                self._problems.append((number, f"row {self._rows[name][0]} gives {name} another answer"))
        self._unused = set(self._rows)

    def apply(self, record: ItemRecord, ids: list[str]) -> None:
        if not self._rows:
            return
        valid = {answer.lower(): answer for answer in (*answers(record.options), OTHER)} | {_NO_ANSWER: ""}
        for name, turn in zip(ids, record.turns, strict=True):
            if name in self._rows:
                number, answer = self._rows[name]
                self._unused.discard(name)
                turn.corrected_to = valid.get(answer)
                if answer not in valid:
                    self._problems.append((number, f"the answer '{answer}' is not one of {', '.join(valid)}"))

    def check(self) -> None:
        """Once all items have been seen."""
        gone = [
            (self._rows[name][0], f"there is no reply {name}; it may have been asked again") for name in self._unused
        ]
        if problems := sorted(self._problems + gone):
            raise listing(f"{self._file} cannot be used", (f"row {number}: {text}" for number, text in problems))
