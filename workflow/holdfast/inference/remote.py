"""A model that is served elsewhere: under which name its replies are filed, and how it is reached."""

from typing import Any

from holdfast.config.schema import Model
from holdfast.inference.chat import ChatTransport
from holdfast.inference.keys import check_provider
from holdfast.inference.spending import Budget, Metered
from holdfast.inference.transport import Transport


def remote_identity(name: str, model: Model) -> dict[str, Any]:
    """Two servers may offer different weights under one id, so the entry's name counts too."""
    return {"id": model.id, "revision": model.revision, "endpoint_of": name}


def remote_transport(model: Model, budget: Budget | None) -> Transport:
    transport: Transport
    if model.provider:
        check_provider(model)
        # Imported here, since it is optional and takes seconds.
        from holdfast.inference.provider import ProviderTransport

        transport = ProviderTransport(model)
    else:
        transport = ChatTransport(model)
    return Metered(transport, model.price, budget) if model.price and budget else transport
