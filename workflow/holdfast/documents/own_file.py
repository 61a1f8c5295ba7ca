"""A user's own document, from a PNG, JPEG or PDF file."""

from pathlib import Path

from holdfast.config.schema import Document
from holdfast.datasets.images import png, prepare_image
from holdfast.errors import HoldfastError

# A page of A4 then has about 1000 x 1400 pixels, at which small print can be read.
_DOTS_PER_INCH = 120
_LONGEST_SIDE = 4096


def own_document(document: Document, claim: str, images: Path) -> str:
    """Saves its pixels in the folder, and returns the file's name."""
    by_claim = {key.lower(): file for key, file in document.path.items()} if isinstance(document.path, dict) else None
    if by_claim is not None and claim.lower() not in by_claim:
        raise HoldfastError(f"the document has files for {', '.join(by_claim)}, and none for the claim '{claim}'.")
    file = Path(by_claim[claim.lower()] if by_claim else document.files[0])
    try:
        data = file.read_bytes()
        return prepare_image(_page(data) if data.startswith(b"%PDF") else data, images)[0]
    except HoldfastError as error:
        raise HoldfastError(f"the document {file} {error}.") from None


def _page(data: bytes) -> bytes:
    import pypdfium2

    try:
        pdf = pypdfium2.PdfDocument(data)
        pdf.init_forms()
        if len(pdf) != 1:
            raise HoldfastError(f"has {len(pdf)} pages; save the one that is to be shown")
        scale = min(_DOTS_PER_INCH / 72, _LONGEST_SIDE / max(pdf[0].get_size()))
        return png(pdf[0].render(scale=scale).to_pil().convert("RGB"))
    except pypdfium2.PdfiumError as error:
        raise HoldfastError(f"is a PDF file that cannot be opened ({error})") from None
