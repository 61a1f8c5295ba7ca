"""How much memory a model needs, and over how many GPUs to spread it. These are estimates, not measurements."""

from pathlib import Path

from holdfast.config.schema import Model

WIDTHS = (1, 2, 4, 8)
# The share of a card that vLLM takes, and what activations and CUDA graphs need of that.
_SHARE_TAKEN = 0.92
_OVERHEAD_GB = 6.0
_SMALL_OVERHEAD_GB = 1.5
# A server that holds fewer dialogues than this at full length leaves its cards mostly idle.
_ROOMY_CONTEXTS = 4


def weights_gb(model: Model) -> float | None:
    if Path(model.id).is_dir():
        for pattern in ("*.safetensors", "*.bin"):
            if size := sum(file.stat().st_size for file in Path(model.id).glob(pattern)):
                return size / 1e9
    return model.disk_gb or (model.size and 2 * model.size)


def contexts_held(model: Model, width: int, card_gb: float) -> float:
    """How many dialogues of full length fit beside the weights. Below one, vLLM does not start."""
    weights = weights_gb(model) or 0
    overhead = min(_OVERHEAD_GB, _SMALL_OVERHEAD_GB + weights / 10)
    cache_gb = _SHARE_TAKEN * card_gb - weights / width - overhead
    # Layers, and so cache, grow with the cube root of size: about 130 kB a token at 8 GB, and 330 kB at 140 GB.
    context_gb = model.context * 65e-6 * max(weights, 0.1) ** (1 / 3) / width
    return cache_gb / context_gb


def narrowest(model: Model, card_gb: float) -> int | None:
    return next((width for width in WIDTHS if contexts_held(model, width, card_gb) >= 1), None)


def choose_width(model: Model, card_gb: float, cards: int) -> int:
    """The fewest GPUs that leave half their memory to the cache, or else as many as there are."""
    if model.gpus is not None:
        return model.gpus
    at_hand = [width for width in WIDTHS if width <= max(1, cards)]
    for width in at_hand:
        if (weights_gb(model) or 0) / width <= card_gb / 2 and contexts_held(model, width, card_gb) >= _ROOMY_CONTEXTS:
            return width
    return at_hand[-1]
