"""Draws the demo's scans: phantoms whose answers are true by construction."""

import random
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter

from holdfast.datasets.images import png, prepare_image
from holdfast.datasets.items import Row

SIZE = 384
QUESTIONS = {
    "mass": "Is there a bright round mass in this phantom scan?",
    "cavity": "Is there a dark round cavity in this phantom scan?",
    "break": "Is there a gap in the bright outer ring of this phantom scan?",
}


def phantom_rows(images: Path) -> list[Row]:
    """Twelve scans: each finding twice present and twice absent."""
    rows = []
    for finding, question in QUESTIONS.items():
        for number, present in enumerate([True, False, True, False]):
            scan = draw_phantom(finding if present else None, random.Random(f"{finding}{number}"))
            image, pixels = prepare_image(png(scan), images)
            rows.append(Row(question, "yes" if present else "no", image=image, pixels=pixels))
    return rows


def draw_phantom(finding: str | None, rng: random.Random) -> Image.Image:
    scan = Image.new("L", (SIZE, SIZE))
    draw = ImageDraw.Draw(scan)
    side, top = rng.randint(50, 70), rng.randint(20, 35)
    outline = (side, top, SIZE - side, SIZE - top)
    draw.ellipse(outline, fill=rng.randint(95, 120), outline=235, width=14)
    centre = (SIZE // 2 + rng.randint(-45, 45), SIZE // 2 + rng.randint(-70, 70))
    if finding == "break":
        angle = rng.randrange(360)
        draw.arc(outline, angle, angle + 30, fill=0, width=15)
    elif finding:
        draw.circle(centre, rng.randint(28, 40), fill=250 if finding == "mass" else 5)
    grain = Image.frombytes("L", scan.size, rng.randbytes(SIZE * SIZE))
    return Image.blend(scan, grain, 0.07).filter(ImageFilter.GaussianBlur(1.2))
