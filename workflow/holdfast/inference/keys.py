"""What it takes to reach a model. Secrets are read from the environment where they are used, and go nowhere else."""

import os

from holdfast.config.schema import Model
from holdfast.errors import HoldfastError, require_inspect


def api_key(model: Model) -> str:
    """The model's key, or '' if it needs none."""
    key = os.environ.get(model.api_key_env, "").strip() if model.api_key_env else ""
    if model.api_key_env and not (key and key.isprintable()):
        raise HoldfastError(f"the variable {model.api_key_env} does not hold a key.")
    return key


def check_provider(model: Model) -> None:
    if model.provider:
        require_inspect("a provider")


def has_hub_token() -> bool:
    from huggingface_hub import get_token

    return get_token() is not None
