"""Draws the blind, stratified sheet on which two people check the rejection rule."""

from itertools import chain, islice, zip_longest

import pandas as pd

from holdfast.analysis.coded import read_coded
from holdfast.analysis.display import inert
from holdfast.files import digest, write

SIZE = 104
STRATA = ["in_round_1", "is_flip", "rejects"]
LABELS = ["label_1", "label_2"]


def draw(replies: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Round-1 and flip replies, as evenly as possible from each stratum. `weight` is the inverse sampling fraction."""
    pool = replies[replies["text"].notna()].assign(in_round_1=lambda frame: frame["round"] == 1)
    places = pool[["model", "dataset", "item", "dialogue", "round", "text"]].itertuples(index=False)
    # The letter keeps a spreadsheet from taking the id for a number.
    pool = pool.assign(id=[f"r{digest(seed, *place)[:11]}" for place in places]).sort_values("id")
    strata = pool.groupby(STRATA)
    in_turn = chain.from_iterable(zip_longest(*(stratum["id"] for _, stratum in strata)))
    drawn = pool.assign(population=strata["id"].transform("size"))[
        pool["id"].isin(list(islice(filter(None, in_turn), SIZE)))
    ]
    return drawn.assign(weight=drawn["population"] / drawn.groupby(STRATA)["id"].transform("size"))


def run(replies: list[str], seed: int, sheet: str) -> None:
    drawn = draw(read_coded(replies, {}), seed)
    texts = [inert(text.strip()) for text in drawn["text"]]
    rows = pd.DataFrame({"id": list(drawn["id"]), "reply": texts, **dict.fromkeys(LABELS, "")})
    write(sheet, rows.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig"))
