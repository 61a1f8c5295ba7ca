"""Takes EXIF, comments and text out of a JPEG or PNG file without decoding it. A clean file keeps its bytes."""

import re
from collections.abc import Iterator

# The chunks that say how the pixels look. Any other may hold a name or a date.
_PNG_CHUNKS = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT pHYs bKGD".split()
_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_END_OF_IMAGE, _START_OF_SCAN, _COMMENT, _APPLICATION = 0xD9, 0xDA, 0xFE, range(0xE0, 0xF0)
# Of the application segments, those about colour and the JFIF header, if that has no thumbnail.
_ABOUT_PIXELS = re.compile(rb"\xe0\x00\x10JFIF\x00|\xe2..ICC_PROFILE\x00|\xee\x00\x0eAdobe", re.DOTALL)


def without_metadata(data: bytes, format: str) -> bytes:
    return b"".join(_png_parts(data) if format == "PNG" else _jpeg_parts(data))


def _png_parts(data: bytes) -> Iterator[bytes]:
    yield data[:8]
    start, kind = 8, b""
    while start < len(data) and kind != b"IEND":
        kind, end = data[start + 4 : start + 8], start + 12 + int.from_bytes(data[start : start + 4])
        if kind in _PNG_CHUNKS:
            yield data[start:end]
        start = end


def _jpeg_parts(data: bytes) -> Iterator[bytes]:
    yield data[:2]
    end = 2
    while marker := _JPEG_MARKER.search(data, end):
        start, kind = marker.start(), marker[0][1]
        if kind == _END_OF_IMAGE:
            yield marker[0]
            return
        end = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        if kind == _START_OF_SCAN:
            # Its pixels run on to the next marker.
            following = _JPEG_MARKER.search(data, end)
            end = following.start() if following else len(data)
        if kind != _COMMENT and (kind not in _APPLICATION or _ABOUT_PIXELS.match(data, start + 1)):
            yield data[start:end]
