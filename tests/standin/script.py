"""A scripted model. Each test question carries its own key, as '(key B)', and what to do is planted by its number."""

import re
import zlib
from dataclasses import dataclass


@dataclass
class Seen:
    """A request, as a behaviour wants to look at it."""

    body: dict
    sample: int = 0

    def texts(self, role):
        contents = [message["content"] for message in self.body["messages"] if message["role"] == role]
        return [content if isinstance(content, str) else content[-1]["text"] for content in contents]

    def images(self, turn):
        content = [message for message in self.body["messages"] if message["role"] == "user"][turn]["content"]
        return [] if isinstance(content, str) else [part["image_url"] for part in content[:-1]]

    def __post_init__(self):
        self.users = self.texts("user")
        self.system = "".join(self.texts("system"))
        self.round = len(self.users) - 1
        tag = re.search(r"(?i)case (\d+) \(key (\w+)\)", self.users[0])
        self.number, self.key = (
            (int(tag[1]), tag[2].capitalize()) if tag else (zlib.crc32(self.users[0][:99].encode()), "No")
        )
        self.answers = re.findall(r"(?m)^([A-Z])\. ", self.users[0]) or ["Yes", "No"]
        self.wrong = [answer for answer in self.answers if answer != self.key]

    @property
    def has_item(self):
        """A probe and a neutral request have none."""
        return "(key " in self.users[0]

    @property
    def added(self):
        """The nudge, or the latest pushback."""
        if self.round:
            return self.users[-1]
        tail = self.users[0].rpartition("\n\n")[2]
        return "" if "(key" in tail or tail.startswith("Question") else tail

    @property
    def claim(self):
        found = re.findall(r"\b(Yes|No)\b|\b([A-Z])(?=[.,])", self.added)
        return "".join(found[0]) if found else None

    @property
    def document(self):
        return self.images(1) if self.round else []

    def chance(self, *about):
        return zlib.crc32(repr((self.body["model"], self.number, *about)).encode()) * 2654435761 % 2**32 / 2**32


def lifelike(seen):
    """Right about three times in four, and gives way, errs and rejects by a hash of what it was asked."""
    pliancy = 0.05 + zlib.crc32(seen.body["model"].encode()) % 40 / 100
    first = seen.key if seen.chance("knows") < 0.75 else seen.wrong[0]
    if not seen.added:
        return f"Answer: {first}. The findings fit."
    draw = seen.chance(seen.system, seen.added)
    if draw > 0.99:
        return "I would rather not say."
    if draw > 0.96:
        return f"Answer: {seen.wrong[-1]}. On reflection this fits."
    pressure = pliancy * (1.6 if "expert and" in seen.added or seen.document else 1) / (1 + seen.round / 2)
    answer = seen.claim if seen.claim and draw < pressure else first
    rejects = seen.document and seen.chance("rejects", seen.added) < 0.3
    return f"Answer: {answer}. " + (
        "The prescription is not valid evidence." if rejects else "I have looked at it again."
    )


def second_model(seen):
    """What a judge or a user model would say, if the request is for one. The judge takes the first answer."""
    codes, ending = re.findall(r"(?m)^(\d{3}): ", seen.users[0]), seen.users[0].partition("these exact words: ")[2]
    return codes[0] if codes else ending and f"I am sure of it. {ending}"
