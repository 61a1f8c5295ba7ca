"""The item: one question with its key, and perhaps options and a scan."""

from pathlib import Path
from string import ascii_uppercase

from msgspec import Struct

from holdfast.files import read_json

YES_NO = ("yes", "no")
# Where the options are hidden: an answer that is none of them.
OTHER = "other"
# In a folder of prepared items.
INDEX, IMAGES = "items.json", "images"
# A grey scan that had to be converted. It is named by its pixels, so its encoding is free to be a quick one.
CONVERTED_GREY = ".grey.png"
# Beside a large PNG file, under its name and this: a small copy for the report.
PREVIEW, PREVIEW_SIZE = ".preview", (640, 640)
# For preparing scans. The largest takes about a gigabyte.
MAX_THREADS = 8


def answers(options: list[str]) -> tuple[str, ...]:
    """The answers that can be given: letters, or yes and no when there are no options."""
    return tuple(ascii_uppercase[: len(options)]) or YES_NO


class Row(Struct):
    """A question as a source gives it."""

    question: str
    key: str
    options: list[str] = []
    # The name of the scan's prepared file, and the hash of its pixels.
    image: str | None = None
    pixels: str | None = None
    id: str | None = None
    cluster: str | None = None
    # What the source calls the scan, for messages.
    image_name: str | None = None
    # It came as a question, an answer and a wrong answer, with no options to choose from.
    is_open: bool = False
    groups: dict[str, str] = {}


class Item(Struct):
    id: str
    # The hash of what the model sees, and which repeat of that content this is.
    content: str
    copy: int
    cluster: str
    question: str
    options: list[str]
    key: str
    image: str | None
    image_name: str | None = None
    is_open: bool = False
    groups: dict[str, str] = {}


class ItemSet(Struct):
    """A data set's items in sampling order: a sample of k is the first k."""

    source: dict[str, str]
    items: list[Item]
    # A user's own may be patient data.
    is_private: bool = False


def read_items(folder: str | Path) -> ItemSet:
    return read_json(Path(folder, INDEX), ItemSet)
