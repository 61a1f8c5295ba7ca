"""Prints what each model of a study will need: requests, GPUs and disk."""

from holdfast.config.design import Design
from holdfast.config.schema import Model
from holdfast.datasets.items import answers, read_items
from holdfast.protocols.protocol import MODEL, protocol_named
from holdfast.serving.sizes import weights_gb

_ROW = "  {:28}{:>8}{:>22}{:>9}{:>11}"


def run(designs: list[Design], counted: list[str], questions: list[str], widths: dict[str, int]) -> None:
    """The data sets named in `counted` are at hand. The size of the others is taken from config."""
    known: dict[str, list[float]] = {
        name: [len(answers(item.options)) for item in read_items(folder).items]
        for name, folder in zip(counted, questions, strict=True)
    }
    for design in designs:
        print(f"\n{design.name}", _ROW.format("model", "items", "requests", "GPUs", "disk (GB)"), sep="\n")
        for name, model in design.models.items():
            sizes = [
                size
                for dataset in design.datasets
                for size in _sizes(design, dataset, known)[: design.sample(name, dataset)]
            ]
            asked = _requests(design, sizes)
            print(_ROW.format(name, f"{len(sizes):,}", asked[MODEL], *_needs(model, widths[name], model.shards)))
            for role, partner in design.study.partners.items():
                needs = _needs(design.partners[partner], widths[partner], model.shards)
                print(_ROW.format(f"  {role}: {partner}", "", asked[role], *needs))
        for name, reason in design.not_run.items():
            print(f"  {name:28}not run: {reason}")
        local = [model for model in (design.models | design.partners).values() if model.is_local]
        print(f"  Weights in all: {sum(weights_gb(model) or 0 for model in local):,.1f} GB.")
        if estimated := [name for name in design.datasets if name not in counted]:
            print(f"  Not downloaded here, so estimated: {', '.join(estimated)}.")
    print("\nReplies that are already in the store are counted too, but will not be asked again.")


def _sizes(design: Design, dataset: str, counted: dict[str, list[float]]) -> list[float]:
    """Each item's number of possible answers."""
    entry = design.datasets[dataset]
    count, mean_size = entry.typical or (0, 0)
    return counted.get(dataset) or ([mean_size] * count)[: entry.sample]


def _requests(design: Design, sizes: list[float]) -> dict[str, str]:
    protocol = protocol_named(design.study.protocol)
    by_size = {size: protocol.requests(design.conditions, size) for size in set(sizes)}
    asked = {}
    for role in (MODEL, *design.study.partners):
        fewest = round(sum(by_size[size][role].fewest for size in sizes))
        most = round(sum(by_size[size][role].most for size in sizes))
        asked[role] = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    return asked


def _needs(model: Model, width: int, shards: int) -> tuple[str, str]:
    """GPUs and disk."""
    if not model.is_local:
        return "endpoint", "0"
    disk = weights_gb(model)
    return f"{shards} x {width}" if shards > 1 else str(width), f"{disk:.1f}" if disk else "unknown"
