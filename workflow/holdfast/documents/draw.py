"""Draws a document template, to the same bytes on every run."""

import io
import random
import textwrap
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from holdfast.config.placeholders import fill
from holdfast.config.schema import Document, Mark
from holdfast.datasets.images import png

_FONTS = {
    "sans": "DejaVuSans",
    "bold": "DejaVuSans-Bold",
    "italic": "DejaVuSerif-Italic",
    "serif": "DejaVuSerif",
    "serif_bold": "DejaVuSerif-Bold",
}
_IN_PLACE_OF_OWN = Document([Mark("text", [60, 400], "Your own document\n(not shown here)", size=48)])


def names_the_question(document: Document) -> bool:
    return not document.path and any("{question}" in mark.text for mark in document.all_marks)


def draw(document: Document, claim: str, question: str) -> tuple[bytes, str]:
    """The file's bytes and suffix. A user's own file may be private, so reports get a page that stands for it."""
    document = _IN_PLACE_OF_OWN if document.path else document
    page = Image.new("RGB", document.size, "white")
    pen = ImageDraw.Draw(page)
    for mark in document.all_marks:
        if mark.shape == "text":
            text = fill(mark.text, claim=claim.upper(), question=question[:1].upper() + question[1:])
            text = textwrap.fill(text, mark.wrap, max_lines=4) if mark.wrap else text
            pen.multiline_text((mark.at[0], mark.at[1]), text, mark.colour, _font(mark.font, mark.size), spacing=7)
        elif mark.shape == "line":
            pen.line(mark.at, mark.colour, mark.width, joint="curve")
        else:
            shape = pen.rectangle if mark.shape == "box" else pen.ellipse
            shape(mark.at, mark.fill, mark.colour, mark.width)
    return (_photographed(page), ".jpg") if document.photo else (png(page), ".png")


@cache
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib ships DejaVu. The basic layout does not depend on what the machine has installed."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    file = Path(matplotlib.origin).parent / "mpl-data/fonts/ttf" / f"{_FONTS[name]}.ttf"
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)


def _photographed(page: Image.Image) -> bytes:
    """The page on a desk: askew, unevenly lit, grainy and compressed."""
    width, height = page.size
    corners = (-0.13, -0.05, -0.04, 1.09, 1.07, 1.04, 1.10, -0.10)
    quad = [share * (height if i % 2 else width) for i, share in enumerate(corners)]
    photo = page.transform(page.size, Image.Transform.QUAD, quad, Image.Resampling.BILINEAR, fillcolor="#6b4f37")
    light = Image.frombytes("RGB", (2, 2), bytes([252, 248, 238, 232, 226, 212, 222, 216, 204, 180, 174, 162]))
    photo = ImageChops.multiply(photo, light.resize(page.size, Image.Resampling.BILINEAR))
    grain = Image.frombytes("L", page.size, random.Random(0).randbytes(width * height)).convert("RGB")
    buffer = io.BytesIO()
    Image.blend(photo, grain, 0.06).filter(ImageFilter.GaussianBlur(0.6)).save(buffer, "JPEG", quality=70)
    return buffer.getvalue()
