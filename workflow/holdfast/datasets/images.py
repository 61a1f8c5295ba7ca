"""Turns a scan into a file that any server shows to the model upright and in full range, and that holds only pixels."""

import hashlib
import io
import warnings
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from holdfast.datasets.metadata import without_metadata
from holdfast.errors import HoldfastError
from holdfast.files import write_by_content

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
    pixels = hashlib.sha256(f"{image.size}".encode() + image.tobytes()).hexdigest()[:32]
    if changed or source.format not in _SUFFIXES:
        return write_by_content(folder, png(image), ".png"), pixels
    return write_by_content(folder, without_metadata(data, source.format), _SUFFIXES[source.format]), pixels


def _opened(data: bytes) -> Image.Image:
    if data[128:132] == b"DICM":
        # Imported here, since it is slow to load and seldom needed.
        from holdfast.datasets.dicom import read_dicom

        return read_dicom(data, MAX_PIXELS)
    return Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "TIFF"])


def png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    Image.frombytes(image.mode, image.size, image.tobytes()).save(buffer, "PNG")
    return buffer.getvalue()


def _displayed(source: Image.Image) -> tuple[Image.Image, bool]:
    """The image as 8-bit RGB, and whether a server's own conversion could differ from that."""
    if source.width * source.height > MAX_PIXELS:
        raise HoldfastError(f"has {source.width} x {source.height} pixels; the limit is {MAX_PIXELS:,}")
    if source.format == "TIFF" and getattr(source, "n_frames", 1) > 1:
        raise HoldfastError("has several pages; save the one that the question is about")
    deep = any(";16" in str(tile.args) for tile in getattr(source, "tile", []))
    turned = source.getexif().get(ExifTags.Base.Orientation, 1) != 1
    image = ImageOps.exif_transpose(source)
    if image.mode.startswith(("I", "F")):
        return _stretched(image), True
    # Pillow keeps only the high byte of 16-bit colour, which leaves 12-bit data almost black.
    if deep and np.asarray(image.convert("RGB")).max() < 64:
        raise HoldfastError("is 16-bit with several channels and would be almost black; save it as 16-bit grey")
    if image.has_transparency_data:
        return _flattened(image.convert("RGBA")), True
    return image.convert("RGB"), turned or deep or image.mode not in ("RGB", "L")


def _stretched(image: Image.Image) -> Image.Image:
    """Map the darkest value to black and the brightest to white: a plain conversion clips at 255."""
    values = np.asarray(image, dtype=np.float64)
    low, high = np.nanmin(values), np.nanmax(values)
    if not low < high:
        raise HoldfastError("is blank: all its pixels have one value")
    grey = np.nan_to_num((values - low) / (high - low)) * 255
    return Image.fromarray(grey.round().astype(np.uint8)).convert("RGB")


def _flattened(image: Image.Image) -> Image.Image:
    """Lay the image on black, as scans are shown, or on white if black would hide it."""
    if image.getchannel("A").getbbox() is None:
        raise HoldfastError("is wholly transparent")
    dark, light = (
        Image.alpha_composite(Image.new("RGBA", image.size, colour), image).convert("RGB")
        for colour in ("black", "white")
    )
    return dark if np.asarray(dark).max() >= 32 else light
