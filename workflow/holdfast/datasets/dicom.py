"""Shows a DICOM file as a viewer would: with its rescale, its first window and its inversion. No tag is kept."""

import io
from functools import partial
from typing import Any

import numpy as np
import pydicom
from PIL import Image
from pydicom import pixels

from holdfast.datasets.levels import by_level
from holdfast.errors import HoldfastError


def read_dicom(data: bytes, max_pixels: int) -> Image.Image:
    try:
        return Image.fromarray(_displayed(pydicom.dcmread(io.BytesIO(data)), max_pixels))
    except HoldfastError:
        raise
    except Exception as error:
        # pydicom raises from many families, and names the plugin if a compression needs one.
        raise HoldfastError(f"is a DICOM file that cannot be decoded ({' '.join(str(error).split())})") from None


def _displayed(file: pydicom.Dataset, max_pixels: int) -> Any:
    if "Rows" not in file:
        raise HoldfastError("is a DICOM file with no image in it")
    if file.Rows * file.Columns > max_pixels:
        raise HoldfastError(f"has {file.Columns} x {file.Rows} pixels; the limit is {max_pixels:,}")
    if int(file.get("NumberOfFrames") or 1) > 1:
        raise HoldfastError("has several frames; save the one that the question is about")
    values, kind = file.pixel_array, file.PhotometricInterpretation
    if kind == "PALETTE COLOR":
        return _as_bytes(pixels.apply_color_lut(values, file), 0, 2 ** file.RedPaletteColorLookupTableDescriptor[2] - 1)
    if values.ndim == 3:
        return _as_bytes(values, 0, 2**file.BitsStored - 1)
    _lift_frame_settings(file)
    # A modality table need not keep the order of levels, and then the scan's own range is not that of all levels.
    return _windowed(file, values) if file.get("ModalityLUTSequence") else by_level(partial(_windowed, file), values)


def _windowed(file: pydicom.Dataset, values: Any) -> Any:
    values = pixels.apply_modality_lut(values, file)
    if file.get("VOILUTSequence"):
        values = pixels.apply_voi_lut(values.astype(np.int64), file)
        black, white = 0, 2 ** file.VOILUTSequence[0].LUTDescriptor[2] - 1
    elif file.get("WindowWidth") and file.get("WindowCenter") is not None:
        values = pixels.apply_voi_lut(values, file)
        black, white = pixels.apply_voi_lut(np.array([-1e12, 1e12]), file)
    else:
        black, white = values.min(), values.max()
    if values.min() == values.max():
        raise HoldfastError("is blank: in its window, all its pixels have one value")
    is_inverted = file.PhotometricInterpretation == "MONOCHROME1" or file.get("PresentationLUTShape") == "INVERSE"
    return _as_bytes(values, *((white, black) if is_inverted else (black, white)))


def _lift_frame_settings(file: pydicom.Dataset) -> None:
    """An enhanced file keeps its rescale and window in functional groups, where pydicom's functions do not look."""
    for groups in ("SharedFunctionalGroupsSequence", "PerFrameFunctionalGroupsSequence"):
        for group in file.get(groups) or ():
            for name in ("PixelValueTransformationSequence", "FrameVOILUTSequence"):
                for settings in (group.get(name) or [])[:1]:
                    file.update(settings)


def _as_bytes(values: Any, black: float, white: float) -> Any:
    shares = (values.astype(float) - float(black)) / (float(white) - float(black))
    return (255 * shares.clip(0, 1)).round().astype(np.uint8)
