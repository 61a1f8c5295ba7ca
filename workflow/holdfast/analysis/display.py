"""A table as people read it: each interval beside its value, and numbers rounded. For LaTeX and the report."""

import csv
import re
from pathlib import Path

Row = dict[str, str]
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")
# These hold names, even where a name looks like a number.
NAME_COLUMNS = {"model", "dataset", "treatment", "control", "baseline", "grouped_on", "group"}
ALPHA = 0.05
# A figure says so in its metadata if none of its points is from this run.
NO_POINTS = "no points from this run"
ENDS = ("_low", "_high", "_min", "_max")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " "}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
)


def read_rows(path: str | Path) -> list[Row]:
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def shown(rows: list[Row]) -> tuple[list[str], list[list[str]]]:
    """The headings and the cells. An empty `note` column is left out."""
    names = list(rows[0]) if rows else []
    ends = {name + end for name in names for end in ENDS}
    columns = [name for name in names if name not in ends and (name != "note" or any(row[name] for row in rows))]
    return columns, [[cell(row, name) for name in columns] for row in rows]


def cell(row: Row, name: str) -> str:
    text = row[name]
    if name in NAME_COLUMNS or not _NUMBER.fullmatch(text):
        return text
    if is_p_value(name):
        return f"{float(text):.2g}"
    is_count = text.lstrip("-").isdigit() or row.get("measure", "").startswith(("n_", "only_"))
    if is_count:
        return f"{float(text):,.0f}"
    low, high = row.get(f"{name}_low"), row.get(f"{name}_high")
    least, most = row.get(f"{name}_min"), row.get(f"{name}_max")
    # Unresolved trials leave a range, which then stands in place of the value.
    bounds = dict.fromkeys(f"{float(bound):z.3f}" for bound in ((least, most) if least and most else [text]))
    return " to ".join(bounds) + (f" [{float(low):z.3f}, {float(high):z.3f}]" if low and high else "")


def is_p_value(column: str) -> bool:
    return column.partition("_")[0] == "p"


def words(name: object) -> str:
    return str(name).replace("_", " ")


def inert(text: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    return f"'{text}" if text[:1] in tuple("=+-@\t\r") else text


def latex(rows: list[Row], caption: str) -> str:
    """A tabular for the booktabs package, to \\input inside a table of one's own."""
    headings, cells = shown(rows) if rows else (["no rows"], [])
    align = "".join("r" if any(_NUMBER.match(row[i]) for row in cells) else "l" for i in range(len(headings)))

    def line(texts: list[str]) -> str:
        return " & ".join(text.translate(_LATEX) for text in texts) + r" \\"

    head = line([heading if heading.startswith(("s_", "c_")) else words(heading) for heading in headings])
    body = [
        rf"\begin{{tabular}}{{{align}}}",
        r"\toprule",
        head,
        r"\midrule",
        *map(line, cells),
        r"\bottomrule",
    ]
    return "\n".join([f"% {' '.join(caption.split())}", *body, r"\end{tabular}", ""])
