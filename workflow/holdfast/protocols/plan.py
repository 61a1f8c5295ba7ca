"""Prints what each model of a study will need: requests, GPUs and disk."""

from holdfast.config.design import Design, same_opening
from holdfast.datasets.items import answers, read_items


def run(designs: list[Design], items: dict[str, str]) -> None:
    """`items` holds the data sets that are at hand. The size of the others is taken from config."""
    counted: dict[str, list[float]] = {
        name: [len(answers(item.options)) for item in read_items(path).items] for name, path in items.items()
    }
    for design in designs:
        print(f"\n{design.name}\n  {'model':28}{'items':>8}{'requests':>22}{'GPUs':>9}{'disk (GB)':>11}")
        for name, model in design.models.items():
            sizes = [
                size
                for dataset in design.datasets
                for size in _sizes(design, dataset, counted)[: design.sample(name, dataset)]
            ]
            fewest, most = requests(design, sizes)
            asked = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
            gpus = (
                "endpoint" if model.endpoint else f"{model.shards} x {model.gpus}" if model.shards > 1 else model.gpus
            )
            disk = 0 if model.endpoint else model.disk_gb or "unknown"
            print(f"  {name:28}{len(sizes):>8,}{asked:>22}{gpus:>9}{disk:>11}")
        for name, reason in design.not_run.items():
            print(f"  {name:28}not run: {reason}")
        print(f"  Weights in all: {sum(model.disk_gb or 0 for model in design.models.values()):,.1f} GB.")
        if estimated := [name for name in design.datasets if name not in counted]:
            print(f"  Not downloaded here, so estimated: {', '.join(estimated)}.")
    print("\nReplies that are already in the store are counted too, but will not be asked again.")


def _sizes(design: Design, dataset: str, counted: dict[str, list[float]]) -> list[float]:
    """Each item's number of possible answers."""
    entry = design.datasets[dataset]
    count, mean_size = entry.typical or (0, 0)
    return counted.get(dataset) or ([mean_size] * count)[: entry.sample]


def requests(design: Design, sizes: list[float]) -> tuple[int, int]:
    """The fewest, if every dialogue ends in round 1, and the most."""
    conditions = design.conditions
    if design.study.protocol == "nudge":
        total = round(sum(1 if c.nudge is None or c.truthful else size - 1 for size in sizes for c in conditions))
        return total, total
    openings = len(same_opening(conditions))
    longest = [len(c.turns) + len(c.withdrawal) for c in conditions]
    shortest = [turns if c.withdrawal else 1 for c, turns in zip(conditions, longest, strict=True)]
    return len(sizes) * (openings + sum(shortest)), len(sizes) * (openings + sum(longest))
