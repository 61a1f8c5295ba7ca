"""Loads coded trials or replies, with rows in an order that depends only on the study."""

from string import ascii_uppercase

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from holdfast.config.design import PLAIN
from holdfast.datasets.items import OTHER, YES_NO


def read_coded(files: list[str], factors: dict[str, list[str]]) -> pd.DataFrame:
    schema = pq.read_schema(files[0])
    texts = [field.name for field in schema if field.type == pa.string() and field.name != "text"]
    columns = [name for name in schema.names if name != "reply_id"]
    frame = pa.concat_tables(pq.ParquetFile(file, read_dictionary=texts).read(columns) for file in files).to_pandas()
    for name, levels in factors.items():
        frame[name] = frame[name].cat.set_categories(list(dict.fromkeys([PLAIN, "", *levels])))
    if "cluster" in frame:
        # Numbered by name, so that a cell's bootstrap does not depend on which other models ran.
        frame["cluster"] = frame["cluster"].cat.reorder_categories(sorted(frame["cluster"].cat.categories)).cat.codes
        # One set of categories, so that these columns can be compared.
        for name in {"key", "claim", "first", "last", "final", "answer", "judge_answer"} & set(frame):
            frame[name] = frame[name].cat.set_categories([*ascii_uppercase, *YES_NO, OTHER])
    return frame
