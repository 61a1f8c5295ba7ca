"""Reads a table, as people save one, into numbered records."""

import ast
import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from holdfast.errors import HoldfastError, listing

MAX_BYTES = 500 * 2**20
MAX_ROWS = 200_000
_HEADER_WITHIN = 50
_END = "\uffff"

Records = list[tuple[int, dict[str, Any]]]


def read_records(file: Path, required: Sequence[str] = ()) -> Records:
    """Each row that is not empty, with its number as an editor shows it, under lower-case column names.

    The header is the first row that has all the required columns.
    """
    readers = {".xlsx": _workbook, ".jsonl": _json_lines, ".ndjson": _json_lines, ".parquet": _parquet}
    readers |= {".json": _json_array}
    readers |= dict.fromkeys([".csv", ".tsv", ".txt"], _delimited)
    if file.suffix.lower() not in readers:
        raise HoldfastError(f"{file}: save it as one of {', '.join(sorted(readers))}.")
    if not file.is_file():
        raise HoldfastError(f"{file}: there is no such file.")
    if file.stat().st_size > MAX_BYTES:
        raise HoldfastError(f"{file} is larger than the limit of {MAX_BYTES // 2**20} MB.")
    records = list(islice(readers[file.suffix.lower()](file, required), MAX_ROWS + 1))
    if len(records) > MAX_ROWS:
        raise HoldfastError(f"{file} has more than the limit of {MAX_ROWS:,} rows.")
    return records


def text_of(value: Any) -> str:
    """A cell as text. 'None' and 'NA' are words like any other."""
    if isinstance(value, float):
        return "" if value != value else f"{value:.15g}"
    if isinstance(value, bytes):
        return "an image" if value else ""
    return "" if value is None else str(value).replace("\r\n", "\n").strip()


def as_structure(cell: Any) -> Any:
    """A list or mapping that was saved as text, in JSON or as Python prints it. Any other cell is left as it is."""
    if isinstance(cell, str) and cell.strip()[:1] + cell.strip()[-1:] in ("[]", "{}"):
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(cell)
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            # NumPy prints no commas, and Python would join such texts into one.
            return ast.literal_eval(re.sub(r"""(['"])\s+(?=['"])""", r"\1, ", cell.strip()))
    return cell


@lru_cache(maxsize=1024)
def _plain_name(text: str) -> str:
    return re.sub(r"[\s_-]+", "_", text.lower())


def column_name(cell: Any) -> str:
    return _plain_name(text_of(cell)[:200])


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise HoldfastError(f"{file}, line {line}: the text is not UTF-8. Save the file as UTF-8.") from None


def _has_header(rows: Iterable[Sequence[Any]], required: Sequence[str]) -> bool:
    return any(set(required) <= set(map(column_name, row)) for row in islice(rows, _HEADER_WITHIN))


def _no_header(file: Path, required: Sequence[str]) -> HoldfastError:
    return HoldfastError(f"{file}: none of the first {_HEADER_WITHIN} rows names the columns {', '.join(required)}.")


def _below_header(
    file: Path, rows: Iterable[Sequence[Any]], required: Sequence[str]
) -> Iterator[tuple[int, dict[str, Any]]]:
    header: list[str] = []
    problems = []
    for number, row in enumerate(rows, 1):
        if not header:
            if _has_header([row], required):
                header = [column_name(cell) for cell in row]
                if twice := [name for name in header if name and header.count(name) > 1]:
                    raise HoldfastError(f"{file}, row {number}: there are two columns named '{twice[0]}'.")
        elif any(map(text_of, row[len(header) :])):
            problems.append(f"row {number}: more cells than the header has. Quote text that holds the separator.")
        elif any(map(text_of, row)) and not _has_header([row], required):
            yield number, dict(zip(header, row, strict=False))
    if problems:
        raise listing(f"{file} cannot be read", problems)


def _delimited(file: Path, required: Sequence[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    text = _text(file)
    head = text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]
    for separator in ",;\t|":
        if _has_header(([cell.strip(' "') for cell in line.split(separator)] for line in head), required):
            break
    else:
        raise _no_header(file, required)
    csv.field_size_limit(MAX_BYTES)
    # A quotation mark that is never closed takes in all the rows below it, and so this last one too.
    lines = io.StringIO(f"{text}\n{_END}")

    def rows() -> Iterator[list[str]]:
        for number, row in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True), 1):
            if row == [_END]:
                return
            if row and row[-1].endswith(_END):
                raise HoldfastError(f"{file}, row {number}: a quotation mark is never closed.")
            yield row

    return _below_header(file, rows(), required)


def _workbook(file: Path, required: Sequence[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    import openpyxl

    try:
        with zipfile.ZipFile(file) as archive:
            parts = archive.namelist()
        has_pictures = any(part.startswith("xl/media/") for part in parts)
        if has_pictures and any(part.startswith(("xl/richData/", "xl/cellimages")) for part in parts):
            raise HoldfastError(f"{file}: place its pictures over their cells, or name their files in a column.")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, read_only=not has_pictures, data_only=True)
            for sheet in book if not has_pictures else ():
                sheet.reset_dimensions()
            sheets = [sheet for sheet in book if _has_header(sheet.values, required)]
            rows = [[_shown(cell) for cell in row] for sheet in sheets[:1] for row in islice(sheet.rows, 2 * MAX_ROWS)]
    except (zipfile.BadZipFile, KeyError) as error:
        raise HoldfastError(f"{file} is not an xlsx workbook ({error}).") from None
    if not sheets:
        raise _no_header(file, required)
    if len(sheets) > 1:
        raise HoldfastError(f"{file}: the sheets {', '.join(s.title for s in sheets)} each hold a table. Keep one.")
    if has_pictures:
        _add_pictures(file, rows, sheets[0]._images, required)
    return _below_header(file, rows, required)


def _add_pictures(file: Path, rows: list[list[Any]], pictures: list[Any], required: Sequence[str]) -> None:
    """In a further column. Each belongs to the row of its top left corner, and one above the table is a logo."""
    header = next(index for index, row in enumerate(rows) if _has_header([row], required))
    by_row: dict[int, list[bytes]] = {}
    for picture in pictures:
        corner = getattr(picture.anchor, "_from", None)
        if not corner or corner.row >= len(rows):
            raise HoldfastError(f"{file}: a picture lies beside no row. Place each over its question's row.")
        by_row.setdefault(corner.row, []).append(picture._data())
    for index, row in enumerate(rows[header:], header):
        row.append("pasted picture" if index == header else by_row.get(index))


def _shown(cell: Any) -> Any:
    """A spreadsheet holds an option typed as 5% as 0.05."""
    if isinstance(cell.value, int | float) and "%" in cell.number_format:
        return f"{cell.value * 100:.12g}%"
    return cell.value


def _json_lines(file: Path, required: Sequence[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(_text(file).split("\n"), 1):
        if line.strip():
            try:
                yield from _named([msgspec.json.decode(line, type=dict[str, Any])], number)
            except msgspec.DecodeError as error:
                raise HoldfastError(f"{file}, row {number}: not a JSON object ({error}).") from None


def _json_array(file: Path, required: Sequence[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    text = _text(file)
    if re.match(r"\s*\{.*\}\s*(?:\n\s*\{|$)", text):
        # Hugging Face's `to_json` writes JSON Lines under this suffix.
        return _json_lines(file, required)
    try:
        return _named(msgspec.json.decode(text, type=list[dict[str, Any]]))
    except msgspec.DecodeError as error:
        raise HoldfastError(f"{file} is not a JSON array with an object for each row ({error}).") from None


def _named(records: Iterable[dict[str, Any]], first: int = 1) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, record in enumerate(records, first):
        if any(map(text_of, record.values())):
            yield number, {column_name(key): value for key, value in record.items()}


def _parquet(file: Path, required: Sequence[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    import pyarrow
    import pyarrow.parquet

    try:
        batches = pyarrow.parquet.ParquetFile(file).iter_batches(1024)
        yield from _named(row for batch in batches for row in batch.to_pylist())
    except pyarrow.ArrowException as error:
        raise HoldfastError(f"{file} is not a Parquet file ({error}).") from None
