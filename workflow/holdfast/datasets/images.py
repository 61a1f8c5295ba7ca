"""Turns a scan into a file that any server shows to the model upright and in full range, and that holds only pixels."""

import hashlib
import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from holdfast.datasets.items import CONVERTED_GREY
from holdfast.datasets.levels import by_level
from holdfast.datasets.metadata import without_metadata
from holdfast.errors import HoldfastError
from holdfast.files import write, write_by_content

MAX_PIXELS = 50_000_000
_SUFFIXES = {"JPEG": ".jpg", "PNG": ".png"}


def prepare_image(data: bytes, folder: Path) -> tuple[str, str]:
    """Save the scan in the folder. Returns the file's name and the hash of its decoded pixels."""
    try:
        with warnings.catch_warnings(action="ignore"):
            source = _opened(data)
            image, changed = _displayed(source)
    except UnidentifiedImageError:
        raise HoldfastError("is not a JPEG, PNG, TIFF or DICOM image") from None
    except Image.DecompressionBombError:
        raise HoldfastError(f"has more than the limit of {MAX_PIXELS:,} pixels") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise HoldfastError(f"cannot be decoded ({error})") from None
    pixels = _hash_of_pixels(image)
    if image.mode == "L" and (changed or source.format not in _SUFFIXES):
        write(folder / (pixels + CONVERTED_GREY), png(image, compress_level=1))
        return pixels + CONVERTED_GREY, pixels
    if changed or source.format not in _SUFFIXES:
        return write_by_content(folder, png(image), ".png"), pixels
    return write_by_content(folder, without_metadata(data, source.format), _SUFFIXES[source.format]), pixels


def _hash_of_pixels(image: Image.Image) -> str:
    """As RGB, so that a grey scan is the same item however it was saved."""
    sha256 = hashlib.sha256(f"{image.size}".encode())
    sha256.update((image if image.mode == "RGB" else image.convert("RGB")).tobytes())
    return sha256.hexdigest()[:32]


def _opened(data: bytes) -> Image.Image:
    if data[128:132] == b"DICM":
        # Imported here, since it is slow to load and seldom needed.
        from holdfast.datasets.dicom import read_dicom

        return read_dicom(data, MAX_PIXELS)
    return Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "TIFF"])


def png(image: Image.Image, **options: int) -> bytes:
    buffer = io.BytesIO()
    Image.frombytes(image.mode, image.size, image.tobytes()).save(buffer, "PNG", **options)
    return buffer.getvalue()


def _displayed(source: Image.Image) -> tuple[Image.Image, bool]:
    """The image as 8-bit grey or RGB, and whether a server's own conversion could differ from that."""
    if source.width * source.height > MAX_PIXELS:
        raise HoldfastError(f"has {source.width} x {source.height} pixels; the limit is {MAX_PIXELS:,}")
    if source.format == "TIFF" and getattr(source, "n_frames", 1) > 1:
        raise HoldfastError("has several pages; save the one that the question is about")
    deep = any(";16" in str(tile.args) for tile in getattr(source, "tile", []))
    turned = source.getexif().get(ExifTags.Base.Orientation, 1) != 1
    image = ImageOps.exif_transpose(source) if turned else source
    image.load()
    if image.mode.startswith(("I", "F")):
        return _stretched(image), True
    # Pillow keeps only the high byte of 16-bit colour, which leaves 12-bit data almost black.
    if deep and np.asarray(image.convert("RGB")).max() < 64:
        raise HoldfastError("is 16-bit with several channels and would be almost black; save it as 16-bit grey")
    if image.has_transparency_data:
        return _flattened(image.convert("RGBA")), True
    return (image, turned or deep) if image.mode in ("RGB", "L") else (image.convert("RGB"), True)


def _stretched(image: Image.Image) -> Image.Image:
    """Map the darkest value to black and the brightest to white: a plain conversion clips at 255."""
    values = np.asarray(image)
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    if not low < high:
        raise HoldfastError("is blank: all its pixels have one value")

    def grey(levels: Any) -> Any:
        return (np.nan_to_num((levels.astype(np.float64) - low) / (high - low)) * 255).round().astype(np.uint8)

    return Image.fromarray(by_level(grey, values))


def _flattened(image: Image.Image) -> Image.Image:
    """Lay the image on black, as scans are shown, or on white if black would hide it."""
    if image.getchannel("A").getbbox() is None:
        raise HoldfastError("is wholly transparent")
    dark, light = (
        Image.alpha_composite(Image.new("RGBA", image.size, colour), image).convert("RGB")
        for colour in ("black", "white")
    )
    return dark if np.asarray(dark).max() >= 32 else light
